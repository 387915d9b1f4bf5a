"""Chess: its rules from python-chess, an engine as its evaluator, and a scale fitted on people."""
