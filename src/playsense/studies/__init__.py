"""The papers' experiments and their reports."""
