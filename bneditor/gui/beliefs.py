"""Keeps every node's posterior up to date with the document, in a worker thread."""

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from ..inference import Answer, Engine
from ..model import BNError, Evidence, Network
from ..model.arrays import Floats
from ..model.changes import changes
from .document import Document
from .jobs import ThreadJob


@dataclass(frozen=True)
class Reading:
    """An answer with what was asked; the probabilities are by node id."""

    network: Network
    evidence: Evidence
    answer: Answer
    posteriors: Mapping[int, Floats]
    priors: Mapping[int, Floats]


class Reader:
    """Holds the engine between questions, for one thread."""

    def __init__(self) -> None:
        self._engine: Engine | None = None
        self._priors: tuple[Network, Mapping[int, Floats]] | None = None

    def read(self, network: Network, evidence: Evidence) -> Reading:
        engine = Engine(network) if self._engine is None else self._engine.updated(network)
        self._engine = engine

        def by_id(answer: Answer) -> dict[int, Floats]:
            return {node.id: answer.marginals[node.name] for node in network.nodes}

        if self._priors is None or changes(self._priors[0], network).distribution:
            self._priors = network, by_id(engine.query({}))
        answer = engine.query(evidence)
        return Reading(network, evidence, answer, by_id(answer), self._priors[1])


class Beliefs(QObject):
    """`reading` is the last good answer. It is `stale` while a newer one is awaited or refused."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.reading: Reading | None = None
        self.refusal: BNError | None = None
        self._document = document
        self._asked: tuple[Network, dict[int, object]] | None = None
        self._reader = Reader()
        self._job = ThreadJob(self)
        self._job.finished.connect(self._answered)
        self._job.failed.connect(self._refused)
        document.changed.connect(self._ask)
        document.evidence_changed.connect(self._ask)
        self._ask()

    @property
    def computing(self) -> bool:
        return self._job.running

    @property
    def stale(self) -> bool:
        return self.computing or self.refusal is not None

    def _ask(self) -> None:
        network, evidence = self._document.network, self._document.evidence
        findings: dict[int, object] = {network[name].id: one for name, one in evidence.items()}
        if self._asked is not None and self.refusal is None:
            same_numbers = not changes(self._asked[0], network).distribution
            if same_numbers and findings == self._asked[1]:
                return
        self._asked = network, findings
        if not network:
            self.reading = None
        self._job.start(lambda _: self._reader.read(network, evidence))
        self.changed.emit()

    def _answered(self, reading: Reading) -> None:
        self.reading, self.refusal = reading, None
        self.changed.emit()

    def _refused(self, refusal: BNError) -> None:
        self.refusal = refusal
        self.changed.emit()
