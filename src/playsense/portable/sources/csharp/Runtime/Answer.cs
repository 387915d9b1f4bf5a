using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Playsense.Internal
{
    /// <summary>A copy of what a call returned, or a part of it. encoding.py gives the layout.</summary>
    internal struct Answer
    {
        const int NullKind = 0, TextKind = 3, MapKind = 5, HeaderSize = 16;

        readonly byte[] bytes;
        readonly int start;

        Answer(byte[] bytes, int start)
        {
            this.bytes = bytes;
            this.start = start;
        }

        public static Answer At(IntPtr address)
        {
            if (address == IntPtr.Zero) throw new PlaysenseException(Message());
            return new Answer(Copy(address, Marshal.ReadInt32(address, 4)), 0);
        }

        static string Message()
        {
            IntPtr message = Native.playsense_error();
            int size = 0;
            while (Marshal.ReadByte(message, size) != 0) size++;
            return Encoding.UTF8.GetString(Copy(message, size));
        }

        static byte[] Copy(IntPtr address, int size)
        {
            var copy = new byte[size];
            Marshal.Copy(address, copy, 0, size);
            return copy;
        }

        int Kind => BitConverter.ToInt32(bytes, start);
        Answer First => new Answer(bytes, start + HeaderSize);
        int Size => BitConverter.ToInt32(bytes, start + 4);
        Answer Next => new Answer(bytes, start + Size);

        public bool IsNull => Kind == NullKind;
        public bool IsMap => Kind == MapKind;
        public bool Flag => Number != 0;
        public double Number => BitConverter.ToDouble(bytes, start + 8);
        public double? Optional => IsNull ? (double?)null : Number;
        public long Whole => (long)Number;
        public string Text => Kind == TextKind ? Encoding.UTF8.GetString(bytes, start + HeaderSize, (int)Number) : null;
        public Reach? Reach => IsNull ? (Reach?)null : Text == "too strong" ? Playsense.Reach.TooStrong : Playsense.Reach.TooWeak;

        public IEnumerable<KeyValuePair<Answer, Answer>> Entries()
        {
            Answer key = First;
            for (long left = Whole; left > 0; left--, key = key.Next.Next)
                yield return new KeyValuePair<Answer, Answer>(key, key.Next);
        }

        /// <summary>A field of a map. One that is not there is null.</summary>
        public Answer this[string name]
        {
            get
            {
                foreach (var entry in Entries())
                    if (entry.Key.Text == name) return entry.Value;
                return new Answer(new byte[HeaderSize], 0);
            }
        }

        /// <summary>The value alone, as the library takes it.</summary>
        public byte[] ToBytes()
        {
            var copy = new byte[Size];
            Buffer.BlockCopy(bytes, start, copy, 0, Size);
            return copy;
        }

        public T[] ToArray<T>(Func<Answer, T> read)
        {
            var items = new T[Whole];
            Answer item = First;
            for (int at = 0; at < items.Length; at++, item = item.Next) items[at] = read(item);
            return items;
        }

        public Dictionary<string, T> ByName<T>(Func<Answer, T> read)
        {
            var items = new Dictionary<string, T>();
            foreach (var entry in Entries()) items[entry.Key.Text] = read(entry.Value);
            return items;
        }
    }
}
