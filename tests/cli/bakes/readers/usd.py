"""Prints what OpenUSD makes of a bake, as JSON: usd.py FILE [SECONDS...]"""

import json
import sys

from pxr import Gf, Usd, UsdGeom, UsdShade, UsdSkel, UsdValidation, Vt

EVERYTHING = Usd.TraverseInstanceProxies()


def skinned_points(root, time):
    cache = UsdSkel.Cache()
    cache.Populate(root, EVERYTHING)
    (binding,) = cache.ComputeSkelBindings(root, EVERYTHING)
    skeleton = binding.GetSkeleton()
    transforms = cache.GetSkelQuery(skeleton).ComputeSkinningTransforms(time)
    to_world = skeleton.ComputeLocalToWorldTransform(time)
    to_root = root.ComputeLocalToWorldTransform(time).GetInverse()
    extent = Gf.Range3d(*map(Gf.Vec3d, root.GetExtentAttr().Get(time)))
    found = []
    for target in binding.GetSkinningTargets():
        points = Vt.Vec3fArray(UsdGeom.Mesh(target.GetPrim()).GetPointsAttr().Get())
        assert target.ComputeSkinnedPoints(transforms, points, time)
        found += [to_world.Transform(Gf.Vec3d(point)) for point in points]
    assert all(extent.Contains(to_root.Transform(point)) for point in found), "the extent is too small"
    return [list(point) for point in found]


def plain(value):
    return value if isinstance(value, str | int | float) else list(value)


def describe_member(prim, times):
    root = UsdSkel.Root(prim)
    facts = prim.GetAuthoredPropertiesInNamespace("userProperties")
    return {
        "facts": {fact.GetBaseName(): plain(fact.Get()) for fact in facts},
        "bones": plain(prim.GetPrimAtPath("character/skeleton").GetAttribute("throng:bones").Get()),
        "points": [skinned_points(root, time) if root.ComputeVisibility(time) != "invisible" else [] for time in times],
    }


def describe_camera(prim, times):
    frusta = [UsdGeom.Camera(prim).GetCamera(time).frustum for time in times]
    return [
        {"eye": list(own.position), "direction": list(own.ComputeViewDirection()), "field_of_view": own.GetFOV(True)}
        for own in frusta
    ]


def input_of(own):
    sources, _ = own.GetConnectedSources()
    if not sources:
        return plain(own.Get())
    file = sources[0].source.GetInput("file").Get()
    return {"output": sources[0].sourceName, "is_found": bool(file.resolvedPath)}


def materials_of(stage):
    faces = [prim for prim in stage.Traverse(EVERYTHING) if prim.IsA(UsdGeom.Mesh) or prim.IsA(UsdGeom.Subset)]
    bound = [UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0] for prim in faces]
    return {
        own.GetPrim().GetDisplayName() or own.GetPrim().GetName(): {
            each.GetBaseName(): input_of(each) for each in own.ComputeSurfaceSource()[0].GetInputs()
        }
        for own in bound
        if own
    }


def faults_of(stage):
    context = UsdValidation.ValidationContext(UsdValidation.ValidationRegistry().GetOrLoadAllValidators())
    # The wheel lacks the definitions of the standard shaders.
    return [fault.GetMessage() for fault in context.Validate(stage) if fault.GetName() != "MissingShaderIdInRegistry"]


stage = Usd.Stage.Open(sys.argv[1])
times = [Usd.TimeCode(float(seconds) * stage.GetTimeCodesPerSecond()) for seconds in sys.argv[2:]]
times = times or [Usd.TimeCode.Default()]
top = stage.GetDefaultPrim().GetChildren()
description = {
    "faults": faults_of(stage),
    "prims": [prim.GetName() for prim in top],
    "prototypes": len(stage.GetPrototypes()),
    "materials": materials_of(stage),
    "members": {prim.GetName(): describe_member(prim, times) for prim in top if prim.IsA(UsdSkel.Root)},
    "cameras": {prim.GetName(): describe_camera(prim, times) for prim in top if prim.IsA(UsdGeom.Camera)},
}
print(json.dumps(description))
