# A program that test_packages.py runs. Its imports are slow, and may be missing.
collect_ignore = ["uses_packages.py"]
