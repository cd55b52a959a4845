"""The compiled sweeps of higher or lower."""
