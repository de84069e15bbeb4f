"""The register language of a5, used inside `@vf` functions."""
