"""What the benchmarks share. Each module here has `run(networks: Path)`, which prints tables."""

import gzip
import importlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import ModuleType

SCRATCH = tempfile.TemporaryDirectory()
geometric_mean = statistics.geometric_mean


def network_file(folder: Path, name: str) -> Path:
    """The plain BIF of a repository network, unzipped if need be, since peers need that."""
    if (folder / f"{name}.bif").exists():
        return folder / f"{name}.bif"
    path = Path(SCRATCH.name) / f"{name}.bif"
    path.write_bytes(gzip.decompress((folder / f"{name}.bif.gz").read_bytes()))
    return path


def peer(module: str) -> ModuleType | None:
    try:
        return importlib.import_module(module)
    except ImportError:
        print(f"{module} is not installed, so its figures are left out.")
        return None


def best_seconds(work: Callable[[], object], repeats: int = 5, budget: float = 3.0) -> float:
    """The fastest of several runs, stopping early once `budget` seconds are spent."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_fresh_process(code: str) -> tuple[str, float]:
    """Run Python code alone on Linux; give what it printed and its peak memory in MB."""
    peak = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    done = subprocess.run(
        [sys.executable, "-c", f"{code}\n{peak}"], stdout=subprocess.PIPE, text=True, check=True
    )
    printed, _, kilobytes = done.stdout.rstrip().rpartition("\n")
    return printed, int(kilobytes) / 1000


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A Markdown table, with floats to three significant digits."""
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{float(f'{c:.3g}'):,g}" if isinstance(c, float) else str(c) for c in row)
        print(f"| {' | '.join(cells)} |", flush=True)
