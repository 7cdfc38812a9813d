"""Random training examples: a voice or another sound, changed and placed in a random setting."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from pyvoice._base.arrays import FLOAT32, Array
from pyvoice.model.network import STEP, WINDOW
from pyvoice.training.voice import channels, pitch_shifts, sounds
from pyvoice.training.voice.sounds import log_uniform, wander
from pyvoice.training.voice.utterances import HOP, Utterance
from pyvoice.util import fix_length

N_STEPS = 80
LENGTH = WINDOW + (N_STEPS - 1) * STEP
_SYNTHETIC = np.array([sounds.noise, sounds.signal, *[sounds.music, sounds.calls] * 2])
_HIGHEST_PITCH = 480
# Women's formants and pitch over men's (Hillenbrand et al. 1995).
_FORMANT_GAP, _PITCH_GAP = 1.17, 1.7


def _pitch_ratio(rng: Generator, pitch: float) -> float:
    """Whatever the label. People raise their voices far more than they lower them."""
    draw = rng.random()
    if draw < 0.4:
        return log_uniform(rng, 1.05, float(np.clip(_HIGHEST_PITCH / pitch, 1.1, 2.5)))
    return log_uniform(rng, 0.75, 1) if draw < 0.5 else 1.0


class _Change(NamedTuple):
    """Each is a factor, 1 for none."""

    pitch: float  # apart from what the change of formants does to it
    formants: float
    raised: float  # the part of the pitch's change that stands for a raised voice


def _random_change(rng: Generator, pitch: float, conversion: int) -> _Change:
    formants = _FORMANT_GAP**conversion
    if conversion or rng.random() < 0.7:
        formants *= log_uniform(rng, 0.96, 1.04)
    raised = _pitch_ratio(rng, pitch * _PITCH_GAP**conversion)
    formants *= raised ** rng.uniform(0, 0.06)  # the larynx rises with the pitch
    ratio = raised * (_PITCH_GAP / _FORMANT_GAP) ** conversion
    # Both of these keep the traces of a pitch shift from telling that a voice was raised.
    if conversion < 0 and rng.random() < 0.3:
        return _Change(pitch=1, formants=formants, raised=_PITCH_GAP / _FORMANT_GAP)
    if ratio == 1 and rng.random() < 0.3:
        ratio = log_uniform(rng, 0.9, 1.1)
    return _Change(pitch=ratio, formants=formants, raised=raised)


def _random_stretch(rng: Generator, voice: Utterance, speed: float) -> tuple[int, int]:
    """Where to cut, around some speech, so that at this speed it fills at most an example."""
    share = 1 if rng.random() < 0.7 else log_uniform(rng, 0.13, 0.7)
    span = int(LENGTH * speed * share)
    centre = HOP * int(rng.choice(np.flatnonzero(voice.speech))) if voice.speech.any() else 0
    begin = max(0, min(centre - span // 2, len(voice.samples) - span))
    return begin, min(begin + span, len(voice.samples))


def _spoken(rng: Generator, voice: Utterance, change: _Change) -> tuple[Array, Array]:
    """A changed stretch of the voice, and which of its samples are speech."""
    # The pitch moves by speed, by periods, or half by each.
    by_speed = change.pitch ** rng.choice([0, 0.5, 1]) if len(voice.pulses) > 1 else change.pitch
    by_periods = change.pitch / by_speed
    begin, end = _random_stretch(rng, voice, by_speed * change.formants)

    samples = voice.samples[begin:end]
    if by_periods != 1:
        n_frames = len(voice.pitch)
        depth = rng.uniform(0, 0.25) * abs(np.log(change.raised))
        melody = np.exp(depth * wander(rng, n_frames, 2 + n_frames // 30))
        samples = pitch_shifts.by_periods(voice, begin, end, by_periods * melody)
    if by_speed != 1:
        jaw = change.raised ** rng.uniform(0, 0.35)
        samples = pitch_shifts.by_speed(samples, voice.typical_pitch * by_periods, by_speed, jaw)
    if change.formants != 1:
        samples = pitch_shifts.faster(samples, change.formants)
    sources = np.linspace(begin, end - 1, len(samples)).astype(int)
    return samples, voice.speech[sources // HOP]


def _excerpt(rng: Generator, samples: Array, n: int) -> Array:
    begin = rng.integers(max(1, len(samples) - n))
    return np.resize(samples[begin : begin + n], n)


def _unit(samples: Array) -> Array:
    return samples / (float(samples.std()) + 1e-12)


class Examples:
    """`recordings` are sounds without speech; synthetic ones join them."""

    def __init__(self, rng: Generator, recordings: Sequence[Array]) -> None:
        self._rng, self._recordings = rng, recordings
        # A long recording counts for more than a short one, but not in proportion.
        self._shares = np.array([len(samples) for samples in recordings]) ** 0.7
        self._backgrounds = [self._sound() for _ in range(200)]

    def _sound(self) -> Array:
        rng = self._rng
        if self._recordings and rng.random() < 0.5:
            recording = self._recordings[
                rng.choice(len(self._shares), p=self._shares / self._shares.sum())
            ]
            ratio = log_uniform(rng, 0.5, 1.6)
            sound = pitch_shifts.faster(_excerpt(rng, recording, int(LENGTH * ratio)), ratio)
        else:
            make = rng.choice(_SYNTHETIC)
            sound = make(rng, 1 << 15)
        return _unit(fix_length(sound, size=LENGTH)).astype(FLOAT32)

    def _recorded(self, samples: Array, level: float) -> Array:
        rng = self._rng
        if rng.random() < 0.5:
            background = self._backgrounds[rng.integers(len(self._backgrounds))]
            background = np.roll(background, rng.integers(LENGTH))
            samples = samples + level * log_uniform(rng, 0.03, 0.7) * background
        if rng.random() < 0.4:
            hiss = rng.standard_normal(LENGTH, FLOAT32)
            samples = samples + level * log_uniform(rng, 0.003, 0.5) * hiss
        return 0.05 / level * channels.transmitted(rng, samples)

    def _placed(self, n: int) -> slice:
        begin = self._rng.integers(LENGTH - n + 1)
        return slice(begin, begin + n)

    def of_voice(self, voice: Utterance, conversion: int) -> tuple[Array, Array]:
        """The samples, and whether each step is speech.

        A `conversion` of 1 gives a man a woman's formants and pitch, and -1 does the reverse.
        """
        change = _random_change(self._rng, voice.typical_pitch, conversion)
        spoken, active = _spoken(self._rng, voice, change)
        samples, speech = np.zeros(LENGTH, FLOAT32), np.zeros(LENGTH, bool)
        place = self._placed(min(len(spoken), LENGTH))
        samples[place], speech[place] = spoken[:LENGTH], active[:LENGTH]
        if self._rng.random() < 0.8:
            effort_db = self._rng.uniform(0, 14) * np.log2(change.raised)
            samples = channels.coloured(self._rng, samples, effort_db)
        level = float(samples[speech].std()) if speech.any() else 1
        return self._recorded(samples, level + 1e-6), speech[WINDOW // 2 :: STEP][:N_STEPS]

    def of_other_sound(self) -> tuple[Array, Array]:
        rng, sound = self._rng, self._sound()
        self._backgrounds[rng.integers(len(self._backgrounds))] = sound
        samples = np.zeros(LENGTH, FLOAT32)
        place = self._placed(LENGTH if rng.random() < 0.7 else int(LENGTH * rng.uniform(0.1, 1)))
        samples[place] = sound[place]
        if rng.random() < 0.6:
            samples = _unit(channels.coloured(rng, samples))
        return self._recorded(samples, 1), np.zeros(N_STEPS, bool)
