#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Setpiece
{
    /// <summary>The native library as a whole.</summary>
    public static class Library
    {
        /// <summary>An index that names nothing.</summary>
        public const uint None = Native.SP_NONE;

        /// <summary>The native library's version, such as "0.1.0".</summary>
        public static unsafe string Version => Marshal.PtrToStringUTF8((IntPtr)Native.sp_version());
    }

    /// <summary>
    /// A file, a level or a save cannot be used, or the library has a fault. A wrong argument is an
    /// <see cref="ArgumentException"/> instead, and what has been disposed an <see cref="ObjectDisposedException"/>.
    /// </summary>
    public sealed class SetpieceException : Exception
    {
        public SetpieceException(string message) : base(message) { }
    }

    public partial struct Placement
    {
        /// <summary>At the origin, unturned and unscaled.</summary>
        public static Placement Identity => At(Vector3.Zero);

        public Placement(Vector3 position, Quaternion rotation, Vector3 scale)
        {
            Position = position;
            Rotation = rotation;
            Scale = scale;
        }

        /// <summary>At a position, unturned and unscaled.</summary>
        public static Placement At(Vector3 position) => new Placement(position, Quaternion.Identity, Vector3.One);
    }

    public partial struct Capsule
    {
        /// <summary>A ball. Casting one with no radius casts a ray.</summary>
        public static Capsule Ball(Vector3 centre, float radius) =>
            new Capsule { From = centre, To = centre, Radius = radius };
    }
}
