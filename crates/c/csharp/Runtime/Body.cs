#nullable enable
using System;
using static Setpiece.Interop;

namespace Setpiece
{
    public unsafe partial struct Body : IEquatable<Body>, IDisposable
    {
        /// <summary>Has it move there during the next step. It carries whoever stands on it, and pushes whoever is in its way.</summary>
        public readonly void Move(Placement target) => Check(Native.sp_body_move(this, &target));

        /// <summary>Puts it somewhere else at once, at rest.</summary>
        public readonly void Place(Placement placement) => Check(Native.sp_body_place(this, &placement));

        /// <summary>Changes the layers that it is on, one to a bit. With none, nothing meets it.</summary>
        public readonly void SetLayers(uint layers) => Check(Native.sp_body_set_layers(this, layers));

        /// <summary>Takes it out of its world.</summary>
        public readonly void Dispose() => CheckDestroyed(Native.sp_body_destroy(this));

        public readonly bool Equals(Body other) => Id == other.Id;
        public override readonly bool Equals(object? obj) => obj is Body other && Equals(other);
        public override readonly int GetHashCode() => Id.GetHashCode();
        public static bool operator ==(Body left, Body right) => left.Equals(right);
        public static bool operator !=(Body left, Body right) => !left.Equals(right);
    }
}
