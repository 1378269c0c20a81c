#nullable enable
using System;
using static Setpiece.Interop;

namespace Setpiece
{
    public unsafe partial struct Gaze : IEquatable<Gaze>, IDisposable
    {
        /// <summary>How much of the dwell has gone, from 0 to 1.</summary>
        public readonly float Progress
        {
            get
            {
                float progress;
                Check(Native.sp_gaze_get_progress(this, &progress));
                return progress;
            }
        }

        /// <summary>Moves its target.</summary>
        public readonly void Place(Placement placement) => Check(Native.sp_gaze_place(this, &placement));

        /// <summary>Turns it off, which ends any look at it, or on again.</summary>
        public readonly void SetEnabled(bool isEnabled) => Check(Native.sp_gaze_set_enabled(this, isEnabled));

        /// <summary>Takes it out of its world.</summary>
        public readonly void Dispose() => CheckDestroyed(Native.sp_gaze_destroy(this));

        public readonly bool Equals(Gaze other) => Id == other.Id;
        public override readonly bool Equals(object? obj) => obj is Gaze other && Equals(other);
        public override readonly int GetHashCode() => Id.GetHashCode();
        public static bool operator ==(Gaze left, Gaze right) => left.Equals(right);
        public static bool operator !=(Gaze left, Gaze right) => !left.Equals(right);
    }
}
