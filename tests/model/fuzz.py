"""Changes model files at random behind their checksums: python -m tests.model.fuzz SECONDS [SEED]

Loading must give a model or a ModelError. The file of a crash is left as fuzzed.pvmodel.
"""

import io
import json
import random
import sys
import time
import warnings
import zipfile
from pathlib import Path

import pyvoice
from tests.support.signals import DATA

SAMPLES = sorted(DATA.glob("models/version-*/*.pvmodel"))
WILD = (None, True, -1, 0, 1, 3, 2**31, 10**30, -0.5, float("nan"), [], [[]], {})
WILD += ("", "x", "-1", "99999999")


def changed_json(value, rng):
    places = []

    def collect(holder):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            if isinstance(holder[key], dict | list):
                collect(holder[key])

    collect(value)
    (holder, key), (other, other_key) = rng.choice(places), rng.choice(places)
    holder[key] = rng.choice([rng.choice(WILD), json.loads(json.dumps(other[other_key]))])
    return value


def changed(name, contents, rng):
    if contents.startswith(b"PK"):
        out = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(contents)) as old, zipfile.ZipFile(out, "w") as new:
            names = old.namelist()
            target = rng.choice([*names, *[names[-1]] * (len(names) // 2)])
            for member in names:
                data = old.read(member)
                new.writestr(member, changed(member, data, rng) if member == target else data)
        return out.getvalue()
    if name.endswith(".json"):
        return json.dumps(changed_json(json.loads(contents), rng)).encode()
    data = bytearray(contents)
    for _ in range(rng.choice([1, 1, 4])):
        place = rng.randrange(min(len(data), rng.choice([40, 300, len(data)])))
        data[place] = rng.choice([0, 1, 255, ord(rng.choice("0123456789")), rng.randrange(256)])
    return bytes(data)


def is_refused(sample, rng, path):
    path.write_bytes(changed("", sample.read_bytes(), rng))
    try:
        with warnings.catch_warnings(action="ignore"):
            pyvoice.load_model(path)
    except pyvoice.ModelError:
        return True
    return False


if __name__ == "__main__":
    rng, end, outcomes = random.Random(sys.argv[-1]), time.monotonic() + float(sys.argv[1]), []
    while time.monotonic() < end:
        outcomes.append(is_refused(rng.choice(SAMPLES), rng, Path("fuzzed.pvmodel")))
    Path("fuzzed.pvmodel").unlink()
    print(f"{sum(outcomes)} of {len(outcomes)} files were refused, and the others loaded")
