"""Text worlds, their simulated players and the experience manager."""

from playsense.story.experience import ExperienceManager
from playsense.story.grounding import Command
from playsense.story.managers import MANAGERS, Manager, Offer, Turn
from playsense.story.players import PLAYERS, Player, new_player
from playsense.story.session import Scene, Story
from playsense.story.simulation import Trials, simulate
from playsense.story.world import WORLDS, World, load_world

__all__ = [
    "MANAGERS", "PLAYERS", "WORLDS", "Command", "ExperienceManager", "Manager", "Offer", "Player",
    "Scene", "Story", "Trials", "Turn", "World", "load_world", "new_player", "simulate",
]  # fmt: skip
