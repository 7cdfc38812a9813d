"""The result of an audit."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from pyvoice import __version__
from pyvoice._base.frames import data_frame
from pyvoice._base.text import aligned, counted, html_summary
from pyvoice.auditing import files, wording
from pyvoice.auditing.clips import AuditedClip, leading
from pyvoice.auditing.figures import figures_of
from pyvoice.auditing.problems import formats_of, mark_duplicates, problems_of
from pyvoice.auditing.speakers import Speaker, speakers_of
from pyvoice.corpus.clips import Corpus, shown
from pyvoice.corpus.results import renamed
from pyvoice.corpus.running import Summary
from pyvoice.errors import ParameterError
from pyvoice.model.annotations import shown_labels
from pyvoice.model.prediction import Model
from pyvoice.model.voice import bundled_model

Row = dict[str, Any]
_MOST_SOURCES_NAMED = 5
_FACT_COLUMNS = (
    *("speech_seconds", "audio_seconds", "sample_rate", "codec", "channels", "bandwidth_hz"),
    *("peak_dbfs", "clipped_share", "problems", "duplicate_of"),
)
_SPEAKER_COLUMNS = ("n_clips", "agreement", "speech_seconds", "audio_seconds")


def _contradiction(label: str, probabilities: Mapping[str, float]) -> float | None:
    """How sure the model is of another label than the given one; None if it agrees."""
    likeliest = leading(probabilities)
    return probabilities[likeliest] if label in probabilities and likeliest != label else None


class Audit:
    """What `pyvoice.audit` found. `print` it for the main figures.

    Attributes
    ----------
    summary : dict
        All the figures, as in summary.json.
    clips, speakers, disagreements : list of dict
        The rows of clips.csv, speakers.csv and disagreements.csv.
    failures : list of str
        The clips that could not be read, with the reasons.
    """

    def __init__(
        self,
        corpus: Corpus,
        model: Model,
        clips: list[AuditedClip],
        run: Summary,
        by: Mapping[str, str],
    ) -> None:
        self.corpus, self.run, self.failures = corpus, run, run.failures
        self._audited, self._speakers = clips, speakers_of(clips)
        self._shown = shown_labels(model.labels)
        answers = ["predicted", *(f"p_{label}" for label in self._shown)]
        self._names = renamed(corpus.columns, {*answers, *_FACT_COLUMNS, *_SPEAKER_COLUMNS})
        self._speaker_metadata = self._columns_about_speakers()
        carried = [self._names[name] for name in self._speaker_metadata]
        self.columns = {
            "clips": ["path", "label", "speaker", *self._names.values(), *answers, *_FACT_COLUMNS],
            "speakers": ["speaker", "label", *carried, *answers, *_SPEAKER_COLUMNS],
            "disagreements": [
                "path",
                "speaker",
                "label",
                "predicted",
                "confidence",
                "speaker_predicted",
            ],
        }
        copies = mark_duplicates(clips)
        self.summary: dict[str, Any] = {
            "pyvoice_audit": __version__,
            "sources": [shown(path) for path in corpus.sources[:_MOST_SOURCES_NAMED]],
            "model": "bundled" if model is bundled_model() else model.classifier,
            "model_labels": model.labels,
            **figures_of(self._speakers, model.labels),
            "by": {name: self._by(column, model.labels) for name, column in by.items()},
            "problems": problems_of(clips, self._speakers, copies),
            "formats": formats_of(clips),
            "failures": run.failures,
            "notes": [*corpus.notes, *run.warnings],
        }

    def _by(self, column: str, labels: Sequence[str]) -> dict[str, Any]:
        groups: dict[str, list[AuditedClip]] = {}
        for audited in self._audited:
            groups.setdefault(audited.cell(column), []).append(audited)
        is_numeric = self.corpus.column_types.get(column, str) is not str
        values = sorted(groups, key=lambda v: (not v, float(v) if v and is_numeric else 0, v))
        return {value: figures_of(speakers_of(groups[value]), labels) for value in values}

    def _columns_about_speakers(self) -> list[str]:
        """Those in which no speaker has two values, such as an age."""

        def is_steady(name: str) -> bool:
            return all(len({c.cell(name) for c in s.clips}) == 1 for s in self._speakers)

        return list(filter(is_steady, self.corpus.columns))

    def _answer(self, label: str, probabilities: Mapping[str, float]) -> Row:
        shares = {f"p_{name}": probabilities.get(name) for name in self._shown}
        return {"predicted": label, **{k: p and round(p, 4) for k, p in shares.items()}}

    def _clip_row(self, audited: AuditedClip) -> Row:
        clip, facts, found = audited.clip, audited.facts, audited.prediction
        return {
            **clip.cells(()),
            **{new: audited.cell(old) for old, new in self._names.items()},
            **self._answer(found.label, found.probabilities),
            "speech_seconds": round(found.speech_seconds, 3),
            "audio_seconds": round(facts.seconds, 3),
            "sample_rate": facts.sr,
            "codec": facts.codec,
            "channels": facts.channels,
            "bandwidth_hz": round(facts.bandwidth_hz),
            "peak_dbfs": round(facts.peak_dbfs, 1),
            "clipped_share": round(facts.clipped_share, 5),
            "problems": " ".join(audited.problems()),
            "duplicate_of": audited.duplicate_of,
        }

    def _speaker_row(self, speaker: Speaker) -> Row:
        likeliest = leading(speaker.probabilities)
        n_agreeing = sum(leading(c.prediction.probabilities) == likeliest for c in speaker.clips)
        return {
            "speaker": speaker.name,
            "label": speaker.label,
            **{self._names[name]: speaker.clips[0].cell(name) for name in self._speaker_metadata},
            **self._answer(speaker.predicted, speaker.probabilities),
            "n_clips": len(speaker.clips),
            "agreement": round(n_agreeing / len(speaker.clips), 3),
            "speech_seconds": round(sum(c.prediction.speech_seconds for c in speaker.clips), 3),
            "audio_seconds": round(sum(c.facts.seconds for c in speaker.clips), 3),
        }

    def courses(self) -> Iterator[tuple[str, list[str]]]:
        """For each long or mixed clip, its path and the label in each equal part of it."""
        return ((audited.clip.path, audited.course) for audited in self._audited if audited.course)

    def clip_rows(self) -> Iterator[Row]:
        """As `clips`, one at a time."""
        return map(self._clip_row, self._audited)

    @cached_property
    def clips(self) -> list[Row]:
        return list(self.clip_rows())

    @cached_property
    def speakers(self) -> list[Row]:
        return [self._speaker_row(speaker) for speaker in self._speakers if speaker.name]

    @cached_property
    def disagreements(self) -> list[Row]:
        found = []
        for speaker in self._speakers:
            for audited in speaker.clips:
                clip, probabilities = audited.clip, audited.prediction.probabilities
                if (confidence := _contradiction(clip.label, probabilities)) is not None:
                    overall = speaker.predicted if speaker.name else ""
                    cells = (
                        clip.path,
                        clip.speaker,
                        clip.label,
                        leading(probabilities),
                        confidence,
                        overall,
                    )
                    found.append(dict(zip(self.columns["disagreements"], cells, strict=True)))
        return sorted(found, key=lambda row: -row["confidence"])

    def disagreeing_speakers(self) -> list[Row]:
        """The rows of `speakers` whose one label the model contradicts, surest first."""
        candidates = (s for s in self._speakers if s.name and len(s.labels) == 1)
        sureness = [(_contradiction(s.label, s.probabilities), s) for s in candidates]
        ranked = sorted((pair for pair in sureness if pair[0]), key=lambda pair: -(pair[0] or 0))
        return [self._speaker_row(speaker) for _, speaker in ranked]

    def to_pandas(self, table: str = "clips") -> Any:
        """A DataFrame of the "clips", the "speakers" or the "disagreements"."""
        if table not in self.columns:
            raise ParameterError(
                f"there is no table {table!r}; there are {', '.join(self.columns)}"
            )
        rows = getattr(self, table)
        return data_frame({name: [row[name] for row in rows] for name in self.columns[table]})

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write clips.csv, speakers.csv, disagreements.csv, summary.json and report.html.

        Parameters
        ----------
        folder : path
            It is made if it is missing.
        force : bool
            Whether to replace files of those names that are not an audit's, or an audit of more
            clips than could be read now.

        Raises
        ------
        ParameterError, CorpusError
            If a file would be lost, or cannot be written.
        """
        files.save(self, Path(folder), force=force)

    def __str__(self) -> str:
        summary = self.summary
        parts = [" ".join(wording.answer(summary)), aligned(wording.share_rows(summary))]
        parts += [
            aligned(wording.group_rows(name, groups)) for name, groups in summary["by"].items()
        ]
        parts.append("\n".join([*wording.score(summary), *wording.problems(summary)]))
        return "\n\n".join(parts)

    def __repr__(self) -> str:
        shares = self.summary["shares"]["speaking_time"].items()
        times = ", ".join(f"{share['share']:.0%} {label}" for label, share in list(shares)[:6])
        return f"<Audit of {counted(len(self._audited), 'clip')}; speaking time: {times}>"

    def _repr_html_(self) -> str:
        text = " ".join([*wording.answer(self.summary), *wording.score(self.summary)])
        return html_summary(text, wording.share_rows(self.summary))
