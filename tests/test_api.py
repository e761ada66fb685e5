import importlib
import subprocess
import sys
from pathlib import Path

import pytest

import bneditor
from tests.networks import lopsided
from tests.public_api import offered


def test_the_top_level_offers_just_what_its_packages_list():
    homes = [importlib.import_module(f"bneditor.{home}") for home in bneditor._HOMES]
    assert sorted(bneditor.__all__) == sorted(name for home in homes for name in home.__all__)
    assert all(getattr(bneditor, n) is getattr(home, n) for home in homes for n in home.__all__)


def test_every_error_and_warning_is_of_our_own_class():
    classes = [value for n in bneditor.__all__ if isinstance(value := getattr(bneditor, n), type)]
    problems = [kind for kind in classes if issubclass(kind, Exception)]
    assert len(problems) > 5
    assert all(issubclass(kind, bneditor.BNError | bneditor.BNWarning) for kind in problems)


@pytest.mark.parametrize(
    "words", [["convert", "in.bif", "out.xml"], ["query", "in.bif"], ["--help"]]
)
def test_commands_leave_the_heavy_libraries_unloaded(tmp_path, words):
    bneditor.write(lopsided(), tmp_path / "in.bif")
    words = [str(tmp_path / word) if "." in word else word for word in words]
    run = [sys.executable, "-X", "importtime", "-m", "bneditor", *words]
    imports = subprocess.run(run, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"PySide6", "networkx", "scipy", "pyarrow"}


def test_everything_that_was_released_is_still_offered():
    now, broken = offered(), {}
    for line in Path(__file__).with_name("released_api.txt").read_text("utf-8").splitlines():
        name, *parts = line.split()
        present = now.get(name, ["gone!"])
        lost = [part for part in parts if part not in present and part.rstrip("!") not in present]
        newly_required = [part for part in present if part.endswith("!") and part not in parts]
        if lost or newly_required:
            broken[name] = lost + newly_required
    assert not broken
