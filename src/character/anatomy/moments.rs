//! Statistics of weighted points. All of them change smoothly with the points, so that rounding cannot change a rig.

use std::ops::Add;

use glam::{DMat3, DVec3, Vec3};

/// The area, centre and covariance of a patch of skin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    area: f64,
    first: DVec3,
    second: DMat3,
}

impl Moments {
    pub const EMPTY: Self = Self { area: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };

    pub fn of(points: impl IntoIterator<Item = (Vec3, f32)>) -> Self {
        points.into_iter().fold(Self::EMPTY, |sum, (point, area)| sum + Self::point(point, area))
    }

    pub fn point(point: Vec3, area: f32) -> Self {
        let (point, area) = (point.as_dvec3(), f64::from(area));
        Self { area, first: point * area, second: outer(point) * area }
    }

    pub fn area(&self) -> f32 {
        self.area as f32
    }

    pub fn centre(&self) -> Vec3 {
        self.mean().as_vec3()
    }

    /// The root mean square distance from the centre.
    pub fn radius(&self) -> f32 {
        trace(self.covariance()).max(0.0).sqrt() as f32
    }

    /// The volume that the patch wraps: exact for a sphere and for an open tube, and zero for a flat sheet.
    pub fn volume(&self) -> f32 {
        (4.0 * 3f64.sqrt() * std::f64::consts::PI * self.covariance().determinant().max(0.0).sqrt()) as f32
    }

    /// The direction in which the patch is longest, either way round.
    pub fn long_axis(&self) -> Vec3 {
        // Squaring again and again leaves only the largest eigenvector in the columns.
        let mut power = self.covariance();
        for _ in 0..10 {
            power *= 1.0 / trace(power).max(f64::MIN_POSITIVE);
            power *= power;
        }
        let columns = [power.x_axis, power.y_axis, power.z_axis];
        let longest = columns.into_iter().max_by(|a, b| a.length().total_cmp(&b.length()));
        longest.unwrap_or_default().normalize_or(DVec3::Y).as_vec3()
    }

    /// The standard deviations along the principal axes, largest first.
    pub fn deviations(&self) -> [f32; 3] {
        let (covariance, axis) = (self.covariance(), self.long_axis().as_dvec3());
        let (u, v) = axis.any_orthonormal_pair();
        let (uu, vv, uv) = (u.dot(covariance * u), v.dot(covariance * v), u.dot(covariance * v));
        let (mean, apart) = (0.5 * (uu + vv), (0.5 * (uu - vv)).hypot(uv));
        [axis.dot(covariance * axis), mean + apart, mean - apart]
            .map(|variance| variance.max(0.0).sqrt() as f32)
    }

    fn mean(&self) -> DVec3 {
        self.first / self.area.max(f64::MIN_POSITIVE)
    }

    fn covariance(&self) -> DMat3 {
        if self.area > 0.0 { self.second * (1.0 / self.area) - outer(self.mean()) } else { DMat3::ZERO }
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            area: self.area + other.area,
            first: self.first + other.first,
            second: self.second + other.second,
        }
    }
}

fn outer(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}

fn trace(matrix: DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

/// The values below which the given fractions of the total weight lie. `values` yields a value and its weight.
pub(crate) fn quantiles<const N: usize>(
    values: impl Iterator<Item = (f32, f32)> + Clone,
    shares: [f32; N],
) -> [f32; N] {
    const BINS: usize = 128;
    let (low, high) = values
        .clone()
        .fold((f32::MAX, f32::MIN), |(low, high), (value, _)| (low.min(value), high.max(value)));
    if low >= high {
        return [if low == high { low } else { 0.0 }; N];
    }
    let width = (high - low) / BINS as f32;
    let mut bins = [0.0f64; BINS + 2];
    for (value, weight) in values {
        let place = ((value - low) / width).min(BINS as f32);
        bins[place as usize] += f64::from(weight * (1.0 - place.fract()));
        bins[place as usize + 1] += f64::from(weight * place.fract());
    }
    let total: f64 = bins.iter().sum();
    shares.map(|share| {
        let mut left = f64::from(share) * total;
        for (bin, &weight) in bins.iter().enumerate() {
            if left < weight {
                return (low + width * (bin as f32 - 0.5 + (left / weight) as f32)).clamp(low, high);
            }
            left -= weight;
        }
        high
    })
}

/// The item with the lowest cost; the first of equals.
pub(crate) fn min_by_cost<T: Copy>(items: impl IntoIterator<Item = T>, cost: impl Fn(T) -> f32) -> Option<T> {
    items.into_iter().map(|item| (cost(item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}
