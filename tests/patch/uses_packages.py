"""Saves what three packages that are built on librosa make of a clip: AUDIO_FILE OUTPUT_FILE."""

import random
import sys

import audiomentations
import numpy as np
import resemblyzer.audio
import torch
import torchlibrosa

SR = 16000


def augmented(y, path):
    vocoder = {"method": "librosa_phase_vocoder", "p": 1}
    changes = {
        "stretched": audiomentations.TimeStretch(**vocoder),
        "shifted": audiomentations.PitchShift(**vocoder),
        "distant": audiomentations.AirAbsorption(p=1),
        "resampled": audiomentations.Resample(p=1),
        "trimmed": audiomentations.Trim(p=1),
        "with noise": audiomentations.AddBackgroundNoise(path, p=1),
    }
    results = {}
    for seed, (name, change) in enumerate(changes.items()):
        # Each time, since loading numba draws random numbers too.
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        results[name] = change(y, SR)
    return results


def through_torch(y):
    sizes = {"n_fft": 512, "hop_length": 160}
    batch = torch.from_numpy(y)[None]
    powers = torchlibrosa.Spectrogram(**sizes)(batch)
    rebuilt = torchlibrosa.ISTFT(**sizes)(*torchlibrosa.STFT(**sizes)(batch), len(y))
    levels = torchlibrosa.LogmelFilterBank(sr=SR, n_fft=512, n_mels=40)(powers)
    return {"levels": levels.numpy(), "rebuilt": rebuilt.numpy()}


def main(path, output):
    y = resemblyzer.audio.preprocess_wav(path).astype(np.float32)
    bands = resemblyzer.audio.wav_to_mel_spectrogram(y)
    np.savez(output, y=y, bands=bands, **augmented(y, path), **through_torch(y))
    print("numba" in sys.modules)


if __name__ == "__main__":
    main(*sys.argv[1:])
