using System;
using System.Collections.Generic;
using Playsense.Internal;
using static Playsense.Internal.Arguments;

namespace Playsense
{
    /// <summary>
    /// Plays the game that was built in with <c>--game</c>, at its player's level. It holds one match at
    /// a time, and moves are the game's own numbers.
    /// </summary>
    public sealed class Opponent : Session
    {
        /// <summary>
        /// Starts a player, as a <see cref="Matcher"/> does. The simulations for each move and the
        /// calibration are the game's own by default.
        /// </summary>
        public Opponent(double? target = null, double? floor = null, double? ceiling = null, double? strength = null,
                        int? simulations = null, string calibration = null, long? seed = null)
            : base("Opponent", "new", "target", target, "floor", floor, "ceiling", ceiling, "strength", strength,
                   "simulations", simulations, "calibration", Json(calibration), "seed", Seed(seed)) { }

        Opponent(string constructor, object state) : base("Opponent", constructor, "state", state) { }

        /// <summary>Loads a save from any language. A save holds the player, and no match.</summary>
        public static Opponent FromJson(string state) => new Opponent("from_json", Json(state));

        /// <summary>Who is to move. It is null if no match is under way.</summary>
        public Side? Turn
        {
            get
            {
                string side = Call("turn").Text;
                return side == null ? (Side?)null : side == "player" ? Side.Player : Side.Opponent;
            }
        }

        /// <summary>Whether no match is under way.</summary>
        public bool Over => Call("over").Flag;

        /// <summary>The player's result, which is null until the match is decided.</summary>
        public double? Result => Call("result").Optional;

        /// <summary>A copy of the position.</summary>
        public Board Board => new Board(Call("board"));

        /// <summary>Starts a match. An unfinished one is left.</summary>
        public void NewMatch(Side first = Side.Player) => Call("new_match", "first", first.ToString().ToLowerInvariant());

        /// <summary>Returns the moves that may be made now.</summary>
        public IReadOnlyList<long> LegalMoves() => Call("legal_moves").ToArray(move => move.Whole);

        /// <summary>Makes the player's move.</summary>
        public void Play(long move) => Call("play", "move", move);

        /// <summary>Makes the opponent's move, and returns it.</summary>
        public long Reply() => Call("reply").Whole;

        /// <summary>Ends the match as the player's loss.</summary>
        public void Resign() => Call("resign");

        /// <summary>Ends a match that the player has left. It counts for what it showed.</summary>
        public void Leave() => Call("leave");

        /// <summary>Reports on a match that is over. A review searches for the player's costliest moves.</summary>
        public Report Report(bool review = true) => new Report(this, Call("report", "review", review));
    }

    /// <summary>One of the two who play a match.</summary>
    public enum Side
    {
        /// <summary>The person.</summary>
        Player,
        /// <summary>The computer.</summary>
        Opponent,
    }

    /// <summary>A position, and how it came about.</summary>
    public sealed class Board
    {
        /// <summary>As the game's rules keep it.</summary>
        public IReadOnlyList<long> State { get; }
        /// <summary>All moves so far, dice included.</summary>
        public IReadOnlyList<long> Moves { get; }
        /// <summary>0 or 1.</summary>
        public int PlayerSide { get; }

        internal Board(Answer answer)
        {
            // The state is read from base 64, since a double cannot hold all 64 bits of a board.
            byte[] bytes = Convert.FromBase64String(answer["bytes"].Text);
            var state = new long[bytes.Length / sizeof(long)];
            Buffer.BlockCopy(bytes, 0, state, 0, bytes.Length);
            State = state;
            Moves = answer["moves"].ToArray(move => move.Whole);
            PlayerSide = (int)answer["player_side"].Whole;
        }
    }
}
