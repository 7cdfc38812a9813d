"""Training the voice network. Needs torch."""
