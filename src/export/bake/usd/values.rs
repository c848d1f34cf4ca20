//! Our types as USD values.

use glam::{Affine3A, DVec3, Mat4, Quat, Vec2, Vec3, Vec4};
use openusd::gf;
use openusd::sdf::Value;

pub(super) fn token(text: &str) -> Value {
    Value::Token(text.into())
}

pub(super) fn tokens<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> Value {
    Value::TokenVec(texts.into_iter().map(|text| text.as_ref().into()).collect())
}

pub(super) fn float2(v: Vec2) -> Value {
    Value::Vec2f(gf::vec2f(v.x, v.y))
}

pub(super) fn float3(v: Vec3) -> Value {
    Value::Vec3f(gf::vec3f(v.x, v.y, v.z))
}

pub(super) fn float4(v: Vec4) -> Value {
    Value::Vec4f(gf::vec4f(v.x, v.y, v.z, v.w))
}

pub(super) fn double3(v: DVec3) -> Value {
    Value::Vec3d(gf::vec3d(v.x, v.y, v.z))
}

pub(super) fn quatf(q: Quat) -> gf::Quatf {
    gf::quatf(q.w, q.x, q.y, q.z)
}

pub(super) fn float3s(all: impl IntoIterator<Item = Vec3>) -> Value {
    Value::Vec3fVec(all.into_iter().map(|v| gf::vec3f(v.x, v.y, v.z)).collect())
}

pub(super) fn half3s(all: impl IntoIterator<Item = Vec3>) -> Value {
    let half = |v: Vec3| v.to_array().map(gf::f16::from_f32);
    Value::Vec3hVec(all.into_iter().map(half).map(|[x, y, z]| gf::vec3h(x, y, z)).collect())
}

pub(super) fn ints(all: impl IntoIterator<Item = usize>) -> Value {
    Value::IntVec(all.into_iter().map(|number| number as i32).collect())
}

/// USD multiplies row vectors, so its rows are our columns.
pub(super) fn matrices(all: impl IntoIterator<Item = Affine3A>) -> Value {
    Value::Matrix4dVec(
        all.into_iter().map(|own| gf::Matrix4d(Mat4::from(own).as_dmat4().to_cols_array())).collect(),
    )
}

/// The box round some points, widened by a margin.
pub(super) fn extent(points: impl IntoIterator<Item = Vec3>, margin: f32) -> Value {
    let boxes = points.into_iter().map(|point| [point - margin, point + margin]);
    float3s(boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default())
}
