"""What differs between two versions of one network, found by identity and so at once."""

from dataclasses import dataclass

from .network import Network


@dataclass(frozen=True)
class Changes:
    """Node ids. `restyled` covers nodes of both versions whose position or look differs."""

    added: frozenset[int]
    removed: frozenset[int]
    edited: frozenset[int]
    restyled: frozenset[int]
    distribution: bool


def changes(before: Network, after: Network) -> Changes:
    """`distribution` is false when only names, states' labels or the diagram differ."""
    old, new = before.by_id, after.by_id
    kept = old.keys() & new.keys()
    edited = frozenset(key for key in kept if old[key] is not new[key])
    was, now = before.diagram.styles, after.diagram.styles
    touched = () if was is now else [key for key in kept if was.get(key) is not now.get(key)]
    restyled = (key for key in touched if before.diagram.style(key) != after.diagram.style(key))
    return Changes(
        added=frozenset(new.keys() - kept),
        removed=frozenset(old.keys() - kept),
        edited=edited,
        restyled=frozenset(restyled),
        distribution=list(old) != list(new)
        or any(
            old[key].table is not new[key].table or old[key].parent_ids != new[key].parent_ids
            for key in edited
        ),
    )
