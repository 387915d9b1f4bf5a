"""Each class as JavaScript, C# and C see it. Like its Python twin, it checks, names and saves.

A module lists its `CONSTRUCTORS`, which return a state, and its `METHODS`, which take one first
and may return the next, or a new one of its parts if no other part has that type. A state is a
NamedTuple of arrays, numbers and values. Every other parameter is a `Value`, which is null if it
was left out. Memory that the state does not reach is freed when the call ends. The opponent's
module has `for_game` in place of the two lists.
"""
