//! Ending runs early.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

static INTERRUPTS: AtomicU64 = AtomicU64::new(0);
static IS_REPEAT: AtomicBool = AtomicBool::new(false);

thread_local! {
    static OWN_INTERRUPTS: Cell<u64> = const { Cell::new(0) };
}

/// Like [`interrupt`], for the run on this thread alone.
#[cfg(feature = "cli")]
pub(crate) fn interrupt_this_thread() {
    OWN_INTERRUPTS.set(OWN_INTERRUPTS.get() + 1);
}

fn interrupts() -> u64 {
    INTERRUPTS.load(Ordering::Relaxed) + OWN_INTERRUPTS.get()
}

/// Ends every run in progress a tenth of a simulated second from now, keeping its figures and outputs so far.
/// Later runs are not affected. It is meant for a signal handler, and returns whether it had already been called
/// since the last run began.
pub fn interrupt() -> bool {
    INTERRUPTS.fetch_add(1, Ordering::Relaxed);
    IS_REPEAT.swap(true, Ordering::Relaxed)
}

/// Detects the interrupts that come after a run began.
#[derive(Clone, Copy)]
pub(super) struct Interruption(u64);

impl Interruption {
    pub(super) fn from_now() -> Self {
        IS_REPEAT.store(false, Ordering::Relaxed);
        Self(interrupts())
    }

    pub(super) fn is_requested(self) -> bool {
        interrupts() != self.0
    }
}
