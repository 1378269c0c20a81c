#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;
using static Setpiece.Interop;

namespace Setpiece
{
    /// <summary>The floor of a level that a player can reach. It never changes, and any thread may use it.</summary>
    public sealed unsafe class Map : NativeObject
    {
        internal Map(SpMap map) : base(map.Id)
        {
            SpMapInfo info;
            Check(Native.sp_map_get_info(Handle, &info, SizeOf<SpMapInfo>()));
            Warnings = LinesAt(info.Warnings);
            Start = info.Start;
            Area = info.Area;
            Storeys = ToArray<Storey>((id, items, capacity, count) =>
                Native.sp_map_get_storeys(new SpMap { Id = id }, items, capacity, count));
        }

        /// <summary>What the bake skipped, cropped or guessed.</summary>
        public IReadOnlyList<string> Warnings { get; }

        /// <summary>Where the player's feet are at the start.</summary>
        public Vector3 Start { get; }

        /// <summary>The floor that can be walked on, seen from above, in square units.</summary>
        public float Area { get; }

        /// <summary>From the lowest up.</summary>
        public IReadOnlyList<Storey> Storeys { get; }

        internal SpMap Handle => new SpMap { Id = Id };

        /// <summary>Reads what <see cref="Save"/> gave, or the bytes of a file that <c>setpiece bake</c> wrote.</summary>
        public static Map Load(Context context, ReadOnlySpan<byte> bytes)
        {
            SpMap map;
            fixed (byte* first = &StartOf(bytes))
            {
                Interop.Check(Native.sp_map_load(context.Handle, first, (nuint)bytes.Length, &map));
            }
            GC.KeepAlive(context);
            return new Map(map);
        }

        /// <summary>The bytes of a .glb file that holds the map, for a game that bakes ahead of time.</summary>
        public byte[] Save() =>
            ToArray<byte>((id, items, capacity, count) => Native.sp_map_save(new SpMap { Id = id }, items, capacity, count));

        private protected override void Destroy() => Native.sp_map_destroy(Handle);
    }
}
