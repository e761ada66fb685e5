"""Starts the window, once it is known that Qt can run."""

from collections.abc import Sequence

from .platform_check import check_platform


def launch(paths: Sequence[str]) -> int:
    check_platform()
    return 0
