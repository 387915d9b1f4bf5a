using System.Collections.Generic;
using Playsense.Internal;
using static Playsense.Internal.Arguments;

namespace Playsense
{
    /// <summary>Learns what one player likes, probes sparingly, and notices when the liking shifts.</summary>
    public sealed class Taste : Model
    {
        /// <summary>Starts a player of whom nothing is known.</summary>
        /// <param name="kinds">The kinds known so far. A new kind in an offer is added.</param>
        /// <param name="seed">Breaks ties between probes and draws mixes.</param>
        /// <param name="budget">The most probes in any 100 turns; 60 by default.</param>
        /// <param name="watch">The share of turns to probe once the taste is known; 0.1 by default.</param>
        /// <param name="cooldown">The fewest turns between probes.</param>
        /// <param name="allowed">The kinds that may be probes; all by default.</param>
        public Taste(IEnumerable<string> kinds = null, long? seed = null, int? budget = null,
                     double? watch = null, int? cooldown = null, IEnumerable<string> allowed = null)
            : base("Taste", "new", "kinds", List(kinds), "seed", Seed(seed), "budget", budget,
                   "watch", watch, "cooldown", cooldown, "allowed", List(allowed)) { }

        Taste(string constructor, object state) : base("Taste", constructor, "state", state) { }

        /// <summary>Loads a save from any language.</summary>
        public static Taste FromJson(string state) => new Taste("from_json", Json(state));

        /// <summary>Every kind known, in order of arrival.</summary>
        public IReadOnlyList<string> Kinds => Call("kinds").ToArray(kind => kind.Text);

        /// <summary>How many turns have been observed.</summary>
        public long Turns => Call("turns").Whole;

        /// <summary>The shifts so far, oldest first. Later choices may correct or withdraw the last.</summary>
        public IReadOnlyList<Shift> Shifts => Call("shifts").ToArray(Shift.Read);

        /// <summary>The chance that the taste has shifted since the last shift that was announced.</summary>
        public double Suspicion => Call("suspicion").Number;

        /// <summary>Makes kinds known before they are first offered, so that they can be probed.</summary>
        public void Add(IEnumerable<string> kinds) => Call("add", "kinds", List(kinds));

        /// <summary>Returns a kind that is worth adding to this offer, or null.</summary>
        public string Probe(IEnumerable<string> offered, IReadOnlyDictionary<string, double> fresh = null, string quest = null) =>
            Call("probe", "offered", List(offered), "fresh", Map(fresh), "quest", quest).Text;

        /// <summary>Learns from one turn, and returns the shift that it revealed, or null.</summary>
        /// <param name="offered">The kinds on offer, a probe included.</param>
        /// <param name="chosen">The kind taken, or null for nothing.</param>
        /// <param name="fresh">How new any of the kinds are to the player, from 0 to 1.</param>
        /// <param name="quest">The kind that the quest asks for now.</param>
        /// <param name="forced">The player had no say.</param>
        public Shift Observe(IEnumerable<string> offered, string chosen, IReadOnlyDictionary<string, double> fresh = null,
                             string quest = null, bool forced = false) =>
            Shift.Read(Call("observe", "offered", List(offered), "chosen", chosen, "fresh", Map(fresh),
                            "quest", quest, "forced", forced));

        /// <summary>Observes all of the turns or, if one is bad, none. Returns the shifts revealed.</summary>
        public IReadOnlyList<Shift> ObserveMany(IEnumerable<Turn> turns) =>
            Call("observe_many", "turns", List(turns, turn => turn?.Parts)).ToArray(Shift.Read);

        /// <summary>Returns each kind's share of the liking: how often it would be wanted among them all.</summary>
        public IReadOnlyDictionary<string, Liking> Estimate() => Call("estimate").ByName(liking => new Liking(liking));

        /// <summary>Returns the means of <see cref="Estimate"/> alone, which is much quicker.</summary>
        public IReadOnlyDictionary<string, double> Shares() => Call("shares").ByName(share => share.Number);

        /// <summary>Returns the chance that the player takes each kind of this offer, or none.</summary>
        public Prediction<string> Predict(IEnumerable<string> offered, IReadOnlyDictionary<string, double> fresh = null,
                                          string quest = null) =>
            new Prediction<string>(Call("predict", "offered", List(offered), "fresh", Map(fresh), "quest", quest), kind => kind.Text);

        /// <summary>Returns the kind that the player likes best now, among some or all.</summary>
        public string Recommend(IEnumerable<string> among = null) => Call("recommend", "among", List(among)).Text;

        /// <summary>Returns kinds for so many places, in proportion to their shares, the best liked first.</summary>
        public IReadOnlyList<string> Mix(int count, IEnumerable<string> among = null) =>
            Call("mix", "count", count, "among", List(among)).ToArray(kind => kind.Text);
    }

    /// <summary>One turn for <see cref="Taste.ObserveMany"/>.</summary>
    public sealed class Turn
    {
        internal readonly object[] Parts;

        /// <summary>Takes what <see cref="Taste.Observe"/> takes.</summary>
        public Turn(IEnumerable<string> offered, string chosen, IReadOnlyDictionary<string, double> fresh = null,
                    string quest = null, bool forced = false)
        {
            Parts = new[] { List(offered), chosen, Map(fresh), quest, forced };
        }
    }

    /// <summary>One kind's share of the player's liking.</summary>
    public sealed class Liking
    {
        /// <summary>The estimate.</summary>
        public double Mean { get; }
        /// <summary>The lower end of the 90% interval.</summary>
        public double Low { get; }
        /// <summary>Its upper end.</summary>
        public double High { get; }

        internal Liking(Answer answer)
        {
            Mean = answer["mean"].Number;
            Low = answer["low"].Number;
            High = answer["high"].Number;
        }
    }

    /// <summary>A change of taste. Turns count from 0.</summary>
    public sealed class Shift
    {
        /// <summary>The likeliest first turn of the new taste.</summary>
        public long Turn { get; }
        /// <summary>The turn whose choice gave it away.</summary>
        public long Noticed { get; }
        /// <summary>The favourite kind until then.</summary>
        public string Before { get; }
        /// <summary>The favourite kind since.</summary>
        public string After { get; }

        Shift(Answer answer)
        {
            Turn = answer["turn"].Whole;
            Noticed = answer["noticed"].Whole;
            Before = answer["before"].Text;
            After = answer["after"].Text;
        }

        internal static Shift Read(Answer answer) => answer.IsNull ? null : new Shift(answer);
    }
}
