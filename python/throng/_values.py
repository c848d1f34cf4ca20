"""Python's values as the JSON and the arrays that the native module takes."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

PathLike = str | os.PathLike[str]


def plain(value: Any) -> Any:
    """A copy made of JSON's types. A key whose value is None is left out."""
    if isinstance(value, Mapping):
        return {str(key): plain(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [plain(inner) for inner in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def to_json(value: Any) -> str:
    try:
        return json.dumps(plain(value), allow_nan=False)
    except (TypeError, ValueError) as error:
        for key, inner in value.items() if isinstance(value, Mapping) else []:
            try:
                to_json(inner)
            except InputError as cause:
                raise InputError(f"`{key}`: {cause}") from None
        raise InputError(f"a value cannot be part of a scene: {error}") from None


def side_by_side(**columns: tuple[ArrayLike, int]) -> NDArray[np.float64]:
    """Broadcasts arrays, each with the width of its rows, into one table. A row of width 1 is a bare number."""
    arrays = []
    for name, (values, width) in columns.items():
        array = np.asarray(values, np.float64)
        array = array[..., None] if width == 1 else array
        if array.ndim not in (1, 2) or array.shape[-1] != width:
            shapes = "a number or (n,)" if width == 1 else f"({width},) or (n, {width})"
            raise InputError(f"`{name}` has the shape {np.shape(values)}, and must be {shapes}")
        arrays.append(np.atleast_2d(array))
    counts = {len(array) for array in arrays} - {1}
    if len(counts) > 1:
        raise InputError(f"the arrays have different lengths: {sorted(counts)}")
    count = counts.pop() if counts else 1
    return np.hstack([np.broadcast_to(array, (count, array.shape[1])) for array in arrays])
