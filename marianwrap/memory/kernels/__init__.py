"""The compiled loops of the index. Importing any of them imports numba."""
