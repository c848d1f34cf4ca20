//! The values of attributes and metadata.

use glam::{Affine3A, DVec3, Mat4, Quat, Vec2, Vec3, Vec4};

/// With the numbers that a crate gives them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Bool = 1,
    Int = 3,
    Float = 8,
    Double = 9,
    String = 10,
    Token = 11,
    Asset = 12,
    Matrix4d = 15,
    Quatf = 17,
    Float2 = 20,
    Double3 = 23,
    Float3 = 24,
    Half3 = 25,
    Float4 = 28,
}

/// The components of every element, one after another. A quaternion's real part is last.
#[derive(Clone, PartialEq)]
pub(super) enum Components {
    Ints(Vec<i32>),
    Floats(Vec<f32>),
    Doubles(Vec<f64>),
    Texts(Vec<String>),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Value {
    pub(super) kind: Kind,
    pub(super) is_array: bool,
    pub(super) components: Components,
}

impl Kind {
    /// The components in one element.
    pub(super) fn width(self) -> usize {
        match self {
            Self::Float2 => 2,
            Self::Double3 | Self::Float3 | Self::Half3 => 3,
            Self::Quatf | Self::Float4 => 4,
            Self::Matrix4d => 16,
            _ => 1,
        }
    }
}

impl Value {
    /// The number of its elements.
    pub(super) fn count(&self) -> usize {
        let components = match &self.components {
            Components::Ints(all) => all.len(),
            Components::Floats(all) => all.len(),
            Components::Doubles(all) => all.len(),
            Components::Texts(all) => all.len(),
        };
        components / self.kind.width()
    }
}

fn array(kind: Kind, components: Components) -> Value {
    Value { kind, is_array: true, components }
}

fn single(array: Value) -> Value {
    Value { is_array: false, ..array }
}

/// USD's strings end at a NUL.
fn texts<T: AsRef<str>>(kind: Kind, all: impl IntoIterator<Item = T>) -> Value {
    array(kind, Components::Texts(all.into_iter().map(|text| text.as_ref().replace('\0', "")).collect()))
}

fn vectors<const N: usize>(kind: Kind, all: impl IntoIterator<Item = impl Into<[f32; N]>>) -> Value {
    array(kind, Components::Floats(all.into_iter().flat_map(Into::into).collect()))
}

pub(crate) fn boolean(value: bool) -> Value {
    single(array(Kind::Bool, Components::Ints(vec![value.into()])))
}

pub(crate) fn ints(all: impl IntoIterator<Item = usize>) -> Value {
    array(Kind::Int, Components::Ints(all.into_iter().map(|number| number as i32).collect()))
}

pub(crate) fn int(value: usize) -> Value {
    single(ints([value]))
}

pub(crate) fn floats(all: impl IntoIterator<Item = f32>) -> Value {
    array(Kind::Float, Components::Floats(all.into_iter().collect()))
}

pub(crate) fn float(value: f32) -> Value {
    single(floats([value]))
}

pub(crate) fn doubles(all: &[f64]) -> Value {
    array(Kind::Double, Components::Doubles(all.to_vec()))
}

pub(crate) fn double(value: f64) -> Value {
    single(doubles(&[value]))
}

pub(crate) fn strings<T: AsRef<str>>(all: impl IntoIterator<Item = T>) -> Value {
    texts(Kind::String, all)
}

pub(crate) fn string(text: &str) -> Value {
    single(strings([text]))
}

pub(crate) fn tokens<T: AsRef<str>>(all: impl IntoIterator<Item = T>) -> Value {
    texts(Kind::Token, all)
}

pub(crate) fn token(text: &str) -> Value {
    single(tokens([text]))
}

/// The path has no `@`.
pub(crate) fn asset(path: &str) -> Value {
    single(texts(Kind::Asset, [path]))
}

pub(crate) fn float2s(all: impl IntoIterator<Item = Vec2>) -> Value {
    vectors(Kind::Float2, all)
}

pub(crate) fn float2(vector: Vec2) -> Value {
    single(float2s([vector]))
}

pub(crate) fn float3s(all: impl IntoIterator<Item = Vec3>) -> Value {
    vectors(Kind::Float3, all)
}

pub(crate) fn float3(vector: Vec3) -> Value {
    single(float3s([vector]))
}

pub(crate) fn half3s(all: impl IntoIterator<Item = Vec3>) -> Value {
    vectors(Kind::Half3, all)
}

pub(crate) fn float4(vector: Vec4) -> Value {
    single(vectors(Kind::Float4, [vector]))
}

pub(crate) fn double3(vector: DVec3) -> Value {
    single(array(Kind::Double3, Components::Doubles(vector.to_array().into())))
}

pub(crate) fn quats(all: impl IntoIterator<Item = Quat>) -> Value {
    vectors(Kind::Quatf, all)
}

pub(crate) fn quat(rotation: Quat) -> Value {
    single(quats([rotation]))
}

/// USD multiplies row vectors, so its rows are our columns.
pub(crate) fn matrices(all: impl IntoIterator<Item = Affine3A>) -> Value {
    let numbers = all.into_iter().flat_map(|matrix| Mat4::from(matrix).as_dmat4().to_cols_array());
    array(Kind::Matrix4d, Components::Doubles(numbers.collect()))
}

pub(crate) fn matrix(matrix: Affine3A) -> Value {
    single(matrices([matrix]))
}

/// The box round some points, widened by a margin.
pub(crate) fn extent(points: impl IntoIterator<Item = Vec3>, margin: f32) -> Value {
    let boxes = points.into_iter().map(|point| [point - margin, point + margin]);
    float3s(boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default())
}
