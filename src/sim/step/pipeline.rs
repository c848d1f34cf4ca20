//! A whole step: its phases in order, and the stages of each.

use crate::sim::pack::Features;

/// What a kernel has an invocation for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Each {
    GridSlot,
    Group,
    Lane,
    /// Every lane, or none while all sleep.
    SearchedLane,
    /// These take a dispatch for each page.
    PageLane,
    ActiveLane,
    Ragdoll,
    /// A body that has a complex pair.
    ComplexBody,
    Page,
}

/// What a stage does.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    /// Runs the shader of this path.
    Kernel(&'static str, Each),
    /// Runs it so many times on each ragdoll, with `PASS_PARITY` 0 and 1 in turn.
    Passes(&'static str, u32),
    /// Solves the complex pairs, and then runs the shader of this path once for each class of ragdoll.
    Classes(&'static str),
    /// Writes what the host has sent, with a dispatch for each buffer.
    HostWrites,
    /// Runs the query pipeline on the shots that are due.
    Shots,
}

/// Declares each phase and its stages: what each does, and whether a world's features call for it.
macro_rules! pipeline {
    ($features:ident; $($(#[$doc:meta])* $phase:ident { $($stage:ident = $work:expr, if $is_needed:expr;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Phase {
            $($(#[$doc])* $phase,)*
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Stage {
            $($($stage,)*)*
        }

        impl Phase {
            fn stages(self) -> &'static [Stage] {
                match self {
                    $(Self::$phase => &[$(Stage::$stage,)*],)*
                }
            }
        }

        impl Stage {
            pub(crate) const ALL: &[Self] = &[$($(Self::$stage,)*)*];

            pub(crate) fn work(self) -> Work {
                use {Each::*, Work::*};
                [$($($work,)*)*][self as usize]
            }

            pub(crate) fn is_needed(self, $features: Features) -> bool {
                [$($($is_needed,)*)*][self as usize]
            }
        }
    };
}

pipeline! {
    features;
    /// Brings in what comes from outside.
    Input {
        WriteHostData = HostWrites, if features.events;
        CastShots = Shots, if features.damage;
    }
    /// Decides what each ragdoll does. Its stages are cut into `slices` when they have much to do.
    Control {
        ApplyDamage = Kernel("sim/control/apply_damage", Ragdoll), if features.damage;
        ApplyEvents = Kernel("sim/control/apply_events", Ragdoll), if features.events;
    }
    /// Moves the controlled characters that are solid, each as a whole.
    Agents {
        UpdateAgents = Kernel("sim/agents/update_agents", Ragdoll), if features.agents;
        React = Kernel("sim/reactions/react", Ragdoll), if features.agents;
        ClearAgentGrid = Kernel("sim/agents/clear_agent_grid", GridSlot), if features.agents;
        IndexAgents = Kernel("sim/agents/index_agents", Ragdoll), if features.agents;
        Steer = Kernel("sim/agents/steer", Ragdoll), if features.agents;
        SeparateAgents = Passes("sim/agents/separate_agents", 4), if features.agents;
        MoveAgents = Kernel("sim/agents/move_agents", Ragdoll), if features.agents;
        PushProps = Kernel("sim/agents/push_props", Ragdoll), if features.agents && features.contacts.swept;
    }
    /// Finds where the animation wants each body.
    Animation {
        SnapToGround = Kernel("sim/control/snap_to_ground", Ragdoll), if features.animation && features.contacts.level;
        Animate = Kernel("sim/animate/animate", PageLane), if features.animation;
        PoseReactions = Kernel("sim/reactions/pose_reactions", Ragdoll), if features.agents;
        PlaceLimbs = Kernel("sim/agents/place_limbs", Ragdoll), if features.agents;
    }
    /// Finds the groups of bodies that are near each other.
    Broad {
        Clear = Kernel("sim/broad/clear", GridSlot), if true;
        FindAwake = Kernel("sim/sleep/find_awake", Ragdoll), if features.sleep;
        Bounds = Kernel("sim/broad/bounds", SearchedLane), if true;
        LinkLevels = Kernel("sim/broad/link_levels", Group), if true;
        Neighbours = Kernel("sim/broad/neighbours", Group), if true;
    }
    /// Wakes the sleepers that may be touched, and lists the ragdolls of each class that the rest of the step runs on.
    Waking {
        Wake = Kernel("sim/sleep/wake", SearchedLane), if features.sleep;
        ClearLists = Kernel("sim/sleep/clear_lists", Page), if features.has_dynamic_lists() || features.contacts.has_complex_pairs();
        BuildActiveList = Kernel("sim/sleep/build_active_list", Ragdoll), if features.has_dynamic_lists();
        WokenNeighbours = Kernel("sim/sleep/woken_neighbours", Group), if features.sleep;
    }
    /// Lists each body's contacts.
    Narrow {
        Pairs = Kernel("sim/broad/pairs", ActiveLane), if true;
        ListComplex = Kernel("sim/contacts/list_complex_bodies", ActiveLane), if features.contacts.has_complex_pairs();
        Manifolds = Kernel("sim/contacts/find_manifolds", ComplexBody), if features.contacts.shapes;
        Statics = Kernel("sim/contacts/find_statics", ActiveLane), if features.contacts.has_statics();
    }
    /// Finds the errors that the last step left, from what the narrow phase has seen.
    Measuring {
        Measure = Kernel("sim/metrics/measure", ActiveLane), if true;
    }
    /// Finds the errors of the present state, by searches of its own.
    Sampling {
        Sample = Kernel("sim/metrics/sample", Lane), if true;
        MeasureAgents = Kernel("sim/metrics/measure_agents", Ragdoll), if features.agents;
    }
    /// Adds those errors to the figures, and to each ragdoll's outcome.
    Recording {
        Record = Kernel("sim/metrics/record", Ragdoll), if true;
    }
    /// Moves the bodies. Its stage runs once for each substep.
    Solve {
        Substep = Classes("sim/solve/substep"), if true;
    }
    /// Corrects the result, notes what happened, and puts the still ones to sleep.
    Ending {
        CloseJoints = Kernel("sim/solve/close_joints", ActiveLane), if features.closes_joints();
        ClampTunnelling = Kernel("sim/contacts/clamp_tunnelling", ActiveLane), if features.contacts.level;
        SenseBodies = Kernel("sim/agents/sense_bodies", Ragdoll), if features.agents;
        GiveWay = Kernel("sim/agents/give_way", Ragdoll), if features.agents;
        EndStep = Kernel("sim/control/end_step", Ragdoll), if features.has_end_step();
    }
    /// Remembers the positions that the end speed is measured from.
    Marking {
        Mark = Kernel("sim/metrics/mark", Lane), if true;
    }
}

/// The three things that a world asks of the GPU.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum JobKind {
    Step,
    Sample,
    Mark,
}

impl JobKind {
    /// A job that overflowed a pool is resumed from the broad phase once the pool has grown. So every stage from
    /// there to the last that can overflow must give the same result when it is run again.
    fn phases(self, is_measured: bool, is_resumed: bool) -> Vec<Phase> {
        use Phase::*;
        let mut phases = match self {
            Self::Step => vec![
                Input, Control, Agents, Animation, Broad, Waking, Narrow, Measuring, Recording, Solve, Ending,
            ],
            Self::Sample => vec![Broad, Sampling, Recording],
            Self::Mark => vec![Marking],
        };
        phases.retain(|phase| match phase {
            Input | Control | Agents | Animation => !is_resumed,
            Measuring | Recording => is_measured,
            _ => true,
        });
        phases
    }

    /// In order, and only those that a world needs.
    pub(crate) fn stages(self, features: Features, is_measured: bool, is_resumed: bool) -> Vec<Stage> {
        let all = self.phases(is_measured, is_resumed).into_iter().flat_map(Phase::stages).copied();
        all.filter(|stage| stage.is_needed(features)).collect()
    }
}

impl Stage {
    pub(crate) fn shader(self) -> Option<&'static str> {
        match self.work() {
            Work::Kernel(shader, _) | Work::Passes(shader, _) | Work::Classes(shader) => Some(shader),
            Work::HostWrites | Work::Shots => None,
        }
    }

    /// That of its shader, as benchmarks show it.
    pub(crate) fn name(self) -> &'static str {
        self.shader().and_then(|shader| shader.rsplit('/').next()).unwrap_or_default()
    }
}
