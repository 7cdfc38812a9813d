"""A folder for PYTHONPATH, where its module is found before the real librosa."""
