"""What compiled code shares: numba, vectors, limbs and threads."""
