"""Every door takes the same options, and means the same by them."""

import ctypes
import inspect
import json
import pickle
import re
from pathlib import Path

import librosa
import numpy as np
import pytest
from sklearn.base import clone

import pyvoice
from pyvoice.extraction.families import FAMILIES, family_of
from pyvoice.extraction.recipe import OPTIONS
from tests.support.bounds import assert_parity
from tests.support.learning import run
from tests.support.signals import EXAMPLES, SR

STREAMED = [name for name, family in FAMILIES.items() if family.streams]
# A value other than the default for each option that streams.
CHANGES = {
    "front_end": "classic",
    "n_fft": 1024,
    "hop_length": 300,
    "win_length": 1500,
    "window": ("kaiser", 8.0),
    "center": False,
    "pad_mode": "reflect",
    "n_mfcc": 13,
    "n_mels": 64,
    "fmin": 80,
    "fmax": 7000.5,
    "htk": True,
    "n_chroma": 24,
    "chroma_from": "powers",
    "n_bands": 4,
    "pitch_fmin": 150,
    "pitch_fmax": 100,
    "pitch_lookahead": 0,
    "tuning": 0.3,
    "floor_db": -20,
}
FIXED = {
    "n_mfcc": 20,
    "chroma_from": "magnitudes",
    "tuning": 0,
    "floor_db": -100,
    "pitch_lookahead": 0.1,
}


def flags(options):
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        else:
            yield f"--{flag}={','.join(map(str, value)) if isinstance(value, tuple) else value}"


@pytest.mark.parametrize("name", CHANGES)
def test_an_option_means_the_same_at_every_door(name, tmp_path):
    file = EXAMPLES / "male.flac"
    y, _ = pyvoice.load(file)
    options = FIXED | {"features": tuple(STREAMED), name: CHANGES[name]}
    extractor = pyvoice.Extractor(**options)
    vector = extractor(file)
    assert not np.array_equal(vector, pyvoice.extract(file, features=STREAMED, **FIXED))

    stream = pyvoice.Stream(**options)
    assert stream.names == extractor.names
    frames = np.hstack([stream.process(y), stream.flush()])
    np.testing.assert_allclose(frames, extractor.frames(y, SR), 1e-4, 1e-4)

    transformer = clone(pyvoice.FeatureTransformer(**options))
    np.testing.assert_array_equal(transformer.transform([file])[0], vector)

    run("extract", file, "-o", tmp_path / "table.npz", "-j1", *flags(options))
    table = pyvoice.corpus.read_table(tmp_path / "table.npz")
    np.testing.assert_array_equal(table.features[0], vector)
    assert pyvoice.Extractor(**table.schema.extractor).settings == extractor.settings


def test_signatures_and_help_show_every_option():
    commands = run("extract", "--help").output
    for name, option in OPTIONS.items():
        assert name in inspect.signature(pyvoice.Extractor).parameters
        assert name in pyvoice.FeatureTransformer().get_params()
        assert (name in inspect.signature(pyvoice.Stream).parameters) == option.about.streams
        assert f"\n{name} : " in inspect.getdoc(pyvoice.Extractor)
        assert f"--{name.replace('_', '-')} " in commands


def test_options_are_librosas(voice):
    framing = {"n_fft": 1024, "hop_length": 200, "win_length": 700, "window": "hamming"}
    bands = {"n_mels": 40, "fmin": 60, "fmax": 7600, "htk": True}

    def frames(family, **options):
        return pyvoice.Extractor(features=family, **framing, **options).frames(voice, SR)

    assert_parity(
        "mel", frames("mel", **bands), librosa.feature.melspectrogram(y=voice, **framing, **bands)
    )
    powers = librosa.feature.chroma_stft(y=voice, **framing)
    assert_parity("chroma", frames("chroma", chroma_from="powers"), powers)


@pytest.mark.parametrize("window", [np.hanning(2048), np.blackman, list(np.ones(2048)), 5.0])
def test_any_window_can_be_stored(window, voice):
    extractor = pyvoice.Extractor(features="mel", window=window)
    expected = pyvoice.feature.melspectrogram(y=voice, window=window)
    stored = json.loads(json.dumps(extractor.settings))
    for copy in (pyvoice.Extractor(**stored), pickle.loads(pickle.dumps(extractor))):
        np.testing.assert_array_equal(copy.frames(voice, SR), expected)


def test_a_streams_hop_follows_stft():
    def n_frames(**options):
        return pyvoice.Stream(center=False, n_fft=400, n_mels=9, **options).max_frames(51200)

    assert (n_frames(), n_frames(hop_length=None)) == (100, 512)


def test_one_error_names_every_family_at_fault():
    with pytest.raises(pyvoice.ParameterError) as caught:
        pyvoice.Extractor(sr=8000, n_mels=0)
    summary, *causes = str(caught.value).splitlines()
    assert summary.startswith("'mfcc', 'mel', 'contrast', 'tonnetz' cannot work")
    assert "8000 Hz" in summary
    assert [cause.split(":")[0].strip() for cause in causes] == ["mfcc, mel", "contrast", "tonnetz"]


@pytest.mark.parametrize("door", [pyvoice.Extractor, pyvoice.Stream])
def test_bad_options_are_refused_alike(door):
    with pytest.raises(pyvoice.ParameterError, match="n_mfcc=30 must be between 1 and"):
        door(features="mfcc", n_mfcc=30, n_mels=20)
    with pytest.raises(pyvoice.ParameterError, match="chroma_from='power' is unknown"):
        door(chroma_from="power")
    with pytest.raises(TypeError, match="no option 'n_mel'"):
        door(n_mel=20)


@pytest.mark.parametrize("name", FAMILIES)
def test_the_table_names_each_of_a_familys_rows(name, voice):
    extractor = pyvoice.Extractor(features=name)
    assert extractor._plan.rows == len(extractor.names) == len(extractor(voice, SR))
    assert set(map(family_of, extractor.names)) == {name}


C_TYPES = {
    "size_t": ctypes.c_size_t,
    "double": ctypes.c_double,
    "int32_t": ctypes.c_int32,
    "int64_t": ctypes.c_int64,
    "const char*": ctypes.c_char_p,
    "const float*": ctypes.c_void_p,
}


def c_defaults(struct):
    """What the library's _init macro fills in, by the fields that its header declares."""
    header = Path(pyvoice.get_include(), "pyvoice.h")
    body = re.search(rf"struct {struct} {{(.*?)}}", header.read_text(), re.DOTALL)[1]
    fields = [(name, C_TYPES[kind]) for kind, name in re.findall(r"(?m)^  (\w.*?) (\w+);", body)]
    options = type(struct, (ctypes.Structure,), {"_fields_": fields})()
    library = ctypes.CDLL(next(header.parents[1].glob("lib/*pyvoice.*")))
    library[f"{struct}_defaults"](ctypes.byref(options), ctypes.c_size_t(ctypes.sizeof(options)))
    values = {name: getattr(options, name) for name, _ in fields[1:]}
    return {name: v.decode() if isinstance(v, bytes) else v for name, v in values.items()}


@pytest.mark.parametrize(
    ("struct", "door"),
    [("pv_stream_options", pyvoice.Stream), ("pv_extractor_options", pyvoice.Extractor)],
)
def test_the_c_defaults_are_pythons(struct, door):
    ours = {name: p.default for name, p in inspect.signature(door).parameters.items()}
    # What None stands for in Python, and how C spells it.
    unset = {"n_fft": 2048, "hop_length": 512, "window": None}
    for name, value in c_defaults(struct).items():
        expected = unset.get(name, 0) if ours[name] is None else ours[name]
        assert value == (",".join(expected) if name == "features" else expected), name


def test_the_c_defaults_of_kaldis_front_end_are_pythons(voice):
    options = c_defaults("pv_fbank_options")
    np.testing.assert_array_equal(
        pyvoice.speech.fbank(voice, **options), pyvoice.speech.fbank(voice)
    )
