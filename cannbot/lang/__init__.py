"""The kernel language: Python functions are traced into Programs."""
