"""Pictures."""

import io

import numpy as np
from PIL import Image


class Frame(np.ndarray[tuple[int, ...], np.dtype[np.uint8]]):
    """An array of `[height, width, 3]` in sRGB, which a notebook shows as a picture."""

    def _repr_png_(self) -> bytes | None:
        if self.dtype != np.uint8 or self.shape[2:] != (3,) or not self.size:
            return None
        png = io.BytesIO()
        Image.fromarray(np.asarray(self)).save(png, "PNG")
        return png.getvalue()
