"""A campaign inventory tracker for tabletop role-playing games."""

from tracker.domain.errors import Refusal
lazy from tracker.app.campaign import Campaign

__all__ = ["Campaign", "Refusal"]
