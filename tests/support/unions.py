"""Inspecting `type` aliases."""

from typing import TypeAliasType, get_args


def list_union_members(annotation):
    """Return the classes or `Literal` values of a union, flattening nested aliases."""
    if isinstance(annotation, TypeAliasType):
        return list_union_members(annotation.__value__)
    members = get_args(annotation)
    return [leaf for member in members for leaf in list_union_members(member)] or [annotation]
