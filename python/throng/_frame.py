"""Pictures."""

import io

import numpy as np
from PIL import Image

from ._errors import naming_file
from ._values import PathLike


class Frame(np.ndarray[tuple[int, ...], np.dtype[np.uint8]]):
    """An array of `[height, width, 3]` in sRGB, which a notebook shows as a picture."""

    def save(self, path: PathLike) -> None:
        """Writes it in the format that the name ends in, such as `.png`."""
        with naming_file(path):
            Image.fromarray(np.asarray(self)).save(path)

    def _repr_png_(self) -> bytes | None:
        if self.dtype != np.uint8 or self.shape[2:] != (3,) or not self.size:
            return None
        png = io.BytesIO()
        Image.fromarray(np.asarray(self)).save(png, "PNG")
        return png.getvalue()
