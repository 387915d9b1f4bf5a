"""From offers and choices to preferences, probes and shifts."""
