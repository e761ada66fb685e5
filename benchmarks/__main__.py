"""Run the benchmarks: python -m benchmarks FOLDER [NAME ...]"""

import argparse
import importlib
import pkgutil
from pathlib import Path

names = [
    module.name.removeprefix("bench_")
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name.startswith("bench_")
]
parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("networks", type=Path, help="the folder of bnlearn repository networks")
parser.add_argument("names", nargs="*", help=f"any of {', '.join(names)} (default: all)")

if __name__ == "__main__":
    args = parser.parse_args()
    if not any(args.networks.glob("alarm.bif*")):
        parser.error(f"{args.networks} does not hold the repository networks, such as alarm.bif.gz")
    if unknown := set(args.names) - set(names):
        parser.error(f"there is no benchmark called {', '.join(unknown)}")
    for name in args.names or names:
        importlib.import_module(f"benchmarks.bench_{name}").run(args.networks)
