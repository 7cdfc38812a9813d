"""Plumbing that every other layer may use."""
