"""The path from a segment to its translation."""
