//! What an element's attributes mean, given `<compiler>` and `<default>`.

use std::collections::HashMap;

use glam::{Quat, Vec3, Vec4};

use crate::error::{Error, Result, find_by_name, nearest_name};
use crate::geometry::Pose;
use crate::io::xml::{Element, parse_array, parse_numbers};

const ORIENTATIONS: [&str; 5] = ["quat", "axisangle", "euler", "xyaxes", "zaxis"];
const MAIN_CLASS: &str = "main";
const MAX_CLASSES: usize = 10_000;
/// The elements whose defaults matter here.
const DEFAULTED: [&str; 3] = ["geom", "joint", "mesh"];
/// The attributes that MuJoCo knows on them and on bodies, besides the orientations.
const KNOWN: &str = "name class childclass pos mocap gravcomp sleep user type contype conaffinity condim group \
    priority size material friction mass density shellinertia solmix solref solimp margin gap fromto hfield mesh \
    fitscale rgba fluidshape fluidcoef axis springdamper limited actuatorfrclimited solreflimit solimplimit \
    solreffriction solimpfriction stiffness range actuatorfrcrange actuatorgravcomp ref springref armature damping \
    frictionloss align diaginertia fullinertia";

pub(super) struct Settings<'a> {
    /// All the `<compiler>` elements as one.
    pub(super) compiler: Element,
    /// Radians in the file's unit of angle.
    pub(super) angle: f32,
    /// Each class's `<default>`, and the class that it is in.
    classes: HashMap<&'a str, (Vec<&'a Element>, Option<&'a str>)>,
}

impl<'a> Settings<'a> {
    pub(super) fn read(root: &'a Element) -> Result<Self> {
        let mut compiler = Element::new("compiler");
        for element in root.children_named("compiler") {
            (compiler.line, compiler.file) = (element.line, element.file.clone());
            element.attributes.iter().for_each(|(name, value)| compiler.set(name, value));
        }
        if choice(&compiler, "coordinate", &["local", "global"])? == "global" {
            return Err(
                compiler.error("global coordinates are not read; MuJoCo 2.3.3 can save them as local")
            );
        }
        let in_degrees = choice(&compiler, "angle", &["degree", "radian"])? == "degree";
        let classes = HashMap::from([(MAIN_CLASS, (Vec::new(), None))]);
        let mut settings =
            Self { compiler, angle: if in_degrees { 1_f32.to_radians() } else { 1.0 }, classes };
        root.children_named("default").try_for_each(|default| settings.add_class(default, None))?;
        Ok(settings)
    }

    fn add_class(&mut self, default: &'a Element, parent: Option<&'a str>) -> Result<()> {
        let name = if parent.is_some() { default.required("class")? } else { MAIN_CLASS };
        if parent.is_some() && self.classes.insert(name, (Vec::new(), parent)).is_some() {
            return Err(default.error(format!("there is already a class `{name}`")));
        }
        if let Some(alias) = default.get("class").filter(|&alias| alias != name) {
            self.classes.entry(alias).or_insert((Vec::new(), Some(MAIN_CLASS)));
        }
        if self.classes.len() > MAX_CLASSES {
            return Err(default.error(format!("the limit is {MAX_CLASSES} classes")));
        }
        let own = default.children.iter().filter(|child| DEFAULTED.contains(&child.name.as_str()));
        self.classes.entry(name).or_default().0.extend(own);
        default.children_named("default").try_for_each(|inner| self.add_class(inner, Some(name)))
    }

    /// The element with all that its class gives it. `inherited` is the nearest `childclass` above it.
    pub(super) fn resolve(&self, element: &Element, inherited: Option<&str>) -> Result<Element> {
        let name = element.get("class").or(inherited).unwrap_or(MAIN_CLASS);
        if !self.classes.contains_key(name) {
            let mut names: Vec<&str> = self.classes.keys().copied().collect();
            names.sort_unstable();
            find_by_name("class", name, names).map_err(|error| element.locate(error))?;
        }
        let classes = std::iter::successors(self.classes.get(name), |class| self.classes.get(class.1?));
        let defaults = classes.flat_map(|class| class.0.iter().rev().copied());
        let mut whole = Element { children: Vec::new(), ..element.clone() };
        for default in defaults.filter(|default| default.name == element.name) {
            let is_turned = ORIENTATIONS.iter().any(|name| whole.get(name).is_some());
            for (name, value) in &default.attributes {
                match whole.get(name) {
                    // A shorter list of sizes only replaces the first ones.
                    Some(own) if name == "size" => {
                        let rest = value.split_whitespace().skip(own.split_whitespace().count());
                        let all = own.split_whitespace().chain(rest).take(3).collect::<Vec<_>>().join(" ");
                        whole.set(name, all);
                    }
                    None if !(is_turned && ORIENTATIONS.contains(&name.as_str())) => whole.set(name, value),
                    _ => {}
                }
            }
        }
        Ok(whole)
    }

    /// An element's `pos` and orientation.
    pub(super) fn pose(&self, element: &Element) -> Result<Pose> {
        let mut given = ORIENTATIONS.into_iter().filter(|name| element.get(name).is_some());
        let rotation = match (given.next(), given.next()) {
            (Some(first), Some(second)) => {
                return Err(element.error(format!("has both `{first}` and `{second}`")));
            }
            (Some(name), None) => element.read(name, |text| self.rotation(name, text))?,
            (None, _) => None,
        };
        Ok(Pose::new(vector(element, "pos")?.unwrap_or_default(), rotation.unwrap_or_default()))
    }

    fn rotation(&self, name: &str, text: &str) -> Result<Quat> {
        let rotation = match name {
            "quat" => parse_array(text).map(|[w, x, y, z]| Quat::from_xyzw(x, y, z, w))?,
            "axisangle" => {
                let [x, y, z, angle] = parse_array(text)?;
                Quat::from_axis_angle(direction([x, y, z])?, angle * self.angle)
            }
            "xyaxes" => {
                let [a, b, c, d, e, f] = parse_array(text)?;
                Pose::from_axes(Vec3::ZERO, direction([a, b, c])?, direction([d, e, f])?).rotation
            }
            "zaxis" => from_z(direction(parse_array(text)?)?),
            _ => self.euler(parse_array(text)?)?,
        };
        Vec4::from(rotation)
            .try_normalize()
            .map(Quat::from_vec4)
            .ok_or_else(|| Error::input("is no rotation"))
    }

    /// Lower-case letters are intrinsic rotations, and capitals extrinsic.
    fn euler(&self, angles: [f32; 3]) -> Result<Quat> {
        let order = self.compiler.get("eulerseq").unwrap_or("xyz");
        let mut whole = Quat::IDENTITY;
        for (index, angle) in angles.into_iter().enumerate() {
            let letter = order.chars().nth(index).and_then(|letter| "xyzXYZ".find(letter));
            let letter =
                letter.ok_or_else(|| Error::input("`eulerseq` must be three of x, y, z, X, Y, Z"))?;
            let turn = Quat::from_axis_angle(Vec3::AXES[letter % 3], angle * self.angle);
            whole = if letter < 3 { whole * turn } else { turn * whole };
        }
        Ok(whole)
    }
}

/// The shortest turn from Z, which is about X if it is half a turn.
pub(super) fn from_z(to: Vec3) -> Quat {
    Quat::from_axis_angle(Vec3::Z.cross(to).normalize_or(Vec3::X), to.truncate().length().atan2(to.z))
}

pub(super) fn direction(numbers: [f32; 3]) -> Result<Vec3> {
    Vec3::from(numbers).try_normalize().ok_or_else(|| Error::input("has no direction"))
}

pub(super) fn vector(element: &Element, name: &str) -> Result<Option<Vec3>> {
    element.read(name, |text| parse_array(text).map(Vec3::from_array))
}

/// The first number of an attribute.
pub(super) fn number(element: &Element, name: &str) -> Result<Option<f32>> {
    Ok(element.read(name, parse_numbers::<f32>)?.and_then(|numbers| numbers.first().copied()))
}

/// One of some words, of which the first is the default.
pub(super) fn choice(element: &Element, name: &str, words: &[&'static str]) -> Result<&'static str> {
    let index = element.read(name, |word| find_by_name("choice", word.trim(), words.iter().copied()))?;
    Ok(words[index.unwrap_or(0)])
}

/// An attribute that is unknown may come from a newer MuJoCo, unless it is nearly one that is known.
pub(super) fn check_names(element: &Element) -> Result<Vec<&str>> {
    let known = || KNOWN.split(' ').chain(ORIENTATIONS);
    let names = element.attributes.iter().map(|(name, _)| name.as_str());
    let unknown: Vec<&str> = names.filter(|name| known().all(|word| word != *name)).collect();
    for &name in &unknown {
        if let Some(meant) =
            nearest_name(name, known()).filter(|meant| strsim::damerau_levenshtein(name, meant) < 2)
        {
            return Err(element.error(format!("no attribute named `{name}` (did you mean `{meant}`?)")));
        }
    }
    Ok(unknown)
}
