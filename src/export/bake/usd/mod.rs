//! Writes a recording as UsdSkel. Each character is a class that its members refer to, and each member's time samples
//! are made only when the file's writer asks for them, so memory does not grow with the length of the run.

mod animation;
mod file;
mod layer;
mod materials;
mod members;
mod meshes;
mod set;
mod skeleton;
mod values;

use openusd::sdf::Value;

use self::animation::Animations;
use self::file::Encoding;
use self::layer::{Layer, Prim};
use self::materials::Materials;
use self::skeleton::UsdSkeleton;
use self::values::token;
use super::baker::{BakeWriter, Written};
use super::options::BakeLayout;
use super::recording::Recording;
use crate::error::{Error, Result};
use crate::io::AtomicFile;

/// A joint's translation, rotation and scale in one frame, and a generous allowance for a vertex.
const BYTES_PER_KEY: u64 = 34;
const BYTES_PER_VERTEX: u64 = 160;

pub(super) struct UsdBake {
    file: AtomicFile,
    layer: Layer,
    world: Prim,
    materials: Materials,
    skeletons: Vec<UsdSkeleton>,
}

impl UsdBake {
    pub(super) fn new(recording: &Recording) -> Result<Self> {
        let options = &recording.options;
        let (file, encoding) = (AtomicFile::create(&options.path)?, Encoding::of(&options.path));
        let mut layer = Layer::new(encoding == Encoding::Text);
        let world = layer.define(&Prim::root(), "Xform", "World");
        let mut materials = Materials::new(&mut layer, &world, options);
        let classes = layer.define_class(&world, "Characters");
        let mut skeletons: Vec<UsdSkeleton> = Vec::new();
        for (number, character) in recording.characters.iter().enumerate() {
            let top = layer.define(&classes, "Xform", &format!("character_{number}"));
            skeletons.push(UsdSkeleton::define(&mut layer, &mut materials, top, character)?);
        }
        set::add_level(&mut layer, &mut materials, &world, recording.level_pieces())?;
        let bake = Self { file, layer, world, materials, skeletons };
        match encoding {
            Encoding::Package => bake.check_package_size(recording)?,
            _ => bake
                .materials
                .images
                .iter()
                .try_for_each(|image| AtomicFile::create(&image.path).map(drop))?,
        }
        Ok(bake)
    }

    /// OpenUSD reads no ZIP64.
    fn check_package_size(&self, recording: &Recording) -> Result<()> {
        let joints = recording
            .instances
            .iter()
            .map(|own| self.skeletons[own.character].joint_count() as u64)
            .sum::<u64>();
        let of_level = recording.level_pieces().iter().map(|piece| piece.vertices().len());
        let meshes = recording.characters.iter().flat_map(|own| &own.source.meshes);
        let vertices = meshes.map(|mesh| mesh.positions.len()).chain(of_level).sum::<usize>() as u64;
        let images = self.materials.images.iter().map(|image| image.bytes.len() as u64).sum::<u64>();
        let keys = (joints + 4 * recording.instances.len() as u64).saturating_mul(recording.planned_frames());
        let bytes = keys.saturating_mul(BYTES_PER_KEY).saturating_add(vertices * BYTES_PER_VERTEX + images);
        if bytes <= u32::MAX.into() {
            return Ok(());
        }
        let gib = bytes as f64 / f64::from(1 << 30);
        Err(Error::input(format!(
            "could take {gib:.1} GiB, and a .usdz package holds 4; a .usdc has no such limit"
        )))
    }
}

impl BakeWriter for UsdBake {
    fn write(self: Box<Self>, recording: &Recording) -> Result<Written> {
        let Self { file, mut layer, world, materials, skeletons } = *self;
        let fps = f64::from(recording.options.fps);
        let mut end: f32 = 0.0;
        for take in recording.takes() {
            let take = take?;
            members::add(&mut layer, &world, recording, &take, &skeletons[take.character]);
            end = end.max(take.frames[take.frames.len() - 1].time);
        }
        set::add_cameras(&mut layer, &world, &recording.camera_tracks(), fps);
        let root = Prim::root();
        layer.set(
            &root,
            "documentation",
            Value::String(concat!("throng ", env!("CARGO_PKG_VERSION")).into()),
        );
        layer.set(&root, "defaultPrim", token("World"));
        layer.set(&root, "upAxis", token("Y"));
        layer.set(&root, "metersPerUnit", Value::Double(1.0));
        if recording.options.layout != BakeLayout::Poses {
            let times = [
                ("timeCodesPerSecond", fps),
                ("framesPerSecond", fps),
                ("startTimeCode", 0.0),
                ("endTimeCode", time_code(end, fps)),
            ];
            times.into_iter().for_each(|(key, value)| layer.set(&root, key, Value::Double(value)));
        }
        let animations = Animations::new(layer, recording, &skeletons);
        let files = file::write(file, Encoding::of(&recording.options.path), &animations, &materials.images)?;
        Ok(Written { files, left_out: materials.left_out })
    }
}

/// A time that is within rounding of a frame is put on it.
fn time_code(seconds: f32, fps: f64) -> f64 {
    let frames = f64::from(seconds) * fps;
    if (frames - frames.round()).abs() < 1e-3 + 1e-6 * frames { frames.round() } else { frames }
}
