"""Vector instructions that work on UB directly, a repeat of eight blocks at a time."""
