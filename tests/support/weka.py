"""Generated data, and Weka's answers for it.

weka.json was written, with Debian's `weka` 3.6.14 installed, by: python -m tests.support.weka
"""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from tests.support.signals import DATA

ANSWERS = DATA / "weka.json"
JAR = Path("/usr/share/java/weka.jar")
LEARNERS = {
    "bayes_net": "bayes.BayesNet",
    "kstar": "lazy.KStar",
    "j48": "trees.J48",
    "oner": "rules.OneR",
    "ridor": "rules.Ridor",
}
# Rows, features, classes and decimals. Few decimals give many ties.
SETS = {
    "two classes": (900, 8, 2, 4),
    "three classes": (900, 6, 3, 3),
    "ties": (900, 5, 2, 0),
    "noisy": (1500, 12, 2, 2),
    "five classes": (1200, 10, 5, 1),
    "small": (150, 4, 2, 5),
    "wide": (360, 60, 2, 3),
}


def generated(name):
    """X and y for training, then for testing."""
    n, d, n_classes, decimals = SETS[name]
    rng = np.random.RandomState(n + d)
    y = rng.choice(n_classes, n, p=rng.dirichlet([20] * n_classes))
    centres = rng.randn(n_classes, 2, d) * (rng.rand(d) < 0.7) * (0.6 if name == "noisy" else 1)
    X = (centres[y, rng.randint(2, size=n)] + rng.randn(n, d)) * rng.choice([1, 3, 20], d)
    X, test = X.round(decimals), np.arange(n) % 3 == 2
    return X[~test], y[~test], X[test], y[test]


def write_arff(path, X, y):
    header = [f"@attribute x{j} numeric" for j in range(X.shape[1])]
    classes = ",".join(map(str, range(y.max() + 1)))
    rows = (",".join(map(str, [*x.tolist(), label])) for x, label in zip(X, y, strict=True))
    path.write_text(
        "\n".join(["@relation r", *header, f"@attribute y {{{classes}}}", "@data", *rows])
    )


def command(learner, train, test):
    return [
        "java",
        "-cp",
        JAR,
        f"weka.classifiers.{learner}",
        "-t",
        train,
        "-T",
        test,
        "-p",
        "0",
    ]


def weka_answers(name):
    with tempfile.TemporaryDirectory() as folder:
        train, test, data = Path(folder, "train.arff"), Path(folder, "test.arff"), generated(name)
        write_arff(train, *data[:2])
        write_arff(test, *data[2:])
        outputs = {
            k: subprocess.check_output(command(kind, train, test), text=True)
            for k, kind in LEARNERS.items()
        }
    return {
        learner: "".join(line.split()[2][-1] for line in text.splitlines() if ":" in line)
        for learner, text in outputs.items()
    }


if __name__ == "__main__":
    ANSWERS.write_text(json.dumps({name: weka_answers(name) for name in SETS}, indent=1) + "\n")
