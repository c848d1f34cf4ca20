//! The names of a world's buffers.

/// Declares each buffer with the variables that shaders bind it as.
macro_rules! buffer_ids {
    ($($(#[$doc:meta])* $id:ident: $($variable:literal)|+;)*) => {
        /// One of a world's buffers.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum BufferId {
            $($(#[$doc])* $id,)*
        }

        impl BufferId {
            pub(crate) const ALL: &[Self] = &[$(Self::$id,)*];

            /// The buffer that a shader means by a variable of this name.
            pub(crate) fn of_variable(name: &str) -> Self {
                match name {
                    $($($variable)|+ => Self::$id,)*
                    _ => unreachable!("no buffer is called {name}"),
                }
            }
        }
    };
}

buffer_ids! {
    /// The current copy of the bodies, and the other.
    Bodies: "bodies";
    NextBodies: "next_bodies";
    Ragdolls: "ragdolls";
    Owners: "owners";
    Templates: "templates";
    Geometry: "geometry";
    Clips: "clips";
    EventTable: "event_table";
    Agents: "agents";
    AgentCapsules: "agent_capsules";
    AgentGrid: "agent_grid";
    ShotHits: "shot_hits";
    Log: "log_entries";
    Boxes: "boxes";
    Groups: "groups";
    Grid: "grid";
    Links: "links";
    Neighbours: "neighbours";
    GroupDispatch: "group_dispatch";
    SearchDispatch: "search_dispatch";
    Measurements: "measurements";
    Records: "records";
    Histograms: "histograms";
    Job: "job";
    Status: "status" | "overflow";
    TruncatedLoops: "truncated_loops";
    /// Each page has its own of the rest.
    Page: "page";
    SolverState: "solver_state";
    Pairs: "pairs";
    Manifolds: "manifolds";
    ActiveLists: "active_lists";
    ComplexBodies: "complex_bodies";
}

impl BufferId {
    pub(crate) fn is_paged(self) -> bool {
        self >= Self::Page
    }

    /// Whether it counts toward a world's memory. The rest are small, and pass a job's own numbers in and out.
    pub(crate) fn is_counted(self) -> bool {
        !matches!(
            self,
            Self::Job
                | Self::Status
                | Self::TruncatedLoops
                | Self::Page
                | Self::GroupDispatch
                | Self::SearchDispatch
                | Self::ActiveLists
                | Self::ShotHits
        )
    }
}
