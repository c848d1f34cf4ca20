//! Where the crowd is, found by small reductions on the GPU.

use bytemuck::Pod;
use glam::{DVec3, Vec3};

use super::layout::{
    self, Anchor, DIRECTIONS, HISTOGRAM_BINS, Histogram, HistogramRange, Probe, SIZE_BIAS, SIZE_STEP,
    WORKGROUP_SIZE,
};
use super::level_framing::corners;
use crate::error::Result;
use crate::gpu::Buffer;
use crate::sim::World;
use crate::sim::layout::WORLD_EDGE;

const HISTOGRAM: &str = "render/bounds/histogram";
const EXTENTS: &str = "render/bounds/extents";
/// Each histogram narrows the box for the next. Two take the bins from metres to a thousandth of the crowd.
const HISTOGRAM_PASSES: usize = 2;
/// The inlier box stands off from where an evenly spread crowd would end by this share of its bulk's width.
const OUTLIER_DISTANCE: f32 = 0.25;
/// Metres. It sets the scale of the light where there is no ragdoll to.
const PERSON_SIZE: f32 = 1.8;

/// The stretch of a line that something covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    pub(super) low: f32,
    pub(super) high: f32,
}

impl Span {
    pub(super) fn length(self) -> f32 {
        self.high - self.low
    }

    pub(super) fn middle(self) -> f32 {
        self.low.midpoint(self.high)
    }

    pub(super) fn with(self, places: impl IntoIterator<Item = f32>) -> Self {
        places.into_iter().fold(self, |span, at| Self { low: span.low.min(at), high: span.high.max(at) })
    }
}

/// The dot products of each of some directions with all the points of the bodies.
pub(super) struct Extents<const N: usize> {
    /// Without the outliers. In a world that has only a level, that.
    pub(super) crowd: [Span; N],
    /// With the outliers and the level.
    pub(super) all: [Span; N],
}

/// A world that has ragdolls or a level in it, and which of the ragdolls are outliers.
pub(super) struct CrowdBounds<'a> {
    world: &'a World,
    /// The corners of the box outside which ragdolls are outliers, from the world's origin.
    inlier_box: [Vec3; 2],
    /// The geometric mean of the ragdolls' longest extents, in metres.
    pub(super) ragdoll_size: f32,
    /// Metres that are added round each body.
    padding: f32,
}

impl<'a> CrowdBounds<'a> {
    /// `None` if there is nothing to see. The world's steps must be finished.
    pub(super) fn of(world: &'a World) -> Result<Option<Self>> {
        let mut bulk = [Vec3::splat(-WORLD_EDGE), Vec3::splat(WORLD_EDGE)];
        let (mut ragdoll_size, mut fringe) = (0.0, 0.0);
        for _ in 0..HISTOGRAM_PASSES {
            let histogram: Histogram = reduce(
                world,
                HISTOGRAM,
                HistogramRange { low: bulk[0].extend(0.0), high: bulk[1].extend(0.0) },
            )?;
            let count: u32 = histogram.bins[0].iter().sum();
            if count == 0 {
                let origin = world.origin();
                let inlier_box =
                    world.level().map(|level| level.bounds().map(|corner| (corner - origin).as_vec3()));
                return Ok(inlier_box.map(|inlier_box| Self {
                    world,
                    inlier_box,
                    ragdoll_size: PERSON_SIZE,
                    padding: 0.0,
                }));
            }
            ragdoll_size = (histogram.log_sizes as f32 / count as f32 * SIZE_STEP - SIZE_BIAS).exp2();
            let outliers = max_outliers(count);
            // How far past the bulk those left out would reach if evenly spread, as a share of its width.
            fringe = outliers as f32 / (count - 2 * outliers - 1).max(1) as f32;
            let below = Vec3::from(histogram.bins.map(|bins| bins_within(bins.iter(), outliers)));
            let above = Vec3::from(histogram.bins.map(|bins| bins_within(bins.iter().rev(), outliers)));
            let bin = (bulk[1] - bulk[0]) / HISTOGRAM_BINS as f32;
            bulk = [bulk[0] + bin * below, bulk[1] - bin * above];
        }
        let margin = (fringe + OUTLIER_DISTANCE) * (bulk[1] - bulk[0]).max_element();
        Ok(Some(Self { world, inlier_box: [bulk[0] - margin, bulk[1] + margin], ragdoll_size, padding: 0.0 }))
    }

    /// Leaves room round the bodies for their skins, as a share of a ragdoll's size.
    pub(super) fn padded(self, share: f32) -> Self {
        Self { padding: share * self.ragdoll_size, ..self }
    }

    pub(super) fn has_level(&self) -> bool {
        self.world.level().is_some()
    }

    /// A place in the scene near the crowd.
    pub(super) fn middle(&self) -> DVec3 {
        self.world.origin() + self.inlier_box[0].midpoint(self.inlier_box[1]).as_dvec3()
    }

    /// Measures from a place in the scene.
    pub(super) fn extents<const N: usize>(&self, from: DVec3, directions: [Vec3; N]) -> Result<Extents<N>> {
        const { assert!(N <= DIRECTIONS) };
        let anchor = from - self.world.origin();
        let probe = Probe {
            anchor: Anchor::at(anchor),
            inlier_low: (self.inlier_box[0].as_dvec3() - anchor).as_vec3().extend(0.0),
            inlier_high: (self.inlier_box[1].as_dvec3() - anchor).as_vec3().extend(0.0),
            directions: std::array::from_fn(|index| directions[index % N].extend(0.0)),
        };
        let [crowd, all]: [[[u32; 2]; DIRECTIONS]; 2] = reduce(self.world, EXTENTS, probe)?;
        // Ragdolls that are few and scattered can each be outside the bulk along a different axis.
        let crowd = if crowd[0] == [0; 2] { all } else { crowd };
        let is_empty = all[0] == [0; 2];
        let [crowd, all]: [[Span; N]; 2] = [crowd, all].map(|reaches| {
            std::array::from_fn(|index| {
                let [backwards, forwards] = reaches[index]
                    .map(|bits| from_sortable(bits) + self.padding * directions[index].length());
                Span { low: -backwards, high: forwards }
            })
        });
        let level = || self.world.level().into_iter().flat_map(|level| corners(level.bounds()));
        let all = std::array::from_fn(|index| {
            let bodies = if is_empty { Span { low: f32::MAX, high: f32::MIN } } else { all[index] };
            bodies.with(level().map(|corner| (corner - from).as_vec3().dot(directions[index])))
        });
        Ok(Extents { crowd: if is_empty { all } else { crowd }, all })
    }
}

/// How many of `count` ragdolls can be left out on each side: 2%, or three, but never more than a fifth.
fn max_outliers(count: u32) -> u32 {
    (count / 50).max(3).min(count / 5)
}

/// The number of leading bins that together hold no more than `most`.
fn bins_within<'a>(bins: impl Iterator<Item = &'a u32>, most: u32) -> f32 {
    let totals = bins.scan(0, |total, &count| {
        *total += count;
        Some(*total)
    });
    totals.take_while(|&total| total <= most).count() as f32
}

fn from_sortable(bits: u32) -> f32 {
    const SIGN: u32 = 1 << 31;
    f32::from_bits(if bits & SIGN == 0 { !bits } else { bits ^ SIGN })
}

/// Runs a kernel over every lane, and waits for what it found.
fn reduce<Parameters: Pod, Output: Pod>(
    world: &World,
    path: &'static str,
    parameters: Parameters,
) -> Result<Output> {
    let (gpu, state) = (world.gpu(), world.gpu_state());
    let kernel = gpu.kernel(path, &layout::constants(state.plan.body_split))?;
    let parameters = Buffer::with(gpu, "bounds", &[parameters])?;
    let result: Buffer<Output> = Buffer::new(gpu, "bounds", 1)?;
    let bindings = kernel.bind(|name| match name {
        "parameters" => &parameters.raw,
        "result" => &result.raw,
        _ => state.for_variable(name, 0),
    });
    let workgroups = (state.bodies().len() as u32)
        .div_ceil(WORKGROUP_SIZE)
        .min(gpu.limits.max_compute_workgroups_per_dimension);
    let mut encoder = gpu.encoder();
    let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
    pass.set_pipeline(&kernel.pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(workgroups, 1, 1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    Ok(result.read(gpu, 0..1)?[0])
}
