//! The library's enums as the values of flags.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::export::{BakeLayout, BakeTexture};
use crate::render::{Colouring, Show};
use crate::rig::ColliderKind;
use crate::sim::Quality;

/// Gives each variant its name and its help.
macro_rules! choices {
    ($($choice:ty { $($variant:ident: $name:literal, $help:literal;)* })*) => {$(
        impl ValueEnum for $choice {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant,)*]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($name).help($help),)*
                })
            }
        }
    )*};
}

choices! {
    Quality {
        Fast: "fast", "6 substeps";
        Default: "default", "8 substeps";
        High: "high", "16 substeps";
    }
    ColliderKind {
        Capsule: "capsule", "The fastest to simulate";
        Box: "box", "A box along the limb";
        Sphere: "sphere", "A ball of the capsule's volume";
        Cylinder: "cylinder", "A cylinder of the capsule's volume";
        Hull: "hull", "The convex hull of the skin";
    }
    BakeLayout {
        Crowd: "crowd", "Every ragdoll where it is, in one animation";
        Deaths: "deaths", "One skeleton for each character, with a clip for each death that starts at the origin";
        Poses: "poses", "Every ragdoll in its last pose, with no animation";
    }
    BakeTexture {
        Bones: "bones", "A matrix for each bone, which suits whole crowds";
        Vertices: "vertices", "An offset and a normal for each vertex, in OpenVAT's layout";
    }
    Show {
        Skins: "skins", "Their characters' meshes";
        Colliders: "colliders", "What the solver sees";
        Both: "both", "See-through colliders over the skins: orange where they stand out, and blue where they are inside";
    }
    Colouring {
        Ragdoll: "ragdoll", "Each ragdoll has its own, and skins keep their materials";
        Mode: "mode", "Blue is controlled, yellow powered and red limp";
        Speed: "speed", "From blue at rest to red at 10 m/s";
        Sleep: "sleep", "Orange is awake and slate asleep";
        Error: "error", "From blue to red at a 20 mm gap, 10° past a limit or a 40 mm overlap, in the last sample";
    }
}
