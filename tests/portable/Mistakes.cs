// Prints each expectation that fails.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Playsense;

static class Mistakes
{
    static readonly string[] Kinds = { "look", "talk", "fight" };

    static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) Console.WriteLine($"line {line}");
    }

    static void Throws<T>(Action call, string words, [CallerLineNumber] int line = 0) where T : Exception
    {
        try { call(); }
        catch (T error) when (error.Message.Contains(words)) { return; }
        Expect(false, line);
    }

    static void Refused(Action call, string words, [CallerLineNumber] int line = 0) =>
        Throws<PlaysenseException>(call, words, line);

    static void BadArguments()
    {
        var taste = new Taste(Kinds);
        string save = taste.ToJson();
        Refused(() => taste.Add(null), "must be a list");
        Refused(() => taste.Add(new[] { "new", null }), "a kind is a text");
        Refused(() => taste.Add(new[] { "new", "\ud800" }), "surrogate");
        Refused(() => taste.Observe(Kinds, "h\u00e5rd"), "'h\u00e5rd'");
        Refused(() => taste.ObserveMany(new[] { new Turn(Kinds, "talk"), null }), "turn");
        Expect(taste.ToJson() == save);
        foreach (int size in new[] { 0, 1, save.Length / 2, save.Length - 1 })
            Refused(() => Taste.FromJson(save.Substring(0, size)), "not whole JSON");
        Refused(() => Taste.FromJson(null), "not a saved playsense.taste");
        Refused(() => Matcher.FromJson(save), "not a saved playsense.matcher");
        Refused(() => new Difficulty(Kinds).Record(default(Level), 1), "no level");
        Refused(() => new Difficulty(Kinds).Record("look", double.NaN), "NaN");
        Refused(() => new Matcher().Choose((double[])null), "no moves");
        Refused(() => new Director(null), "Content");
        Refused(() => new Director(new Content(new[] { new Knob("speed", 1, 5) })).Next(), "KnobDirector");
        Refused(() => new KnobDirector(new Content(Kinds)).Offer(2), "needs a Director");
    }

    static void Disposal()
    {
        var difficulty = new Difficulty(Kinds);
        difficulty.Dispose();
        difficulty.Dispose();
        Throws<ObjectDisposedException>(() => difficulty.Next(), "Difficulty");
        Throws<ObjectDisposedException>(() => difficulty.WithLevels(Kinds), "Difficulty");

        var content = new Content(new[] { "cave" });
        var director = new Director(content);
        content.Dispose();
        Throws<ObjectDisposedException>(() => director.WithContent(content), "Content");
        Expect(director.Next() == "cave");
    }

    static void NestedAndParallelCalls()
    {
        var taste = new Taste(Kinds);
        Parallel.For(0, 200, _ => taste.Observe(Kinds.Where(kind => taste.Kinds.Contains(kind)), "talk"));
        Expect(taste.Turns == 200 && taste.Recommend() == "talk");
        Expect(new Matcher().ToJson() != new Matcher().ToJson());
    }

    static long MemoryAfter(int rounds, Func<Model> make)
    {
        for (int round = 0; round < rounds; round++)
        {
            for (int player = 0; player < 200; player++) make();
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        return Process.GetCurrentProcess().WorkingSet64;
    }

    static void DroppedModels()
    {
        long settled = MemoryAfter(3, () => new Taste(Kinds));
        long dropped = MemoryAfter(10, () => new Taste(Kinds)) - settled;
        var kept = new List<Model>();
        long held = MemoryAfter(10, () => { kept.Add(new Taste(Kinds)); return null; }) - settled;
        Expect(dropped < held / 5);
        GC.KeepAlive(kept);
    }

    static void Main()
    {
        BadArguments();
        Disposal();
        NestedAndParallelCalls();
        DroppedModels();
    }
}
