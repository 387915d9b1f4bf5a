"""What turn-based games add to their rules: a match, evaluators, bots, a review and files."""
