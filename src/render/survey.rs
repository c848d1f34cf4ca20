//! Where the crowd is, found by small reductions on the GPU.

use bytemuck::Pod;
use glam::{DVec3, Vec3};

use super::layout::{
    self, Anchor, CENSUS_BINS, Census, DIRECTIONS, Probe, SIZE_BIAS, SIZE_STEP, SURVEY_LANES, Window,
};
use super::scenery::corners;
use crate::error::Result;
use crate::gpu::Buffer;
use crate::sim::World;
use crate::sim::layout::WORLD_EDGE;

const CENSUS: &str = "render/survey/census";
const EXTENTS: &str = "render/survey/extents";
/// Each census narrows the box for the next. Two take the bins from metres to a thousandth of the crowd.
const CENSUSES: usize = 2;
/// The fence stands off from where an evenly spread crowd would end by this share of its bulk's width.
const STRAY_DISTANCE: f32 = 0.25;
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
    /// Without the strays. In a world that has only a level, that.
    pub(super) crowd: [Span; N],
    /// With the strays and the level.
    pub(super) all: [Span; N],
}

/// A world that has ragdolls or a level in it, and which of the ragdolls are strays.
pub(super) struct Survey<'a> {
    world: &'a World,
    /// The corners of the box outside which ragdolls are strays, from the world's origin.
    fence: [Vec3; 2],
    /// The geometric mean of the ragdolls' longest extents, in metres.
    pub(super) ragdoll_size: f32,
    /// Metres that are added round each body.
    padding: f32,
}

impl<'a> Survey<'a> {
    /// `None` if there is nothing to see. The world's steps must be finished.
    pub(super) fn of(world: &'a World) -> Result<Option<Self>> {
        let mut bulk = [Vec3::splat(-WORLD_EDGE), Vec3::splat(WORLD_EDGE)];
        let (mut ragdoll_size, mut fringe) = (0.0, 0.0);
        for _ in 0..CENSUSES {
            let census: Census =
                ask(world, CENSUS, Window { low: bulk[0].extend(0.0), high: bulk[1].extend(0.0) })?;
            let count: u32 = census.bins[0].iter().sum();
            if count == 0 {
                let origin = world.pose_buffers().origin;
                let fence =
                    world.level().map(|level| level.bounds().map(|corner| (corner - origin).as_vec3()));
                return Ok(fence.map(|fence| Self { world, fence, ragdoll_size: PERSON_SIZE, padding: 0.0 }));
            }
            ragdoll_size = (census.log_sizes as f32 / count as f32 * SIZE_STEP - SIZE_BIAS).exp2();
            let strays = most_strays(count);
            // How far past the bulk those left out would reach if evenly spread, as a share of its width.
            fringe = strays as f32 / (count - 2 * strays - 1).max(1) as f32;
            let below = Vec3::from(census.bins.map(|bins| bins_within(bins.iter(), strays)));
            let above = Vec3::from(census.bins.map(|bins| bins_within(bins.iter().rev(), strays)));
            let bin = (bulk[1] - bulk[0]) / CENSUS_BINS as f32;
            bulk = [bulk[0] + bin * below, bulk[1] - bin * above];
        }
        let margin = (fringe + STRAY_DISTANCE) * (bulk[1] - bulk[0]).max_element();
        Ok(Some(Self { world, fence: [bulk[0] - margin, bulk[1] + margin], ragdoll_size, padding: 0.0 }))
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
        self.world.pose_buffers().origin + self.fence[0].midpoint(self.fence[1]).as_dvec3()
    }

    /// Measures from a place in the scene.
    pub(super) fn extents<const N: usize>(&self, from: DVec3, directions: [Vec3; N]) -> Result<Extents<N>> {
        const { assert!(N <= DIRECTIONS) };
        let anchor = from - self.world.pose_buffers().origin;
        let probe = Probe {
            anchor: Anchor::at(anchor),
            fence_low: (self.fence[0].as_dvec3() - anchor).as_vec3().extend(0.0),
            fence_high: (self.fence[1].as_dvec3() - anchor).as_vec3().extend(0.0),
            directions: std::array::from_fn(|index| directions[index % N].extend(0.0)),
        };
        let [crowd, all]: [[[u32; 2]; DIRECTIONS]; 2] = ask(self.world, EXTENTS, probe)?;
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
fn most_strays(count: u32) -> u32 {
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
fn ask<Question: Pod, Answer: Pod>(world: &World, path: &'static str, question: Question) -> Result<Answer> {
    let (gpu, poses) = (world.gpu(), world.pose_buffers());
    let kernel = gpu.kernel(path, &layout::constants())?;
    let question = Buffer::with(gpu, "survey", &[question])?;
    let answer: Buffer<Answer> = Buffer::new(gpu, "survey", 1)?;
    let bindings = kernel.bind(gpu, |name| match name {
        "bodies" => poses.bodies,
        "templates" => poses.templates,
        "question" => &question.raw,
        _ => &answer.raw,
    });
    let workgroups = poses.lanes.div_ceil(SURVEY_LANES).min(gpu.limits.max_compute_workgroups_per_dimension);
    let mut encoder = gpu.encoder();
    let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
    pass.set_pipeline(&kernel.pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(workgroups, 1, 1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    Ok(answer.read(gpu, 0..1)?[0])
}
