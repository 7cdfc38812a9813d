"""Writes tests/data/corpora/ with the libraries whose formats pyvoice reads.

    pip install datasets webdataset lhotse
    python tests/data/write_corpora.py

The audio is synthetic. The repository's files are from datasets 5.2.0, webdataset 1.0.2 and
lhotse 2.0.1.
"""

import os
import shutil
from pathlib import Path

import datasets
import lhotse
import numpy as np
import soundfile
import webdataset

FOLDER = Path(__file__).with_name("corpora")
SR = 8000
# Each clip is a tone of its own, so that a test can tell which one it was given.
CLIPS = [
    {"name": "a", "hz": 200, "gender": "female", "speaker": "007", "age": 31},
    {"name": "b", "hz": 300, "gender": "male", "speaker": "s2", "age": 45},
    {"name": "c", "hz": 400, "gender": "female", "speaker": "007", "age": 31},
]


def tone(hz, seconds=0.25):
    return 0.5 * np.sin(2 * np.pi * hz * np.arange(int(seconds * SR)) / SR)


def write_hugging_face():
    features = datasets.Features(
        audio=datasets.Audio(decode=False),
        gender=datasets.ClassLabel(names=["male", "female"]),
        speaker_id=datasets.Value("string"),
        age=datasets.Value("int32"),
    )
    plain = datasets.Dataset.from_list(
        [
            {
                "audio": {
                    "bytes": Path(f"audio/{c['name']}.flac").read_bytes(),
                    "path": f"{c['name']}.flac",
                },
                "gender": int(c["gender"] == "female"),
                "speaker_id": c["speaker"],
                "age": c["age"],
            }
            for c in CLIPS
        ]
    )
    plain.cast(features).to_parquet("hub/data/train-00000-of-00001.parquet", batch_size=2)


def write_webdataset():
    with webdataset.ShardWriter("shards/train-%03d.tar", maxcount=2, verbose=0, mtime=0) as shards:
        for clip in CLIPS:
            shards.write(
                {
                    "__key__": clip["name"],
                    "flac": Path(f"audio/{clip['name']}.flac").read_bytes(),
                    "json": {key: clip[key] for key in ("gender", "speaker", "age")},
                    "txt": f"tone {clip['name']}",
                }
            )


def write_lhotse():
    left, right = np.r_[tone(200), tone(400)], np.r_[tone(500), tone(300)]
    soundfile.write("audio/call.flac", np.c_[left, right], SR)
    recordings = lhotse.RecordingSet([lhotse.Recording.from_file("audio/call.flac")])
    places = [(0.0, 0), (0.25, 1), (0.25, 0)]
    supervisions = lhotse.SupervisionSet(
        [
            lhotse.SupervisionSegment(
                id=clip["name"],
                recording_id="call",
                start=start,
                duration=0.25,
                channel=channel,
                speaker=clip["speaker"],
                gender=clip["gender"][0],
                custom={"age": clip["age"]},
            )
            for clip, (start, channel) in zip(CLIPS, places, strict=True)
        ]
    )
    recordings.to_file("lhotse/recordings.jsonl.gz")
    supervisions.to_file("lhotse/supervisions.jsonl.gz")
    whole = lhotse.CutSet.from_manifests(recordings, supervisions)
    whole.to_file("lhotse/whole.jsonl")
    trimmed = whole.trim_to_supervisions(keep_overlapping=False).to_eager()
    trimmed.sort_by_recording_id().to_file("lhotse/cuts.jsonl.gz")


shutil.rmtree(FOLDER, ignore_errors=True)
for name in ("audio", "hub/data", "shards", "lhotse"):
    (FOLDER / name).mkdir(parents=True)
os.chdir(FOLDER)
for clip in CLIPS:
    soundfile.write(f"audio/{clip['name']}.flac", tone(clip["hz"]), SR)
write_hugging_face()
write_webdataset()
write_lhotse()
