"""The sentences that a story makes up itself, beside those of its world file."""

from collections.abc import Mapping, Sequence

from playsense.story.session import Scene
from playsense.story.worldfile import Item, Person, Thing, WorldFile
from playsense.taste.results import Liking


def listed(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def the(name: str) -> str:
    """A name with a capital is a proper name."""
    return name if name[0].isupper() or name.startswith("the ") else f"the {name}"


def aim(file: WorldFile) -> str:
    if file.quest and file.quest[-1].until:
        return "Follow the goal to win, and stop for whatever takes your fancy on the way."
    return "This story has no end. Wander, and do whatever takes your fancy."


def surroundings(scene: Scene) -> str:
    """Name who and what is here. Distractions come among the rest, so as not to stand out."""
    seen = [the(name) for name in scene.things if name not in scene.locked.values()]
    doors = [f"The {door} ({way}) is locked." for way, door in scene.locked.items()]
    return " ".join([f"You can see {listed(seen)}.", *doors] if seen else doors)


def carried(items: Sequence[str]) -> str:
    return f"You carry: {', '.join(items) or 'nothing'}."


def examined(name: str, scene: Scene, file: WorldFile) -> str:
    """Describe something that is here or carried, and say what can be done with it."""
    known: dict[str, Person | Thing | Item] = {**file.people, **file.things, **file.items}
    if name in scene.locked.values():
        description = f"The {name} is locked."
    else:
        plain = f"You see nothing unusual about {the(name)}."
        description = known[name].description or plain if name in known else plain
    uses = [f"'{command.text}'" for command in scene.commands if command.target == name]
    return f"{description} You could {listed(uses, 'or')}." if uses else description


def liked_kinds(estimate: Mapping[str, Liking]) -> list[str]:
    """Return the kinds whose whole interval lies above an even share, the best liked first."""
    ranked = sorted(estimate, key=lambda kind: -estimate[kind].mean)
    return [kind for kind in ranked if estimate[kind].low > 1 / len(estimate)]


def liking(estimate: Mapping[str, Liking]) -> str:
    liked = [f"“{kind}”" for kind in liked_kinds(estimate)]
    return f"You seem to like {listed(liked)}." if liked else "It cannot tell yet what you like."
