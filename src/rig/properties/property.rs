//! What a row of the property table holds.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::unit::Unit;
use crate::geometry::{CollisionFilter, Pose};
use crate::rig::{AngularDrive, Motion, SpringKind};

/// One property of one part, with mutable access to its value.
pub(crate) struct Property<'a> {
    /// Its key in scenes, and its attribute or element in rig files.
    pub(crate) name: &'static str,
    pub(crate) accessor: Accessor<'a>,
    pub(crate) unit: Unit,
    /// The valid values of each of its numbers, as stored.
    pub(crate) range: RangeInclusive<f32>,
    /// The editor's tooltip, and the description in the schemas.
    pub(crate) help: &'static str,
    /// What validation messages call it.
    pub(crate) subject: &'static str,
    /// Its name in the editor. The label of a pose or a group is a prefix to those of its members.
    pub(crate) label: &'static str,
    pub(crate) section: Section,
    /// The editor sorts a section by this, and then in the order of the table.
    pub(crate) rank: i8,
    /// The editor hides it, because another property makes it meaningless.
    pub(crate) is_hidden: bool,
    /// It has no effect on hit and cloth colliders.
    pub(crate) is_physical: bool,
}

impl<'a> Property<'a> {
    pub(crate) fn new(name: &'static str, accessor: impl Into<Accessor<'a>>) -> Self {
        Self {
            name,
            accessor: accessor.into(),
            unit: Unit::NONE,
            range: f32::MIN..=f32::MAX,
            help: "",
            subject: name,
            label: "",
            section: Section::Holding,
            rank: 0,
            is_hidden: false,
            is_physical: false,
        }
    }

    pub(super) fn range(self, range: RangeInclusive<f32>, unit: Unit) -> Self {
        Self { range, unit, ..self }
    }

    pub(crate) fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub(crate) fn shown(self, section: Section, label: &'static str) -> Self {
        Self { section, label, ..self }
    }

    /// For a member of a group, which is shown in the group's section.
    pub(super) fn label(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    pub(super) fn subject(self, subject: &'static str) -> Self {
        Self { subject, ..self }
    }

    pub(super) fn shown_first(self) -> Self {
        Self { rank: -1, ..self }
    }

    pub(super) fn shown_last(self) -> Self {
        Self { rank: 1, ..self }
    }

    pub(super) fn hidden_if(self, is_hidden: bool) -> Self {
        Self { is_hidden, ..self }
    }

    pub(super) fn physical(self) -> Self {
        Self { is_physical: true, ..self }
    }

    /// The help and the unit, for the schemas.
    #[cfg(test)]
    pub(crate) fn description(&self) -> String {
        match self.unit.symbol {
            "" | "×" => self.help.to_owned(),
            symbol => format!("{} [{symbol}]", self.help),
        }
    }
}

/// A property's value, by kind.
pub(crate) enum Accessor<'a> {
    Flag(&'a mut bool),
    Count(&'a mut u32),
    Number(&'a mut f32),
    /// A number that can be switched off.
    Optional(OptionalNumber<'a>),
    /// A number that is taken from elsewhere unless it is set. A scene can set it, but not unset it.
    Inherited(OptionalNumber<'a>),
    Pair(&'a mut [f32; 2]),
    Vector(&'a mut Vec3),
    Choice(&'a mut dyn Choice),
    Pose(&'a mut Pose),
    /// The motion of each of several axes, and each axis's label, which ends in its letter.
    Motions(&'a mut [Motion], &'static [&'static str]),
    /// Written either as a motion and a [`twist_centre`](super::twist_centre), or as a minimum and a maximum.
    Twist {
        motion: &'a mut Motion,
        centre: &'a mut f32,
    },
    Filter(&'a mut CollisionFilter),
    /// A nested table or child element, such as a drive.
    Group(Vec<Property<'a>>),
    OptionalGroup(Box<dyn OptionalGroup + 'a>),
    /// The members of the drives along X, Y and Z.
    LinearDrives([Vec<Property<'a>>; 3]),
    /// One or two groups, which [`AngularDrive::properties`] gives. Those that a file names select the mode.
    AngularDrive(&'a mut AngularDrive, SpringKind),
}

macro_rules! accessors_from_fields {
    ($($variant:ident($field:ty)),*) => {$(
        impl<'a> From<&'a mut $field> for Accessor<'a> {
            fn from(field: &'a mut $field) -> Self {
                Self::$variant(field)
            }
        }
    )*};
}

accessors_from_fields!(
    Flag(bool),
    Count(u32),
    Number(f32),
    Pair([f32; 2]),
    Vector(Vec3),
    Pose(Pose),
    Filter(CollisionFilter)
);

pub(crate) struct OptionalNumber<'a> {
    pub(crate) value: &'a mut Option<f32>,
    /// The label of the editor's checkbox.
    pub(crate) toggle: &'static str,
    /// The value that ticking it gives.
    pub(crate) initial: f32,
}

/// An enum with no fields.
pub(crate) trait Choice {
    /// The variants' names in files.
    fn names(&self) -> &'static [&'static str];
    /// Their names in the editor.
    fn labels(&self) -> &'static [&'static str];
    fn index(&self) -> usize;
    fn select(&mut self, index: usize);
}

/// A group of plain numbers that can be switched off. Rig files list the numbers in order in one attribute, so a new
/// member would change the format.
pub(crate) trait OptionalGroup {
    fn is_on(&self) -> bool;
    /// Switching it on gives it values that are a useful start in the editor.
    fn switch(&mut self, is_on: bool);
    /// Switches it on with default values, for a file to fill in.
    fn reset(&mut self);
    /// Empty while it is off.
    fn members(&mut self) -> Vec<Property<'_>>;
}

pub(super) fn optional_group<'a, T: Copy + Default>(
    value: &'a mut Option<T>,
    initial: T,
    members: impl Fn(&mut T) -> Vec<Property<'_>> + 'a,
) -> Accessor<'a> {
    struct Group<'a, T, F> {
        value: &'a mut Option<T>,
        initial: T,
        members: F,
    }

    impl<T: Copy + Default, F: Fn(&mut T) -> Vec<Property<'_>>> OptionalGroup for Group<'_, T, F> {
        fn is_on(&self) -> bool {
            self.value.is_some()
        }

        fn switch(&mut self, is_on: bool) {
            *self.value = is_on.then(|| self.value.unwrap_or(self.initial));
        }

        fn reset(&mut self) {
            *self.value = Some(T::default());
        }

        fn members(&mut self) -> Vec<Property<'_>> {
            self.value.as_mut().map(&self.members).unwrap_or_default()
        }
    }

    Accessor::OptionalGroup(Box::new(Group { value, initial, members }))
}

/// The headings of the editor's inspector, in the order shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Section {
    Mass,
    Motion,
    Surface,
    Anchor,
    Limits,
    Holding,
    Tissue,
    Frames,
    Motor,
    AngularDrive,
    LinearDrives,
    DriveTarget,
    SwingLimit,
    TwistLimit,
    LinearLimit,
}

impl Section {
    pub(crate) const fn title(self) -> &'static str {
        match self {
            Self::Mass => "Mass",
            Self::Motion => "Motion",
            Self::Surface => "Surface",
            Self::Anchor => "Anchor",
            Self::Limits => "Limits",
            Self::Holding => "Holding",
            Self::Tissue => "Tissue",
            Self::Frames => "Frames",
            Self::Motor => "Motor (physics animation)",
            Self::AngularDrive => "Angular drive",
            Self::LinearDrives => "Linear drives",
            Self::DriveTarget => "Drive target",
            Self::SwingLimit => "At the swing limit",
            Self::TwistLimit => "At the twist limit",
            Self::LinearLimit => "At the slide limits",
        }
    }
}
