#nullable enable
using System;
using System.Numerics;
using static Setpiece.Interop;

namespace Setpiece
{
    /// <summary>Gathers your own colliders and things, to make a level of. It is for one thread at a time.</summary>
    public sealed unsafe class LevelBuilder : NativeObject
    {
        public LevelBuilder(Context context) : base(Create(context)) { }

        private SpScene Handle => new SpScene { Id = Id };

        /// <summary>Adds a node, and gives its index. With no properties it is fixed geometry.</summary>
        /// <param name="name">What other nodes target it by, and what a finding calls it.</param>
        /// <param name="placement">Where it is in the world, whatever its parent.</param>
        /// <param name="shape">Its geometry. A region with none is a cube 2 m wide, under its placement.</param>
        /// <param name="properties">A JSON object, such as <c>{"setpiece": "door", "key": "red"}</c>.</param>
        /// <param name="facing">For a node with no shape, the way that a player faces who starts or arrives there.</param>
        /// <param name="parent">An earlier node. If that is a thing, this node's shape is part of it.</param>
        public uint Add(
            string name,
            in Placement placement,
            Shape? shape = null,
            string? properties = null,
            Vector3 facing = default,
            uint parent = Library.None)
        {
            using var nameText = new Utf8(name);
            using var propertiesText = new Utf8(properties);
            SpNodeDef def;
            Check(Native.sp_node_def_init(&def, SizeOf<SpNodeDef>()));
            def.Name = nameText.Pointer;
            def.Properties = propertiesText.Pointer;
            def.Transform = placement;
            def.Facing = facing;
            def.Parent = parent;
            uint index;
            Check(Native.sp_scene_add_node(Handle, &def, shape?.Handle ?? default, &index));
            GC.KeepAlive(shape);
            return index;
        }

        public Level Build(LevelOptions? options = null) =>
            Level.Make(options, this, (def, level) => Native.sp_level_from_scene(Handle, def, level));

        private protected override void Destroy() => Native.sp_scene_destroy(Handle);

        private static ulong Create(Context context)
        {
            SpScene scene;
            Interop.Check(Native.sp_scene_create(context.Handle, &scene));
            GC.KeepAlive(context);
            return scene.Id;
        }
    }
}
