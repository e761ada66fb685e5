"""Edits: each takes a network and returns a new one, or refuses."""

from .drawing import (
    move_variables,
    remove_scenario,
    set_captions,
    set_notes,
    set_scenario,
    set_style,
)
from .states import add_state, remove_state, rename_state, reorder_states
from .structure import (
    add_arc,
    add_variable,
    check_arc,
    remove_arc,
    remove_variables,
    rename_variable,
    reorder_parents,
    unused_name,
    with_ids_of,
)
from .tables import set_definition, set_rows, set_table

__all__ = [
    "add_arc",
    "add_state",
    "add_variable",
    "check_arc",
    "move_variables",
    "remove_arc",
    "remove_scenario",
    "remove_state",
    "remove_variables",
    "rename_state",
    "rename_variable",
    "reorder_parents",
    "reorder_states",
    "set_captions",
    "set_definition",
    "set_notes",
    "set_rows",
    "set_scenario",
    "set_style",
    "set_table",
    "unused_name",
    "with_ids_of",
]
