"""The audit's speed and memory on a manifest: as files, as each kind of shard, and tenfold.

    python -m benchmarks.audit speech-extra/manifest.csv FOLDER [CASE...]

FOLDER keeps the shards between runs. Each case is one run of the whole command, on one core.
"""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from io import BytesIO
from pathlib import Path

import pyvoice
from pyvoice._base.text import aligned, csv_line

CLIPS_PER_SHARD, ROWS_PER_GROUP = 2000, 100


def write_shards(clips, folder):
    import pyarrow as pa
    import pyarrow.parquet as pq

    for kind in ("parquet", "tar", "tar.gz", "zip"):
        (folder / kind).mkdir()
    for first in range(0, len(clips), CLIPS_PER_SHARD):
        rows, members = [], {}
        for number, clip in enumerate(clips[first : first + CLIPS_PER_SHARD], first):
            file = clip.audio[0].file
            audio = {"bytes": file.read_bytes(), "path": f"{number:07}{file.suffix}"}
            fields = {"label": clip.label, "speaker": clip.speaker, **clip.metadata}
            rows.append({"audio": audio, **fields})
            members[audio["path"]] = audio["bytes"]
            members[f"{number:07}.json"] = json.dumps(fields).encode()
        table = pa.Table.from_pylist(rows)
        pq.write_table(table, folder / f"parquet/{first:07}.parquet", row_group_size=ROWS_PER_GROUP)
        for kind, mode in (("tar", "w"), ("tar.gz", "w:gz")):
            with tarfile.open(folder / f"{kind}/{first:07}.{kind}", mode) as archive:
                for name, contents in members.items():
                    entry = tarfile.TarInfo(name)
                    entry.size = len(contents)
                    archive.addfile(entry, BytesIO(contents))
        with zipfile.ZipFile(folder / f"zip/{first:07}.zip", "w") as archive:
            for name, contents in members.items():
                archive.writestr(name, contents)


def write_tenfold(corpus, path):
    """Each round has speakers of its own."""
    lines = [csv_line(["path", "label", "speaker", *corpus.columns])]
    for turn in range(10):
        for clip in corpus:
            own = {"path": str(clip.audio[0].file), "speaker": f"{clip.speaker}-{turn}"}
            lines.append(csv_line((clip.cells(corpus.columns) | own).values()))
    path.write_text("\n".join(lines), encoding="utf-8")


def measure(source):
    with tempfile.TemporaryDirectory() as output:
        command = [sys.executable, "-m", "pyvoice", "audit", source, "-o", output, "-j1"]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, _, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        summary = json.loads(Path(output, "summary.json").read_text())
    return {
        "clips": summary["n_clips"],
        "seconds": seconds,
        "CPU seconds": usage.ru_utime + usage.ru_stime,
        "times real time": round(summary["audio_seconds"] / seconds),
        "peak MB": usage.ru_maxrss // 1024,
    }


def main(manifest, folder, *wanted):
    folder = Path(folder)
    if not folder.exists():
        folder.mkdir()
        corpus = pyvoice.corpus.open(manifest)
        write_shards(list(corpus), folder)
        write_tenfold(corpus, folder / "tenfold.csv")
        # A child's peak memory would count what this process holds.
        os.execv(sys.executable, sys.orig_argv)
    sources = {kind: folder / kind for kind in ("parquet", "tar", "tar.gz", "zip")}
    sources = {"files": manifest, **sources, "tenfold": folder / "tenfold.csv"}
    print(aligned([{"source": name} | measure(sources[name]) for name in wanted or sources]))


if __name__ == "__main__":
    main(*sys.argv[1:])
