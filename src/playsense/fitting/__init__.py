"""Offline work on many players: rating scales, choice models and content."""
