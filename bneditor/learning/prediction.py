"""Predicting one variable from the others, for every case."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..cases import Cases
from ..cases.coding import encode
from ..cases.matching import match_columns
from ..cases.writing import write_csv
from ..files import PathLike
from ..inference.batch import CaseEngine
from ..model.arguments import checked
from ..model.arrays import ArrayValue, Codes, Floats
from ..model.edits import unused_name
from ..model.errors import DataError
from ..model.network import Network
from ..model.progress import Progress, Step, silent
from ..model.wording import counted, listed
from .counting import Indices
from .doubts import unobserved_notes
from .notes import issue
from .samples import class_in

CASES_AT_ONCE = 2**13


@dataclass(frozen=True, eq=False)
class Predictions(ArrayValue):
    """`probabilities` is cases by `states`. A case that the network rules out has a row of NaN."""

    target: str
    states: tuple[str, ...]
    probabilities: Floats

    @property
    def predicted(self) -> tuple[str | None, ...]:
        """Each case's likeliest state (the first of equals), or None if it is ruled out."""
        labels = (*self.states, None)
        return tuple(labels[code] for code in likeliest(self.probabilities).tolist())


@checked
def predict(
    network: Network, cases: Cases, target: str, *, progress: Progress = silent
) -> Predictions:
    """The posterior of `target` in each case, given its other values.

    The target's own column, if there is one, is not looked at.
    """
    target = class_in(network, cases, target)
    own = match_columns(cases, network).get(target)
    others = cases if own is None else cases.with_columns({own.name: None})
    if not match_columns(others, network):
        raise DataError(
            f"no column matches a variable to predict {target} from: "
            f"the columns are {listed(cases.names)}, and the variables are {listed(network.names)}"
        )
    codes = encode(others, network).codes
    probabilities = posteriors(network, codes, target, progress)
    observed = codes.max(axis=1, initial=-1) >= 0
    observed[network.names.index(target)] = True
    issue(unobserved_notes(cases, network, observed))
    if (ruled_out := np.flatnonzero(np.isnan(probabilities[:, 0]))).size:
        issue(
            [
                f"no prediction for {counted(ruled_out.size, 'row')} that the network gives "
                f"probability 0; the first is {'line' if cases.from_file else 'row'} "
                f"{cases.lines[ruled_out[0]]}"
            ]
        )
    return Predictions(target, network[target].states, probabilities)


@checked
def write_predictions(predictions: Predictions, cases: Cases, path: PathLike) -> None:
    """Write a CSV file: the cases' own columns, the predicted state, and each probability."""
    if len(predictions.probabilities) != len(cases):
        raise DataError("these predictions were made for other cases")
    target, header = predictions.target, list(cases.names)
    for name in (f"predicted {target}", *(f"P({target}={s})" for s in predictions.states)):
        header.append(unused_name(header, f"{name} ") if name in header else name)
    write_csv(path, header, _rows(predictions, cases))


def posteriors(network: Network, codes: Codes, target: str, progress: Progress) -> Floats:
    """Cases by states, with the target's own codes ignored."""
    engine, size = CaseEngine(network), codes.shape[1]
    found = np.empty((size, len(network[target].states)))
    for start in range(0, size, CASES_AT_ONCE):
        progress(Step("Predicting", start, size))
        chunk = codes[:, start : start + CASES_AT_ONCE].copy()
        chunk[network.names.index(target)] = -1
        found[start : start + CASES_AT_ONCE] = engine.posteriors(chunk, target)
    return found


def likeliest(probabilities: Floats) -> Indices:
    """Each row's likeliest state, or -1 for a row of NaN. Rounding does not break a tie."""
    return np.where(np.isnan(probabilities[:, 0]), -1, probabilities.round(12).argmax(axis=1))


def _rows(predictions: Predictions, cases: Cases) -> Iterator[tuple[object, ...]]:
    texts = [np.array(column.values, object) for column in cases.columns]
    labels = np.array([*predictions.states, None], object)
    for start in range(0, len(cases), CASES_AT_ONCE):
        part = slice(start, start + CASES_AT_ONCE)
        numbers = predictions.probabilities[part]
        yield from zip(
            *(own[column.codes[part]] for own, column in zip(texts, cases.columns, strict=True)),
            labels[likeliest(numbers)],
            *np.where(np.isnan(numbers), np.array(None), numbers).T,
            strict=True,
        )
