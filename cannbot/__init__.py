"""Write and check Huawei Ascend NPU kernels with no NPU and no CANN install.

Kernel files import `cannbot.a2` or `cannbot.a5`. Those two modules and `cannbot.diagnostics`
are the public Python interface; everything else may change between releases.
"""

__version__ = "0.1.0"
