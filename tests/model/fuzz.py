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

import numpy as np

import pyvoice
from tests.model.samples import SAMPLES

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


def changed_array(array, rng):
    if array.size and array.dtype.kind in "if" and rng.random() < 0.7:
        wild = [-2, -1, 0, 1, array.size, 2**31 - 1] + [np.inf, np.nan] * (array.dtype.kind == "f")
        array.flat[rng.randrange(array.size)] = rng.choice(wild)
    else:
        array = rng.choice([array.T, array.ravel()[1:], array[None], np.zeros(array.shape, "S8")])
    out = io.BytesIO()
    np.save(out, array)
    return out.getvalue()


def changed(name, contents, rng):
    if contents.startswith(b"PK"):
        out = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(contents)) as old, zipfile.ZipFile(out, "w") as new:
            names = old.namelist()
            target = rng.choice(
                [*names, *[n for n in names if n == "schema.json"] * (len(names) // 2)]
            )
            for member in names:
                data = old.read(member)
                new.writestr(member, changed(member, data, rng) if member == target else data)
        return out.getvalue()
    if name.endswith(".json"):
        return json.dumps(changed_json(json.loads(contents), rng)).encode()
    if name.endswith(".npy") and rng.random() < 0.7:
        return changed_array(np.load(io.BytesIO(contents)), rng)
    data = bytearray(contents)
    for _ in range(rng.choice([1, 1, 4])):
        place = rng.randrange(min(len(data), rng.choice([40, 300, len(data)])))
        data[place] = rng.choice([0, 1, 255, ord(rng.choice("0123456789")), rng.randrange(256)])
    return bytes(data)


def is_refused(sample, rng, path):
    path.write_bytes(changed("", sample.read_bytes(), rng))
    try:
        with warnings.catch_warnings(action="ignore"):
            model = pyvoice.load_model(path)
            if hasattr(model, "feature_names"):  # its probes may not have reached the change
                shape = 20, len(model.feature_names)
                model.predict_rows(np.random.default_rng(0).normal(0, 200, shape))
    except pyvoice.ModelError:
        return True
    return False


if __name__ == "__main__":
    rng, end, outcomes = random.Random(sys.argv[-1]), time.monotonic() + float(sys.argv[1]), []
    while time.monotonic() < end:
        outcomes.append(is_refused(rng.choice(SAMPLES), rng, Path("fuzzed.pvmodel")))
    Path("fuzzed.pvmodel").unlink()
    print(f"{sum(outcomes)} of {len(outcomes)} files were refused, and the others loaded")
