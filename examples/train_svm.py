"""Score an SVM on a feature table, on speakers that it never saw in training.

pyvoice extract manifest.csv -o speech.csv     # a manifest with path, label and speaker
python examples/train_svm.py speech.csv [COLUMN=VALUE ...]     # rows to leave out
"""

import csv
import sys

import numpy as np
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import pyvoice

left_out = [argument.split("=", 1) for argument in sys.argv[2:]]
with open(sys.argv[1], newline="", encoding="utf-8") as table:
    rows = [row for row in csv.DictReader(table) if all(row[c] != value for c, value in left_out)]

names = pyvoice.Extractor().names
features = np.array([[row[name] for name in names] for row in rows], dtype=np.float32)
labels, speakers = ([row[column] for row in rows] for column in ("label", "speaker"))

model = make_pipeline(StandardScaler(), SVC(class_weight="balanced"))
folds = StratifiedGroupKFold(n_splits=5, shuffle=True, random_state=0)
predicted = cross_val_predict(model, features, labels, groups=speakers, cv=folds)
print(
    f"balanced accuracy {balanced_accuracy_score(labels, predicted):.3f} "
    f"on {len(rows)} clips of {len(set(speakers))} speakers"
)
