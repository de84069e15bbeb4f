"""The register instructions of a5, and the vector functions made of them."""
