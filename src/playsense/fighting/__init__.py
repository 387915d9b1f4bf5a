"""What the arena adds to its rules: its match, evaluator, bots, review and files."""
