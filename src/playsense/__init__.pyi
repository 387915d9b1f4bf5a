# ruff: noqa: TID252 (lazy_loader reads relative imports only)
from .errors import InputError as InputError
from .errors import PlaysenseError as PlaysenseError
from .skill.difficulty import Difficulty as Difficulty
from .taste.taste import Taste as Taste
