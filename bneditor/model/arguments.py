"""Refuses an argument of the wrong kind at the door, by the annotations of a public function."""

import inspect
import numbers
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, wraps
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

from .errors import ArgumentError, BNError
from .wording import quoted

_P = ParamSpec("_P")
_R = TypeVar("_R")

# For an annotation: what passes, and its name in a message. numpy's numbers and arrays must pass.
_KINDS: dict[object, tuple[Any, str]] = {
    NoneType: (NoneType, "None"),
    bool: (object, ""),
    int: (numbers.Integral, "a whole number"),
    float: (numbers.Real, "a number"),
    str: (str, "text"),
    Literal: (str, "text"),
    os.PathLike: (os.PathLike, "a path"),
    Mapping: (Mapping, "a dict"),
    Callable: (Callable, "a function"),
    **dict.fromkeys((Iterable, Collection, Sequence), (Iterable, "a list")),
}
_MADE_BY = {
    "Network": "bneditor.read(path)",
    "Cases": "bneditor.read_cases(path) or Cases.from_columns(table)",
    "Engine": "bneditor.Engine(network)",
}


def checked(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Only an argument's outer type is looked at, so a call costs the same at any size."""
    names = list(inspect.signature(function).parameters)

    @wraps(function)
    def call(*args: _P.args, **options: _P.kwargs) -> _R:
        _check(function, dict(zip(names, args, strict=False)) | options)
        return function(*args, **options)

    return call


def check_fields(options: object) -> None:
    """The same for a dataclass, from its `__post_init__`."""
    kind: Any = type(options)
    _check(kind, vars(options))


def check_whole(number: int, least: int, what: str, error: type[BNError] = BNError) -> None:
    if not hasattr(number, "__index__") or number < least:
        raise error(f"{what} must be a whole number from {least} up, not {number!r}")


def _check(owner: Any, given: Mapping[str, object]) -> None:
    for name, kinds in _expected(owner).items():
        if name in given and not isinstance(value := given[name], tuple(kinds)):
            wanted = " or ".join(kinds.values())
            plain = isinstance(value, str | numbers.Real | None)
            found = quoted(value) if plain else f"of type {type(value).__name__}"
            maker = next((_MADE_BY[k.__name__] for k in kinds if k.__name__ in _MADE_BY), None)
            raise ArgumentError(
                f"{owner.__qualname__.removesuffix('.__init__')}: {name} must be {wanted}, "
                f"not {found}{f'; make one with {maker}' if maker else ''}"
            )


@cache
def _expected(owner: Any) -> dict[str, dict[type, str]]:
    return {name: dict(_kinds(hint)) for name, hint in get_type_hints(owner).items()}


def _kinds(hint: Any) -> Iterable[tuple[Any, str]]:
    origin = get_origin(hint) or hint
    if origin in (Union, UnionType):
        return [kind for option in get_args(hint) for kind in _kinds(option)]
    if origin in _KINDS:
        return [_KINDS[origin]]
    if not isinstance(origin, type):
        return [(object, "")]
    return [(origin, f"{'an' if origin.__name__[0] in 'AEIO' else 'a'} {origin.__name__}")]
