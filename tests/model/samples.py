"""The stored model files, and what they answered when they were written.

`python -m tests.model.samples` checks them all, and needs only the base install.
"""

import json
from pathlib import Path

import numpy as np

import pyvoice

MODELS = Path(__file__).parents[1] / "data" / "models"
EXAMPLES = [Path(__file__).parents[2] / "examples" / f"{name}.flac" for name in ("female", "male")]
SAMPLES = sorted(MODELS.rglob("*.pvmodel"))


def buzz_answers(model):
    from tests.support.learning import buzz

    return [model.predict(buzz(hz, 16000), 16000).p_female for hz in (215, 115)]


def check(path):
    model, answers = (
        pyvoice.load_model(path),
        json.loads((path.parent / "answers.json").read_text()),
    )
    expected = answers[path.stem]
    if isinstance(expected, list):  # trained on buzzes
        np.testing.assert_allclose(buzz_answers(model), expected, atol=1e-3)
        return
    if "rows" in expected:
        found = model.predict_proba(answers["rows"])
        np.testing.assert_allclose(found, expected["rows"], atol=1e-6, err_msg=str(path))
    for clip, shares in zip(EXAMPLES, expected["examples"], strict=True):
        found = model.predict(*pyvoice.load(clip, sr=16000)).probabilities
        np.testing.assert_allclose(list(found.values()), shares, atol=2e-3, err_msg=str(path))


if __name__ == "__main__":
    for sample in SAMPLES:
        check(sample)
    print(len(SAMPLES))
