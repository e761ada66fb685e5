"""What programs can rely on, a line for each name. `python -m tests.public_api` prints it."""

import dataclasses
import importlib
import inspect
import pkgutil
from argparse import ArgumentParser

import bneditor
from bneditor.cli import commands


def _parameters(function):
    """Positional ones carry their place, and those with no default a `!`."""
    for place, one in enumerate(inspect.signature(function).parameters.values()):
        required = one.default is one.empty and one.kind not in (
            one.VAR_POSITIONAL,
            one.VAR_KEYWORD,
        )
        at = "" if one.kind in (one.KEYWORD_ONLY, one.VAR_KEYWORD) else f"@{place}"
        yield f"{one.name}{at}{'!' if required else ''}"


def _described(name, value):
    if inspect.isfunction(value):
        yield name, list(_parameters(value))
    elif inspect.isclass(value) and not issubclass(value, BaseException):
        members = {key: member for key, member in inspect.getmembers(value) if key[0] != "_"}
        fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
        yield name, sorted({*members, *(field.name for field in fields if field.name[0] != "_")})
        yield f"{name}()", list(_parameters(value))
        for key, member in members.items():
            if inspect.isfunction(member) or inspect.ismethod(member):
                yield f"{name}.{key}", list(_parameters(member))
    else:
        yield name, []


def offered():
    found = {}
    for prefix, module in (("", bneditor), ("edits.", bneditor.edits)):
        for name in module.__all__:
            found.update(_described(prefix + name, getattr(module, name)))
    for command in pkgutil.iter_modules(commands.__path__):
        parser = ArgumentParser(add_help=False)
        importlib.import_module(f"{commands.__name__}.{command.name}").add_arguments(parser)
        found[f"command:{command.name}"] = list(parser._option_string_actions)
    return found


if __name__ == "__main__":
    for name, parts in offered().items():
        print(name, *parts)
