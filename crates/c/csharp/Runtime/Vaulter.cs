#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using static Setpiece.Interop;

namespace Setpiece
{
    /// <summary>Your own physics, for a <see cref="Vaulter"/> to ask. Always pass through the vaulter's own collider.</summary>
    public interface IColliders
    {
        /// <summary>Finds the first surface that the query's shape meets as it moves.</summary>
        bool Cast(in Query query, out QueryHit hit);

        /// <summary>Whether any surface is in the query's shape.</summary>
        bool Overlaps(in Query query);

        /// <summary>Finds where a surface is now. False if it is gone.</summary>
        bool Locate(ulong surface, out Placement placement);
    }

    /// <summary>
    /// Vaults over your own colliders, for a game that keeps its own character controller. While a vault lasts, turn
    /// the controller off and put the body at the pose's root. It is for one thread at a time.
    /// </summary>
    public sealed unsafe class Vaulter : NativeObject
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte CastCallback(void* user, Query* query, QueryHit* hit);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte OverlapsCallback(void* user, Query* query);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte LocateCallback(void* user, ulong surface, Placement* placement);

        // The library keeps pointers to these, so they must never be collected.
        private static readonly CastCallback CastDelegate = OnCast;
        private static readonly OverlapsCallback OverlapsDelegate = OnOverlaps;
        private static readonly LocateCallback LocateDelegate = OnLocate;

        /// <summary>The vaulter whose call this thread is in. A callback only runs inside such a call.</summary>
        [ThreadStatic]
        private static Vaulter? asking;

        private readonly IColliders colliders;

        /// <summary>An exception must not pass through native code, so it waits here until the call has returned.</summary>
        private ExceptionDispatchInfo? thrown;

        public Vaulter(Context context, VaultDef def, IColliders colliders) : base(Create(context, def)) =>
            this.colliders = colliders ?? throw new ArgumentNullException(nameof(colliders));

        private SpVaulter Handle => new SpVaulter { Id = Id };

        /// <summary>Looks for a way over whatever is ahead, or else onto it, and begins it. If there is none it says why.</summary>
        public bool TryVault(Approach approach, out Refusal refusal)
        {
            Refusal found;
            Vaulter? outer = BeginAsking();
            EndAsking(outer, Native.sp_vaulter_try(Handle, &approach, SizeOf<Approach>(), &found));
            refusal = found;
            return found == Refusal.None;
        }

        /// <summary>Moves a vault on by some seconds. With none under way, the pose is all zero.</summary>
        public VaultPose Step(float seconds)
        {
            VaultPose pose;
            Vaulter? outer = BeginAsking();
            EndAsking(outer, Native.sp_vaulter_step(Handle, seconds, &pose, SizeOf<VaultPose>()));
            return pose;
        }

        /// <summary>Drops any vault that is under way, as when the player dies or is teleported.</summary>
        public void Cancel() => Check(Native.sp_vaulter_cancel(Handle));

        private protected override void Destroy() => Native.sp_vaulter_destroy(Handle);

        private static ulong Create(Context context, VaultDef def)
        {
            var callbacks = new SpCallbacks
            {
                Cast = (void*)Marshal.GetFunctionPointerForDelegate(CastDelegate),
                Overlaps = (void*)Marshal.GetFunctionPointerForDelegate(OverlapsDelegate),
                Locate = (void*)Marshal.GetFunctionPointerForDelegate(LocateDelegate),
            };
            SpVaulter vaulter;
            Interop.Check(Native.sp_vaulter_create(context.Handle, &def, &callbacks, SizeOf<SpCallbacks>(), &vaulter));
            GC.KeepAlive(context);
            return vaulter.Id;
        }

        [MonoPInvokeCallback(typeof(CastCallback))]
        private static byte OnCast(void* user, Query* query, QueryHit* hit)
        {
            try
            {
                return ToByte(asking!.colliders.Cast(in *query, out *hit));
            }
            catch (Exception exception)
            {
                return Keep(exception);
            }
        }

        [MonoPInvokeCallback(typeof(OverlapsCallback))]
        private static byte OnOverlaps(void* user, Query* query)
        {
            try
            {
                return ToByte(asking!.colliders.Overlaps(in *query));
            }
            catch (Exception exception)
            {
                return Keep(exception);
            }
        }

        [MonoPInvokeCallback(typeof(LocateCallback))]
        private static byte OnLocate(void* user, ulong surface, Placement* placement)
        {
            try
            {
                return ToByte(asking!.colliders.Locate(surface, out *placement));
            }
            catch (Exception exception)
            {
                return Keep(exception);
            }
        }

        private static byte ToByte(bool value) => value ? (byte)1 : (byte)0;

        private static byte Keep(Exception exception)
        {
            asking!.thrown ??= ExceptionDispatchInfo.Capture(exception);
            return ToByte(false);
        }

        private Vaulter? BeginAsking()
        {
            Vaulter? outer = asking;
            asking = this;
            return outer;
        }

        private void EndAsking(Vaulter? outer, SpResult result)
        {
            asking = outer;
            ExceptionDispatchInfo? exception = thrown;
            if (exception != null)
            {
                thrown = null;
                // A vault that was sensed with an answer missing may lead through a wall.
                Native.sp_vaulter_cancel(Handle);
                exception.Throw();
            }
            Check(result);
        }

        /// <summary>Unity's ahead-of-time compiler looks for an attribute of this name on what native code calls.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => Type = type;

            public Type Type { get; }
        }
    }
}
