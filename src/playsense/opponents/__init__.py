"""From the values of moves to the move that is played."""
