"""The compiled sweeps of Yakelin."""
