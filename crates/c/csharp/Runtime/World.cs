#nullable enable
using System;
using System.Numerics;
using static Setpiece.Interop;

namespace Setpiece
{
    /// <summary>
    /// A level being played, with the bodies, players, crawlers, gazes and puzzles that you add to it. They end when it
    /// does, so keep it as long as you use them. It is for one thread at a time. Each span that it gives lasts until the
    /// next of the same sort.
    /// </summary>
    public sealed unsafe class World : NativeObject
    {
        /// <summary>Room for a busy step's events, so that the first such step leaves no garbage.</summary>
        private const int UsualEvents = 64;

        private WorldEvent[] events = new WorldEvent[UsualEvents];
        private ThingState[] things = Array.Empty<ThingState>();
        private CrawlerState[] crawlers = Array.Empty<CrawlerState>();

        /// <summary>A level at its beginning, or an empty world.</summary>
        public World(Context context, Level? level = null, WorldDef? def = null) : base(Create(context, level, def)) { }

        /// <summary>What happened in the last step.</summary>
        public Span<WorldEvent> Events => Fill(ref events, (id, items, capacity, count) =>
            Native.sp_world_get_events(HandleOf(id), items, SizeOf<WorldEvent>(), capacity, count));

        /// <summary>The state of each of the level's things.</summary>
        public Span<ThingState> Things => Fill(ref things, (id, items, capacity, count) =>
            Native.sp_world_get_things(HandleOf(id), items, SizeOf<ThingState>(), capacity, count));

        /// <summary>The state of each crawler, in the order that they were added.</summary>
        public Span<CrawlerState> Crawlers => Fill(ref crawlers, (id, items, capacity, count) =>
            Native.sp_world_get_crawlers(HandleOf(id), items, SizeOf<CrawlerState>(), capacity, count));

        internal SpWorld Handle => HandleOf(Id);

        /// <summary>Moves everything on by some seconds, from 0 to 1. Call it at a fixed rate.</summary>
        public void Step(float seconds) => Check(Native.sp_world_step(Handle, seconds));

        public Body AddBody(Shape shape, BodyDef def)
        {
            Body body;
            Check(Native.sp_body_create(Handle, shape.Handle, &def, &body));
            GC.KeepAlive(shape);
            return body;
        }

        public Player AddPlayer(PlayerDef def)
        {
            Player player;
            Check(Native.sp_player_create(Handle, &def, &player));
            return player;
        }

        /// <summary>Lets a crawler go. It throws if the crawler does not fit there.</summary>
        public Crawler AddCrawler(CrawlerDef def)
        {
            Crawler crawler;
            Check(Native.sp_crawler_create(Handle, &def, &crawler));
            return crawler;
        }

        public Gaze AddGaze(GazeDef def)
        {
            Gaze gaze;
            Check(Native.sp_gaze_create(Handle, &def, &gaze));
            return gaze;
        }

        /// <summary>Scatters a model's parts to each side of it. The body is what is not loose, in the base's frame.</summary>
        public Puzzle AddPuzzle(PuzzleDef def, Shape? body, ReadOnlySpan<Part> parts)
        {
            Part[] kept = parts.ToArray();
            SpPart[] native = Array.ConvertAll(kept, part =>
                new SpPart { Shape = part.Shape.Handle, Slot = part.Slot, Look = part.Look });
            Puzzle puzzle;
            fixed (SpPart* first = native)
            {
                Check(Native.sp_assembly_create(
                    Handle, &def, body?.Handle ?? default, first, SizeOf<SpPart>(), (nuint)native.Length, &puzzle));
            }
            GC.KeepAlive(body);
            GC.KeepAlive(kept);
            return puzzle;
        }

        /// <summary>Lays all the crumbs that crawlers find their way by, so that no step has to. Call it while loading.</summary>
        public void LayCrumbs() => Check(Native.sp_world_lay_crumbs(Handle));

        /// <summary>Reports a noise that carries so far through open air. Each crawler that hears it goes to look.</summary>
        public void MakeNoise(Vector3 position, float range) => Check(Native.sp_world_make_noise(Handle, position, range));

        /// <summary>Says where the camera is, for gazes. Call it before each step.</summary>
        public void SetCamera(Viewpoint camera) => Check(Native.sp_world_set_camera(Handle, &camera, SizeOf<Viewpoint>()));

        /// <summary>Sets a thing off as a player's touch would, whatever its key.</summary>
        public void SetOff(uint thing) => Check(Native.sp_world_set_off_thing(Handle, thing));

        /// <summary>Sends a door, a lift or a train to one of its stops, and fires nothing.</summary>
        public void Send(uint thing, uint stop) => Check(Native.sp_world_send_thing(Handle, thing, stop));

        /// <summary>Finds the first surface that a shape meets as it moves up to a reach along a direction.</summary>
        public bool Cast(Capsule shape, Vector3 direction, float reach, out Hit hit, Purpose purpose = Purpose.Moving)
        {
            Hit found;
            Check(Native.sp_world_cast(Handle, &shape, direction, reach, purpose, &found, SizeOf<Hit>()));
            hit = found;
            return found.IsHit;
        }

        /// <summary>Finds the nearest surface within a reach of a shape, or the one that is deepest in it.</summary>
        public bool Nearest(Capsule shape, float reach, out Hit hit, Purpose purpose = Purpose.Moving)
        {
            Hit found;
            Check(Native.sp_world_nearest(Handle, &shape, reach, purpose, &found, SizeOf<Hit>()));
            hit = found;
            return found.IsHit;
        }

        /// <summary>The state of the things, players, crawlers and puzzles, as JSON for your game's save.</summary>
        public byte[] Save() =>
            ToArray<byte>((id, items, capacity, count) => Native.sp_world_save(HandleOf(id), items, capacity, count));

        /// <summary>Puts back what <see cref="Save"/> gave. First add the same players, crawlers and puzzles, in order.</summary>
        public void Load(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* first = &StartOf(bytes))
            {
                Check(Native.sp_world_load(Handle, first, (nuint)bytes.Length));
            }
        }

        private protected override void Destroy() => Native.sp_world_destroy(Handle);

        private static SpWorld HandleOf(ulong id) => new SpWorld { Id = id };

        private static ulong Create(Context context, Level? level, WorldDef? def)
        {
            WorldDef given = def.GetValueOrDefault();
            SpWorld world;
            Interop.Check(Native.sp_world_create(context.Handle, level?.Handle ?? default, def.HasValue ? &given : null, &world));
            GC.KeepAlive(context);
            GC.KeepAlive(level);
            return world.Id;
        }
    }
}
