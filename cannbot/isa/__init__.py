"""The instructions: their fields, limits, the bytes they touch and their NumPy meaning."""
