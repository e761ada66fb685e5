"""Edits: each takes a network and returns a new one, or refuses."""

from .copying import (
    Fragment,
    copy_variables,
    duplicate_variables,
    extract_variables,
    paste_variables,
)
from .drawing import (
    move_variables,
    remove_scenario,
    rename_scenario,
    set_captions,
    set_notes,
    set_scenario,
    set_style,
)
from .elicitation import interpolate_table, noisy_or, suggest_noisy_max
from .reversal import arcs_added_by_reversing, arcs_added_by_summing_out, reverse_arc, sum_out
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
    "Fragment",
    "add_arc",
    "add_state",
    "add_variable",
    "arcs_added_by_reversing",
    "arcs_added_by_summing_out",
    "check_arc",
    "copy_variables",
    "duplicate_variables",
    "extract_variables",
    "interpolate_table",
    "move_variables",
    "noisy_or",
    "paste_variables",
    "remove_arc",
    "remove_scenario",
    "remove_state",
    "remove_variables",
    "rename_scenario",
    "rename_state",
    "rename_variable",
    "reorder_parents",
    "reorder_states",
    "reverse_arc",
    "set_captions",
    "set_definition",
    "set_notes",
    "set_rows",
    "set_scenario",
    "set_style",
    "set_table",
    "suggest_noisy_max",
    "sum_out",
    "unused_name",
    "with_ids_of",
]
