//! The one description of each property of a body, collider or joint.
//!
//! Scene keys, rig files, validation, the schemas and the editor's inspector all walk the rows in `table.rs`. To add a
//! property, give its struct a field and the table a row, then run the tests with `THRONG_BLESS=1` to rewrite
//! `schemas/`. Those consumers only need to change for a new kind of [`Accessor`].
#![cfg_attr(not(feature = "window"), allow(dead_code, reason = "labels and sections are for the editor"))]

mod property;
mod table;
mod unit;

#[cfg(feature = "window")]
pub(crate) use property::Section;
pub(crate) use property::{Accessor, Choice, OptionalNumber, Property};
pub(crate) use table::{FORCE, MASS, NOT_NEGATIVE, surface, twist_centre};
#[cfg(any(feature = "window", test))]
pub(crate) use unit::Unit;
