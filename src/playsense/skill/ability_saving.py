"""An ability as JSON, and the migration of a difficulty that was saved as a grid."""

import base64
import dataclasses
import math

import numpy as np

from playsense.errors import InputError
from playsense.saving import Json
from playsense.skill.ability import AbilityParameters, Component, Components, start

MOST_COMPONENTS = 18
LEAST_SLOPE, MOST_SLOPE = 1e-4, 1e7
LARGEST = 1e15


def components_to_json(components: Components) -> list[list[float]]:
    fields = [field.name for field in dataclasses.fields(Component)]
    return [[getattr(component, field) for field in fields] for component in components]


def components_from_json(rows: list[list[float]]) -> list[Component]:
    """Rebuild a belief, and refuse numbers that the filter cannot have made."""
    components = [Component(*map(float, row)) for row in rows]
    if not (all(abs(value) < LARGEST for row in rows for value in row) and is_sound(components)):
        raise InputError("its ability is not a probability distribution.")
    return components


def is_sound(components: Components) -> bool:
    """Check a saved belief. This runs plain or compiled."""
    sound, total = 2 <= len(components) <= MOST_COMPONENTS and len(components) % 2 == 0, 0.0
    for it in components:
        sound &= it.weight > 0 and LEAST_SLOPE <= it.slope <= MOST_SLOPE and it.variance > 0
        sound &= it.covariance**2 <= 1.001 * it.variance * it.trend_variance
        total += it.weight
    return sound and abs(total - 1) < 1e-6


def difficulty_from_grid(state: Json) -> Json:
    """Version 1 kept a weight for each of 9 slopes and 161 abilities from −0.5 to 1.5."""
    packed = base64.b64decode(state["belief"]["weights"], validate=True)
    weights = np.frombuffer(packed, "<f4").astype(np.float64).reshape(9, 161)
    if not ((weights > 0).all() and abs(weights.sum() - 1) < 1e-3):
        raise InputError("its weights are not probabilities.")
    weights /= weights.sum()
    grid = np.linspace(-0.5, 1.5, 161)
    slopes = 5 * math.log(10) * 12 ** np.linspace(-1, 1, 9)
    components = [Component(0.5, slope) for slope in slopes.tolist() for _ in range(2)]
    start(components, AbilityParameters(), 0.5, 1.0)
    for row, steady, changing in zip(weights, components[::2], components[1::2], strict=True):
        # Two normal curves are fitted to the row by expectation-maximisation: its peak and tails.
        share = 0.8 * row / row.max()
        for _ in range(30):
            densities = []
            for component, part in ((steady, share), (changing, 1 - share)):
                mass = row * np.clip(part, 1e-9, 1 - 1e-9)
                mean = mass @ grid / mass.sum()
                variance = mass @ (grid - mean) ** 2 / mass.sum() + 1e-5
                component.weight, component.mean = float(mass.sum()), float(mean)
                component.variance = float(variance)
                exponent = -0.5 * (grid - mean) ** 2 / variance
                densities.append(math.log(mass.sum() / math.sqrt(variance)) + exponent)
            share = np.exp(densities[0] - np.logaddexp(*densities))
        changing.trend = 0.0
    kept = {key: value for key, value in state.items() if key != "belief"}
    spacing = [[0.0, 1.0], [0.0, 1.0]]
    return kept | {"ability": components_to_json(components), "bias": 0.0, "spacing": spacing}
