"""Kernels: the `base` class, the `builtin` ones, and the `registry` that finds them by name.

A plugin is checked by `validation`, and its normalizing constant comes from `quadrature`.
"""

from minipnn.kernels.base import Kernel
from minipnn.kernels.builtin import BUILT_IN
from minipnn.kernels.registry import format_kernel_name, get_kernel

__all__ = ["BUILT_IN", "Kernel", "format_kernel_name", "get_kernel"]
