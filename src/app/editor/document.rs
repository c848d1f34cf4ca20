//! The rig that is being edited, its files and its character.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Affine3A;

use crate::app::widgets::short_name;
use crate::character::{Bone, Character, LoadOptions, Transform};
use crate::error::{Error, Result};
use crate::io::{Inputs, extension_of};
use crate::rig::edit::History;
use crate::rig::{Rig, RigFile, RiggedCharacter};
use crate::scene::Scene;

pub(crate) struct Document {
    pub(super) history: History,
    /// What was opened or last saved. Its comments are kept on saving.
    saved: RigFile,
    /// The character that the next save will name. It differs from `saved` once the user picks another.
    character_path: Option<PathBuf>,
    /// The `.rdl`, once there is one.
    pub(super) path: Option<PathBuf>,
    input: PathBuf,
    /// The scene that it was opened by, if any.
    scene_file: Inputs,
    /// It has no bones if the rig names none, or if that cannot be read.
    pub(super) character: Arc<Character>,
    /// `character` without its hidden meshes, and with placeholders for any bones that the rig needs and it lacks.
    pub(super) model: Arc<Character>,
    pub(crate) warnings: Vec<String>,
}

impl Document {
    pub(crate) fn open(input: &Path, options: &LoadOptions) -> Result<Self> {
        match extension_of(input).as_str() {
            "toml" => Self::of_scene(input, options),
            "rdl" | "rlx" => {
                let file = RigFile::open(input)?;
                let mut document = Self::new(file, input, Character::default());
                document.path = Some(input.with_extension("rdl"));
                let LoadOptions { unit_scale, figure, .. } = document.saved.load_options(options);
                (document.saved.unit_scale, document.saved.figure) = (unit_scale, figure);
                if let Some(path) = document.character_path.clone()
                    && let Err(error) = document.use_character(&path)
                {
                    document.warnings.push(format!("The rig is shown without its character: {error}"));
                }
                Ok(document)
            }
            _ => {
                let RiggedCharacter { character, rig, mut file, .. } =
                    RiggedCharacter::load(name_of(input)?, Path::new(""), options)?;
                file.rig = rig;
                let mut document = Self::new(file, input, character);
                let beside = document.suggested_path();
                let advice = format!("This is a new fit. To go on with {}, open that.", beside.display());
                document.warnings.extend(beside.exists().then_some(advice));
                Ok(document)
            }
        }
    }

    fn of_scene(path: &Path, options: &LoadOptions) -> Result<Self> {
        let scene = Scene::open(path)?;
        let (input, own) = scene
            .rig_or_character(0)
            .filter(|(input, _)| extension_of(input) != "toml")
            .ok_or_else(|| Error::input("has no crowd, so there is no ragdoll to edit").in_file(path))?;
        Ok(Self {
            scene_file: scene.inputs,
            ..Self::open(
                &input,
                &LoadOptions { as_saved: own.as_saved, ..options.clone().or(own.unit_scale, own.figure) },
            )?
        })
    }

    fn new(saved: RigFile, input: &Path, character: Character) -> Self {
        let warnings = [&saved.warnings[..], &character.warnings].concat();
        let character = Arc::new(character);
        Self {
            history: History::new(saved.rig.clone()),
            character_path: saved.character.clone(),
            saved,
            path: None,
            input: input.to_owned(),
            scene_file: Inputs::default(),
            model: Arc::clone(&character),
            character,
            warnings,
        }
    }

    /// Puts the rig on a character, as `run` would. Bodies whose bones it lacks stay as they are.
    pub(super) fn use_character(&mut self, path: &Path) -> Result<()> {
        let options = self.saved.load_options(&LoadOptions::default());
        let rigged =
            RiggedCharacter::unrigged_for(self.history.rig(), name_of(path)?, Path::new(""), &options)?;
        let character = Arc::new(rigged.character);
        let (old, new) = (self.history.rig(), self.history.rig().on_matching_bones(&character));
        self.warnings.clone_from(&self.saved.warnings);
        self.warnings.extend(character.warnings.clone());
        let moved = old.bodies.iter().zip(&new.bodies).filter(|(old, new)| old.rest != new.rest);
        let lists = [
            ("no longer has these bones, whose bodies are kept", new.missing_bones(&character)),
            ("has moved these bones, and their bodies with them", moved.map(|pair| &*pair.1.bone).collect()),
        ];
        for (what, bones) in lists.into_iter().filter(|(_, bones)| !bones.is_empty()) {
            self.warnings.push(format!("{} {what}: {}", short_name(path), bones.join(", ")));
        }
        self.history = History::new(new);
        (self.model, self.character, self.character_path) =
            (Arc::clone(&character), character, Some(path.into()));
        Ok(())
    }

    /// Adds a bone for each body that has none. Bones are only appended, so indices stay valid.
    pub(super) fn add_placeholder_bones(&mut self) {
        let rig = self.history.rig();
        let roots = (0..rig.bodies.len()).filter(|&body| rig.joint_above(body).is_none());
        for index in roots.flat_map(|root| rig.chain(root)).chain(0..rig.bodies.len()) {
            let skeleton = &self.model.skeleton;
            let find =
                |body: usize| skeleton.bones.iter().position(|bone| bone.name == rig.bodies[body].bone);
            if find(index).is_some() {
                continue;
            }
            let (body, parent) =
                (&rig.bodies[index], rig.joint_above(index).and_then(|it| find(rig.joints[it].parent)));
            let above = parent.map_or(Affine3A::IDENTITY, |bone| skeleton.rest_in_model_space()[bone]);
            let local =
                above.inverse() * Affine3A::from_rotation_translation(body.rest.rotation, body.rest.position);
            let (scale, rotation, translation) = local.to_scale_rotation_translation();
            let bone = Bone::new(&body.bone, parent, Transform { translation, rotation, scale });
            Arc::make_mut(&mut self.model).skeleton.bones.push(bone);
        }
    }

    pub(super) fn shows_mesh(&self, name: &str) -> bool {
        self.model.meshes.iter().any(|mesh| mesh.name == name)
    }

    pub(super) fn toggle_mesh(&mut self, name: &str) {
        let meshes =
            self.character.meshes.iter().filter(|mesh| self.shows_mesh(&mesh.name) != (mesh.name == name));
        self.model = Arc::new(Character { meshes: meshes.cloned().collect(), ..(*self.model).clone() });
    }

    /// Whether a bone of the model is a placeholder. Always false if there is no character at all.
    pub(super) fn is_placeholder_bone(&self, bone: usize) -> bool {
        (1..=bone).contains(&self.character.skeleton.bones.len())
    }

    pub(super) fn character_path(&self) -> Option<&Path> {
        self.character_path.as_deref()
    }

    /// What was opened, or last saved as.
    pub(super) fn source(&self) -> &Path {
        self.path.as_deref().unwrap_or(&self.input)
    }

    pub(super) fn name(&self) -> String {
        short_name(self.source())
    }

    pub(super) fn suggested_path(&self) -> PathBuf {
        let name = self.source().to_string_lossy();
        Path::new(name.trim_start_matches("builtin:")).with_extension("rdl")
    }

    pub(super) fn is_unsaved(&self) -> bool {
        *self.history.rig() != self.saved.rig || self.character_path != self.saved.character
    }

    pub(super) fn file(&self) -> RigFile {
        self.file_of(self.history.rig().clone())
    }

    fn file_of(&self, rig: Rig) -> RigFile {
        let mut file = self.saved.clone();
        (file.rig, file.character) = (rig, self.character_path.clone());
        file
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        RigFile::targets(path)?.protect(&self.character.inputs.clone().with(&self.scene_file))?;
        let file = self.file();
        file.save(path)?;
        (self.saved, self.path) = (file, Some(path.with_extension("rdl")));
        Ok(())
    }
}

fn name_of(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| Error::input("its path is not valid Unicode").in_file(path))
}
