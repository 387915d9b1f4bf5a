using System;
using System.Collections.Generic;
using System.Globalization;
using Playsense.Internal;
using static Playsense.Internal.Arguments;

namespace Playsense
{
    /// <summary>
    /// Holds one player's win rate at a target, by choosing among the game's levels. These run from
    /// easy to hard. They are names or numbers, and two numbers are the ends of a range.
    /// </summary>
    public sealed class Difficulty : Model
    {
        /// <summary>Starts a player on named levels. The target is their mean result, 0.5 by default.</summary>
        public Difficulty(IEnumerable<string> levels, double? target = null, long? seed = null)
            : this(List(levels), false, target, seed) { }

        /// <summary>Starts a player on whole numbers.</summary>
        public Difficulty(IEnumerable<int> levels, double? target = null, long? seed = null)
            : this(List(levels), false, target, seed) { }

        /// <summary>Starts a player on real numbers.</summary>
        public Difficulty(IEnumerable<double> levels, double? target = null, long? seed = null)
            : this(List(levels), true, target, seed) { }

        Difficulty(object levels, bool real, double? target, long? seed)
            : this("new", new[] { "levels", levels, "real", real, "target", target, "seed", Seed(seed) }) { }

        Difficulty(string constructor, object[] arguments) : base("Difficulty", constructor, arguments) { }

        /// <summary>Loads a save from any language.</summary>
        public static Difficulty FromJson(string state) => new Difficulty("from_json", new[] { "state", Json(state) });

        /// <summary>The listed levels, or the two ends of the range.</summary>
        public IReadOnlyList<Level> Levels => Call("levels").ToArray(Level.Read);

        /// <summary>How many results have been recorded.</summary>
        public long Matches => Call("matches").Whole;

        /// <summary>The mean result to hold the player at.</summary>
        public double Target
        {
            get { return Call("target").Number; }
            set { Call("set_target", "target", value); }
        }

        /// <summary>Returns the level to play next. It stays the same until a result is recorded.</summary>
        public Level Next() => Level.Read(Call("next"));

        /// <summary>Learns from the player's result, from 0 to 1, at any level.</summary>
        public void Record(Level level, double result) => Call("record", "level", level.Value, "result", result);

        /// <summary>Allows for the time since the player last played, which may have left them rusty.</summary>
        public void Away(double days) => Call("away", "days", days);

        /// <summary>Returns the player's expected result at a level.</summary>
        public double Chance(Level level) => Call("chance", "level", level.Value).Number;

        /// <summary>Rates the player on the scale of the levels.</summary>
        public LevelRating Rating() => new LevelRating(Call("rating"));

        /// <summary>Returns null unless the player is clearly too strong or too weak for every level.</summary>
        public Reach? OutOfReach() => Call("out_of_reach").Reach;

        /// <summary>Returns this player on other named levels, and leaves this object as it is.</summary>
        public Difficulty WithLevels(IEnumerable<string> levels) => Moved(List(levels), false);

        /// <summary>Returns this player on other whole numbers.</summary>
        public Difficulty WithLevels(IEnumerable<int> levels) => Moved(List(levels), false);

        /// <summary>Returns this player on other real numbers.</summary>
        public Difficulty WithLevels(IEnumerable<double> levels) => Moved(List(levels), true);

        Difficulty Moved(object levels, bool real)
        {
            lock (Turnstile)
                return new Difficulty("with_levels", new[] { "difficulty", this, "levels", levels, "real", real });
        }
    }

    /// <summary>A name or a number. A string or a number converts to one by itself.</summary>
    public struct Level : IEquatable<Level>
    {
        internal readonly object Value;

        Level(object value) { Value = value; }

        internal static Level Read(Answer answer) => new Level(answer.Text ?? (object)answer.Number);

        /// <summary>Null if the levels are numbers.</summary>
        public string Name => Value as string;

        /// <summary>NaN if the levels are names.</summary>
        public double Number => Value as double? ?? double.NaN;

        /// <summary>The level of this name.</summary>
        public static implicit operator Level(string name) => new Level(name);

        /// <summary>The level of this number.</summary>
        public static implicit operator Level(double number) => new Level(number);

        /// <summary>Whether they are the same level.</summary>
        public static bool operator ==(Level one, Level other) => one.Equals(other);

        /// <summary>Whether they are different levels.</summary>
        public static bool operator !=(Level one, Level other) => !one.Equals(other);

        /// <inheritdoc/>
        public bool Equals(Level other) => object.Equals(Value, other.Value);

        /// <inheritdoc/>
        public override bool Equals(object other) => other is Level && Equals((Level)other);

        /// <inheritdoc/>
        public override int GetHashCode() => Value?.GetHashCode() ?? 0;

        /// <inheritdoc/>
        public override string ToString() => Convert.ToString(Value, CultureInfo.InvariantCulture);
    }

    /// <summary>A player's skill on the levels' own scale. Listed levels count from 0.</summary>
    public sealed class LevelRating
    {
        /// <summary>The level that the player would beat half the time.</summary>
        public double Level { get; }
        /// <summary>One end of the 90% interval.</summary>
        public double Low { get; }
        /// <summary>Its other end.</summary>
        public double High { get; }

        internal LevelRating(Answer answer)
        {
            Level = answer["level"].Number;
            Low = answer["low"].Number;
            High = answer["high"].Number;
        }
    }
}
