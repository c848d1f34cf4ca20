"""Progress bars."""

import sys
from typing import NoReturn

from tqdm import tqdm

# Seconds before a bar appears.
DELAY = 1.0


def progress_bar(is_wanted: bool | None, unit: str, total: int | None = None) -> "tqdm[NoReturn]":
    """With None, it shows only at a terminal or in a notebook."""
    if is_wanted is None:
        is_wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return tqdm(total=total, unit=unit, disable=not is_wanted, leave=False, delay=DELAY)
