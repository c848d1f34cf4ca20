//! Shapes and levels on the CPU, against known answers and parry3d.

mod levels;
mod shapes;

use throng::glam::Vec3;

/// A repeatable point in the cube from -1 to 1.
fn scatter(seed: usize) -> Vec3 {
    let mut state = (seed as u64).wrapping_mul(0x2545_F491_4F6C_DD1D) | 1;
    Vec3::from([(); 3].map(|()| {
        state = (state ^ (state >> 31)).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1);
        (state >> 40) as f32 / (1 << 23) as f32 - 1.0
    }))
}
