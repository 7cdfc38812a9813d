"""Extractors' settings as older releases stored them in tables and models."""

from collections.abc import Mapping
from typing import Any


def outdated_notes(settings: Mapping[str, Any] | None) -> list[str]:
    """What is measured otherwise now than when these settings were stored."""
    # Settings have had this key since the present pitch tracker.
    if settings and "pitch" in settings["features"] and "pitch_lookahead" not in settings:
        return [
            "The 'pitch' feature was made by an earlier pyvoice. Pitch is now measured better, so "
            "answers for audio may differ a little; extract and train again to gain from that."
        ]
    return []
