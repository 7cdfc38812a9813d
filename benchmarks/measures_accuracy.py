"""The measures of a voice against reference measurements, Praat and eGeMAPS.

    python -m benchmarks.measures_accuracy FOLDER [pitch formants quality gender emotion]

FOLDER holds `reference/`, `speech/` and `speech-extra/`; docs/measures.md describes them. The
trackers' costs were tuned on half of the references. `--tuning-half` scores that half.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import pyvoice
from tests.support import praat
from tests.support.voices import hum, telephoned

SR = 16000
REFERENCE_HOP_SECONDS = 0.015


def rows_of(manifest):
    with manifest.open(newline="", encoding="utf-8") as file:
        return [row | {"path": manifest.parent / row["path"]} for row in csv.DictReader(file)]


def conditions(y, sr, seed):
    noise = np.random.default_rng(seed).normal(0, y.std() * 10 ** (-5 / 20), len(y))
    return {
        "clean": y,
        "telephone band": telephoned(y, sr),
        "white noise at 5 dB": y + noise,
        "hum 30 dB down": y + hum((100, 120)[seed % 2], y.std() * 10 ** (-30 / 20), len(y), sr),
    }


def wrong_frames(found, truth):
    """Those whose voicing differs, or whose pitch is over 20 % off."""
    found = np.resize(found, len(truth))
    return ((found > 0) != (truth > 0)) | (np.abs(found - truth) > 0.2 * truth)


def pitch(folder, tuning):
    def ours(lookahead):
        def track(y, sr, _):
            hop_length = round(sr * REFERENCE_HOP_SECONDS)
            return pyvoice.feature.pitch_track(
                y, sr=sr, hop_length=hop_length, lookahead=lookahead
            )[0]

        return track

    trackers = {"pyvoice": ours(None), "streamed": ours(0.1), "Praat": praat.pitch}
    wrong = {}
    for seed, file in enumerate(sorted(folder.glob("reference/pitch/*.flac"))):
        if (seed % 2 == 0) != tuning:
            continue
        (y, sr), truth = pyvoice.load(file, sr=None), np.loadtxt(file.with_suffix(".f0ref"))
        times = REFERENCE_HOP_SECONDS * np.arange(len(truth))
        for condition, sound in conditions(y, sr, seed // 2).items():
            for name, track in trackers.items():
                frames = wrong.setdefault(condition, {}).setdefault(name, [])
                frames.extend(wrong_frames(track(sound, sr, times), truth))
    for condition, by_tracker in wrong.items():
        shares = ", ".join(f"{name} {np.mean(frames):.1%}" for name, frames in by_tracker.items())
        print(f"Wrong frames, {condition}: {shares}")


def formants(folder, tuning):
    rows = rows_of(folder / "reference/vowels/manifest.csv")
    speakers = sorted({row["speaker"] for row in rows})[not tuning :: 2]
    rows = [row for row in rows if row["speaker"] in speakers]
    found = {"pyvoice": [], "Praat": []}
    for row in rows:
        (y, sr), seconds = pyvoice.load(row["path"], sr=None), float(row["steady_ms"]) / 1000
        frames = pyvoice.feature.formants(y, sr=sr, hop_length=sr // 100)
        found["pyvoice"].append(frames[:3, round(seconds * 100)])
        found["Praat"].append(praat.formants(y, sr, seconds))
    truth = np.array([[float(row[name] or "nan") for name in ("f1", "f2", "f3")] for row in rows])
    kinds = np.array([row["path"].name[0] for row in rows])
    for group, letters in {"all": "mwbg", "men": "m", "women": "w", "children": "bg"}.items():
        chosen = np.isin(kinds, list(letters))
        for name, hz in found.items():
            errors = np.nanmean(np.abs(hz - truth)[chosen], axis=0).round(1).tolist()
            missing = np.isnan(hz).any(axis=1)[chosen].sum()
            print(
                f"Formant errors, {group}, {name}: {errors} Hz; none in {missing} of {chosen.sum()}"
            )


def quality(folder, tuning):
    rows = rows_of(folder / "speech/manifest.csv")[0 if tuning else 5 :: 11]
    clips = [pyvoice.load(row["path"], sr=SR)[0] for row in rows]
    reports = [pyvoice.voice_report(y, SR) for y in clips]
    for name, measure, every in [
        ("jitter_local", praat.jitter, 1),
        ("shimmer_local", praat.shimmer, 1),
        ("hnr_db", praat.hnr, 2),
        ("cpps_db", praat.cpps, 8),
    ]:
        ours = np.array([getattr(report, name) for report in reports[::every]])
        theirs = np.array([measure(y, SR) for y in clips[::every]])
        print(
            f"{name} on {len(ours)} clips: rank correlation with Praat "
            f"{spearmanr(ours, theirs, nan_policy='omit').statistic:.3f}, "
            f"median ratio {np.nanmedian(ours / theirs):.2f}"
        )


def compare_sets(rows, label):
    import opensmile

    smile = opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.Functionals)
    sets = {"voice": pyvoice.Extractor(SR, "voice"), "eGeMAPS": smile}
    labels, speakers = ([row[name] for row in rows] for name in (label, "speaker"))
    for name, extract in sets.items():
        X = [extract(pyvoice.load(row["path"], sr=SR)[0], SR).ravel() for row in rows]
        result = pyvoice.evaluate(np.array(X), labels, speakers, "svm_rbf")
        print(f"{name} on {len(rows)} clips:\n{result}")


def gender(folder, _):
    rows = rows_of(folder / "speech/manifest.csv")
    compare_sets([row for row in rows if "children" not in row["corpus"]], "label")


def emotion(folder, _):
    rows = rows_of(folder / "speech-extra/manifest.csv")
    compare_sets([row for row in rows if row["corpus"] == "cremad"][::2], "emotion")


def main():
    scores = {score.__name__: score for score in (pitch, formants, quality, gender, emotion)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scores", nargs="*", default=list(scores))
    parser.add_argument("--tuning-half", action="store_true")
    arguments = parser.parse_args()
    for name in arguments.scores:
        scores[name](arguments.folder, arguments.tuning_half)


if __name__ == "__main__":
    main()
