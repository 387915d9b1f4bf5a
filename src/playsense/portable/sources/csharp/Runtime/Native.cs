using System;
using System.Runtime.InteropServices;

namespace Playsense.Internal
{
    /// <summary>Owns one object of the native library.</summary>
    internal sealed class Handle : SafeHandle
    {
        // Roughly an object's native memory, which the garbage collector cannot see.
        const long Bytes = 32 * 1024;

        public Handle() : base(IntPtr.Zero, true)
        {
            SetHandle(Native.playsense_object());
            if (IsInvalid) throw new OutOfMemoryException();
            GC.AddMemoryPressure(Bytes);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.playsense_free(handle);
            GC.RemoveMemoryPressure(Bytes);
            return true;
        }
    }

    /// <summary>The functions of runtime.h.</summary>
    internal static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "playsense";
#endif

        [DllImport(Library)] public static extern IntPtr playsense_object();
        [DllImport(Library)] public static extern void playsense_free(IntPtr it);
        [DllImport(Library)] public static extern void playsense_put_null(IntPtr it);
        [DllImport(Library)] public static extern void playsense_put_flag(IntPtr it, int flag);
        [DllImport(Library)] public static extern void playsense_put_number(IntPtr it, double number);
        [DllImport(Library)] public static extern void playsense_put_text(IntPtr it, byte[] utf8, int bytes);
        [DllImport(Library)] public static extern void playsense_put_json(IntPtr it, byte[] utf8, int bytes);
        [DllImport(Library)] public static extern void playsense_put_object(IntPtr it, IntPtr other);
        [DllImport(Library)] public static extern void playsense_open_list(IntPtr it);
        [DllImport(Library)] public static extern void playsense_open_map(IntPtr it);
        [DllImport(Library)] public static extern void playsense_close(IntPtr it);
        [DllImport(Library)] public static extern void playsense_cancel(IntPtr it);
        [DllImport(Library)] public static extern IntPtr playsense_call(IntPtr it, string className, string method);
        [DllImport(Library)] public static extern IntPtr playsense_json_of(IntPtr it, byte[] value);
        [DllImport(Library)] public static extern IntPtr playsense_error();
    }
}
