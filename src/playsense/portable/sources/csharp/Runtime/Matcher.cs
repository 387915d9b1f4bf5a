using System.Collections.Generic;
using static Playsense.Internal.Arguments;

namespace Playsense
{
    /// <summary>Picks among the moves that the game's own AI has scored, so that the match is even.</summary>
    public sealed class Matcher : Session
    {
        /// <summary>
        /// Starts a player of whom nothing is known. The first four are those of a <see cref="Challenge"/>,
        /// and the calibration is the JSON of one that Python has fitted.
        /// </summary>
        public Matcher(double? target = null, double? floor = null, double? ceiling = null, double? strength = null,
                       string calibration = null, long? seed = null)
            : base("Matcher", "new", "target", target, "floor", floor, "ceiling", ceiling, "strength", strength,
                   "calibration", Json(calibration), "seed", Seed(seed)) { }

        Matcher(string constructor, object state) : base("Matcher", constructor, "state", state) { }

        /// <summary>Loads a save from any language, with any match that was under way.</summary>
        public static Matcher FromJson(string state) => new Matcher("from_json", Json(state));

        /// <summary>Returns the index of the move to play.</summary>
        /// <param name="scores">For each move, your AI's projected lead after it, from -1 to 1.</param>
        /// <param name="lead">Its present lead, if the game has a running score.</param>
        /// <param name="progress">How far the match has gone, from 0 to 1.</param>
        /// <param name="winning">The index of a move that wins at once. It is always taken.</param>
        public int Choose(IEnumerable<double> scores, double? lead = null, double? progress = null, int? winning = null)
        {
            var indexed = new List<KeyValuePair<int, double>>();
            foreach (double score in scores ?? new double[0]) indexed.Add(new KeyValuePair<int, double>(indexed.Count, score));
            return (int)Call("choose", "scores", Map(indexed), "lead", lead, "progress", progress, "winning", winning).Whole;
        }

        /// <summary>Returns the move to play, of any type. The winning move, if any, is one of the keys.</summary>
        public TMove Choose<TMove>(IReadOnlyDictionary<TMove, double> scores, double? lead = null, double? progress = null,
                                   object winning = null)
        {
            var moves = new List<TMove>(scores?.Keys ?? new TMove[0]);
            int? finisher = winning == null ? (int?)null : moves.FindIndex(move => winning.Equals(move));
            if (finisher < 0) throw new PlaysenseException($"The winning move {winning} is not among the scores.");
            return moves[Choose(scores?.Values, lead, progress, finisher)];
        }

        /// <summary>Ends the match with the player's result, from 0 to 1.</summary>
        public Report Finish(double result) => new Report(this, Call("finish", "result", result));

        /// <summary>Ends the match as the player's loss.</summary>
        public Report Resign() => new Report(this, Call("resign"));

        /// <summary>Ends a match that the player has left. It counts for what it showed.</summary>
        public Report Leave() => new Report(this, Call("leave"));
    }
}
