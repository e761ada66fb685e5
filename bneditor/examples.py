"""The example networks that come with the program, built from their published numbers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from .model import Network, NetworkBuilder, NodeStyle, UnknownNameError, edits
from .model.diagram import Point
from .model.wording import listed, quoted

__all__ = ["example"]

# Each variable's position, its parents, and P(yes) for each of their combinations.
YesNo = Mapping[str, tuple[Point, Sequence[str], Sequence[float]]]


@dataclass(frozen=True)
class Example:
    title: str
    summary: str
    build: Callable[[], Network]


def _yes_no(name: str, source: str, variables: YesNo) -> Network:
    builder = NetworkBuilder(name)
    for variable, (position, _, _) in variables.items():
        builder.add_variable(variable, ("yes", "no"), style=NodeStyle(position=position))
    for variable, (_, parents, chances) in variables.items():
        builder.set_table(variable, parents, [(p, round(1 - p, 6)) for p in chances])
    return edits.set_notes(builder.build(), source)


def _asia() -> Network:
    return _yes_no(
        "Asia",
        "A fictitious chest clinic. Numbers from Lauritzen and Spiegelhalter (1988).",
        {
            "Visit to Asia": ((0, 0), [], [0.01]),
            "Smoker": ((460, 0), [], [0.5]),
            "Tuberculosis": ((0, 130), ["Visit to Asia"], [0.05, 0.01]),
            "Lung cancer": ((310, 130), ["Smoker"], [0.1, 0.01]),
            "Bronchitis": ((610, 130), ["Smoker"], [0.6, 0.3]),
            "Either": ((155, 260), ["Tuberculosis", "Lung cancer"], [1, 1, 1, 0]),
            "X-ray": ((0, 390), ["Either"], [0.98, 0.05]),
            "Dyspnoea": ((410, 390), ["Bronchitis", "Either"], [0.9, 0.8, 0.7, 0.1]),
        },
    )


def _sprinkler() -> Network:
    return _yes_no(
        "Sprinkler",
        "Numbers from Russell and Norvig, Artificial Intelligence: A Modern Approach.",
        {
            "Cloudy": ((150, 0), [], [0.5]),
            "Sprinkler": ((0, 150), ["Cloudy"], [0.1, 0.5]),
            "Rain": ((300, 150), ["Cloudy"], [0.8, 0.2]),
            "Wet grass": ((150, 300), ["Sprinkler", "Rain"], [0.99, 0.9, 0.9, 0]),
        },
    )


def _burglary() -> Network:
    return _yes_no(
        "Burglary",
        "Pearl's alarm. Numbers from Russell and Norvig, "
        "Artificial Intelligence: A Modern Approach.",
        {
            "Burglary": ((0, 0), [], [0.001]),
            "Earthquake": ((300, 0), [], [0.002]),
            "Alarm": ((150, 150), ["Burglary", "Earthquake"], [0.95, 0.94, 0.29, 0.001]),
            "John calls": ((0, 300), ["Alarm"], [0.9, 0.05]),
            "Mary calls": ((300, 300), ["Alarm"], [0.7, 0.01]),
        },
    )


EXAMPLES = {
    "asia": Example("Asia", "Diagnosis in a chest clinic", _asia),
    "sprinkler": Example("Sprinkler", "Two causes of wet grass", _sprinkler),
    "burglary": Example("Burglary", "An alarm and two neighbours", _burglary),
}


def example(name: str) -> Network:
    """A bundled network, such as "asia", "sprinkler" or "burglary"."""
    if name not in EXAMPLES:
        raise UnknownNameError(f"there is no example {quoted(name)}; there are {listed(EXAMPLES)}")
    return EXAMPLES[name].build()
