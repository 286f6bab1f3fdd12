"""The objects that calls return. A class names the `kinds` that it stands for, and is found by them."""

from .base import Release, Result, wrap_release, wrap_result

__all__ = ["Release", "Result", "wrap_release", "wrap_result"]
