"""Reading BIF, and reading and writing XMLBIF, beside pyAgrum; and how reading scales."""

import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

import numpy as np

from bneditor.formats import read, write
from bneditor.formats.registry import FORMATS
from bneditor.formats.saving import content_of, prepare, sheet_of
from bneditor.model import Network, NetworkBuilder
from bneditor.model.warned import collected_warnings

from .harness import SCRATCH, best_seconds, geometric_mean, network_file, peer, print_table

LARGE_BIF = 200_000


def run(networks: Path) -> None:
    names = sorted({path.name.partition(".")[0] for path in networks.glob("*.bif*")})
    if pyagrum := peer("pyagrum"):
        _beside_pyagrum(pyagrum, [network_file(networks, name) for name in names])
    if "munin" in names:
        _scaling(read(network_file(networks, "munin")))


def _beside_pyagrum(pyagrum: ModuleType, files: list[Path]) -> None:
    rows = [_ratios(pyagrum, path) for path in files]
    large = [row[2] for row in rows if row[1] * 1000 > LARGE_BIF]
    means = [geometric_mean(large), *(geometric_mean(r[c] for r in rows) for c in (3, 4, 5, 6))]
    print_table(
        "Files: pyAgrum's time over ours",
        [
            "Network",
            "BIF, kB",
            "Read BIF",
            "Read XMLBIF",
            "Write XMLBIF",
            "Unsynced",
            "Bytes alone",
        ],
        [*rows, ["Geometric mean (BIF: over 200 kB)", "", *means]],
    )
    print(
        "\nThe last three columns are beside pyAgrum's one way of saving, which neither reads back "
        "nor syncs. Write XMLBIF is our whole `write`. Unsynced reads back and compares, but then "
        "writes the file plainly, as pyAgrum does. Bytes alone also leaves out the reading back."
    )


def _ratios(pyagrum: ModuleType, bif: Path) -> list:
    ours, theirs = (str(Path(SCRATCH.name) / f"{who}.bifxml") for who in ("ours", "theirs"))
    network = read(bif)
    write(network, ours)
    model = pyagrum.loadBN(ours)
    for name in network:
        table = model.cpt(name).reorganize([name, *reversed(network.parents(name))]).toarray()
        assert np.allclose(table, network[name].table, atol=1e-6), (bif.stem, name)

    def ratio(their_work: Callable[[], object], our_work: Callable[[], object]) -> float:
        return best_seconds(their_work, budget=1) / best_seconds(our_work, budget=1)

    try:
        reading = ratio(lambda: pyagrum.loadBN(str(bif)), lambda: read(bif))
    except pyagrum.GumException:
        reading = "refused"

    def bytes_alone() -> bytes:
        return content_of(sheet_of(network, FORMATS["xmlbif"], portable=False), FORMATS["xmlbif"])

    assert bytes_alone() == Path(ours).read_bytes()
    plainly = Path(ours).write_bytes
    their_saving = best_seconds(lambda: model.saveBIFXML(theirs), budget=1)
    return [
        bif.stem,
        bif.stat().st_size // 1000,
        reading,
        ratio(lambda: pyagrum.loadBN(ours), lambda: read(ours)),
        their_saving / best_seconds(lambda: write(network, ours), budget=1),
        their_saving / best_seconds(lambda: plainly(prepare(network, "xmlbif").content), budget=1),
        their_saving / best_seconds(lambda: plainly(bytes_alone()), budget=1),
    ]


def copies(network: Network, count: int) -> Network:
    builder = NetworkBuilder()
    for copy in range(count):
        for name in network:
            builder.add_variable(f"c{copy}_{name}", network[name].states)
        for name in network:
            parents = [f"c{copy}_{parent}" for parent in network.parents(name)]
            builder.set_table(f"c{copy}_{name}", parents, network[name].table)
    return builder.build()


def chain(length: int) -> Network:
    builder = NetworkBuilder()
    for step in range(length):
        builder.add_variable(f"X{step}", ["a", "b"])
        parents = [f"X{step - 1}"] if step else []
        builder.set_table(f"X{step}", parents, [0.9, 0.1, 0.2, 0.8][: 2 + 2 * len(parents)])
    return builder.build()


def _seconds(network: Network, key: str) -> np.ndarray:
    """The processor time to write, and to read."""
    path = Path(SCRATCH.name) / "scaling"
    start = time.process_time()
    write(network, path, format=key)
    written = time.process_time()
    back = read(path)
    seconds = np.array([written - start, time.process_time() - written])
    assert all(
        np.array_equal(a.table, b.table) for a, b in zip(network.nodes, back.nodes, strict=True)
    )
    return seconds


def _scaling(munin: Network) -> None:
    pairs = {
        "10 × munin": (copies(munin, 1), copies(munin, 10)),
        "chain of 10,000": (chain(1000), chain(10_000)),
    }
    rows = []
    with collected_warnings():
        for title, (tenth, whole) in pairs.items():
            for key, form in FORMATS.items():
                small, large = _seconds(tenth, key), _seconds(whole, key)
                rows.append([title, form.title, *large.tolist(), *(large / small).tolist()])
    print_table(
        "Files: growth with size (10 is in step)",
        ["Network", "Format", "Write, s", "Read, s", "Write over a tenth", "Read over a tenth"],
        rows,
    )
