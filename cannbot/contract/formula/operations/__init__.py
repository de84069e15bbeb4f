"""The operations a formula may use, each with PyTorch's signature and its rule for shapes and dtypes."""

from cannbot.contract.formula.operations import (
    creation,
    elementwise,
    indexing,
    losses,
    norms,
    products,
    reductions,
    views,
)

__all__ = ["creation", "elementwise", "indexing", "losses", "norms", "products", "reductions", "views"]
