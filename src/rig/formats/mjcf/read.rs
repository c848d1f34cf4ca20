//! A model as a rig and a skeleton. Every MuJoCo body is a bone, and those that a joint moves are the rig's bodies.

use std::path::Path;

use glam::Vec3;

use super::attributes::{Settings, number, vector};
use super::bodies::{BodyReader, Link};
use super::geoms::Geom;
use super::joints::{self, Dof, Kind};
use super::meshes::Meshes;
use super::unread;
use crate::character::{Character, unique_names};
use crate::error::{Error, Result, check_range, find_by_name};
use crate::geometry::Pose;
use crate::io::xml::Element;
use crate::rig::formats::imported::{self, MIN_MASS};
use crate::rig::formats::warnings::Warnings;
use crate::rig::{Body, Collider, Joint, MAX_PARTS, Rig};

/// MuJoCo needs every body that moves to weigh something. Up to this many kilograms, that is only for form.
const TOKEN_MASS: f32 = 0.01;

struct Model<'a> {
    links: Vec<Link<'a>>,
    names: Vec<String>,
    /// For each link, the rig body that it is part of. Scenery has none.
    body_of_link: Vec<Option<usize>>,
    /// For each body, its link, the body that it hangs from, and the joints between them.
    parts: Vec<(usize, Option<usize>, Vec<Dof>)>,
    warnings: Warnings,
}

/// The character has no mesh, and holds the warnings. Files are named from `folder`.
pub(in crate::rig::formats) fn read(
    root: &Element,
    folder: &Path,
    mut warnings: Warnings,
) -> Result<(Character, Rig)> {
    let settings = Settings::read(root)?;
    unread::note_sections(root, &settings, &mut warnings);
    super::meshes::note_assets(root, &settings, folder);
    let meshes = Meshes::new(root, folder);
    let links =
        BodyReader { settings: &settings, meshes, warnings: &mut warnings, links: Vec::new() }.read(root)?;
    if links.is_empty() {
        return Err(Error::input("has nothing to rig: there is no <body> in its <worldbody>"));
    }
    let names = unique_names(
        links.iter().enumerate().map(|(at, link)| (link.element.get("name"), format!("body_{at}"))),
    );
    let mut model = Model { links, names, body_of_link: Vec::new(), parts: Vec::new(), warnings };
    model.choose_bodies();
    check_range("the number of bodies that move", model.parts.len(), 1..=MAX_PARTS)?;

    let least_mass = number(&settings.compiler, "boundmass")?.unwrap_or(0.0);
    let mut rig =
        Rig::new((0..model.parts.len()).map(|body| model.body(body, least_mass)).collect(), Vec::new());
    rig.joints = (0..model.parts.len()).filter_map(|body| model.joint(body, &rig)).collect();
    if let Some(total) = number(&settings.compiler, "settotalmass")?.filter(|&total| total > 0.0) {
        rig.set_mass(total).map_err(|error| settings.compiler.locate(error))?;
    }
    model.add_contacts(root, &mut rig)?;
    model.add_loops(root, &mut rig)?;
    let before = rig.rest_pose();
    imported::finish(&mut rig, &mut model.warnings)?;
    let character = model.character(&rig, &before);
    Ok((character, rig))
}

impl Model<'_> {
    fn choose_bodies(&mut self) {
        let links = &self.links;
        let mut moves: Vec<bool> = links.iter().map(|link| !link.dofs.is_empty()).collect();
        let mut children = vec![0; links.len()];
        for (index, parent) in
            links.iter().enumerate().rev().filter_map(|(at, link)| Some((at, link.parent?)))
        {
            moves[parent] |= moves[index];
            children[parent] += 1;
        }
        let has_joints = moves.contains(&true);
        // A link with no mass and one child only serves to string joints together.
        let mut passed: Vec<Vec<Dof>> = vec![Vec::new(); links.len()];
        for (index, link) in links.iter().enumerate() {
            let above = link.parent.and_then(|parent| self.body_of_link[parent]);
            let mut dofs = link.parent.map(|parent| passed[parent].clone()).unwrap_or_default();
            dofs.extend(&link.dofs);
            let is_empty =
                link.geoms.is_empty() && link.inertial.is_none_or(|inertial| inertial.mass <= TOKEN_MASS);
            let carrier = if above.is_none() && has_joints && !moves[index] && dofs.is_empty() {
                self.warnings.add("scenery is left out", &self.names[index]);
                None
            } else if is_empty && children[index] == 1 {
                passed[index] = dofs;
                above
            } else if above.is_some() && dofs.is_empty() {
                above
            } else {
                self.parts.push((index, above, dofs));
                Some(self.parts.len() - 1)
            };
            self.body_of_link.push(carrier);
        }
    }

    fn carried(&self, body: usize) -> impl Iterator<Item = &Link<'_>> {
        self.links.iter().zip(&self.body_of_link).filter(move |pair| *pair.1 == Some(body)).map(|pair| pair.0)
    }

    /// A body's colliding geoms or, if it has none, its visual ones.
    fn geoms(&self, body: usize) -> Vec<&Geom> {
        let all = || self.carried(body).flat_map(|link| &link.geoms);
        let any_collides = all().any(|geom| geom.bits != [0; 2]);
        all().filter(|geom| geom.bits != [0; 2] || !any_collides).collect()
    }

    fn body(&mut self, index: usize, least_mass: f32) -> Body {
        let link = self.parts[index].0;
        let (name, rest) = (self.names[link].clone(), self.links[link].pose);
        let weights = |link: &Link| -> Vec<(f32, Vec3)> {
            let of_geom =
                |geom: &Geom| (geom.mass, (geom.collider.pose * geom.collider.shape.mass_frame()).position);
            link.inertial
                .map_or_else(|| link.geoms.iter().map(of_geom).collect(), |own| vec![(own.mass, own.centre)])
        };
        let mass_of = |link: &Link| weights(link).iter().map(|weight| weight.0).sum::<f32>().max(least_mass);
        let collider = |geom: &&Geom| Collider {
            pose: rest.inverse() * geom.collider.pose,
            density: (geom.mass / geom.collider.shape.volume()).clamp(1e-3, 1e6),
            ..geom.collider.clone()
        };
        let mut body = Body::of_colliders(&name, rest, self.geoms(index).iter().map(collider).collect());
        body.mass = self.carried(index).map(mass_of).sum::<f32>().max(MIN_MASS);
        let weights: Vec<(f32, Vec3)> = self.carried(index).flat_map(weights).collect();
        let total: f32 = weights.iter().map(|weight| weight.0).sum();
        let centre = weights.iter().map(|&(mass, centre)| centre * (mass / total)).sum::<Vec3>();
        let moment = self.links[link].inertial.filter(|_| weights.len() == 1).map(|own| own.largest_moment);
        if self.geoms(index).iter().any(|geom| geom.is_ellipsoid) {
            self.warnings.add("ellipsoids become hulls of the same volume", &name);
        }
        imported::match_inertia(&mut body, Some(centre).filter(|_| total > 0.0), moment, &mut self.warnings);
        body
    }

    fn joint(&mut self, child: usize, rig: &Rig) -> Option<Joint> {
        let ((_, parent, dofs), body) = (&self.parts[child], &rig.bodies[child]);
        if dofs.iter().any(|dof| dof.kind == Kind::Free) {
            return None;
        }
        let Some(parent) = *parent else {
            self.warnings.add("bodies that are tied to the world are set free", &body.bone);
            return None;
        };
        let (joint, is_exact) = joints::combine(dofs, (body.rest * body.mass_frame()).position);
        if !is_exact {
            self.warnings.add(
                "these joints become one anchor with a swing and a twist, near their limits",
                &body.bone,
            );
        }
        let parent_frame = rig.bodies[parent].rest.inverse() * joint.parent_frame;
        Some(Joint {
            parent,
            child,
            parent_frame,
            child_frame: body.rest.inverse() * joint.child_frame,
            ..joint
        })
    }

    /// The link that an attribute names. There is none for the world.
    fn link(&self, element: &Element, attribute: &str) -> Result<Option<usize>> {
        let Some(name) = element.get(attribute).filter(|&name| name != "world") else { return Ok(None) };
        let names = self.names.iter().map(String::as_str);
        find_by_name("body", name, names).map(Some).map_err(|error| element.locate(error.at(attribute)))
    }

    /// The first link, and the rig bodies of both links, if they differ.
    fn pair(&self, element: &Element) -> Result<Option<(usize, [usize; 2])>> {
        let links = self.link(element, "body1")?.zip(self.link(element, "body2")?);
        let pair = links.and_then(|(a, b)| Some((a, [self.body_of_link[a]?, self.body_of_link[b]?])));
        Ok(pair.filter(|(_, [a, b])| a != b))
    }

    fn add_contacts(&mut self, root: &Element, rig: &mut Rig) -> Result<()> {
        let either = |[a, b]: [u32; 2], geom: &&Geom| [a | geom.bits[0], b | geom.bits[1]];
        let bits: Vec<[u32; 2]> =
            (0..rig.bodies.len()).map(|body| self.geoms(body).iter().fold([0; 2], either)).collect();
        let (neighbours, is_solid) = (rig.neighbours(), |body: usize| !rig.bodies[body].colliders.is_empty());
        let is_apart = |&[a, b]: &[usize; 2]| {
            let meets = bits[a][0] & bits[b][1] != 0 || bits[b][0] & bits[a][1] != 0;
            !meets && is_solid(a) && is_solid(b) && !neighbours[a].contains(&b)
        };
        let mut exclusions: Vec<[usize; 2]> = rig.pairs().filter(is_apart).collect();
        for element in root.children_named("contact").flat_map(|contact| &contact.children) {
            match element.name.as_str() {
                "exclude" => exclusions.extend(self.pair(element)?.map(|(_, [a, b])| [a.min(b), a.max(b)])),
                name => self.warnings.add("these parts of the model are left out", format!("<{name}>")),
            }
        }
        exclusions.sort_unstable();
        exclusions.dedup();
        rig.exclusions = exclusions;
        Ok(())
    }

    fn add_loops(&mut self, root: &Element, rig: &mut Rig) -> Result<()> {
        for element in root.children_named("equality").flat_map(|equality| &equality.children) {
            let is_read = element.name == "connect" && element.get("active") != Some("false");
            let Some((link, [child, parent])) = self.pair(element)?.filter(|_| is_read) else {
                self.warnings
                    .add("these parts of the model are left out", format!("equality <{}>", element.name));
                continue;
            };
            let anchor = self.links[link].pose * Pose::at(vector(element, "anchor")?.unwrap_or_default());
            let [on_parent, on_child] = [parent, child].map(|body| rig.bodies[body].rest.inverse() * anchor);
            rig.joints.push(Joint::ball(parent, child, on_parent, on_child));
        }
        Ok(())
    }

    /// `before` is where the bodies were in the file.
    fn character(self, rig: &Rig, before: &[Pose]) -> Character {
        let mut bones: Vec<(String, Option<usize>, Pose)> = Vec::new();
        let mut bone_of: Vec<Option<usize>> = vec![None; self.links.len()];
        for (index, (link, name)) in self.links.iter().zip(self.names).enumerate() {
            let Some(body) = self.body_of_link[index] else { continue };
            bone_of[index] = Some(bones.len());
            let pose = rig.bodies[body].rest * before[body].inverse() * link.pose;
            bones.push((name, link.parent.and_then(|parent| bone_of[parent]), pose));
        }
        Character { warnings: self.warnings.into_warnings(), ..Character::of_poses(bones) }
    }
}
