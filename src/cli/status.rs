//! The exit status.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Done = 0,
    ExpectationFailed = 1,
    BadInput = 2,
    GpuFailed = 3,
    /// As a shell reports Ctrl-C.
    Interrupted = 130,
}
