"""Spells out the sentence that content/model/reasons.py chooses."""

import numpy as np

from playsense.compiled import Floats, Record
from playsense.content.model import player as playing
from playsense.content.model import reasons
from playsense.content.model.tables import NOTHING
from playsense.portable.classes.director_saving import Director
from playsense.portable.classes.director_things import read_thing
from playsense.portable.core.catalogues import Catalogue
from playsense.portable.core.names import name_of
from playsense.portable.core.reading import item as item_of
from playsense.portable.core.refusals import Value, text_of
from playsense.portable.core.writing import put_text
from playsense.portable.encoding import Constant

_PHRASES = Constant(reasons.PHRASES)
_LONGEST_PHRASES = sum(map(len, reasons.PHRASES))
_OPEN, _CLOSE, _ZERO, _PERCENT, _SINGLE, _DOUBLE = b"{}0%'\""
_ITEM, _TAG, _CHANCE = b"itc"  # the first letters of the phrases' fields


def why(director: Director, item: Value) -> None:
    """Answer with a sentence."""
    catalogue, player = director.description.catalogue, director.player
    settings, thing = director.settings, read_thing(catalogue, item)
    tags, ranks = _tags_of(catalogue, thing)
    opening, feature = reasons.appeal(player, thing, tags, ranks)
    tag = item if feature == NOTHING else name_of(catalogue.tags, feature - 1)
    chance, aim = playing.chance(player, thing), playing.target_now(player, settings.targets)
    text, end = np.zeros(_LONGEST_PHRASES + item.size + tag.size, np.uint8), 0
    for phrase in reasons.phrases(opening, chance, aim, settings.target):
        words, in_field = text_of(item_of(_PHRASES, phrase)), False
        for at in range(len(words)):
            if words[at] == _OPEN and words[at + 1] == _ITEM:
                end = _add_quoted(text, end, item)
            elif words[at] == _OPEN and words[at + 1] == _TAG:
                end = _add(text, end, tag)
            elif words[at] == _OPEN:
                end = _add_percent(text, end, chance if words[at + 1] == _CHANCE else aim)
            elif not in_field:
                text[end], end = words[at], end + 1
            in_field = (in_field or words[at] == _OPEN) and words[at] != _CLOSE
    put_text(text[:end])


def _tags_of(catalogue: Catalogue, thing: Floats) -> tuple[Record, Record]:
    """Return an item's tags as features, and their places in the alphabet."""
    outline, index = catalogue.outline, int(thing[0])
    tags = outline.item_tags[:0]
    if len(outline.knobs) == 0:
        tags = outline.item_tags[outline.bounds[index] : outline.bounds[index + 1]]
    ranks = np.zeros(len(tags), np.int64)
    for place in range(len(tags)):
        own = text_of(name_of(catalogue.tags, tags[place] - 1))
        for tag in tags:
            other, at = text_of(name_of(catalogue.tags, tag - 1)), 0
            while at < min(len(own), len(other)) and own[at] == other[at]:
                at += 1
            ranks[place] += at < len(own) and (at == len(other) or other[at] < own[at])
    return tags, ranks


def _add(text: Record, end: int, name: Value) -> int:
    for byte in text_of(name):
        text[end], end = byte, end + 1
    return end


def _add_quoted(text: Record, start: int, name: Value) -> int:
    """The marks are those that Python would choose. Nothing is escaped."""
    end, single, double = _add(text, start + 1, name), False, False
    for byte in text_of(name):
        single, double = single or byte == _SINGLE, double or byte == _DOUBLE
    text[start] = text[end] = _DOUBLE if single and not double else _SINGLE
    return end + 1


def _add_percent(text: Record, end: int, share: float) -> int:
    percent = int(np.rint(100 * share)) if 0 <= share <= 1 else 0
    for unit in (100, 10, 1):
        if percent >= unit or unit == 1:
            text[end], end = _ZERO + percent // unit % 10, end + 1
    text[end] = _PERCENT
    return end + 1
