"""What each node computes, in NumPy. Only evaluation imports this package."""
