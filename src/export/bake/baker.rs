//! A bake from start to end: what is checked before the run, and which writer gets the recording.

use std::collections::BTreeSet;

use super::facts::Facts;
use super::gltf::GltfBake;
use super::options::{Bake, BakeFormat, BakeLayout};
use super::recording::Recording;
use super::textures::TextureBake;
use super::usd::UsdBake;
use crate::error::{Error, Result};
use crate::io::StagedFile;
use crate::render::Camera;
use crate::sim::World;

/// The most things that a warning lists.
const MAX_NAMED: usize = 20;

/// One format's writer. It is created before the run, and fails then if it could not write the bake.
pub(super) trait BakeWriter {
    fn write(self: Box<Self>, recording: &Recording) -> Result<Written>;
}

#[derive(Default)]
pub(super) struct Written {
    pub(super) files: Vec<StagedFile>,
    /// What the format cannot hold.
    pub(super) left_out: Vec<String>,
}

pub(crate) struct Baker {
    recording: Recording,
    writer: Box<dyn BakeWriter>,
    crowd_names: Vec<Option<String>>,
}

impl Baker {
    /// Prepares for a run that ends after step `last`. Fails at once if the file could not be written.
    pub(crate) fn new(
        options: &Bake,
        world: &World,
        last: u32,
        crowd_names: Vec<Option<String>>,
    ) -> Result<Self> {
        let create = || {
            let recording = Recording::new(options, world, last)?;
            let writer: Box<dyn BakeWriter> = match options.format()? {
                BakeFormat::Usd => Box::new(UsdBake::new(&recording)?),
                BakeFormat::Textures => Box::new(TextureBake::new(&recording)?),
                BakeFormat::Gltf => Box::new(GltfBake::new(&recording)?),
            };
            Ok(Self { recording, writer, crowd_names })
        };
        create().map_err(|error: Error| error.in_file(&options.path))
    }

    pub(crate) fn is_due(&self, step: u32) -> bool {
        self.recording.is_due(step)
    }

    /// `camera` is the scene's that is in use, with its number.
    pub(crate) fn record(&mut self, world: &mut World, camera: Option<(usize, Camera)>) -> Result<()> {
        self.recording.record(world, camera)
    }

    /// Writes the files, and returns any warnings. A run that was stopped early is baked as far as it got.
    pub(crate) fn finish(self, world: &mut World) -> Result<Vec<String>> {
        let Self { mut recording, writer, crowd_names } = self;
        recording.close(world)?;
        recording.facts = Facts::of_instances(world, &recording.instances, &crowd_names)?;
        let Written { files, left_out } = writer.write(&recording)?;
        files.into_iter().try_for_each(StagedFile::commit)?;

        let mut warnings = Vec::new();
        if recording.takes().next().is_none() {
            let who =
                if recording.options.layout == BakeLayout::Deaths { "goes limp" } else { "is in the world" };
            warnings.push(format!("the bake is empty: none of its ragdolls {who} in its time"));
        }
        let of_characters = recording.characters.iter().flat_map(|baked| &baked.source.left_out);
        let of_level =
            recording.level_pieces().iter().filter_map(|piece| piece.scenery()).flat_map(|own| &own.left_out);
        let all: BTreeSet<&str> =
            of_characters.chain(of_level).chain(&left_out).map(String::as_str).collect();
        if !all.is_empty() {
            let more = all.len().checked_sub(MAX_NAMED + 1).map(|more| format!("; and {} more", more + 1));
            let named: Vec<&str> = all.into_iter().take(MAX_NAMED).collect();
            warnings.push(format!("the bake leaves out {}{}", named.join("; "), more.unwrap_or_default()));
        }
        Ok(warnings)
    }
}
