"""From a labelled source to a model."""
