#nullable enable
using System;
using System.Numerics;
using static Setpiece.Interop;

namespace Setpiece
{
    /// <summary>
    /// A collider's geometry, centred on its origin. Any number of bodies, nodes and parts may share it, and they keep
    /// it after it has been disposed of. Any thread may use it.
    /// </summary>
    public sealed unsafe class Shape : NativeObject
    {
        private Shape(SpShape shape) : base(shape.Id) { }

        internal SpShape Handle => new SpShape { Id = Id };

        /// <summary>A box, from the whole length of each of its sides.</summary>
        public static Shape Box(Context context, Vector3 size)
        {
            SpShape shape;
            return Made(context, Native.sp_shape_create_box(context.Handle, size, &shape), &shape);
        }

        public static Shape Ball(Context context, float radius)
        {
            SpShape shape;
            return Made(context, Native.sp_shape_create_ball(context.Handle, radius, &shape), &shape);
        }

        /// <summary>An upright capsule. Its height includes both caps.</summary>
        public static Shape Capsule(Context context, float radius, float height)
        {
            SpShape shape;
            return Made(context, Native.sp_shape_create_capsule(context.Handle, radius, height, &shape), &shape);
        }

        /// <summary>An upright cylinder.</summary>
        public static Shape Cylinder(Context context, float radius, float height)
        {
            SpShape shape;
            return Made(context, Native.sp_shape_create_cylinder(context.Handle, radius, height, &shape), &shape);
        }

        /// <summary>The convex hull of some points.</summary>
        public static Shape Hull(Context context, ReadOnlySpan<Vector3> points)
        {
            SpShape shape;
            fixed (Vector3* first = &StartOf(points))
            {
                return Made(context, Native.sp_shape_create_hull(context.Handle, first, (nuint)points.Length, &shape), &shape);
            }
        }

        /// <summary>A mesh, from three indices for each triangle. It blocks from both sides.</summary>
        public static Shape Mesh(Context context, ReadOnlySpan<Vector3> vertices, ReadOnlySpan<int> indices)
        {
            SpShape shape;
            fixed (Vector3* firstVertex = &StartOf(vertices))
            fixed (int* firstIndex = &StartOf(indices))
            {
                SpResult result = Native.sp_shape_create_mesh(
                    context.Handle, firstVertex, (nuint)vertices.Length, (uint*)firstIndex, (nuint)indices.Length, &shape);
                return Made(context, result, &shape);
            }
        }

        private protected override void Destroy() => Native.sp_shape_destroy(Handle);

        private static Shape Made(Context context, SpResult result, SpShape* shape)
        {
            Interop.Check(result);
            GC.KeepAlive(context);
            return new Shape(*shape);
        }
    }
}
