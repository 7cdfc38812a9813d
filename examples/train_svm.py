"""Score an SVM on a feature table, on speakers that it never saw in training.

pyvoice extract manifest.csv -o speech.csv     # a manifest with path, label and speaker
python examples/train_svm.py speech.csv [COLUMN=VALUE ...]     # rows to leave out
"""

import sys

import numpy as np
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import pyvoice

table = pyvoice.corpus.read_table(sys.argv[1])
kept = np.ones(len(table), bool)
for column, value in (argument.split("=", 1) for argument in sys.argv[2:]):
    kept &= np.array(table.columns[column]) != value
features = table.features[kept]
labels, speakers = (np.array(table.columns[column])[kept] for column in ("label", "speaker"))

model = make_pipeline(StandardScaler(), SVC(class_weight="balanced"))
folds = StratifiedGroupKFold(n_splits=5, shuffle=True, random_state=0)
predicted = cross_val_predict(model, features, labels, groups=speakers, cv=folds)
print(
    f"balanced accuracy {balanced_accuracy_score(labels, predicted):.3f} "
    f"on {len(labels)} clips of {len(set(speakers))} speakers"
)
