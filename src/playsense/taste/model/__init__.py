"""The taste model, as compiled functions over one flat array. Nothing here allocates memory.

`calls.py` has the entry points, `state.py` the layout, and docs/taste.md the method.
"""
