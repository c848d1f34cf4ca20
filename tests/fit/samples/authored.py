"""Makes authored.glb, an arm with authored physics: blender --background --python authored.py"""

import math
import os

import bpy
from mathutils import Matrix

# Each bone's name and length, from the ground up.
BONES: list[tuple[str, float]] = [
    ("base", 0.3),
    ("upper", 0.3),
    ("spacer", 0.1),
    ("lower", 0.3),
    ("wrist", 0.05),
    ("hand", 0.25),
    ("tip", 0.05),
]

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.object.armature_add(enter_editmode=True)
armature = bpy.context.object
armature.data.edit_bones.remove(armature.data.edit_bones[0])
height, parent = 0.0, None
for name, length in BONES:
    bone = armature.data.edit_bones.new(name)
    bone.head, bone.tail, bone.parent = (0, 0, height), (0, 0, height + length), parent
    height, parent = height + length, bone
bpy.ops.object.mode_set(mode="OBJECT")

tubes = []
for bone in armature.data.bones:
    middle = (bone.head_local + bone.tail_local) / 2
    bpy.ops.mesh.primitive_cylinder_add(vertices=8, radius=0.06, depth=bone.length, location=middle)
    tube = bpy.context.object
    tube.vertex_groups.new(name=bone.name).add(range(len(tube.data.vertices)), 1.0, "REPLACE")
    tubes.append(tube)
for tube in tubes:
    tube.select_set(True)
bpy.ops.object.join()
skin = bpy.context.object
skin.name, skin.parent = "skin", armature
skin.modifiers.new("skin", "ARMATURE").object = armature


UNTURNED = Matrix.Identity(4)


def empty(name: str, bone: str, turn: Matrix = UNTURNED, **properties: object) -> None:
    """An empty with a bone's axes. The exporter turns an object's own axes to Y up, and not a bone's."""
    node = bpy.data.objects.new(name, None)
    bpy.context.collection.objects.link(node)
    node.matrix_world = armature.data.bones[bone].matrix_local @ turn @ Matrix.Rotation(-math.pi / 2, 4, "X")
    for key, value in properties.items():
        node[key] = value


empty("base Phys", "base")
empty("upper Phys", "upper", min=[-40, -15, -30], max=[40, 25, 30], spring_tension=30, damping=1, shape="cylinder")
empty("lower Phys", "lower", min=[-10, 0, 0], max=[120, 0, 0], spring_tension=2, damping=0.5, physical=True)
empty("wrist Phys", "wrist", min=[0, 0, 0], max=[0, 0, 0])
empty("hand Phys", "hand", min=[0, 0, -30], max=[0, 0, 30], limited=[1, 1, 1])
empty("hand_PhysParentFrame", "hand", Matrix.Rotation(math.radians(20), 4, "Z"))
empty("tip Phys", "tip", nonphysical=True)

bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 0.15), scale=(0.2, 0.2, 0.3))
bpy.context.object.name = "base Proxy"
bpy.ops.mesh.primitive_uv_sphere_add(segments=4, ring_count=4, location=(0, 0, 1.2), scale=(0.05, 0.06, 0.15))
bpy.context.object.name = "hand Proxy"
bpy.context.object["shape"] = "box"

bpy.ops.export_scene.gltf(
    filepath=os.path.join(os.path.dirname(__file__), "authored.glb"),
    export_extras=True,
    export_normals=False,
    export_texcoords=False,
    export_animations=False,
)
