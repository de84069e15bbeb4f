"""Unrolls a Program into one instruction stream for each unit, by compiling it to Python."""
