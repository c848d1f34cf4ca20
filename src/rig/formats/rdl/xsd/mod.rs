//! Generates `schemas/rdl.xsd` and `schemas/rlx.xsd`. The templates beside this file hold the fixed structure, and the
//! property table supplies the rest.

use super::VERSION;
use super::parts::{default_body, default_joint};
use super::properties::LINEAR_DRIVES;
use crate::geometry::{CollisionFilter, Pose, Shape};
use crate::io::assert_generated;
use crate::io::xml::Element;
use crate::rig::properties::{Accessor, Choice, Property, twist_centre};
use crate::rig::{Collider, ControlJoint, ControlTarget};

#[test]
fn the_committed_schemas_are_current() {
    let presets: Vec<&str> = CollisionFilter::PRESETS.iter().map(|preset| preset.0).collect();
    let fill = |template: &str| {
        (template.replace("{version}", &VERSION.to_string()))
            .replace("{presets}", &presets.join("|"))
            .replace("{targets}", &ControlTarget::Bone.names().join("|"))
            .replace("{types}", &generated_types())
    };
    assert_generated("schemas/rdl.xsd", &fill(include_str!("rdl.template.xsd")));
    assert_generated("schemas/rlx.xsd", &fill(include_str!("rlx.template.xsd")));
}

fn generated_types() -> String {
    let required = |name: &str, kind: &str| attribute(name, kind).with("use", "required");
    let mut types = Types::default();

    let sets = ["colliders", "hit_colliders", "cloth_colliders"].map(|set| child(set, "colliders"));
    let children = [child("rest", "pose")].into_iter().chain(sets).chain([child("control", "control")]);
    let body = Content { children: children.collect(), attributes: vec![required("bone", "xs:string")] };
    types.add_complex("body", body, default_body("").properties());

    let ends = ["parent", "child"].map(|end| required(end, "xs:string"));
    let labels = [attribute("name", "xs:string"), attribute("number", "xs:positiveInteger")];
    let attributes = ends.into_iter().chain(labels).collect();
    types.add_complex(
        "joint",
        Content { children: Vec::new(), attributes },
        default_joint(0, 1).properties(),
    );

    let control = Content { children: Vec::new(), attributes: vec![required("to", "controlTarget")] };
    types.add_complex("control", control, ControlJoint::new(ControlTarget::Bone).properties());

    let mut collider = Content::default();
    for property in Collider::new(Shape::Sphere { radius: 1.0 }, Pose::IDENTITY).properties() {
        types.declare(property, &mut collider);
    }
    assert!(collider.children.is_empty(), "a collider's properties must be attributes");
    let group = Element::new("xs:attributeGroup");
    let attributes = [group.clone().with("ref", "pose")].into_iter().chain(collider.attributes);
    types.0.push(group.with("name", "collider").with_children(attributes));

    let document = Element::new("xs:schema").with_children(types.0).to_document();
    let lines = document.lines().filter(|line| line.starts_with(' '));
    lines.map(|line| expand_annotation(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

/// An [`Element`] cannot hold text, so an annotation is written with its text in an attribute and expanded here.
fn expand_annotation(line: &str) -> Option<String> {
    let (indent, text) = line.strip_suffix("\"/>")?.split_once("<xs:annotation text=\"")?;
    Some(format!("{indent}<xs:annotation><xs:documentation>{text}</xs:documentation></xs:annotation>"))
}

/// The declarations inside one complex type.
#[derive(Default)]
struct Content {
    children: Vec<Element>,
    attributes: Vec<Element>,
}

/// Top-level type definitions. A group's or a choice's type has the property's name.
#[derive(Default)]
struct Types(Vec<Element>);

impl Types {
    fn add(&mut self, definition: Element) {
        match self.0.iter().find(|other| other.get("name") == definition.get("name")) {
            Some(other) => assert_eq!(*other, definition, "two types have one name"),
            None => self.0.push(definition),
        }
    }

    fn add_complex(&mut self, name: &str, mut content: Content, properties: Vec<Property<'_>>) {
        properties.into_iter().for_each(|property| self.declare(property, &mut content));
        let all =
            (!content.children.is_empty()).then(|| Element::new("xs:all").with_children(content.children));
        let members = all.into_iter().chain(content.attributes);
        self.add(Element::new("xs:complexType").with("name", name).with_children(members));
    }

    fn declare(&mut self, property: Property<'_>, content: &mut Content) {
        let (name, description) = (property.name, property.description());
        let described = |declaration: Element| {
            declaration.with_children([Element::new("xs:annotation").with("text", &description)])
        };
        let kind = match property.accessor {
            Accessor::Flag(_) => "flag",
            Accessor::Count(_) => "xs:unsignedInt",
            Accessor::Number(_) => "xs:float",
            Accessor::Optional(_) | Accessor::Inherited(_) => "optionalNumber",
            Accessor::Pair(_) => "pair",
            Accessor::Vector(_) => "vector",
            Accessor::Filter(_) => "collision",
            Accessor::Motions([_, _], _) => "twoMotions",
            Accessor::Motions([_, _, _], _) => "threeMotions",
            Accessor::Motions(..) => panic!("the template has no type for `{name}`"),
            Accessor::OptionalGroup(mut group) => {
                group.reset();
                assert_eq!(group.members().len(), 2, "the template has no type for `{name}`");
                "optionalPair"
            }
            Accessor::Choice(choice) => {
                let pattern = Element::new("xs:pattern").with("value", choice.names().join("|"));
                let words = Element::new("xs:restriction").with("base", "xs:token").with_children([pattern]);
                self.add(Element::new("xs:simpleType").with("name", name).with_children([words]));
                name
            }
            Accessor::Twist { centre, .. } => {
                content.attributes.push(described(attribute(name, "twist")));
                return self.declare(twist_centre(centre), content);
            }
            Accessor::Pose(_) => return content.children.push(described(child(name, "pose"))),
            Accessor::Group(members) => {
                self.add_complex(name, Content::default(), members);
                return content.children.push(described(child(name, name)));
            }
            Accessor::LinearDrives([members, ..]) => {
                self.add_complex(name, Content::default(), members);
                return content.children.extend(LINEAR_DRIVES.map(|axis| described(child(axis, name))));
            }
            Accessor::AngularDrive(drive, kind) => {
                for mut mode in drive.modes() {
                    mode.properties(kind).into_iter().for_each(|drive| self.declare(drive, content));
                }
                return;
            }
        };
        content.attributes.push(described(attribute(name, kind)));
    }
}

fn attribute(name: &str, kind: &str) -> Element {
    Element::new("xs:attribute").with("name", name).with("type", kind)
}

fn child(name: &str, kind: &str) -> Element {
    Element::new("xs:element").with("name", name).with("type", kind).with("minOccurs", "0")
}
