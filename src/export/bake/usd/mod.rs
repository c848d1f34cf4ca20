//! Writes a recording as UsdSkel. Each character is a class that its members refer to. Members are written one at a
//! time, so memory hardly grows with their number.

mod materials;
mod members;
mod meshes;
mod set;
mod skeleton;

use self::materials::Materials;
use self::skeleton::UsdSkeleton;
use super::baker::{BakeWriter, Written};
use super::options::BakeLayout;
use super::recording::Recording;
use crate::error::{Error, Result};
use crate::io::usd::value::{double, token};
use crate::io::usd::{Prim, Prims, UsdFile};
use crate::io::{AtomicFile, StagedFile};

/// A joint's translation and rotation in one frame, with room to spare, and a generous allowance for a vertex.
const BYTES_PER_KEY: u64 = 34;
const BYTES_PER_VERTEX: u64 = 160;

pub(super) struct UsdBake {
    /// The materials, the characters and the level.
    shared: Prims,
    materials: Materials,
    skeletons: Vec<UsdSkeleton>,
}

impl UsdBake {
    pub(super) fn new(recording: &Recording) -> Result<Self> {
        let mut shared = Prims::new();
        let mut materials = Materials::new(&mut shared, &recording.options);
        let classes = shared.define_class(&Prim::top(), "Characters");
        let mut skeletons: Vec<UsdSkeleton> = Vec::new();
        for (number, character) in recording.characters.iter().enumerate() {
            let top = shared.define(&classes, "Xform", &format!("character_{number}"));
            skeletons.push(UsdSkeleton::define(&mut shared, &mut materials, top, character)?);
        }
        set::add_level(&mut shared, &mut materials, recording.level_pieces())?;
        let bake = Self { shared, materials, skeletons };
        match UsdFile::is_package(&recording.options.path) {
            true => bake.check_package_size(recording)?,
            false => bake
                .materials
                .images
                .iter()
                .try_for_each(|image| AtomicFile::create(&image.path).map(drop))?,
        }
        Ok(bake)
    }

    /// OpenUSD reads no ZIP64.
    fn check_package_size(&self, recording: &Recording) -> Result<()> {
        // A member's extent and times take as much as a few joints.
        let joints = recording
            .instances
            .iter()
            .map(|own| 4 + self.skeletons[own.character].joint_count() as u64)
            .sum::<u64>();
        let of_level = recording.level_pieces().iter().map(|piece| piece.vertices().len());
        let meshes = recording.characters.iter().flat_map(|own| &own.source.meshes);
        let vertices = meshes.map(|mesh| mesh.positions.len()).chain(of_level).sum::<usize>() as u64;
        let images = self.materials.images.iter().map(|image| image.bytes.len() as u64).sum::<u64>();
        let keys = joints.saturating_mul(recording.planned_frames() + 1);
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
        let (Self { mut shared, materials, skeletons }, path) = (*self, &recording.options.path);
        let fps = f64::from(recording.options.fps);
        let mut metadata = vec![("upAxis", token("Y")), ("metersPerUnit", double(1.0))];
        if recording.options.layout != BakeLayout::Poses {
            let end = time_code(recording.longest_take()?, fps);
            let times = [
                ("timeCodesPerSecond", fps),
                ("framesPerSecond", fps),
                ("startTimeCode", 0.0),
                ("endTimeCode", end),
            ];
            metadata.extend(times.map(|(key, value)| (key, double(value))));
        }
        let mut file = UsdFile::create(path, &metadata)?;
        set::add_cameras(&mut shared, &recording.camera_tracks(), fps);
        file.add(&shared)?;
        for take in recording.takes() {
            let take = take?;
            file.add(&members::prims_of(recording, &take, &skeletons[take.character])?)?;
        }
        let assets: Vec<(&str, &[u8])> =
            materials.images.iter().map(|image| (&*image.name, &*image.bytes)).collect();
        // The images come first, so that a layer never names one that is not there yet.
        let beside = materials.images.iter().filter(|_| !UsdFile::is_package(path));
        let files = beside
            .map(|image| StagedFile::with_bytes(&image.path, &image.bytes))
            .chain([file.stage(&assets)]);
        Ok(Written { files: files.collect::<Result<_>>()?, left_out: materials.left_out })
    }
}

/// A time that is within rounding of a frame is put on it.
fn time_code(seconds: f32, fps: f64) -> f64 {
    let frames = f64::from(seconds) * fps;
    if (frames - frames.round()).abs() < 1e-3 + 1e-6 * frames { frames.round() } else { frames }
}
