"""Exceptions and warnings."""

import warnings
from collections.abc import Iterable


class Error(Exception):
    """The base of throng's exceptions."""


class InputError(Error, ValueError):
    """A file, setting or argument cannot be used as given. The world is as it was."""


class GpuError(Error, RuntimeError):
    """There is no usable GPU, or it failed. Its worlds cannot go on."""


class SceneWarning(UserWarning):
    """Something that the command would print as a warning."""


def warn(messages: Iterable[str]) -> None:
    """Warns at the line that called the caller."""
    for message in messages:
        warnings.warn(message, SceneWarning, stacklevel=3)
