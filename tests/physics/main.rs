//! The solver against known answers and invariants, through the public API. It is a binary of its own because
//! `./dev gpu --pack` ships it. Its device has wgpu's default limits and no optional feature.

mod animation;
mod bulk;
mod capabilities;
mod capacity;
mod classes;
mod conservation;
mod contacts;
mod damage;
mod drives;
mod dying;
mod events;
mod factors;
mod figures;
mod harness;
mod hosting;
mod impacts;
mod joints;
#[path = "../kit/mod.rs"]
mod kit;
mod levels;
mod log;
mod modes;
mod movers;
mod outcomes;
mod projectiles;
mod props;
mod queries;
mod recovery;
mod rig_shapes;
mod shapes;
mod sleep;
mod submissions;
mod tissue;
mod tunnelling;
