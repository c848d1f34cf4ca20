//! The bodies of a model as the file has them, in model space.

use glam::Vec3;

use super::Y_UP;
use super::attributes::{Settings, check_names, choice, number, vector};
use super::geoms::{self, Geom};
use super::joints::Dof;
use super::meshes::Meshes;
use super::unread;
use crate::error::{Result, check_range, nearest_name};
use crate::geometry::Pose;
use crate::io::xml::{Element, parse_array};
use crate::rig::formats::warnings::Warnings;

/// Bodies with no joint join their parents, so a model may have more than a rig.
const MAX_BODIES: usize = 4096;
const MAX_PARTS_OF_BODY: usize = 1024;
const READ: [&str; 6] = ["body", "frame", "geom", "joint", "freejoint", "inertial"];
/// These do nothing to how a body moves.
const HARMLESS: [&str; 3] = ["site", "camera", "light"];
const UNREAD: [&str; 5] = ["replicate", "composite", "flexcomp", "attach", "plugin"];

pub(super) struct Link<'a> {
    pub(super) element: &'a Element,
    pub(super) parent: Option<usize>,
    pub(super) pose: Pose,
    pub(super) dofs: Vec<Dof>,
    pub(super) geoms: Vec<Geom>,
    pub(super) inertial: Option<Inertial>,
}

#[derive(Clone, Copy)]
pub(super) struct Inertial {
    pub(super) mass: f32,
    pub(super) centre: Vec3,
    pub(super) largest_moment: f32,
}

pub(super) struct BodyReader<'a, 'b> {
    pub(super) settings: &'b Settings<'a>,
    pub(super) meshes: Meshes<'a>,
    pub(super) warnings: &'b mut Warnings,
    pub(super) links: Vec<Link<'a>>,
}

/// Where the children of an element are.
#[derive(Clone, Copy)]
struct Place<'a> {
    link: Option<usize>,
    frame: Pose,
    class: Option<&'a str>,
}

impl<'a> BodyReader<'a, '_> {
    /// Parents come before their children.
    pub(super) fn read(mut self, root: &'a Element) -> Result<Vec<Link<'a>>> {
        let top = Place { link: None, frame: Y_UP, class: None };
        let worlds = root.children_named("worldbody").flat_map(|world| &world.children);
        let mut waiting: Vec<(&Element, Place)> = worlds.map(|child| (child, top)).collect();
        waiting.reverse();
        while let Some((element, place)) = waiting.pop() {
            if let Some(inner) = self.visit(element, place)? {
                waiting.extend(element.children.iter().rev().map(|child| (child, inner)));
            }
        }
        Ok(self.links)
    }

    /// Returns the place of its children, if they are to be read.
    fn visit(&mut self, element: &'a Element, mut place: Place<'a>) -> Result<Option<Place<'a>>> {
        let name = element.name.as_str();
        if UNREAD.contains(&name) {
            self.warnings.add("these parts of the model are left out", format!("<{name}>"));
        } else if matches!(name, "body" | "frame") {
            self.check_names(element)?;
            place.frame = place.frame * self.settings.pose(element)?;
            place.class = element.get("childclass").or(place.class);
            if name == "body" {
                check_range("the number of bodies", self.links.len() + 1, 1..=MAX_BODIES)?;
                let (parent, (dofs, geoms, inertial)) =
                    (place.link.replace(self.links.len()), Default::default());
                self.links.push(Link { element, parent, pose: place.frame, dofs, geoms, inertial });
            }
            return Ok(Some(place));
        } else if !READ.contains(&name) && !HARMLESS.contains(&name) {
            let hint = nearest_name(name, READ).map(|meant| format!(" (did you mean <{meant}>?)"));
            return Err(element.error(format!("does not belong in a body{}", hint.unwrap_or_default())));
        } else if let Some(link) = place.link.filter(|_| READ.contains(&name)) {
            self.add_part(&self.settings.resolve(element, place.class)?, link, place.frame)?;
        } else if name == "geom" && element.get("type") != Some("plane") {
            self.warnings.add("scenery is left out", element.get("name").unwrap_or("<geom>"));
        }
        Ok(None)
    }

    fn check_names(&mut self, element: &Element) -> Result<()> {
        check_names(element)?
            .into_iter()
            .for_each(|name| self.warnings.add("unknown attributes are left out", name));
        unread::note_attributes(element, self.warnings);
        Ok(())
    }

    fn add_part(&mut self, element: &Element, link: usize, frame: Pose) -> Result<()> {
        self.check_names(element)?;
        let from_geoms =
            choice(&self.settings.compiler, "inertiafromgeom", &["auto", "true", "false"])? == "true";
        let link = &mut self.links[link];
        if link.dofs.len() + link.geoms.len() >= MAX_PARTS_OF_BODY {
            return Err(element.error(format!("a body can have {MAX_PARTS_OF_BODY} geoms and joints")));
        }
        match element.name.as_str() {
            "inertial" if from_geoms => {}
            "inertial" => link.inertial = Some(inertial(element, frame)?),
            "geom" => {
                // A visual-only geom's mesh is not loaded, so it need not exist.
                let is_weighed = from_geoms || link.element.children_named("inertial").next().is_none();
                if is_weighed || geoms::collision_bits(element)? != [0; 2] {
                    match geoms::read(element, self.settings, &mut self.meshes)? {
                        Some(mut geom) => {
                            geom.collider.pose = frame * geom.collider.pose;
                            link.geoms.push(geom);
                        }
                        None => {
                            self.warnings.add("scenery is left out", element.get("name").unwrap_or("<geom>"))
                        }
                    }
                }
            }
            _ => {
                link.dofs.push(Dof::read(element, frame, self.settings)?);
                for name in ["stiffness", "armature"] {
                    if number(element, name)?.is_some_and(|value| value != 0.0) {
                        self.warnings.add("joints are limp, so these settings are left out", name);
                    }
                }
            }
        }
        Ok(())
    }
}

fn inertial(element: &Element, frame: Pose) -> Result<Inertial> {
    element.required("mass")?;
    let mass = number(element, "mass")?.unwrap_or_default();
    check_range("mass", mass, 0.0..=1e9).map_err(|error| element.locate(error))?;
    let full = element.read("fullinertia", parse_array::<f32, 6>)?.map(|numbers| Vec3::from_slice(&numbers));
    let largest_moment = vector(element, "diaginertia")?.or(full).unwrap_or_default().max_element();
    Ok(Inertial {
        mass,
        centre: frame.transform_point(vector(element, "pos")?.unwrap_or_default()),
        largest_moment,
    })
}
