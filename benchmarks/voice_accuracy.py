"""The figures of docs/voice-model.md.

python -m benchmarks.voice_accuracy bundled SPEECH           # the bundled model's test speakers
python -m benchmarks.voice_accuracy left-out SPEECH MODEL    # trains MODEL if it does not exist
"""

import sys
from pathlib import Path

import numpy as np
from scipy import signal

import pyvoice
from pyvoice._base.text import aligned
from pyvoice.corpus.dataset import RowChoice
from pyvoice.evaluation.models import held_out_rows
from pyvoice.training.voice.procedure import bucket, read_voices
from pyvoice.training.voice.utterances import HOP, analyse

SR = 16000
CHILDREN = "speechocean762_children"
# Speakers in these tenths chose the settings.
VALIDATION = (2, 3)
UNHEARD_SOUNDS = ("baby_cry", "chainsaw", "rain", "rooster", "music_vibe", "music_solo", "robin")
RNG = np.random.default_rng(0)


def telephone(y):
    """300 to 3,400 Hz at 8 kHz, in 8-bit mu-law."""
    band = signal.sosfilt(signal.butter(6, [300, 3400], "band", fs=SR, output="sos"), y)
    narrow = pyvoice.resample(band / np.abs(band).max(), orig_sr=SR, target_sr=8000)
    codes = np.round(127 * np.log1p(255 * np.abs(narrow)) / np.log(256))
    return np.sign(narrow) * (256 ** (codes / 127) - 1) / 255, 8000


def noisy(y):
    return y + RNG.standard_normal(len(y)) * y.std() / 10**0.5, SR


def one_second(y):
    """The first second that holds the most speech."""
    begin = HOP * np.convolve(analyse(y).speech, np.ones(SR // HOP), "valid").argmax()
    return y[begin : begin + SR], SR


CONDITIONS = {"telephone": telephone, "white noise at 10 dB": noisy, "1 s of speech": one_second}


def row(name, found, y, speakers):
    labels = ["female", "male"]
    result = pyvoice.Evaluation.of(
        "voice_net", name, labels, held_out_rows(found, labels, y, speakers)
    )
    recalls = {label: part["recall"] for label, part in result.per_class.items()}
    shares = {
        kind: np.mean([p.label == kind for p in found]) for kind in ("uncertain", "no_speech")
    }
    sizes = {"clips": len(y), "speakers": result.n_speakers}
    return {"test": name, **sizes, **dict(list(result.headline().items())[:2]), **recalls, **shares}


def predictions(clips, model, change=lambda y: (y, SR)):
    return np.array([pyvoice.predict(*change(clip), model) for clip in clips])


def bundled(folder):
    data, clips, speakers = read_voices(folder / "manifest.csv", RowChoice())
    corpora, ages, languages = (data.columns[name] for name in ("corpus", "age", "language"))
    tested = np.array([bucket(speaker) < 2 for speaker in speakers])
    main = tested & np.isin(corpora, ("commonvoice", "librispeech"))
    groups = {"Common Voice and LibriSpeech": main}
    groups |= {
        name: (tested | (name == CHILDREN)) & (corpora == name) for name in np.unique(corpora)
    }
    groups |= {"English": main & (languages == "en"), "other languages": main & (languages != "en")}
    for bands in ("teens", "twenties", "thirties fourties", "fifties sixties seventies eighties"):
        groups[bands] = main & np.isin(ages, bands.split())
    groups["all adults"] = tested & (corpora != CHILDREN)
    found = predictions(clips, None)
    rows = [row(name, found[k], data.y[k], speakers[k]) for name, k in groups.items()]
    for name, change in CONDITIONS.items():
        changed = predictions([clips[i] for i in np.flatnonzero(main)], None, change)
        rows.append(row(name, changed, data.y[main], speakers[main]))
    print(aligned(rows))

    heard = groups["all adults"] & [p.p_female is not None for p in found]
    p, female = np.array([p.p_female for p in found[heard]]), data.y[heard] == "female"
    weights = 1 / np.where(female, female.sum(), (~female).sum())
    bins = np.digitize(p, [0.05, 0.3, 0.7, 0.95])
    for k in (bins == place for place in np.unique(bins)):
        said, true = (np.average(values[k], weights=weights[k]) for values in (p, female))
        print(f"{k.sum()} clips: mean p_female {said:.3f}, female share {true:.3f}")


def left_out(folder, path):
    sounds = sorted(folder.glob("nonspeech/*/*.ogg"))
    unheard = [file for file in sounds if file.name.startswith(UNHEARD_SOUNDS)]
    if not path.exists():
        exclude = {"corpus": ["librispeech", "emodb", CHILDREN]}
        heard = [file for file in sounds if file not in unheard]
        pyvoice.train(folder / "manifest.csv", "voice_net", exclude=exclude, non_speech=heard).save(
            path
        )
    model, rows = pyvoice.load_model(path), []
    data, clips, speakers = read_voices(folder / "manifest.csv", RowChoice())
    unused = np.array([bucket(speaker) not in VALIDATION for speaker in speakers])
    for name in ("librispeech", "emodb"):
        k = np.flatnonzero(unused & (data.columns["corpus"] == name))
        rows.append(row(name, predictions([clips[i] for i in k], model), data.y[k], speakers[k]))
    print(aligned(rows))
    for kind in (*UNHEARD_SOUNDS, ""):
        labels = [model.predict(file).label for file in unheard if file.name.startswith(kind)]
        print(
            f"{kind or 'all unheard sounds'}: {labels.count('no_speech')} of {len(labels)} "
            "no_speech"
        )


if __name__ == "__main__":
    {"bundled": bundled, "left-out": left_out}[sys.argv[1]](*map(Path, sys.argv[2:]))
