#nullable enable
using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;

namespace Setpiece
{
    /// <summary>
    /// Something that holds native memory. Dispose of it when you are done; if you forget, the garbage collector does.
    /// </summary>
    public abstract unsafe class NativeObject : IDisposable
    {
        private readonly ConcurrentDictionary<IntPtr, string> texts = new ConcurrentDictionary<IntPtr, string>();

        private protected NativeObject(ulong id) => Id = id;

        ~NativeObject() => Destroy();

        /// <summary>The library refuses it once the object has been destroyed.</summary>
        internal ulong Id { get; }

        public void Dispose()
        {
            Destroy();
            GC.SuppressFinalize(this);
        }

        private protected abstract void Destroy();

        // Each of these keeps the object from being finalised until the call that it follows has returned.

        private protected void Check(SpResult result)
        {
            Interop.Check(result);
            GC.KeepAlive(this);
        }

        private protected Span<T> Fill<T>(ref T[] buffer, CopyOut<T> copy) where T : unmanaged
        {
            Span<T> items = Interop.Fill(ref buffer, Id, copy);
            GC.KeepAlive(this);
            return items;
        }

        private protected T[] ToArray<T>(CopyOut<T> copy) where T : unmanaged
        {
            T[] items = Array.Empty<T>();
            Fill(ref items, copy);
            return items;
        }

        /// <summary>A text that this object owns. The same text has the same pointer, so it is decoded only once.</summary>
        private protected string TextAt(byte* pointer)
        {
            string text = texts.GetOrAdd((IntPtr)pointer, key => Marshal.PtrToStringUTF8(key));
            GC.KeepAlive(this);
            return text;
        }

        private protected string[] LinesAt(byte* pointer) =>
            TextAt(pointer).Split('\n', StringSplitOptions.RemoveEmptyEntries);
    }
}
