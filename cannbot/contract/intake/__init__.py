"""Reading what a contract needs from a PyTorch file or an existing kernel."""
