"""Run inside Blender: converts each glTF file after `--` to FBX, in the folder that comes first."""

import pathlib
import sys

import bpy
import numpy

# Blender 3.4's importer uses a name that NumPy 1.24 removed.
if not hasattr(numpy, "bool"):
    numpy.bool = bool

folder, *sources = map(pathlib.Path, sys.argv[sys.argv.index("--") + 1 :])
for source in sources:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(source))
    # Two clips are enough to compare, and every one of the Knight's would take minutes.
    for action in list(bpy.data.actions)[2:]:
        bpy.data.actions.remove(action)
    bpy.ops.export_scene.fbx(filepath=str(folder / f"{source.stem}.fbx"), path_mode="COPY", embed_textures=True)
