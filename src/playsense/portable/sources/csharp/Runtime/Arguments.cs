using System;
using System.Collections.Generic;
using System.Text;

namespace Playsense.Internal
{
    /// <summary>
    /// Hands values to the library. Collections are copied before a call begins, since a lazy query
    /// may itself call the same model.
    /// </summary>
    internal static class Arguments
    {
        sealed class Pairs : List<object> { }
        sealed class JsonText { public string Text; }

        static readonly Encoding Utf8 = new UTF8Encoding(false, true);

        public static object List<T>(IEnumerable<T> items) => List(items, item => item);

        public static object List<T>(IEnumerable<T> items, Func<T, object> convert)
        {
            if (items == null) return null;
            var list = new List<object>();
            foreach (T item in items) list.Add(convert(item));
            return list;
        }

        public static object Map<TKey, T>(IEnumerable<KeyValuePair<TKey, T>> entries)
        {
            if (entries == null) return null;
            var pairs = new Pairs();
            foreach (var entry in entries)
            {
                pairs.Add(entry.Key);
                pairs.Add(entry.Value);
            }
            return pairs;
        }

        public static object Json(string text) => text == null ? null : new JsonText { Text = text };

        /// <summary>Draws one if there is none. A double holds 53 bits.</summary>
        public static object Seed(long? seed) =>
            seed ?? (BitConverter.ToInt64(Guid.NewGuid().ToByteArray(), 0) & ((1L << 53) - 1));

        /// <summary>Any model among the values joins those that are <paramref name="held"/>.</summary>
        public static void Put(IntPtr it, object value, List<Handle> held)
        {
            if (value == null) Native.playsense_put_null(it);
            else if (value is string) PutText(it, (string)value, false);
            else if (value is JsonText) PutText(it, ((JsonText)value).Text, true);
            else if (value is bool) Native.playsense_put_flag(it, (bool)value ? 1 : 0);
            else if (value is Model) Native.playsense_put_object(it, ((Model)value).Hold(held));
            else if (value is IConvertible) Native.playsense_put_number(it, Convert.ToDouble(value));
            else
            {
                if (value is Pairs) Native.playsense_open_map(it);
                else Native.playsense_open_list(it);
                foreach (object item in (System.Collections.IEnumerable)value) Put(it, item, held);
                Native.playsense_close(it);
            }
        }

        static void PutText(IntPtr it, string text, bool isJson)
        {
            byte[] bytes;
            try
            {
                bytes = Utf8.GetBytes(text);
            }
            catch (EncoderFallbackException)
            {
                throw new PlaysenseException("A text holds half of a surrogate pair.");
            }
            if (isJson) Native.playsense_put_json(it, bytes, bytes.Length);
            else Native.playsense_put_text(it, bytes, bytes.Length);
        }
    }
}
