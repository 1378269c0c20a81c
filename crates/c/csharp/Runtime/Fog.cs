#nullable enable
using System;
using System.Numerics;
using static Setpiece.Interop;

namespace Setpiece
{
    /// <summary>A pin on the map.</summary>
    public struct Marker
    {
        /// <summary>Unique in its level.</summary>
        public string Id { get; internal set; }

        /// <summary>Its label.</summary>
        public string Name { get; internal set; }

        /// <summary>The key that a door needs. It is empty for any other marker.</summary>
        public string Key { get; internal set; }
        public MarkerKind Kind { get; internal set; }
        public Vector3 Position { get; internal set; }
    }

    /// <summary>
    /// What one player knows of a map. It has a mesh that never changes, and two values for each vertex that rise as the
    /// player explores. It is for one thread at a time. Each span that it gives lasts until the next of the same sort.
    /// </summary>
    public sealed unsafe class Fog : NativeObject
    {
        /// <summary>Draw a pixel where its value is this or more.</summary>
        public const byte Edge = Native.SP_FOG_EDGE;

        private FogValue[] values = Array.Empty<FogValue>();
        private SpMarker[] nativeMarkers = Array.Empty<SpMarker>();
        private Marker[] markers = Array.Empty<Marker>();

        /// <summary>Lays fog over all of a map. It takes a while, so do it while loading.</summary>
        public Fog(Map map, FogDef? def = null) : base(Create(map, def)) { }

        /// <summary>The name of a secret that the player entered in the last step, or null.</summary>
        public string? SecretEntered { get; private set; }

        /// <summary>The fog at each vertex of the mesh.</summary>
        public Span<FogValue> Values =>
            Fill(ref values, (id, items, capacity, count) => Native.sp_fog_get_values(HandleOf(id), items, capacity, count));

        /// <summary>The markers to draw.</summary>
        public Span<Marker> Markers
        {
            get
            {
                Span<SpMarker> shown = Fill(ref nativeMarkers, (id, items, capacity, count) =>
                    Native.sp_fog_get_markers(HandleOf(id), items, SizeOf<SpMarker>(), capacity, count));
                if (markers.Length < shown.Length)
                {
                    markers = new Marker[nativeMarkers.Length];
                }
                for (int index = 0; index < shown.Length; index++)
                {
                    SpMarker marker = shown[index];
                    markers[index] = new Marker
                    {
                        Id = TextAt(marker.Id),
                        Name = TextAt(marker.Name),
                        Key = TextAt(marker.Key),
                        Kind = marker.Kind,
                        Position = marker.Position,
                    };
                }
                return markers.AsSpan(0, shown.Length);
            }
        }

        private SpFog Handle => HandleOf(Id);

        /// <summary>Follows the player to a position, from their feet up to their eyes. True if any value has changed.</summary>
        public bool Step(Vector3 position, float seconds)
        {
            SpFogUpdate update;
            Check(Native.sp_fog_step(Handle, position, seconds, &update, SizeOf<SpFogUpdate>()));
            SecretEntered = update.Secret == null ? null : TextAt(update.Secret);
            return update.HasChanged;
        }

        /// <summary>Says that the player's next move is a teleport, so that it leaves no trail.</summary>
        public void Teleport() => Check(Native.sp_fog_teleport(Handle));

        /// <summary>How well the player knows the floor under a position.</summary>
        public Seen SeenAt(Vector3 position)
        {
            Seen seen;
            Check(Native.sp_fog_seen_at(Handle, position, &seen));
            return seen;
        }

        public Vector3[] GetVertices() =>
            ToArray<Vector3>((id, items, capacity, count) => Native.sp_fog_get_vertices(HandleOf(id), items, capacity, count));

        /// <summary>Three indices for each triangle. Each faces up.</summary>
        public int[] GetTriangles() =>
            ToArray<int>((id, items, capacity, count) => Native.sp_fog_get_triangles(HandleOf(id), (uint*)items, capacity, count));

        /// <summary>What covers each triangle.</summary>
        public Floor[] GetFloors() =>
            ToArray<Floor>((id, items, capacity, count) => Native.sp_fog_get_floors(HandleOf(id), items, capacity, count));

        /// <summary>Two indices for each line along the floor's edge.</summary>
        public int[] GetOutline() =>
            ToArray<int>((id, items, capacity, count) => Native.sp_fog_get_outline(HandleOf(id), (uint*)items, capacity, count));

        /// <summary>Pins a marker and shows it at once. Its id is its label too, and it replaces one with the same id.</summary>
        public void AddMarker(string id, MarkerKind kind, Vector3 position)
        {
            using var text = new Utf8(id);
            Check(Native.sp_fog_add_marker(Handle, text.Pointer, kind, position));
        }

        /// <summary>Shows a marker through the fog, as when a locked door has been tried.</summary>
        public void GrantMarker(string id)
        {
            using var text = new Utf8(id);
            Check(Native.sp_fog_grant_marker(Handle, text.Pointer));
        }

        /// <summary>Takes a marker off the map, as when an item has been taken.</summary>
        public void FinishMarker(string id)
        {
            using var text = new Utf8(id);
            Check(Native.sp_fog_finish_marker(Handle, text.Pointer));
        }

        /// <summary>Grants and finishes markers to match a world that plays the same level. Call it after each step.</summary>
        public void Follow(World world)
        {
            Check(Native.sp_fog_follow_world(Handle, world.Handle));
            GC.KeepAlive(world);
        }

        /// <summary>All that the player knows, markers too, as JSON for your game's save.</summary>
        public byte[] Save() =>
            ToArray<byte>((id, items, capacity, count) => Native.sp_fog_save(HandleOf(id), items, capacity, count));

        /// <summary>Puts back what <see cref="Save"/> gave. The level may have been edited and baked again since.</summary>
        public void Load(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* first = &StartOf(bytes))
            {
                Check(Native.sp_fog_load(Handle, first, (nuint)bytes.Length));
            }
        }

        private protected override void Destroy() => Native.sp_fog_destroy(Handle);

        private static SpFog HandleOf(ulong id) => new SpFog { Id = id };

        private static ulong Create(Map map, FogDef? def)
        {
            FogDef given = def.GetValueOrDefault();
            SpFog fog;
            Interop.Check(Native.sp_fog_create(map.Handle, def.HasValue ? &given : null, &fog));
            GC.KeepAlive(map);
            return fog.Id;
        }
    }
}
