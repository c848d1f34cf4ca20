//! Turns `[[camera]]` tables into plans for the camera controller.

use glam::DVec3;

use crate::error::{Error, Result};
use crate::scene::parse::Scene;
use crate::scene::schema::{CameraKind, CameraTable};

/// How fast an orbit turns unless it is told.
const DEGREES_PER_SECOND: f32 = 12.0;

/// How a camera moves. What is not given is found by framing the crowd.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Motion {
    /// Orbits the vertical through its target at `spin` rad/s, which is 0 for a fixed camera.
    Stand { position: Option<DVec3>, target: Option<DVec3>, spin: f32 },
    /// One ragdoll or the whole crowd, with the eye at an offset from it.
    Follow { ragdoll: Option<usize>, offset: Option<DVec3> },
}

/// One of a scene's cameras.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CameraPlan {
    /// The time at which it takes over.
    pub(crate) at: f32,
    pub(crate) motion: Motion,
    /// In radians.
    pub(crate) field_of_view: Option<f32>,
}

impl Default for CameraPlan {
    fn default() -> Self {
        Self { at: 0.0, motion: Motion::Follow { ragdoll: None, offset: None }, field_of_view: None }
    }
}

impl CameraTable {
    fn plan(&self) -> CameraPlan {
        let [position, target, offset] =
            [self.position, self.target, self.offset].map(|place| Some(place?.0));
        let turning = self.degrees_per_second.map_or(DEGREES_PER_SECOND, f32::from).to_radians();
        let motion = match self.kind() {
            CameraKind::Fixed => Motion::Stand { position, target, spin: 0.0 },
            CameraKind::Orbit => Motion::Stand { position, target, spin: turning },
            CameraKind::Follow => {
                Motion::Follow { ragdoll: self.ragdoll.map(|number| number as usize), offset }
            }
        };
        CameraPlan {
            at: self.at.0,
            motion,
            field_of_view: self.field_of_view.map(|lens| lens.0.to_radians()),
        }
    }
}

impl Scene {
    /// The cameras in order of time, for a world of this many ragdolls.
    pub(crate) fn cameras(&self, ragdolls: usize) -> Result<Vec<CameraPlan>> {
        let plan = |(index, camera): (usize, &CameraTable)| match camera.ragdoll {
            Some(number) if number >= ragdolls as u64 => {
                let cause = format!("is {number}, and the scene has {ragdolls} ragdolls, numbered from 0");
                Err(self.at_camera(index, "ragdoll", Error::input(cause)))
            }
            _ => Ok(camera.plan()),
        };
        self.file.camera.iter().enumerate().map(plan).collect()
    }
}
