"""Exceptions and warnings."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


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


@contextmanager
def naming_file(path: object) -> Iterator[None]:
    """Turns a failure to read or write a file into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
