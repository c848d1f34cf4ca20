//! Makes one character, in metres and standing at the origin, out of what a file holds.

mod bind_pose;
mod bones;
mod detail;
mod figures;
mod placement;
mod standing;
mod units;

use glam::Quat;

use self::standing::Standing;
use super::{Character, LoadOptions};
use crate::error::Result;
use crate::geometry::Pose;

pub(super) use detail::level_of_detail;
pub(super) use units::UNIT_SCALES;

/// What a file is read for, which decides what becomes of one that has several figures.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// One must be chosen.
    Character,
    /// The animated one is taken.
    Clips,
    /// All are kept.
    Listing,
}

impl Character {
    pub(super) fn prepare(&mut self, options: &LoadOptions, purpose: Purpose) -> Result<()> {
        if options.as_saved {
            return self.convert_to_metres(options.unit_scale);
        }
        units::check_finite(self)?;
        detail::keep_finest(self);
        let is_one = figures::choose(self, options.figure.as_deref(), purpose)?;
        let guess = units::convert_by_size(self, options.unit_scale)?;
        if !is_one {
            self.warnings.extend(guess);
            return Ok(());
        }
        let mut standing = bind_pose::take_bind_pose(self).or_else(|| Standing::at_rest(self));
        let by_height = standing.as_ref().filter(|_| options.unit_scale.is_none());
        match by_height.and_then(|standing| units::convert_by_height(self, standing.height())) {
            Some(warning) => {
                self.warnings.push(warning);
                standing = Standing::at_rest(self);
            }
            None => self.warnings.extend(guess),
        }
        placement::place(self, standing);
        Ok(())
    }

    pub(super) fn convert_to_metres(&mut self, unit_scale: Option<f32>) -> Result<()> {
        let guess = units::convert_by_size(self, unit_scale)?;
        self.warnings.extend(guess);
        Ok(())
    }

    /// For the character of an imported rig, whose pose is the rig's. `shaped` is the same with a skin. Returns how it
    /// has been moved.
    pub(crate) fn place_like(&mut self, shaped: &Self) -> Pose {
        let standing = Standing::at_rest(shaped);
        let turn = standing.as_ref().map_or(Quat::IDENTITY, |standing| standing.turn);
        placement::place_imported(self, turn, standing.as_ref())
    }

    /// A capture starts wherever its actor stood, and however they faced.
    pub(super) fn start_clips_at_origin(&mut self) {
        placement::start_clips_at_origin(self);
    }

    /// Whether its rest pose is a humanoid's, whichever way up.
    pub(super) fn rests_as_a_humanoid(&self) -> bool {
        Standing::at_rest(self).is_some_and(|standing| standing.is_surely_human())
    }
}
