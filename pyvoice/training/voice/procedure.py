"""From a corpus to a voice model: split the speakers, fit, calibrate, and score."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import softmax
from tqdm import tqdm

from pyvoice import corpus
from pyvoice._base.arrays import Array
from pyvoice._base.checks import integer
from pyvoice._learning.checks import checked_labels
from pyvoice._native import native
from pyvoice.audio import resample
from pyvoice.corpus.dataset import Dataset, RowChoice
from pyvoice.corpus.labels import BINARY_LABELS
from pyvoice.corpus.reading import labelled_clips
from pyvoice.corpus.work import read_audio
from pyvoice.errors import AudioFileError, ParameterError
from pyvoice.evaluation.models import held_out_rows
from pyvoice.evaluation.protocols import NO_SPEAKERS
from pyvoice.evaluation.result import Evaluation
from pyvoice.model.network import RATE
from pyvoice.model.voice import VoiceModel
from pyvoice.training.voice.fitting import batches, fit, replayed
from pyvoice.training.voice.network import Calibration, Network
from pyvoice.training.voice.utterances import analyse

TRAINING, CALIBRATION, TEST = range(3)
_STEPS = 15000
_LEAST_EVIDENCE = 15.0
_CONVERTED_SHARE = 0.25


def bucket(speaker: str) -> int:
    return int.from_bytes(hashlib.sha256(speaker.encode()).digest()[:8]) % 10


def split(y: Array, speakers: Array) -> Array:
    """A speaker's part follows from their name, so that it holds as a corpus grows.

    Two tenths are for the test and one for calibration. A label left without any there gives up a
    training speaker.
    """
    parts = np.array([TEST, TEST, CALIBRATION, *[TRAINING] * 7])[list(map(bucket, speakers))]
    for label in np.unique(y):
        for part in (TRAINING, CALIBRATION, TEST):
            members = [np.unique(speakers[(y == label) & (parts == p)]) for p in range(3)]
            if not len(members[part]):
                if len(most := max(members, key=len)) < 2:
                    raise ParameterError(
                        f"too few speakers: voice_net needs three of the class {str(label)!r}, "
                        "to train, calibrate and test on"
                    )
                parts[speakers == most[0]] = part
    return parts


def _samples(clips: Iterable[corpus.Clip], notes: list[str]) -> Iterator[Array | None]:
    for clip in clips:
        try:
            y, sr, _ = read_audio(clip.audio[0])
            yield resample(y, orig_sr=sr, target_sr=RATE)
        except AudioFileError as error:
            notes.append(f"Left out: {error}")
            yield None


def read_voices(source: Any, choice: RowChoice) -> tuple[Dataset, list[Array], Array]:
    """The labelled rows, their samples and their speakers. A row without one is its own."""
    if isinstance(source, str | os.PathLike):
        source = corpus.open(source)
    if not isinstance(source, corpus.Corpus) or "source_sr" in source.columns:
        raise ParameterError("voice_net learns from audio; give it a corpus, not a feature table")
    chosen, rows = labelled_clips(source, choice)
    clips = list(_samples(tqdm(chosen, unit="clip", disable=None, leave=False), rows.notes))
    rows = rows.only(np.array([clip is not None for clip in clips]))
    if not len(rows.y):
        raise AudioFileError(f"no clip could be read. {rows.notes[-1]}")
    checked_labels(rows.y, len(rows.y))
    rows = rows.with_speakers_joined([], copy="audio")
    speakers = rows.columns["path"]
    if rows.speakers is None:
        rows.notes.append(NO_SPEAKERS)
    else:
        speakers = np.where(rows.speakers == "", speakers, rows.speakers)
    return rows, [clip for clip in clips if clip is not None], speakers


def _calibration(
    network: Network, clips: list[Array], y: Array, rng: np.random.Generator
) -> Calibration:
    """The terms that fit whole clips and short excerpts best."""
    core = native.VoiceNetwork(network.export(Calibration()))
    found = []
    for clip, label in zip(clips, y, strict=True):
        for seconds in (np.inf, np.inf, 0.5, 1, 2):
            length = int(min(len(clip), seconds * RATE))
            begin = rng.integers(len(clip) - length + 1)
            rows = native.Listener(core).process(clip[begin : begin + length], last=True)
            if n_steps := rows["speech"].sum():
                found.append((label, [n_steps], rows["logits"].sum(axis=0) / rows["weight"].sum()))
    if not found:
        return Calibration(wrong_share=0.02)
    labels, steps, logits = (np.array(column) for column in zip(*found, strict=True))

    def loss(terms: Array) -> float:
        sharpness, half_steps, wrong_share = terms
        shares = softmax(logits * sharpness * steps / (steps + half_steps), axis=1)
        chances = wrong_share / logits.shape[1] + (1 - wrong_share) * shares
        return float(
            -(np.log(chances[np.arange(len(labels)), labels]) / np.bincount(labels)[labels]).sum()
        )

    best = minimize(loss, [1, 10, 0.02], bounds=[(0.1, 4), (0, 200), (0.005, 0.2)])
    return Calibration(*best.x)


def train_voice_model(
    source: Any, choice: RowChoice, seed: int, params: dict[str, Any]
) -> VoiceModel:
    if unknown := set(params) - {"steps", "non_speech"}:
        raise ParameterError(f"voice_net has no setting {min(unknown)!r}; it has steps, non_speech")
    n_steps = integer("steps", params.get("steps", _STEPS), least=1)
    sounds = params.get("non_speech") or []
    others = corpus.open(*sounds if isinstance(sounds, list | tuple) else [sounds])
    rows, clips, speakers = read_voices(source, choice)
    recordings = [samples for samples in _samples(others, rows.notes) if samples is not None]
    names, y = np.unique(rows.y, return_inverse=True)
    labels, parts = names.tolist(), split(rows.y, speakers)
    trained, calibrated, tested = (np.flatnonzero(parts == part) for part in range(3))

    rng = np.random.default_rng(seed)
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        network = Network(labels)
        voices = [analyse(clips[i]) for i in trained]
        numbers = np.unique(speakers[trained], return_inverse=True)[1]
        converted = _CONVERTED_SHARE if tuple(labels) == BINARY_LABELS else 0
        fresh = batches(rng, voices, y[trained], numbers, recordings, converted)
        fit(network, replayed(rng, fresh), n_steps, True)
    terms = _calibration(network, [clips[i] for i in calibrated], y[calibrated], rng)
    weights = network.export(terms._replace(least_evidence=_LEAST_EVIDENCE))

    description = {"classifier": "voice_net", "labels": labels, "scores": {}, "notes": rows.notes}
    unscored = VoiceModel(description, weights)
    found = [unscored.predict(clips[i], RATE) for i in tested]
    held_out = held_out_rows(found, labels, rows.y[tested], speakers[tested])
    scores = Evaluation.of("voice_net", "20 % of the speakers held out", labels, held_out).to_dict()
    return VoiceModel(description | {"scores": scores, "steps": n_steps, "seed": seed}, weights)
