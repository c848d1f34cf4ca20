//! Mass, centre of mass and principal inertia. Sums are in f64, where thin and far-flung parts do not cancel.

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::{Pose, Shape};

/// Jacobi's method converges quadratically, so a 3 by 3 matrix needs about five.
const JACOBI_SWEEPS: usize = 12;
/// A product of inertia that is this share of the moments is rounding, and must not turn the axes.
const NEGLIGIBLE_PRODUCT: f64 = 1e-6;

/// How mass is spread through a rigid thing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MassProperties {
    /// Kilograms.
    pub mass: f32,
    /// The centre of mass and the principal axes of inertia.
    pub frame: Pose,
    /// The moments of inertia about those axes, in kg m².
    pub inertia: Vec3,
}

impl MassProperties {
    /// Of several shapes together, each with its pose and its density in kg/m³. Overlaps count twice.
    pub fn of<'a>(parts: impl IntoIterator<Item = (&'a Shape, Pose, f32)>) -> Self {
        let part = |(shape, pose, density): (&Shape, Pose, f32)| {
            let mass = density * shape.volume();
            Self { mass, frame: pose * shape.mass_frame(), inertia: shape.unit_inertia() * mass }
        };
        let parts: Vec<Self> = parts.into_iter().map(part).collect();
        if let [only] = parts[..] {
            return only;
        }
        let mut moments = Moments::ZERO;
        for part in &parts {
            let (mass, centre) = (f64::from(part.mass), part.frame.position.as_dvec3());
            let axes = DMat3::from_quat(part.frame.rotation.as_dquat().normalize());
            let inertia = part.inertia.as_dvec3();
            let spread = DMat3::from_diagonal(DVec3::splat(0.5 * inertia.element_sum()) - inertia);
            moments.add(mass, centre, axes * spread * axes.transpose() + outer(centre) * mass);
        }
        moments.principal()
    }

    /// Of a closed mesh of density 1 whose triangles face outward, as a sum of tetrahedra.
    pub(super) fn of_mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let apex = vertices[0];
        let mut moments = Moments::ZERO;
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| vertices[corner as usize].as_dvec3() - apex.as_dvec3());
            let volume = a.dot(b.cross(c)) / 6.0;
            let spread = (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (volume / 20.0);
            moments.add(volume, (a + b + c) / 4.0, spread);
        }
        let mut solid = moments.principal();
        solid.frame.position += apex;
        solid
    }
}

/// The integrals of 1, r and r rᵀ over the mass.
struct Moments {
    mass: f64,
    first: DVec3,
    second: DMat3,
}

impl Moments {
    const ZERO: Self = Self { mass: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };

    fn add(&mut self, mass: f64, centre: DVec3, second: DMat3) {
        self.mass += mass;
        self.first += centre * mass;
        self.second += second;
    }

    fn principal(&self) -> MassProperties {
        if self.mass <= 0.0 {
            return MassProperties::default();
        }
        let centre = self.first / self.mass;
        let (axes, spread) = diagonalise(self.second - outer(centre) * self.mass);
        MassProperties {
            mass: self.mass as f32,
            frame: Pose::new(centre.as_vec3(), axes.as_quat().normalize()),
            inertia: (DVec3::splat(spread.element_sum()) - spread).as_vec3(),
        }
    }
}

fn outer(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}

/// The eigenvectors of a symmetric matrix, as a rotation near the identity, and its eigenvalues.
fn diagonalise(matrix: DMat3) -> (DQuat, DVec3) {
    let seen_from = |axes: DQuat| DMat3::from_quat(axes.conjugate()) * matrix * DMat3::from_quat(axes);
    let mut axes = DQuat::IDENTITY;
    for about in (0..3).cycle().take(3 * JACOBI_SWEEPS) {
        let (m, p, q) = (seen_from(axes), (about + 1) % 3, (about + 2) % 3);
        let (product, first, second) = (m.col(p)[q], m.col(p)[p], m.col(q)[q]);
        if product.abs() > NEGLIGIBLE_PRODUCT * (first + second) {
            let angle = 0.5 * (2.0 * product / (first - second)).atan();
            axes = (axes * DQuat::from_axis_angle(DVec3::AXES[about], angle)).normalize();
        }
    }
    let m = seen_from(axes);
    (axes, DVec3::new(m.x_axis.x, m.y_axis.y, m.z_axis.z))
}
