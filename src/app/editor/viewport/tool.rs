//! The viewport's tools.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
    ModelHeight,
    ModelScale,
}

/// Which of a joint's frames a gizmo acts on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Parent,
    Child,
    Both,
}
