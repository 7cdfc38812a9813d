"""The measures of a voice, summed up for people to read."""
