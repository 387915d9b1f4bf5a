"""Exports, read back."""

import io
import json

from playsense.groups.players import export_player
from playsense.profiles.transfer import export_profile


def exported_player(store, player):
    export_player(store, player, file := io.BytesIO())
    return json.loads(file.getvalue())


def exported_profile(store, game, player):
    export_profile(store, game, player, file := io.BytesIO())
    return json.loads(file.getvalue())
