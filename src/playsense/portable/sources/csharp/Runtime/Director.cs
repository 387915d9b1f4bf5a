using System.Collections.Generic;
using Playsense.Internal;
using static Playsense.Internal.Arguments;

namespace Playsense
{
    /// <summary>Offers one player the items that they like, among those that they can just about do.</summary>
    public sealed class Director : DirectorOf<string>
    {
        /// <summary>Starts a player of whom nothing is known.</summary>
        /// <param name="content">What the game has to offer.</param>
        /// <param name="target">The mean result to hold the player at; 0.7 by default.</param>
        /// <param name="rhythm">What to add to the target on each turn of a cycle.</param>
        /// <param name="repeat">Whether an item that is done may come again.</param>
        /// <param name="seed">The same seed and events give the same offers.</param>
        public Director(Content content, double? target = null, IEnumerable<double> rhythm = null, bool repeat = false, long? seed = null)
            : base(content, target, rhythm, repeat, seed) { }

        Director(string constructor, params object[] arguments) : base(constructor, arguments) { }

        /// <summary>Loads a save from any language, on the content in it or on the one given.</summary>
        public static Director FromJson(string state, Content content = null) =>
            new Director("from_json", "state", Json(state), "content", content);

        /// <summary>Returns this player on a changed or refitted content, and leaves this object as it is.</summary>
        public Director WithContent(Content content)
        {
            lock (Turnstile) return new Director("with_content", "director", this, "content", content);
        }

        /// <summary>Returns the chance that the player takes each item of this offer, or none.</summary>
        public Prediction<string> Predict(IEnumerable<string> offered) =>
            new Prediction<string>(Call("predict", "offered", List(offered)), item => item.Text);

        internal override object Write(string item) => item;

        internal override string Read(Answer item)
        {
            if (item.IsMap) throw new PlaysenseException("This content has knobs, so it needs a KnobDirector.");
            return item.Text;
        }
    }

    /// <summary>A <see cref="Director"/> for a content with knobs. An item is a level: a value for each knob.</summary>
    public sealed class KnobDirector : DirectorOf<IReadOnlyDictionary<string, double>>
    {
        /// <summary>Starts a player, as a <see cref="Director"/> does.</summary>
        public KnobDirector(Content content, double? target = null, IEnumerable<double> rhythm = null, bool repeat = false, long? seed = null)
            : base(content, target, rhythm, repeat, seed) { }

        KnobDirector(string constructor, params object[] arguments) : base(constructor, arguments) { }

        /// <summary>Loads a save from any language, on the content in it or on the one given.</summary>
        public static KnobDirector FromJson(string state, Content content = null) =>
            new KnobDirector("from_json", "state", Json(state), "content", content);

        /// <summary>Returns this player on a refitted content, and leaves this object as it is.</summary>
        public KnobDirector WithContent(Content content)
        {
            lock (Turnstile) return new KnobDirector("with_content", "director", this, "content", content);
        }

        /// <summary>Returns the chance that the player takes each level, by its index in this offer, or none.</summary>
        public Prediction<int> Predict(IEnumerable<IReadOnlyDictionary<string, double>> offered) =>
            new Prediction<int>(Call("predict", "offered", List(offered, Write)), index => (int)index.Whole);

        internal override object Write(IReadOnlyDictionary<string, double> item) => Map(item);

        internal override IReadOnlyDictionary<string, double> Read(Answer item)
        {
            if (item.Text != null) throw new PlaysenseException("This content has no knobs, so it needs a Director.");
            return item.IsNull ? null : item.ByName(value => value.Number);
        }
    }

    /// <summary>What <see cref="Director"/> and <see cref="KnobDirector"/> share.</summary>
    public abstract class DirectorOf<TItem> : Model where TItem : class
    {
        internal DirectorOf(Content content, double? target, IEnumerable<double> rhythm, bool repeat, long? seed)
            : base("Director", "new", "content", content, "target", target, "rhythm", List(rhythm), "repeat", repeat,
                   "seed", Seed(seed)) { }

        internal DirectorOf(string constructor, object[] arguments) : base("Director", constructor, arguments) { }

        /// <summary>The mean result to hold the player at.</summary>
        public double Target
        {
            get { return Call("target").Number; }
            set { Call("set_target", "target", value); }
        }

        /// <summary>Whether an item that is done, with a result of 0.5 or more, may come again.</summary>
        public bool Repeat
        {
            get { return Call("repeat").Flag; }
            set { Call("set_repeat", "repeat", value); }
        }

        /// <summary>What is added to the target on each turn of a cycle.</summary>
        public IReadOnlyList<double> Rhythm => Call("rhythm").ToArray(beat => beat.Number);

        /// <summary>How many results have been recorded.</summary>
        public long Attempts => Call("attempts").Whole;

        /// <summary>How many picks have been observed.</summary>
        public long Picks => Call("picks").Whole;

        /// <summary>Returns a copy of its content.</summary>
        public Content Content() => Playsense.Content.FromJson(JsonOf(Call("content")));

        /// <summary>Changes the target and the rhythm around it.</summary>
        public void AimAt(double target, IEnumerable<double> rhythm = null) => Call("aim_at", "target", target, "rhythm", List(rhythm));

        /// <summary>Returns the item to play next, among some or all, or null if every one is done.</summary>
        public TItem Next(IEnumerable<TItem> among = null) => Read(Call("next", "among", List(among, Write)));

        /// <summary>Returns up to so many items to pick from. They stay the same until something is learnt.</summary>
        public IReadOnlyList<TItem> Offer(int count, IEnumerable<TItem> among = null) =>
            Call("offer", "count", count, "among", List(among, Write)).ToArray(Read);

        /// <summary>
        /// Learns from what the player took: one item, several, or none, for which null will also do.
        /// Returns the shift of taste that this revealed, or null.
        /// </summary>
        public TagShift Observe(IEnumerable<TItem> offered, params TItem[] chosen)
        {
            bool tookNothing = chosen == null || (chosen.Length == 1 && chosen[0] == null);
            Answer shift = Call("observe", "offered", List(offered, Write), "chosen", tookNothing ? null : List(chosen, Write));
            return shift.IsNull ? null : new TagShift(shift);
        }

        /// <summary>Learns from the player's result, from 0 to 1, on any item.</summary>
        public void Record(TItem item, double result) => Call("record", "item", Write(item), "result", result);

        /// <summary>Allows for the time since the player last played, which may have left them rusty.</summary>
        public void Away(double days) => Call("away", "days", days);

        /// <summary>Returns the player's expected result on an item.</summary>
        public double Chance(TItem item) => Call("chance", "item", Write(item)).Number;

        /// <summary>Returns the logits that each tag adds to an item's appeal for this player.</summary>
        public IReadOnlyDictionary<string, double> Likes() => Call("likes").ByName(logits => logits.Number);

        /// <summary>Says in a sentence why an item of the latest offer suits the player.</summary>
        public string Why(TItem item) => Call("why", "item", Write(item)).Text;

        /// <summary>Returns a save. Without the content it is small, and needs one to be loaded.</summary>
        public string ToJson(bool content) => JsonOf(Call("to_json", "content", content));

        internal abstract object Write(TItem item);
        internal abstract TItem Read(Answer item);
    }

    /// <summary>The player's favourite tag has changed.</summary>
    public sealed class TagShift
    {
        /// <summary>The favourite until then.</summary>
        public string Before { get; }
        /// <summary>The favourite since.</summary>
        public string After { get; }
        /// <summary>How many picks had been observed.</summary>
        public long Noticed { get; }

        internal TagShift(Answer answer)
        {
            Before = answer["before"].Text;
            After = answer["after"].Text;
            Noticed = answer["noticed"].Whole;
        }
    }
}
