"""Contracts: what a kernel must compute, and holding a kernel to that."""
