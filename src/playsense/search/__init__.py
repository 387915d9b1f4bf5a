"""From a position to a value for every move."""
