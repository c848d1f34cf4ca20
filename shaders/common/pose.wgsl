// Rigid transforms.
#import common/quaternion

struct Pose {
    position: vec3f,
    rotation: vec4f,
}

fn point_of(pose: Pose, local: vec3f) -> vec3f {
    return pose.position + rotate(pose.rotation, local);
}

fn composed(outer: Pose, inner: Pose) -> Pose {
    return Pose(point_of(outer, inner.position), compose(outer.rotation, inner.rotation));
}

fn inverted(pose: Pose) -> Pose {
    return Pose(rotate(conjugate(pose.rotation), -pose.position), conjugate(pose.rotation));
}

fn turning_about(point: vec3f, rotation: vec4f) -> Pose {
    return Pose(point - rotate(rotation, point), rotation);
}
