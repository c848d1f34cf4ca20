//! Moves the camera as a scene's `[[camera]]` tables say.

use glam::{DQuat, DVec3};

use crate::error::Result;
use crate::render::Camera;
use crate::scene::{CameraPlan, Cast, Motion};
use crate::sim::World;

/// The time constant, in seconds, of each of the three low-pass filters that smooth a following camera.
const SMOOTHING: f64 = 0.2;
/// A camera that follows one ragdoll stays this many times as far away as for a portrait.
const FOLLOW_DISTANCE: f64 = 1.8;
/// A following camera stays above the ground by at least this share of its distance.
const GROUND_CLEARANCE: f64 = 0.05;

/// Gives the camera for each moment of a run. Going back in time starts its smoothing afresh.
pub(crate) struct CameraController {
    plans: Vec<CameraPlan>,
    aspect: f32,
    active: Option<ActiveCamera>,
}

/// The state of the camera in use.
struct ActiveCamera {
    plan: usize,
    seconds: f64,
    /// Its fixed pose, or its last goal if it follows.
    camera: Camera,
    /// For the eye and the target: the goal, filtered once, twice and three times.
    filters: [[DVec3; 3]; 2],
}

impl CameraController {
    /// Before the scene's first camera, or without one, it follows the crowd.
    pub(crate) fn new(world: &World, cast: Option<&Cast<'_>>, [width, height]: [u32; 2]) -> Result<Self> {
        let given = cast.map_or(Ok(Vec::new()), |cast| cast.scene.cameras(world.ragdoll_count()))?;
        let plans = [CameraPlan::default()].into_iter().chain(given).collect();
        Ok(Self { plans, aspect: width as f32 / height as f32, active: None })
    }

    /// The camera for a picture that is not part of a film.
    pub(super) fn still(&mut self, world: &mut World) -> Result<Camera> {
        self.active = None;
        self.camera(world)
    }

    /// The camera in use and its number, if it is one of the scene's.
    pub(super) fn scenes_own(&mut self, world: &mut World) -> Result<Option<(usize, Camera)>> {
        let number = self.plan_in_use(world).checked_sub(1);
        number.map(|number| self.camera(world).map(|camera| (number, camera))).transpose()
    }

    fn plan_in_use(&self, world: &World) -> usize {
        self.plans.iter().rposition(|plan| world.settings().steps_in(plan.at) <= world.steps()).unwrap_or(0)
    }

    pub(crate) fn camera(&mut self, world: &mut World) -> Result<Camera> {
        let seconds = world.seconds_at(world.steps());
        let index = self.plan_in_use(world);
        let plan = self.plans[index];
        let mut active = match self
            .active
            .take()
            .filter(|active| active.plan == index && active.seconds <= seconds)
        {
            Some(active) => active,
            None => {
                let camera = self.goal(&plan, world, None)?;
                ActiveCamera { plan: index, seconds, camera, filters: [[camera.eye; 3], [camera.target; 3]] }
            }
        };
        let camera = match plan.motion {
            Motion::Stand { spin, .. } => {
                let turn = DQuat::from_rotation_y(f64::from(spin) * (seconds - f64::from(plan.at)));
                let Camera { eye, target, .. } = active.camera;
                Camera { eye: target + turn * (eye - target), ..active.camera }
            }
            Motion::Follow { .. }
                if seconds == active.seconds && active.filters[0] == [active.camera.eye; 3] =>
            {
                active.camera
            }
            Motion::Follow { .. } => {
                active.camera = self.goal(&plan, world, Some(active.camera))?;
                active.smoothed(seconds, world.settings().ground)
            }
        };
        self.active = Some(active);
        Ok(camera)
    }

    /// Where a camera would be now with no smoothing. `last` is its previous goal.
    fn goal(&self, plan: &CameraPlan, world: &mut World, last: Option<Camera>) -> Result<Camera> {
        let (usual, eye, target) = match plan.motion {
            Motion::Stand { position: Some(eye), target: Some(target), .. } => {
                (Camera::looking_at(eye, target), Some(eye), Some(target))
            }
            Motion::Stand { position, target, .. } => {
                (Camera::framing(world, self.aspect)?, position, target)
            }
            Motion::Follow { ragdoll, offset } => {
                let usual = match ragdoll
                    .and_then(|index| world.ragdoll_id(index))
                    .filter(|&id| world.contains(id))
                {
                    Some(id) => match (Camera::portrait(world, id, None)?, last) {
                        (Some(close), _) => {
                            Camera { eye: close.target.lerp(close.eye, FOLLOW_DISTANCE), ..close }
                        }
                        (None, Some(last)) => return Ok(last),
                        (None, None) => Camera::framing(world, self.aspect)?,
                    },
                    None => Camera::framing(world, self.aspect)?,
                };
                (usual, offset.map(|offset| usual.target + offset), None)
            }
        };
        let field_of_view = plan.field_of_view.unwrap_or(usual.field_of_view);
        let backing = f64::from((0.5 * usual.field_of_view).tan() / (0.5 * field_of_view).tan());
        let target = target.unwrap_or(usual.target);
        Ok(Camera {
            eye: eye.unwrap_or(target + (usual.eye - usual.target) * backing),
            target,
            field_of_view,
        })
    }
}

impl ActiveCamera {
    fn smoothed(&mut self, seconds: f64, has_ground: bool) -> Camera {
        let share = 1.0 - ((self.seconds - seconds) / SMOOTHING).exp();
        self.seconds = seconds;
        let smooth = |filters: &mut [DVec3; 3], goal: DVec3| {
            filters.iter_mut().fold(goal, |input, filter| {
                *filter = filter.lerp(input, share);
                *filter
            });
            // The two lags cancel, so that what moves steadily stays in the middle.
            3.0 * filters[1] - 2.0 * filters[2]
        };
        let mut eye = smooth(&mut self.filters[0], self.camera.eye);
        let target = smooth(&mut self.filters[1], self.camera.target);
        if has_ground {
            eye.y = eye.y.max((GROUND_CLEARANCE * eye.distance(target)).min(self.camera.eye.y));
        }
        Camera { eye, target, ..self.camera }
    }
}
