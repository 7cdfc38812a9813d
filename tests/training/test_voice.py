import struct

import numpy as np
import pytest
import torch

import pyvoice
from pyvoice._native import native
from pyvoice.model.voice import bundled_model
from pyvoice.training.voice import fitting, network, pitch_shifts, procedure
from pyvoice.training.voice.utterances import analyse
from tests.support.learning import buzz_corpus, run, write_wav
from tests.support.signals import EXAMPLES

VOICE = pyvoice.load(EXAMPLES / "male.flac", sr=16000)[0]


@pytest.mark.parametrize("n_labels", [2, 5])
def test_the_core_runs_the_network_that_torch_trained(isa, n_labels):
    torch.manual_seed(0)
    labels = "fé ab"[:n_labels]
    model = network.Network(labels, [network.Layer(3, 2, 37), network.Layer(2, 5, 37, True)])
    bands = torch.from_numpy(fitting.log_bands(VOICE[None]))
    for _ in range(20):  # so that the normalisations have something to fold in
        model(bands)
    with torch.no_grad():
        outputs = model.eval()(bands)
    expected = {"speech": outputs.speech[0], "weight": outputs.weight[0]}
    expected |= {f"label {label}": outputs.labels[0, :, k] for k, label in enumerate(labels)}
    listener = native.Listener(native.VoiceNetwork(model.export(network.Calibration())))
    n_steps = 0
    for chunk in np.split(VOICE, [5000, 5400, 6200, 40000]):
        n_steps += len(listener.process(chunk))
        last_step = {name: float(values[n_steps - 1]) for name, values in expected.items()}
        assert listener.outputs() == pytest.approx(last_step, abs=1e-4)


def test_outputs_are_found_by_name():
    def steps():
        weights = native.VoiceNetwork(model.export(network.Calibration()))
        return native.Listener(weights).process(VOICE)

    torch.manual_seed(0)
    model = network.Network("ab", [network.Layer(3, 2, 37)]).eval()
    before = steps()
    assert before["speech"].any()
    order = [2, 1, 0, 3, 0]
    model.output_names = ["label a", "weight", "speech", "label b", "unknown to the core"]
    model.head.out_features = len(order)
    for values in (model.head.weight, model.head.bias):
        values.data = values.data[order]
    np.testing.assert_array_equal(steps(), before)
    model.output_names[2] = "talk"
    with pytest.raises(pyvoice.ParameterError, match="needs one output 'speech'"):
        steps()


@pytest.mark.parametrize(
    "damage",
    [
        lambda w: w[:-1],
        lambda w: w + b"\0",
        lambda w: w[:24] + struct.pack("<i", 2**30) + w[28:],
        lambda w: w[:36] + struct.pack("<i", 1) + w[40:],
        lambda w: w[:-4] + struct.pack("<f", np.nan),
    ],
)
def test_bad_weights_are_refused(damage):
    with pytest.raises(pyvoice.ParameterError):
        native.VoiceNetwork(damage(bundled_model().payload()))


def test_both_pitch_shifts_leave_the_formants():
    def envelope(y):
        return pyvoice.feature.mfcc(y=y / y.std(), sr=16000, n_mfcc=13, fmin=400, n_mels=40)[
            1:
        ].mean(axis=1)

    voice = analyse(VOICE)
    on_tape = np.linalg.norm(envelope(pitch_shifts.faster(VOICE, 1.5)) - envelope(VOICE))
    for shifted in (
        pitch_shifts.by_periods(voice, 0, len(VOICE), 1.5),
        pitch_shifts.by_speed(voice.samples, voice.typical_pitch, 1.5, 1),
    ):
        assert analyse(shifted).typical_pitch == pytest.approx(1.5 * voice.typical_pitch, rel=0.06)
        assert np.linalg.norm(envelope(shifted) - envelope(VOICE)) < on_tape / 3


def test_a_speaker_keeps_their_part_as_the_corpus_grows():
    speakers = np.array([f"s{i // 3}" for i in range(3000)])
    y = np.arange(3000) // 3 % 2
    parts = procedure.split(y, speakers)
    assert np.array_equal(parts[:600], procedure.split(y[:600], speakers[:600]))
    assert np.bincount(parts) / 3000 == pytest.approx([0.7, 0.1, 0.2], abs=0.03)
    assert sorted(procedure.split(y[:18], speakers[:18])[::6]) == [0, 1, 2]
    with pytest.raises(pyvoice.ParameterError, match="too few speakers"):
        procedure.split(y[:12], speakers[:12])


def test_one_seeded_command_trains_a_model(tmp_path):
    manifest = buzz_corpus(tmp_path, n_speakers=8, seconds=1)
    (tmp_path / "other").mkdir()
    write_wav(tmp_path / "other" / "hiss.wav", np.random.default_rng(0).normal(0, 0.1, 9000), 8000)
    for name in "ab":
        options = (
            "--classifier",
            "voice_net",
            "--non-speech",
            tmp_path / "other",
            "--set",
            "steps=4",
        )
        run("train", manifest, *options, "-o", tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    model = pyvoice.load_model(tmp_path / "a")
    assert (model.labels, model.scores["n_speakers"] >= 2) == (["female", "male"], True)


def test_fitting_lowers_the_loss():
    voices = [
        analyse(pyvoice.load(EXAMPLES / f"{name}.flac", sr=16000)[0]) for name in ("female", "male")
    ]
    torch.manual_seed(0)
    source = fitting.batches(np.random.default_rng(0), voices, np.arange(2), np.arange(2), [], 0)
    model, unseen = network.Network("ab", [network.Layer(3, 1, 32)] * 2), next(source)
    before = fitting.loss(model(unseen.bands), unseen)
    fitting.fit(model, source, 60, False)
    assert fitting.loss(model(unseen.bands), unseen) < 0.8 * before
