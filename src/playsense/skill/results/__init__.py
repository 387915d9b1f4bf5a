"""Reads tables of match results, in the layouts and spellings that people and their tools use."""

from playsense.skill.results.reading import read_results

__all__ = ["read_results"]
