//! Declares what the CPU and the shaders share, so that the two cannot drift apart.

/// Declares constants, and a function of this name that gives them to a shader.
macro_rules! declare_constants {
    ($function:ident; $($(#[$doc:meta])* $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: $type = $value;)*

        pub(crate) fn $function() -> $crate::gpu::shader::Constants {
            let mut constants = $crate::gpu::shader::Constants::default();
            $(constants.set(stringify!($name), $name);)*
            constants
        }
    };
}

/// Declares structs that mirror the shaders' of the same names, and lists them in `STRUCTS` for [`assert_layouts`].
/// Fields that start with `_` are padding.
macro_rules! declare_structs {
    ($(struct $name:ident { $($field:ident: $type:ty,)* })*) => {
        $(
            #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            pub(crate) struct $name {
                $(pub(crate) $field: $type,)*
            }
        )*

        #[cfg(test)]
        pub(crate) const STRUCTS: &[$crate::gpu::layout::StructLayout] =
            &[$($crate::gpu::layout::layout_of!($name: $($field),*),)*];
    };
}

#[cfg(test)]
macro_rules! layout_of {
    ($name:ident: $($field:ident),*) => {
        (stringify!($name), size_of::<$name>(), &[$((stringify!($field), std::mem::offset_of!($name, $field)),)*])
    };
}

#[cfg(test)]
pub(crate) use layout_of;
pub(crate) use {declare_constants, declare_structs};

/// A struct's name, its size, and its fields with their offsets.
#[cfg(test)]
pub(crate) type StructLayout = (&'static str, usize, &'static [(&'static str, usize)]);

/// Each struct must be in one of the modules at least, and be laid out alike in all that have it.
#[cfg(test)]
pub(crate) fn assert_layouts(modules: impl IntoIterator<Item = String>, structs: &[StructLayout]) {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    let mut unseen: Vec<&str> = structs.iter().map(|known| known.0).collect();
    for text in modules {
        let module = naga::front::wgsl::parse_str(&text)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
        Validator::new(ValidationFlags::all(), Capabilities::default())
            .validate(&module)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
        for (_, declared) in module.types.iter() {
            let naga::TypeInner::Struct { members, span } = &declared.inner else { continue };
            let known = structs.iter().find(|known| Some(known.0) == declared.name.as_deref());
            let Some(&(name, size, fields)) = known else { continue };
            let in_shader: Vec<_> =
                members.iter().map(|field| (field.name.as_deref().unwrap(), field.offset as usize)).collect();
            let in_rust: Vec<_> = fields.iter().copied().filter(|field| !field.0.starts_with('_')).collect();
            assert_eq!((in_shader, *span as usize), (in_rust, size), "{name}");
            unseen.retain(|other| *other != name);
        }
    }
    assert!(unseen.is_empty(), "no shader has {unseen:?}");
}
