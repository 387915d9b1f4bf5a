using System.Collections.Generic;
using Playsense.Internal;
using static Playsense.Internal.Arguments;

namespace Playsense
{
    /// <summary>
    /// A game's items with their tags, or the knobs of the levels that it generates. All players share
    /// one, and it never changes. It may be disposed before the directors that use it.
    /// </summary>
    public sealed class Content : Model
    {
        /// <summary>Lists each item's tags. The difficulties are rough guesses, on any scale on which more is harder.</summary>
        public Content(IReadOnlyDictionary<string, string[]> items, IReadOnlyDictionary<string, double> difficulties = null)
            : this("new", new[] { "items", Map(items), "difficulties", Map(difficulties) }) { }

        /// <summary>Lists items that have no tags.</summary>
        public Content(IEnumerable<string> items, IReadOnlyDictionary<string, double> difficulties = null)
            : this("new", new[] { "items", List(items), "difficulties", Map(difficulties) }) { }

        /// <summary>Lists knobs, for a <see cref="KnobDirector"/>.</summary>
        public Content(IEnumerable<Knob> knobs) : this("new", KnobArguments(knobs)) { }

        Content(string constructor, object[] arguments) : base("Content", constructor, arguments) { }

        /// <summary>Loads a save from any language, or a content that Python has fitted.</summary>
        public static Content FromJson(string state) => new Content("from_json", new[] { "state", Json(state) });

        /// <summary>The tags of each item that is not retired.</summary>
        public IReadOnlyDictionary<string, string[]> Items => Call("items").ByName(tags => tags.ToArray(tag => tag.Text));

        /// <summary>The knobs, if it has any.</summary>
        public IReadOnlyList<Knob> Knobs => Call("to_json")["knobs"].ToArray(Knob.Read); // only the save says which are real

        /// <summary>Returns this content with more items, or with new tags for some.</summary>
        public Content WithItems(IReadOnlyDictionary<string, string[]> items, IReadOnlyDictionary<string, double> difficulties = null) =>
            new Content("with_items", new[] { "content", this, "items", Map(items), "difficulties", Map(difficulties) });

        /// <summary>Returns this content with more items, which have no tags.</summary>
        public Content WithItems(IEnumerable<string> items, IReadOnlyDictionary<string, double> difficulties = null) =>
            new Content("with_items", new[] { "content", this, "items", List(items), "difficulties", Map(difficulties) });

        /// <summary>Returns this content with some items retired. They are no longer offered.</summary>
        public Content WithoutItems(IEnumerable<string> items) =>
            new Content("without_items", new[] { "content", this, "items", List(items) });

        static object[] KnobArguments(IEnumerable<Knob> knobs)
        {
            var ends = new List<KeyValuePair<string, double[]>>();
            var real = new List<string>();
            foreach (Knob knob in knobs ?? new Knob[0])
            {
                ends.Add(new KeyValuePair<string, double[]>(knob.Name, new[] { knob.Easy, knob.Hard }));
                if (knob.Real) real.Add(knob.Name);
            }
            return new[] { "knobs", Map(ends), "real", real };
        }
    }

    /// <summary>A setting of the levels that a game generates.</summary>
    public struct Knob
    {
        /// <summary>Its key in a level.</summary>
        public string Name { get; }
        /// <summary>Its value at the easy end.</summary>
        public double Easy { get; }
        /// <summary>Its value at the hard end.</summary>
        public double Hard { get; }
        /// <summary>Whether it takes every number between the ends, and not only the whole ones.</summary>
        public bool Real { get; }

        /// <summary>Makes one that takes whole numbers.</summary>
        public Knob(string name, int easy, int hard) : this(name, easy, hard, false) { }

        /// <summary>Makes one that takes real numbers.</summary>
        public Knob(string name, double easy, double hard) : this(name, easy, hard, true) { }

        Knob(string name, double easy, double hard, bool real)
        {
            Name = name;
            Easy = easy;
            Hard = hard;
            Real = real;
        }

        internal static Knob Read(Answer it) => new Knob(it["name"].Text, it["easy"].Number, it["hard"].Number, !it["whole"].Flag);
    }
}
