//! The automatic rig.

mod anatomy;
mod checks;
mod corpus;
mod figure;
mod invariance;
mod options;
mod shapes;
