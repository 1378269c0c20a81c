#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Setpiece
{
    /// <summary>A call that copies an array out of the object with an id.</summary>
    internal unsafe delegate SpResult CopyOut<T>(ulong id, T* items, nuint capacity, nuint* count) where T : unmanaged;

    /// <summary>What every call into the native library needs.</summary>
    internal static unsafe class Interop
    {
        public static nuint SizeOf<T>() where T : unmanaged => (nuint)sizeof(T);

        /// <summary>What to pin a span by. Debian's Mono cannot pin or index a read-only span in any other way.</summary>
        public static ref T StartOf<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);

        /// <summary>Throws the exception that stands for an error.</summary>
        public static void Check(SpResult result)
        {
            if (result == SpResult.Ok)
            {
                return;
            }
            string message = Marshal.PtrToStringUTF8((IntPtr)Native.sp_last_error());
            throw result switch
            {
                SpResult.NullPointer => new ArgumentNullException(null, message),
                SpResult.BadArgument or SpResult.TooSmall => new ArgumentException(message),
                SpResult.BadHandle => new ObjectDisposedException(null, message),
                SpResult.Busy => new InvalidOperationException(message),
                _ => new SetpieceException(message),
            };
        }

        /// <summary>Ends something. To end it twice, or after its world, is no error.</summary>
        public static void CheckDestroyed(SpResult result)
        {
            if (result != SpResult.BadHandle)
            {
                Check(result);
            }
        }

        /// <summary>Copies an array into a buffer, which is replaced only when it is too small.</summary>
        public static Span<T> Fill<T>(ref T[] buffer, ulong id, CopyOut<T> copy) where T : unmanaged
        {
            while (true)
            {
                nuint count = 0;
                SpResult result;
                fixed (T* items = buffer)
                {
                    result = copy(id, items, (nuint)buffer.Length, &count);
                }
                if (count <= (nuint)buffer.Length)
                {
                    Check(result);
                    return buffer.AsSpan(0, (int)count);
                }
                buffer = new T[Math.Max((int)count, 2 * buffer.Length)];
            }
        }

        /// <summary>Copies an array into the caller's span, and gives the part of it that was filled.</summary>
        public static Span<T> Fill<T>(Span<T> destination, ulong id, CopyOut<T> copy) where T : unmanaged
        {
            nuint count = 0;
            fixed (T* items = destination)
            {
                Check(copy(id, items, (nuint)destination.Length, &count));
            }
            if (count > (nuint)destination.Length)
            {
                throw new ArgumentException($"it is empty, and there are {count}", nameof(destination));
            }
            return destination.Slice(0, (int)count);
        }
    }

    /// <summary>A string as UTF-8 outside the managed heap, so that passing one leaves no garbage.</summary>
    internal readonly unsafe ref struct Utf8
    {
        public readonly byte* Pointer;

        public Utf8(string? text) => Pointer = (byte*)Marshal.StringToCoTaskMemUTF8(text);

        public void Dispose() => Marshal.FreeCoTaskMem((IntPtr)Pointer);
    }
}
