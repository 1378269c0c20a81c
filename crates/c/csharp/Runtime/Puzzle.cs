#nullable enable
using System;
using static Setpiece.Interop;

namespace Setpiece
{
    /// <summary>One loose part of a puzzle.</summary>
    public readonly struct Part
    {
        /// <param name="shape">Its geometry, in its own frame.</param>
        /// <param name="slot">Where it is in the finished model, measured from the base.</param>
        /// <param name="look">Parts fit each other's slots if their shapes are alike and this is too.</param>
        public Part(Shape shape, Placement slot, ulong look = 0)
        {
            Shape = shape;
            Slot = slot;
            Look = look;
        }

        public Shape Shape { get; }
        public Placement Slot { get; }
        public ulong Look { get; }
    }

    public unsafe partial struct Puzzle : IEquatable<Puzzle>, IDisposable
    {
        /// <summary>Where to draw what is not loose: the base, as it is turned now.</summary>
        public readonly Placement Placement
        {
            get
            {
                Placement placement;
                Check(Native.sp_assembly_get_transform(this, &placement));
                return placement;
            }
        }

        /// <summary>Fills in the state of each part, and gives those that it filled.</summary>
        public readonly Span<PartState> GetParts(Span<PartState> destination) => Fill(destination, Id, (id, items, capacity, count) =>
            Native.sp_assembly_get_parts(new Puzzle { Id = id }, items, SizeOf<PartState>(), capacity, count));

        /// <summary>Selects a loose part in the next step, as a click on it would, or lets go of it if it is selected.</summary>
        public readonly void PickPart(uint part) => Check(Native.sp_assembly_pick_part(this, part));

        /// <summary>Sends the selected part to an empty slot in the next step, if it fits there.</summary>
        public readonly void PickSlot(uint slot) => Check(Native.sp_assembly_pick_slot(this, slot));

        /// <summary>Turns the model about the up axis at so many radians a second, until this is set to zero.</summary>
        public readonly void SetSpin(float spin) => Check(Native.sp_assembly_set_spin(this, spin));

        /// <summary>Takes it out of its world.</summary>
        public readonly void Dispose() => CheckDestroyed(Native.sp_assembly_destroy(this));

        public readonly bool Equals(Puzzle other) => Id == other.Id;
        public override readonly bool Equals(object? obj) => obj is Puzzle other && Equals(other);
        public override readonly int GetHashCode() => Id.GetHashCode();
        public static bool operator ==(Puzzle left, Puzzle right) => left.Equals(right);
        public static bool operator !=(Puzzle left, Puzzle right) => !left.Equals(right);
    }
}
