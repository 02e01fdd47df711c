"""Resolving the name of a place."""

from tracker.domain.state import State, is_water_place
from tracker.language.matching import find_matching_names, require_name


def resolve_place(state: State, text: str) -> str:
    """Resolve an existing place. A partial name prefers the bank to the water there."""
    if (canonical := state.get_canonical_place(text)) in state.places:
        return canonical
    matches = find_matching_names(text, state.places, is_partial=False)
    if not matches:
        land_places = [place for place in state.places if not is_water_place(place)]
        matches = find_matching_names(text, land_places)
    if len(matches) == 1:
        return matches[0]
    return require_name(text, state.places, "There is no place called")
