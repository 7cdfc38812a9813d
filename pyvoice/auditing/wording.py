"""An audit's summary in sentences and rows, for the terminal and for the report alike."""

from collections.abc import Iterator, Mapping
from typing import Any

from pyvoice._base.text import counted
from pyvoice.auditing.figures import Figures
from pyvoice.auditing.problems import KINDS

UNITS = {"speakers": "speakers", "clips": "clips", "speaking_time": "speaking time"}
_MOST_GROUPS_SHOWN = 50


def percent(share: float) -> str:
    return f"{100 * share:.1f} %"


def with_interval(value: float, interval: list[float] | None) -> str:
    span = f" ({100 * interval[0]:.1f} to {100 * interval[1]:.1f})" if interval else ""
    return percent(value) + span


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:,.1f} hours"


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def present_shares(figures: Figures) -> dict[str, Figures]:
    """Of one recording, only its speaking time has shares."""
    if figures["n_clips"] == 1:
        return {UNITS["speaking_time"]: figures["shares"]["speaking_time"]}
    return {UNITS[unit]: shares for unit, shares in figures["shares"].items() if shares}


def _headline_label(summary: Figures) -> str:
    clips = summary["shares"]["clips"]
    return "female" if "female" in clips else max(clips, key=lambda label: clips[label]["n"])


def answer(summary: Figures) -> Iterator[str]:
    label = _headline_label(summary)
    parts = [
        f"{percent(shares[label]['share'])} of the {unit}"
        for unit, shares in present_shares(summary).items()
    ]
    has_speech = any(share["n"] for share in summary["shares"]["clips"].values())
    yield f"The model labels {_listed(parts)} {label}." if has_speech else "No speech was found."
    people = f" from {counted(summary['n_speakers'], 'speaker')}" if summary["n_speakers"] else ""
    audio, speech = _duration(summary["audio_seconds"]), _duration(summary["speech_seconds"])
    clips = counted(summary["n_clips"], "clip")
    yield f"It heard {clips}{people}: {audio}, with {speech} of speech."
    if unsure := [counted(n, unit[:-1]) for unit, n in summary["n_uncertain"].items() if n]:
        yield f"It is uncertain of {_listed(unsure)}, which count for their likeliest label."
    if not summary["n_speakers"] and summary["n_clips"] > 1:
        yield "The source names no speakers, so the intervals take each clip for another person."


def share_rows(figures: Figures) -> list[dict[str, Any]]:
    return [
        {"share of": unit}
        | {label: with_interval(s["share"], s["interval"]) for label, s in shares.items()}
        for unit, shares in present_shares(figures).items()
    ]


def largest_groups(groups: Mapping[str, Figures]) -> dict[str, Figures]:
    """In their order. summary.json has them all."""
    kept = set(sorted(groups, key=lambda value: -groups[value]["n_clips"])[:_MOST_GROUPS_SHOWN])
    return {value or "(empty)": figures for value, figures in groups.items() if value in kept}


def group_rows(column: str, groups: Mapping[str, Figures]) -> list[dict[str, Any]]:
    rows, shown = [], largest_groups(groups)
    label = _headline_label(next(iter(shown.values())))
    for value, figures in shown.items():
        row = {
            f"by {column}": value,
            "clips": figures["n_clips"],
            "speakers": figures["n_speakers"],
        }
        for unit, shares in present_shares(figures).items():
            row[f"{label}: {unit}"] = with_interval(
                shares[label]["share"], shares[label]["interval"]
            )
        if figures["score"]:
            row["clips as labelled"] = percent(figures["score"]["clips"]["accuracy"])
        rows.append(row)
    if len(shown) < len(groups):
        rows.append({f"by {column}": f"and {len(groups) - len(shown)} more in summary.json"})
    return rows


def score(summary: Figures) -> Iterator[str]:
    for unit, found in (summary["score"] or {}).items():
        if found:
            balanced = with_interval(found["balanced_accuracy"], found["interval"])
            yield (
                f"It agrees with the source's label for {percent(found['accuracy'])} of "
                f"{counted(found['n'], unit[:-1])}; the balanced accuracy is {balanced}."
            )
    unknown = {k: n for k, n in summary["labels"].items() if k not in summary["model_labels"]}
    if unknown:
        yield (
            f"Not scored: {counted(sum(unknown.values()), 'clip')} with labels that the model "
            f"lacks, such as {next(iter(unknown))!r}."
        )


def _problems(summary: Figures) -> Iterator[str]:
    found = summary["problems"]
    for fact, sentence in found["follows_label"].items():
        yield f"The {fact} follows the label, and a model could learn that instead: {sentence}."
    if summary["failures"]:
        yield f"{counted(len(summary['failures']), 'clip')} could not be read."
    if kinds := [f"{found[kind]:,} {words}" for kind, words in KINDS.items() if found[kind]]:
        yield f"Clips with problems: {_listed(kinds)}."
    for column in ("speakers", "labels"):
        if n := found[f"duplicates_across_{column}"]:
            yield f"The same audio is under different {column} in {counted(n, 'case')}."
    if n := found["speakers_with_both_labels"]:
        yield f"Both female and male are among the labels of {counted(n, 'speaker')}."


def problems(summary: Figures) -> list[str]:
    return list(_problems(summary)) or ["Nothing was found that spoils the audio."]
