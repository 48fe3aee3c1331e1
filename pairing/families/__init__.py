"""Families of pairing-friendly curves: from a seed to every constant, and the catalogue."""
