//! Accessors as plain numbers: strided, quantized or sparse.

use json::accessor::{ComponentType, Type};
use json::validation::Checked;

use super::{Gltf, byte_range, item, json};
use crate::error::{Error, Result};

/// The location of an accessor's elements, or of the indices or values of a sparse one.
struct Layout {
    view: usize,
    offset: u64,
    count: u64,
    component: ComponentType,
    width: usize,
}

impl Gltf {
    /// The components of every element, one after another. All are finite.
    pub(crate) fn floats(&self, index: usize, shape: Type) -> Result<Vec<f32>> {
        let accessor = item(&self.document.accessors, "accessor", index)?;
        let read = || {
            let mut values = self.components(accessor, shape, |value| value as f32)?;
            finish_floats(accessor, &mut values).map(|()| values)
        };
        read().map_err(|error| error.at(format!("accessor {index}")))
    }

    /// The components of every element, which must be unsigned integers.
    pub(crate) fn integers(&self, index: usize, shape: Type) -> Result<Vec<u32>> {
        let accessor = item(&self.document.accessors, "accessor", index)?;
        let read = || {
            let values = self.components(accessor, shape, as_index)?;
            // `u32::MAX` restarts a strip in graphics APIs, so glTF forbids it too.
            match values.iter().position(|&value| value == u32::MAX) {
                Some(at) => {
                    Err(Error::input(format!("element {} is not an index", at / shape.multiplicity())))
                }
                None => Ok(values),
            }
        };
        read().map_err(|error| error.at(format!("accessor {index}")))
    }

    fn components<T: Copy + Default>(
        &self,
        accessor: &json::Accessor,
        shape: Type,
        convert: impl Fn(f64) -> T + Copy,
    ) -> Result<Vec<T>> {
        if accessor.type_ != Checked::Valid(shape) {
            return Err(Error::input(format!("its type must be {}", format!("{shape:?}").to_uppercase())));
        }
        let (component, count, width) = (component_of(accessor)?, accessor.count.0, shape.multiplicity());
        let mut values = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
                self.unpack(&Layout { view: view.value(), offset, count, component, width }, convert)?
            }
            None => {
                self.reserve(count.saturating_mul(width as u64))?;
                vec![T::default(); count as usize * width]
            }
        };
        if let Some(sparse) = &accessor.sparse {
            self.apply_sparse(sparse, component, width, convert, &mut values)
                .map_err(|error| error.at("sparse"))?;
        }
        Ok(values)
    }

    fn apply_sparse<T: Copy>(
        &self,
        sparse: &json::accessor::sparse::Sparse,
        component: ComponentType,
        width: usize,
        convert: impl Fn(f64) -> T,
        values: &mut [T],
    ) -> Result<()> {
        let Checked::Valid(index_type) = sparse.indices.component_type else {
            return Err(Error::input("its indices have an unknown component type"));
        };
        let count = sparse.count.0;
        let (view, offset) = (sparse.indices.buffer_view.value(), sparse.indices.byte_offset.0);
        let indices =
            self.unpack(&Layout { view, offset, count, component: index_type.0, width: 1 }, as_index)?;
        let (view, offset) = (sparse.values.buffer_view.value(), sparse.values.byte_offset.0);
        let changes = self.unpack(&Layout { view, offset, count, component, width }, convert)?;
        let elements = values.len() / width;
        for (&index, change) in indices.iter().zip(changes.chunks_exact(width)) {
            if index as usize >= elements {
                return Err(Error::input(format!("sets element {index}, and there are only {elements}")));
            }
            values[index as usize * width..][..width].copy_from_slice(change);
        }
        Ok(())
    }

    fn unpack<T>(&self, layout: &Layout, convert: impl Fn(f64) -> T) -> Result<Vec<T>> {
        let bytes = self.view(layout.view)?;
        let size = layout.component.size();
        let element = size * layout.width;
        let stride = self.document.buffer_views[layout.view].byte_stride;
        let stride = stride.map(|stride| stride.0).filter(|&stride| stride != 0).unwrap_or(element);
        if stride < element {
            return Err(Error::input(format!("its elements take {element} bytes, but lie {stride} apart")));
        }
        let span = (layout.count.checked_sub(1))
            .map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(element as u64));
        let bytes = byte_range(bytes, layout.offset, span, "buffer view")?;
        self.reserve(layout.count * layout.width as u64)?;
        let mut values = Vec::with_capacity(layout.count as usize * layout.width);
        for slot in bytes.chunks(stride) {
            values
                .extend(slot[..element].chunks_exact(size).map(|raw| convert(number(layout.component, raw))));
        }
        Ok(values)
    }
}

/// Undoes quantization as the accessor describes it, and refuses NaN and infinity.
pub(super) fn finish_floats(accessor: &json::Accessor, values: &mut [f32]) -> Result<()> {
    let full_scale = match component_of(accessor)? {
        ComponentType::I8 => Some(i8::MAX.into()),
        ComponentType::U8 => Some(u8::MAX.into()),
        ComponentType::I16 => Some(i16::MAX.into()),
        ComponentType::U16 => Some(u16::MAX.into()),
        ComponentType::U32 => Some(u32::MAX as f32),
        ComponentType::F32 => None,
    };
    if let Some(at) = values.iter().position(|value| !value.is_finite()) {
        let width = if let Checked::Valid(shape) = accessor.type_ { shape.multiplicity() } else { 1 };
        return Err(Error::input(format!(
            "element {} holds {}, not a finite number",
            at / width,
            values[at]
        )));
    }
    if let Some(full_scale) = full_scale.filter(|_| accessor.normalized) {
        values.iter_mut().for_each(|value| *value = (*value / full_scale).max(-1.0));
    }
    Ok(())
}

/// The value as an index, or `u32::MAX` if it is none.
pub(super) fn as_index(value: f64) -> u32 {
    if f64::from(value as u32) == value { value as u32 } else { u32::MAX }
}

fn component_of(accessor: &json::Accessor) -> Result<ComponentType> {
    match accessor.component_type {
        Checked::Valid(component) => Ok(component.0),
        Checked::Invalid => Err(Error::input("has an unknown component type")),
    }
}

fn number(component: ComponentType, raw: &[u8]) -> f64 {
    match component {
        ComponentType::I8 => (raw[0] as i8).into(),
        ComponentType::U8 => raw[0].into(),
        ComponentType::I16 => i16::from_le_bytes([raw[0], raw[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([raw[0], raw[1]]).into(),
        ComponentType::U32 => u32::from_le_bytes([raw[0], raw[1], raw[2], raw[3]]).into(),
        ComponentType::F32 => f32::from_le_bytes([raw[0], raw[1], raw[2], raw[3]]).into(),
    }
}
