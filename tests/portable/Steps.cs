// Prints each step's outcome as a line of JSON, in the shape that Python's answer has.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;
using Playsense;

static class Steps
{
    public static void Do(Action step) => Save(() => { step(); return "null"; });
    public static void Call(Action step) => Do(step);
    public static void Call(Func<object> step) => Save(() => Json(step()));

    public static void Save(Func<string> step)
    {
        try { Console.WriteLine("{\"answer\":" + Escaped(step(), "[^ -~]") + "}"); }
        catch (PlaysenseException error) { Console.WriteLine("{\"error\":" + Json(error.Message) + "}"); }
    }

    public static void Replace<T>(ref T old, T made) where T : Model
    {
        old?.Dispose();
        old = made;
    }

    static string Escaped(string text, string letters) =>
        Regex.Replace(text, letters, it => "\\u" + ((int)it.Value[0]).ToString("x4"));

    static string Words(string name, string between) => Regex.Replace(name, "(?<!^)[A-Z]", between + "$0").ToLowerInvariant();
    static string Entry(object key, object value) => Json(key.ToString()) + ":" + Json(value);
    static string Map(IEnumerable<string> entries) => "{" + string.Join(",", entries) + "}";
    static IEnumerable<string> Entries(IDictionary map) => map.Keys.Cast<object>().Select(key => Entry(key, map[key]));

    static string Json(object it)
    {
        if (it == null || (it is double && double.IsInfinity((double)it))) return "null";
        if (it is string) return "\"" + Escaped((string)it, "[^ -~]|[\"\\\\]") + "\"";
        if (it is Enum) return Json(Words(it.ToString(), " "));
        if (it is double) return ((double)it).ToString("G17", CultureInfo.InvariantCulture);
        if (it is IConvertible) return it.ToString().ToLowerInvariant();
        if (it is Level) return Json(((Level)it).Name ?? (object)((Level)it).Number);
        if (it is Model) return ((Model)it).ToJson();
        if (it is IDictionary) return Map(Entries((IDictionary)it));
        if (it is Knob[]) return Map(((Knob[])it).Select(knob => Entry(knob.Name, new[] { knob.Easy, knob.Hard })));
        if (it is IEnumerable) return "[" + string.Join(",", ((IEnumerable)it).Cast<object>().Select(Json)) + "]";
        var fields = it.GetType().GetProperties().ToDictionary(field => Words(field.Name, "_"), field => field.GetValue(it));
        if (!fields.ContainsKey("chances")) return Json(fields);
        return Map(Entries((IDictionary)fields["chances"]).Append(Entry("null", fields["none"])));
    }
}
