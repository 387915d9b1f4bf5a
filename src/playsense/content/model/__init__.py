"""The Director's arithmetic and rules, as functions over flat state that Numba can compile."""
