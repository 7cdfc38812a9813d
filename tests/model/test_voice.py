"""The bundled model, through Python and the command line."""

import csv
import io
import json
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyvoice
from pyvoice.model.voice import BUNDLED_FILE, bundled_model
from tests.support.learning import buzz, run, write_wav
from tests.support.signals import EXAMPLES

SR = 16000
VOICES = {name: pyvoice.load(EXAMPLES / f"{name}.flac", sr=SR)[0] for name in ("female", "male")}
T = np.arange(3 * SR) / SR
WHITE = np.random.default_rng(0).standard_normal(len(T))


def at(y, sr):
    return pyvoice.resample(y, orig_sr=SR, target_sr=sr), sr


def test_the_bundled_file_is_small_and_passes_its_probes(isa):
    assert BUNDLED_FILE.stat().st_size <= 1_000_000
    model = pyvoice.load_model(BUNDLED_FILE)
    assert pickle.loads(pickle.dumps(model)).predict(VOICES["male"], SR).label == "male"


@pytest.mark.parametrize("label", VOICES)
@pytest.mark.parametrize(
    "change",
    [
        lambda y: (y / 100, SR),
        lambda y: ((y * 327).astype(np.int16), SR),
        lambda y: (y / 100 + 0.3, SR),
        lambda y: (at(y / 100, 44100)[0] + 0.3, 44100),
        lambda y: (np.pad(y, (54321, 10 * SR)), SR),
        lambda y: (np.stack([y, 0 * y]).astype(float), SR),
        lambda y: at(y, 8000),
        lambda y: at(y, 96000),
    ],
)
def test_what_should_not_matter_does_not(label, change):
    plain, changed = pyvoice.predict(VOICES[label], SR), pyvoice.predict(*change(VOICES[label]))
    assert plain.label == changed.label == label
    assert changed.p_female == pytest.approx(plain.p_female, abs=0.05)
    assert changed.speech_seconds == pytest.approx(plain.speech_seconds, abs=0.3)
    assert 3.5 < plain.speech_seconds < 5


@pytest.mark.parametrize(
    "sound",
    [
        0 * T,
        0 * T + 0.5,
        WHITE[:1],
        0.1 * WHITE,
        1e-5 * WHITE,
        WHITE.cumsum() / 500,
        np.sin(2 * np.pi * 220 * T),
        *(buzz(hz, SR, 3) for hz in (50, 120, 210)),
        np.concatenate([buzz(131 * 2 ** (k / 12), SR, 0.25) for k in (0, 4, 7, 12, 7, 4) * 2]),
        np.sin(2 * np.pi * 300 * T**2),
        1.0 * (np.arange(len(T)) % 4000 == 0),
    ],
)
def test_other_sounds_are_not_speech(sound):
    found = pyvoice.predict(sound, SR)
    assert (found.label, found.p_female, found.speech_seconds) == ("no_speech", None, 0)
    assert not list(pyvoice.segments(sound, SR))


def test_speakers_that_training_never_saw_are_heard_and_labelled(speech_files):
    from pyvoice.training.voice.procedure import bucket

    folder = speech_files[0].parents[2]
    with open(folder / "manifest.csv", newline="", encoding="utf-8") as file:
        rows = [
            row
            for row in csv.DictReader(file)
            if row["corpus"] in ("commonvoice", "librispeech") and bucket(row["speaker"]) < 2
        ]
    found = [pyvoice.predict(folder / row["path"]) for row in rows]
    assert np.mean([answer.label == "no_speech" for answer in found]) < 0.01
    is_female = np.array([row["label"] == "female" for row in rows])
    p_female = np.array([answer.p_female for answer in found], float)
    # docs/voice-model.md gives 0.975 for these.
    assert (np.mean(p_female[is_female] > 0.5) + np.mean(p_female[~is_female] < 0.5)) / 2 > 0.97


@given(cuts=st.lists(st.integers(0, 30000), max_size=12))
def test_a_stream_gives_the_same_bits_however_it_is_cut(isa, cuts):
    bundled_model.cache_clear()  # it keeps the instruction set that it was loaded with
    y, stream = VOICES["male"][:30000], pyvoice.PredictionStream(SR)
    for chunk in np.split(y, sorted(cuts)):
        stream.process(chunk)
    assert stream.flush() == pyvoice.predict(y, SR)


def test_a_streams_life():
    y, sr = at(VOICES["female"], 48000)
    stream = pyvoice.PredictionStream(sr)
    assert stream.process(np.zeros(480, np.int16)).label == "no_speech"
    with pytest.raises(pyvoice.ParameterError, match="nan"):
        stream.process([0, np.nan])
    assert stream.process(y[: 2 * sr]).label == "female"
    assert stream.flush() == stream.flush()
    with pytest.raises(pyvoice.StreamError, match="reset"):
        stream.process(y)
    stream.reset()
    assert stream.process([]).label == "no_speech"


@pytest.mark.parametrize("pause", [0, 2])
def test_the_timeline_follows_a_conversation(pause):
    turns = [VOICES[name][: 4 * SR] for name in ("male", "female", "male")]
    y = np.concatenate([np.pad(turn, (0, pause * SR)) for turn in turns])
    found = list(pyvoice.segments(y, SR))
    assert [part.label for part in found] == ["male", "female", "male"]
    assert [part.start for part in found] == pytest.approx(np.arange(3) * (4 + pause), abs=0.6)
    assert sum(part.speech_seconds for part in found) == pytest.approx(
        pyvoice.predict(y, SR).speech_seconds
    )


def test_a_long_file_takes_no_more_memory(tmp_path):
    peaks = []
    for repeats in (30, 120):
        path = write_wav(tmp_path / "long.wav", np.tile(VOICES["male"][: 4 * SR], repeats), SR)
        tracemalloc.start()
        assert sum(part.speech_seconds for part in pyvoice.segments(path)) > 3 * repeats
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((T,), "needs its sample rate"),
        ((EXAMPLES / "male.flac", SR), "its own rate"),
        ((T, 4000), "needs 8000"),
        ((T[:0], SR), "empty"),
        ((T * np.nan, 22050), "nan"),
        ((T, SR, 5), "must be a path"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(pyvoice.ParameterError, match=message):
        pyvoice.predict(*arguments)


def test_the_command_carries_on_after_a_bad_file_and_keeps_text_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_wav("=cmd.wav", 0 * T, SR)
    result = run("predict", "missing.wav", "=cmd.wav", EXAMPLES, "--csv", status=1)
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [row["label"] for row in rows] == ["no_speech", "female", "male"]
    assert (rows[0]["path"], rows[0]["p_female"]) == ("'=cmd.wav", "")
    assert "missing.wav" in result.stderr
    lines = run("predict", EXAMPLES / "male.flac", "--segments", "--json").stdout.splitlines()
    segment, total = map(json.loads, lines)
    assert (total["kind"], total["label"], total["speech_seconds"]) == (
        "total",
        "male",
        segment["speech_seconds"],
    )


def test_predicting_needs_only_the_base_install():
    code = (
        "import sys, pyvoice.cli; pyvoice.cli.main(['predict', sys.argv[1]], "
        "standalone_mode=False);"
        "assert not {'torch', 'sklearn', 'scipy', 'matplotlib'} & set(sys.modules)"
    )
    assert "female" in subprocess.check_output(
        [sys.executable, "-c", code, EXAMPLES / "female.flac"], text=True
    )
