"""One recipe of feature families, and the doors to it: whole clips, streams and pipelines."""
