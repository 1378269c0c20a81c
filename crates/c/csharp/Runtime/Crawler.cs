#nullable enable
using System;
using System.Numerics;
using static Setpiece.Interop;

namespace Setpiece
{
    public unsafe partial struct Crawler : IEquatable<Crawler>, IDisposable
    {
        public readonly CrawlerState State
        {
            get
            {
                CrawlerState state;
                Check(Native.sp_crawler_get_state(this, &state, SizeOf<CrawlerState>()));
                return state;
            }
        }

        /// <summary>Fills in a foot for each leg, and gives those that it filled. The built-in creature has five.</summary>
        public readonly Span<Foot> GetFeet(Span<Foot> destination) => Fill(destination, Id, (id, items, capacity, count) =>
            Native.sp_crawler_get_feet(new Crawler { Id = id }, items, SizeOf<Foot>(), capacity, count));

        /// <summary>Gives it the legs of your own model.</summary>
        public readonly void SetLegs(ReadOnlySpan<Leg> legs)
        {
            fixed (Leg* first = &StartOf(legs))
            {
                Check(Native.sp_crawler_set_legs(this, first, (nuint)legs.Length));
            }
        }

        /// <summary>Sends it to a point, to search there. It does not leave a chase or a flight for that.</summary>
        public readonly void Lure(Vector3 point) => Check(Native.sp_crawler_lure(this, point));

        /// <summary>Keeps it a radius from a point for some seconds, as a flare does. If it is nearer, it flees.</summary>
        public readonly void DriveAway(Vector3 point, float radius, float seconds) =>
            Check(Native.sp_crawler_drive_away(this, point, radius, seconds));

        /// <summary>Lets it go again somewhere else, in the same mood. It throws if it does not fit there.</summary>
        public readonly void Place(Vector3 position) => Check(Native.sp_crawler_place(this, position));

        /// <summary>Takes it out of its world.</summary>
        public readonly void Dispose() => CheckDestroyed(Native.sp_crawler_destroy(this));

        public readonly bool Equals(Crawler other) => Id == other.Id;
        public override readonly bool Equals(object? obj) => obj is Crawler other && Equals(other);
        public override readonly int GetHashCode() => Id.GetHashCode();
        public static bool operator ==(Crawler left, Crawler right) => left.Equals(right);
        public static bool operator !=(Crawler left, Crawler right) => !left.Equals(right);
    }
}
