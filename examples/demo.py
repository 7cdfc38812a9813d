"""Predict on audio files, and print their 193 features: python examples/demo.py [FILE ...]"""

import sys
import timeit
from functools import partial
from itertools import groupby
from pathlib import Path

import pyvoice

extractor = pyvoice.Extractor()
for path in sys.argv[1:] or sorted(Path(__file__).parent.glob("*.flac")):
    y, sr = pyvoice.load(path)
    found = pyvoice.predict(y, sr)
    chance = "" if found.p_female is None else f", p_female {found.p_female:.2f}"
    print(f"{Path(path).name}: {found.label}{chance}, {found.speech_seconds:.1f} s of speech")

    named = zip(extractor.names, extractor(y, sr), strict=True)
    for family, items in groupby(named, key=lambda item: item[0].rpartition("_")[0]):
        values = [f"{value:.4g}" for _, value in items]
        print(f"  {family} ({len(values)}): {' '.join(values[:7])}{' ...' * (len(values) > 7)}")

    seconds = min(timeit.repeat(partial(extractor, y, sr), number=1, repeat=5))
    print(
        f"  {len(extractor.names)} features of {len(y) / sr:.1f} s of audio "
        f"in {seconds * 1e3:.2f} ms, with {pyvoice.build_info().isa}\n"
    )
