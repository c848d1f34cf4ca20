"""Saves the skinned points that Blender makes of a bake, as JSON: blender.py FILE FRAME OUT.json"""

import json
import sys
from pathlib import Path

import bpy

path, frame, out = sys.argv[-3:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = 30
if path.endswith(".glb"):
    bpy.ops.import_scene.gltf(filepath=path)
else:
    bpy.ops.wm.usd_import(filepath=path)
bpy.context.scene.frame_set(int(frame))
graph = bpy.context.evaluated_depsgraph_get()
skinned = [own.evaluated_get(graph) for own in bpy.data.objects if own.type == "MESH" and own.find_armature()]
points = [own.matrix_world @ vertex.co for own in skinned for vertex in own.data.vertices]
description = {
    "points": [[x, z, -y] for x, y, z in points],
    "images": [list(image.size) for image in bpy.data.images],
    "cameras": len(bpy.data.cameras),
    "deaths": sorted(own["died_s"] for own in bpy.data.objects if "died_s" in own),
}
Path(out).write_text(json.dumps(description))
