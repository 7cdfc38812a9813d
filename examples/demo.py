"""Print the 193 features of an audio file: python examples/demo.py [FILE]"""

import sys
import timeit
from itertools import groupby
from pathlib import Path

import pyvoice

path = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("female.flac")
y, sr = pyvoice.load(path)
extractor = pyvoice.Extractor()

named = zip(extractor.names, extractor(y, sr), strict=True)
for family, items in groupby(named, key=lambda item: item[0].rpartition("_")[0]):
    values = [f"{value:.4g}" for _, value in items]
    print(f"{family} ({len(values)}): {' '.join(values)}\n")

seconds = min(timeit.repeat(lambda: extractor(y, sr), number=1, repeat=5))
print(
    f"{len(extractor.names)} features of {len(y) / sr:.1f} s of audio "
    f"in {seconds * 1e3:.2f} ms, with {pyvoice.build_info().isa}"
)
