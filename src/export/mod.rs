//! Files made from a simulation.

mod picture;
