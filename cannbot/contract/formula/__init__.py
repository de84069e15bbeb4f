"""PyTorch formulas: parsed into a typed graph, and evaluated in NumPy. They never run as Python."""
