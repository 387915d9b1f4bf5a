"""Ranks many players from the results of their matches."""

from playsense.skill.bradley_terry.table import (
    Standing,
    Standings,
    TableParameters,
    fit_bradley_terry,
)

__all__ = ["Standing", "Standings", "TableParameters", "fit_bradley_terry"]
