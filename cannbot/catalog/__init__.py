"""Looking things up: examples, and the pages that explain diagnostics."""
