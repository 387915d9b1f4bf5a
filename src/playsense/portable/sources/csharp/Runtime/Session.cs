using System.Collections.Generic;
using Playsense.Internal;

namespace Playsense
{
    /// <summary>What <see cref="Matcher"/> and <see cref="Opponent"/> keep of a player between matches.</summary>
    public abstract class Session : Model
    {
        internal Session(string className, string constructor, params object[] arguments)
            : base(className, constructor, arguments) { }

        /// <summary>The player's rating so far.</summary>
        public Rating Rating => new Rating(Call("rating"));

        /// <summary>Null unless the player is clearly too strong or too weak for the opponent's limits.</summary>
        public Reach? OutOfReach => Call("out_of_reach").Reach;

        /// <summary>How hard the opponent is. A match that is under way keeps its own.</summary>
        public Challenge Challenge
        {
            get
            {
                Answer it = Call("challenge");
                return new Challenge(it["target"].Number, it["floor"].Number, it["ceiling"].Number, it["strength"].Optional);
            }
            set
            {
                Call("set_challenge", "target", value.Target, "floor", value.Floor, "ceiling", value.Ceiling,
                     "strength", value.Strength);
            }
        }
    }

    /// <summary>How hard a designer wants the opponent to be. What is null takes its default.</summary>
    public struct Challenge
    {
        /// <summary>The player's score in the long run; 0.5 by default.</summary>
        public double? Target { get; }
        /// <summary>The opponent's least strength; -1 by default.</summary>
        public double? Floor { get; }
        /// <summary>Its greatest strength; 1 by default.</summary>
        public double? Ceiling { get; }
        /// <summary>If set, the opponent is frozen at this strength.</summary>
        public double? Strength { get; }

        /// <summary>Sets any of the four.</summary>
        public Challenge(double? target = null, double? floor = null, double? ceiling = null, double? strength = null)
        {
            Target = target;
            Floor = floor;
            Ceiling = ceiling;
            Strength = strength;
        }
    }

    /// <summary>A player's rating.</summary>
    public sealed class Rating
    {
        /// <summary>The estimate.</summary>
        public double Elo { get; }
        /// <summary>The lower end of the 90% interval, which is infinite if it is open.</summary>
        public double Low { get; }
        /// <summary>Its upper end, likewise.</summary>
        public double High { get; }

        internal Rating(Answer answer)
        {
            Elo = answer["elo"].Number;
            Low = answer["low"].Optional ?? double.NegativeInfinity;
            High = answer["high"].Optional ?? double.PositiveInfinity;
        }
    }

    /// <summary>What a match showed.</summary>
    public sealed class Report
    {
        /// <summary>The player's, from 0 to 1. It is null if the match was left undecided.</summary>
        public double? Result { get; }
        /// <summary>The mean projected trade of the opponent's moves: high if it kept having to catch up.</summary>
        public double Hva { get; }
        /// <summary>The player's rating after the match.</summary>
        public Rating Rating { get; }
        /// <summary>Whether the rating is on a calibrated scale.</summary>
        public bool Calibrated { get; }
        /// <summary>Whether the player left before the end.</summary>
        public bool Left { get; }
        /// <summary>As <see cref="Session.OutOfReach"/>.</summary>
        public Reach? OutOfReach { get; }
        /// <summary>The player's costliest moves. Only an <see cref="Opponent"/> finds any.</summary>
        public IReadOnlyList<Mistake> Costliest { get; }
        /// <summary>What the match showed, as JSON for the service's match event.</summary>
        public string Evidence { get; }

        internal Report(Session session, Answer answer)
        {
            Evidence = session.JsonOf(answer["evidence"]);
            Result = answer["result"].Optional;
            Hva = answer["hva"].Number;
            Rating = new Rating(answer["rating"]);
            Calibrated = answer["calibrated"].Flag;
            Left = answer["left"].Flag;
            OutOfReach = answer["out_of_reach"].Reach;
            Costliest = answer["costliest"].ToArray(mistake => new Mistake(mistake));
        }
    }

    /// <summary>One of the player's moves, and a better one.</summary>
    public sealed class Mistake
    {
        /// <summary>How many moves were played before it.</summary>
        public int Turn { get; }
        /// <summary>What they played.</summary>
        public long Move { get; }
        /// <summary>What they should have played.</summary>
        public long Better { get; }
        /// <summary>In points of a running score, or else in value, where a win is 1 and a loss -1.</summary>
        public double Cost { get; }
        /// <summary>What was wrong with it, in words that follow "This move".</summary>
        public string Why { get; }
        /// <summary>What to practise so as not to make it again.</summary>
        public string Practice { get; }

        internal Mistake(Answer answer)
        {
            Turn = (int)answer["turn"].Whole;
            Move = answer["move"].Whole;
            Better = answer["better"].Whole;
            Cost = answer["cost"].Number;
            Why = answer["why"].Text;
            Practice = answer["practice"].Text;
        }
    }
}
