//! What a host reads of a session's world, as flat arrays with a row for each slot.

use glam::{DVec3, Quat, Vec3};
use serde::Deserialize;
use serde_json::json;

use super::session::Session;
use crate::error::{Error, Result, find_by_name};
use crate::export::{outcome_columns, visit_outcome_rows};
use crate::render::{Camera, Colouring, Picture, Renderer, Show, Style};
use crate::run::camera::CameraController;
use crate::sim::{BodyState, Query, RagdollState, Target};

/// A close-up is from this many times as far as a portrait, which can crop a large head.
const HEADROOM: f64 = 1.3;

/// Something that each slot has.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Array {
    /// For each body, 7 floats: as in a pose file.
    Poses,
    /// For each body, 6 floats: its velocity and its spin.
    Velocities,
    /// For each body, a byte: its [`Mode`](crate::Mode), or -1.
    Modes,
    /// A float: infinite if it has no health to lose, and NaN while it is not in the world.
    Health,
    /// A byte.
    Present,
    /// A byte.
    Asleep,
    /// 32 bits: -1 for an empty slot.
    Crowds,
}

/// How a frame is drawn. With no `eye`, `target` or `ragdoll`, the camera is the scene's.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lens {
    size: [u32; 2],
    eye: Option<[f64; 3]>,
    target: Option<[f64; 3]>,
    ragdoll: Option<u64>,
    show: String,
    colour: String,
}

/// Pads a row with `filler` to this many bodies.
fn padded<T: bytemuck::Pod>(row: impl Iterator<Item = T>, bodies: usize, filler: T) -> Vec<u8> {
    bytemuck::pod_collect_to_vec(&row.chain(std::iter::repeat(filler)).take(bodies).collect::<Vec<T>>())
}

fn pose_numbers(position: Vec3, rotation: Quat) -> [f32; 7] {
    [position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w]
}

fn choice<T: clap::ValueEnum>(kind: &str, typed: &str) -> Result<T> {
    let names: Vec<_> = T::value_variants().iter().filter_map(T::to_possible_value).collect();
    Ok(T::value_variants()[find_by_name(kind, typed, names.iter().map(|name| name.get_name()))?].clone())
}

impl Session {
    /// The most bodies in any ragdoll.
    pub fn most_bodies(&self) -> usize {
        self.world.most_bodies()
    }

    /// It waits for the steps in flight.
    pub fn read(&mut self, array: Array) -> Result<Vec<u8>> {
        let (bodies, world, mut bytes) = (self.most_bodies(), &mut self.world, Vec::new());
        let crowd_of = |index: usize| {
            world.ragdoll_id(index).filter(|&id| world.contains(id)).map(|_| world.crowd_of(index))
        };
        let mut crowds = (0..world.ragdoll_count())
            .map(|index| crowd_of(index).unwrap_or(u32::MAX))
            .collect::<Vec<u32>>()
            .into_iter();
        let mut row = |state: &RagdollState| {
            let is_present = !state.bodies.is_empty();
            let pose = |body: &BodyState| pose_numbers(body.position.as_vec3(), body.rotation);
            match array {
                Array::Poses => padded(state.bodies.iter().map(pose), bodies, [0.0; 7]),
                Array::Velocities => padded(
                    state.bodies.iter().map(|body| [body.velocity, body.spin]),
                    bodies,
                    [Vec3::ZERO; 2],
                ),
                Array::Modes => padded(state.modes.iter().map(|&mode| mode as i8), bodies, -1),
                Array::Health if is_present => state.health.unwrap_or(f32::INFINITY).to_le_bytes().into(),
                Array::Health => f32::NAN.to_le_bytes().into(),
                Array::Present => vec![is_present.into()],
                Array::Asleep => vec![state.asleep.into()],
                Array::Crowds => crowds.next().unwrap_or_default().to_le_bytes().into(),
            }
        };
        world.visit_states(|state| {
            bytes.extend(row(&state));
            Ok(())
        })?;
        Ok(bytes)
    }

    /// The bone of each of a ragdoll's bodies, and its rest pose in model space.
    pub fn bodies(&self, ragdoll: u64) -> Result<Vec<(String, [f32; 7])>> {
        let rig = self.world.rigs_of(self.ids(Some(&[ragdoll]))?[0].index()).0;
        let bodies = self.world.rig(rig).bodies.iter();
        Ok(bodies
            .map(|body| (body.bone.clone(), pose_numbers(body.rest.position, body.rest.rotation)))
            .collect())
    }

    /// The header and the rows of `--outcomes`, as JSON.
    pub fn outcomes(&mut self) -> Result<String> {
        let mut rows = vec![outcome_columns()];
        visit_outcome_rows(&mut self.world, |cells| {
            rows.push(cells);
            Ok(())
        })?;
        Ok(json!(rows).to_string())
    }

    /// Each ray has an origin, a direction, a radius and a range. Each result has a distance, a point, a normal, and
    /// the ragdoll, body and piece of the level that it hit, each -1 if it hit none.
    pub fn cast_rays(&mut self, rays: &[[f64; 8]]) -> Result<Vec<[f64; 10]>> {
        let query = |ray: &[f64; 8]| {
            let direction = DVec3::from_slice(&ray[3..]).normalize_or_zero().as_vec3();
            Query::sweep(DVec3::from_slice(ray), direction, ray[7] as f32, ray[6] as f32)
        };
        let found = self.world.query(&rays.iter().map(query).collect::<Vec<Query>>())?;
        let result = |hits: &Vec<crate::Hit>| {
            let mut row = [f64::INFINITY, f64::NAN, f64::NAN, f64::NAN, 0.0, 0.0, 0.0, -1.0, -1.0, -1.0];
            let Some(hit) = hits.first() else { return row };
            row[0] = hit.distance.into();
            hit.point.write_to_slice(&mut row[1..]);
            hit.normal.as_dvec3().write_to_slice(&mut row[4..]);
            match &hit.target {
                Target::Body(body) => [row[7], row[8]] = [body.ragdoll.index() as f64, body.body as f64],
                Target::Level(piece) => row[9] = *piece as f64,
                Target::Ground => {}
            }
            row
        };
        Ok(found.iter().map(result).collect())
    }

    /// The world as it is now.
    pub fn picture(&mut self, lens: &Lens) -> Result<Picture> {
        let (show, colouring): (Show, Colouring) =
            (choice("way to show", &lens.show)?, choice("colouring", &lens.colour)?);
        let known = self.renderer.take().filter(|(size, _)| *size == lens.size).map(|(_, renderer)| renderer);
        let mut renderer =
            known.map_or_else(|| Renderer::new(self.world.gpu(), lens.size[0], lens.size[1]), Ok)?;
        let focus = lens.ragdoll.map(|number| self.ids(Some(&[number]))).transpose()?.map(|ids| ids[0]);
        let usual = match focus {
            Some(id) => {
                let close = Camera::portrait(&mut self.world, id, None)?
                    .ok_or_else(|| Error::input(format!("ragdoll {} is not in the world", id.index())))?;
                Camera { eye: close.target.lerp(close.eye, HEADROOM), ..close }
            }
            None => CameraController::new(&self.world, Some(self.scene.borrow_dependent()), lens.size)?
                .camera(&mut self.world)?,
        };
        let camera = Camera {
            eye: lens.eye.map_or(usual.eye, DVec3::from),
            target: lens.target.map_or(usual.target, DVec3::from),
            ..usual
        };
        renderer.set_style(Style { show, colouring, focus, ..Style::default() });
        self.renderer.insert((lens.size, renderer)).1.picture(&mut self.world, &camera)
    }
}
