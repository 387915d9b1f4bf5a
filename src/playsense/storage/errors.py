"""What can go wrong with a store, besides bad input."""

from playsense.errors import InputError, PlaysenseError


class ConflictError(InputError):
    """The request contradicts what is stored."""


class NotAllowedError(InputError):
    """A learner may not do this, though the game's server may."""


class NotFoundError(InputError):
    """There is no such class, learner or match."""


class ErasedError(NotFoundError):
    """The record that a match or a story began on is no longer this player's."""


class StorageError(PlaysenseError):
    """The database cannot be used. An event that meets this is safe to send again."""
