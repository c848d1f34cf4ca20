"""A crowd ragdoll simulator whose physics runs in compute shaders on any GPU.

Units are metres, kilograms and seconds, and Y is up. Keys of scenes are in degrees, as in their files; arrays are in
radians.

    >>> import throng
    >>> figures = throng.run("builtin:mannequin", count=100, seconds=2)
    >>> world = throng.Scene.open("builtin:mannequin").build()
"""

from ._command import Figures, adapters, info
from ._errors import Error, GpuError, InputError, SceneWarning
from ._frame import Frame
from ._native import VERSION as __version__
from ._rig import Rig, fit
from ._run import run
from ._scene import Scene
from ._suite import run_tests
from ._sweep import sweep
from ._world import Hits, Mode, World

__all__ = [
    "Error",
    "Figures",
    "Frame",
    "GpuError",
    "Hits",
    "InputError",
    "Mode",
    "Rig",
    "Scene",
    "SceneWarning",
    "World",
    "__version__",
    "adapters",
    "fit",
    "info",
    "run",
    "run_tests",
    "sweep",
]
