//! Stores rows of structs as named columns. A reader skips the columns that it does not know, and leaves the fields that
//! have none at their defaults, so fields can come and go with no new version of the format.

use std::collections::HashMap;

use glam::{IVec3, Quat, Vec2, Vec3};

/// Columns by name, each with the type and the bytes of its values.
pub(super) type Columns = Vec<(String, &'static str, Vec<u8>)>;
pub(super) type ColumnViews<'a> = HashMap<&'a str, (&'a str, &'a [u8])>;

/// The bytes of one value of a column's type, such as `f32x3`.
pub(super) fn width_of(kind: &str) -> Option<usize> {
    let (scalar, count) = kind
        .split_once('x')
        .map_or(Some((kind, 1)), |(scalar, count)| Some((scalar, count.parse::<u8>().ok()?)))?;
    let sizes = [("bool", 1), ("u32", 4), ("i32", 4), ("f32", 4), ("u64", 8), ("f64", 8)];
    sizes.iter().find(|size| size.0 == scalar).map(|size| size.1 * usize::from(count))
}

pub(super) trait Field: Copy {
    fn write(name: &str, values: &[Self], columns: &mut Columns);

    /// The error is the name of a column whose type is not the field's.
    fn read(name: &str, values: &mut [Self], columns: &ColumnViews<'_>) -> Result<(), String>;
}

fn column<'a>(name: &str, kind: &str, columns: &ColumnViews<'a>) -> Result<&'a [u8], String> {
    match columns.get(name) {
        Some(&(found, bytes)) if found == kind => Ok(bytes),
        Some(_) => Err(name.into()),
        None => Ok(&[]),
    }
}

macro_rules! plain_fields {
    ($($type:ty = $kind:literal),*) => {$(
        impl Field for $type {
            fn write(name: &str, values: &[Self], columns: &mut Columns) {
                columns.push((name.into(), $kind, bytemuck::cast_slice(values).to_vec()));
            }

            fn read(name: &str, values: &mut [Self], columns: &ColumnViews<'_>) -> Result<(), String> {
                let bytes = column(name, $kind, columns)?;
                bytemuck::cast_slice_mut(values)[..bytes.len()].copy_from_slice(bytes);
                Ok(())
            }
        }
    )*};
}

plain_fields!(
    u32 = "u32",
    u64 = "u64",
    f32 = "f32",
    f64 = "f64",
    IVec3 = "i32x3",
    Vec2 = "f32x2",
    Vec3 = "f32x3",
    Quat = "f32x4"
);

impl Field for bool {
    fn write(name: &str, values: &[Self], columns: &mut Columns) {
        columns.push((name.into(), "bool", values.iter().map(|&value| value.into()).collect()));
    }

    fn read(name: &str, values: &mut [Self], columns: &ColumnViews<'_>) -> Result<(), String> {
        values.iter_mut().zip(column(name, "bool", columns)?).for_each(|(value, &byte)| *value = byte != 0);
        Ok(())
    }
}

pub(super) fn write_part<T, P: Field>(
    name: &str,
    values: &[T],
    columns: &mut Columns,
    get: impl Fn(&T) -> P,
) {
    P::write(name, &values.iter().map(get).collect::<Vec<P>>(), columns);
}

pub(super) fn read_part<T, P: Field>(
    name: &str,
    values: &mut [T],
    columns: &ColumnViews<'_>,
    part: impl Fn(&mut T) -> &mut P,
) -> Result<(), String> {
    let mut parts: Vec<P> = values.iter_mut().map(|value| *part(value)).collect();
    P::read(name, &mut parts, columns)?;
    values.iter_mut().zip(parts).for_each(|(value, read)| *part(value) = read);
    Ok(())
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn write(name: &str, values: &[Self], columns: &mut Columns) {
        (0..N)
            .for_each(|index| write_part(&format!("{name}.{index}"), values, columns, |value| value[index]));
    }

    fn read(name: &str, values: &mut [Self], columns: &ColumnViews<'_>) -> Result<(), String> {
        (0..N).try_for_each(|index| {
            read_part(&format!("{name}.{index}"), values, columns, |value| &mut value[index])
        })
    }
}

/// Declares structs whose fields are columns of the same names. `= value` is for files that lack one.
macro_rules! saved_structs {
    ($($(#[$doc:meta])* struct $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty $(= $default:expr)?,)*
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(super) struct $name {
            $($(#[$field_doc])* pub(super) $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: saved_structs!(@default $($default)?),)* }
            }
        }

        impl Field for $name {
            fn write(name: &str, values: &[Self], columns: &mut Columns) {
                $(write_part(&format!("{name}.{}", stringify!($field)), values, columns, |value| value.$field);)*
            }

            fn read(name: &str, values: &mut [Self], columns: &ColumnViews<'_>) -> Result<(), String> {
                $(read_part(&format!("{name}.{}", stringify!($field)), values, columns, |value| &mut value.$field)?;)*
                Ok(())
            }
        }
    )*};
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

/// Declares sets of flags, each saved as a `bool` column of its name, with the bit that it has on the GPU today.
macro_rules! saved_flags {
    ($($(#[$doc:meta])* struct $name:ident { $($flag:ident = $bit:expr,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub(super) struct $name {
            $(pub(super) $flag: bool,)*
        }

        impl $name {
            pub(super) fn from_bits(bits: u32) -> Self {
                Self { $($flag: bits & $bit != 0,)* }
            }

            pub(super) fn bits(self) -> u32 {
                [$(if self.$flag { $bit } else { 0 },)*].into_iter().sum()
            }
        }

        impl Field for $name {
            fn write(name: &str, values: &[Self], columns: &mut Columns) {
                $(write_part(&format!("{name}.{}", stringify!($flag)), values, columns, |value| value.$flag);)*
            }

            fn read(name: &str, values: &mut [Self], columns: &ColumnViews<'_>) -> Result<(), String> {
                $(read_part(&format!("{name}.{}", stringify!($flag)), values, columns, |value| &mut value.$flag)?;)*
                Ok(())
            }
        }
    )*};
}

pub(super) use {saved_flags, saved_structs};
