#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;
using static Setpiece.Interop;

namespace Setpiece
{
    /// <summary>How a level is read, and who walks it.</summary>
    public sealed class LevelOptions
    {
        /// <summary>A rules file, which names a game's classes, weapons and walker. With none the rules are Quake's.</summary>
        public string? RulesPath { get; set; }

        /// <summary>The text of such a file. It takes the place of what <see cref="RulesPath"/> holds.</summary>
        public string? RulesText { get; set; }

        /// <summary>The player that it is baked and audited for, in place of the one that the rules or the format give.</summary>
        public PlayerDef? Player { get; set; }

        /// <summary>Where the player may start, in place of the level's own start.</summary>
        public Vector3[] Starts { get; set; } = Array.Empty<Vector3>();

        /// <summary>The length of one unit of the file. Zero leaves it to the rules and the format.</summary>
        public float FileUnit { get; set; }

        public Skill Skill { get; set; }

        /// <summary>Set this for a glTF or OBJ file that was saved with Z up.</summary>
        public bool IsFileZUp { get; set; }
    }

    /// <summary>Anything in a level but its fixed geometry: a start, a key, a door, a trigger.</summary>
    public sealed class Thing
    {
        public ThingKind Kind { get; internal set; }
        public string Name { get; internal set; } = "";

        /// <summary>Such as "item_shells". A pickup goes into the inventory by this name.</summary>
        public string ClassName { get; internal set; } = "";

        /// <summary>The key that it asks for, or nothing.</summary>
        public string Key { get; internal set; } = "";

        /// <summary>What a note says.</summary>
        public string Text { get; internal set; } = "";

        /// <summary>The foot of a point, or the middle of a region.</summary>
        public Vector3 Position { get; internal set; }
        public Vector3 Facing { get; internal set; }

        /// <summary>How many places a door, a lift or a train halts at.</summary>
        public uint StopCount { get; internal set; }

        /// <summary>The index that <see cref="LevelBuilder.Add"/> gave its node, or <see cref="Library.None"/>.</summary>
        public uint Node { get; internal set; }
    }

    /// <summary>A level's geometry and its things. It never changes, and any thread may use it.</summary>
    public sealed unsafe class Level : NativeObject
    {
        internal delegate SpResult Maker(SpLevelDef* def, SpLevel* level);

        private Level(SpLevel level) : base(level.Id)
        {
            SpLevelInfo info;
            Check(Native.sp_level_get_info(Handle, &info, SizeOf<SpLevelInfo>()));
            Warnings = LinesAt(info.Warnings);
            Min = info.Min;
            Max = info.Max;
            SpThing[] things = ToArray<SpThing>((id, items, capacity, count) =>
                Native.sp_level_get_things(new SpLevel { Id = id }, items, SizeOf<SpThing>(), capacity, count));
            Things = Array.ConvertAll(things, Describe);
        }

        /// <summary>What the reader skipped or assumed.</summary>
        public IReadOnlyList<string> Warnings { get; }

        /// <summary>The least corner of the box around its fixed geometry.</summary>
        public Vector3 Min { get; }

        /// <summary>The greatest corner.</summary>
        public Vector3 Max { get; }

        /// <summary>Events and <see cref="World.Things"/> know a thing by its index here.</summary>
        public IReadOnlyList<Thing> Things { get; }

        /// <summary>The player that it is baked and audited for, at its first start.</summary>
        public PlayerDef Player
        {
            get
            {
                PlayerDef def;
                Check(Native.sp_level_get_player_def(Handle, &def, SizeOf<PlayerDef>()));
                return def;
            }
        }

        internal SpLevel Handle => new SpLevel { Id = Id };

        /// <summary>Reads a .glb, .gltf, .obj or Quake .map file.</summary>
        public static Level Read(Context context, string path, LevelOptions? options = null)
        {
            using var pathText = new Utf8(path);
            byte* name = pathText.Pointer;
            return Make(options, context, (def, level) => Native.sp_level_read(context.Handle, name, def, level));
        }

        /// <summary>Reads such a file from memory. The path gives the format, and names the file in errors.</summary>
        public static Level Read(Context context, string path, ReadOnlySpan<byte> bytes, LevelOptions? options = null)
        {
            using var pathText = new Utf8(path);
            byte* name = pathText.Pointer;
            nuint length = (nuint)bytes.Length;
            fixed (byte* pinned = &StartOf(bytes))
            {
                byte* first = pinned;
                return Make(options, context, (def, level) =>
                    Native.sp_level_read_bytes(context.Handle, name, first, length, def, level));
            }
        }

        /// <summary>Finds the floor that a player can reach, on every core.</summary>
        public Map Bake()
        {
            SpMap map;
            Check(Native.sp_map_bake(Handle, &map));
            return new Map(map);
        }

        /// <summary>Finds the route, has a bot play it, and lists what is wrong, on every core.</summary>
        public Audit Audit()
        {
            SpAudit audit;
            Check(Native.sp_audit_run(Handle, &audit));
            return new Audit(audit);
        }

        /// <summary>What is drawn of a thing, or else of the rest of the level, as three corners for each triangle.</summary>
        public Vector3[] GetTriangles(uint thing = Library.None) =>
            ToArray<Vector3>((id, items, capacity, count) =>
                Native.sp_level_get_triangles(new SpLevel { Id = id }, thing, items, capacity, count));

        internal static Level Make(LevelOptions? options, NativeObject source, Maker make)
        {
            options ??= new LevelOptions();
            using var rulesPath = new Utf8(options.RulesPath);
            using var rulesText = new Utf8(options.RulesText);
            PlayerDef player = options.Player.GetValueOrDefault();
            SpLevelDef def;
            Interop.Check(Native.sp_level_def_init(&def, SizeOf<SpLevelDef>()));
            def.RulesPath = rulesPath.Pointer;
            def.RulesText = rulesText.Pointer;
            def.Player = options.Player.HasValue ? &player : null;
            def.FileUnit = options.FileUnit;
            def.Skill = options.Skill;
            def.IsFileZUp = options.IsFileZUp;
            SpLevel level;
            fixed (Vector3* starts = options.Starts)
            {
                def.Starts = starts;
                def.StartCount = (nuint)options.Starts.Length;
                Interop.Check(make(&def, &level));
            }
            GC.KeepAlive(source);
            return new Level(level);
        }

        private protected override void Destroy() => Native.sp_level_destroy(Handle);

        private Thing Describe(SpThing thing) => new Thing
        {
            Kind = thing.Kind,
            Name = TextAt(thing.Name),
            ClassName = TextAt(thing.ClassName),
            Key = TextAt(thing.Key),
            Text = TextAt(thing.Text),
            Position = thing.Position,
            Facing = thing.Facing,
            StopCount = thing.StopCount,
            Node = thing.Node,
        };
    }
}
