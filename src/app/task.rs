//! Work that would freeze the window, done on a thread of its own.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The shortest and longest intervals between polls. Each costs a frame, so they get rarer as the work goes on.
const POLL_INTERVALS: [Duration; 2] = [Duration::from_millis(30), Duration::from_secs(1)];

/// At most one piece of work at a time.
pub(super) struct Task<T>(Option<(Instant, JoinHandle<T>)>);

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Task<T> {
    /// Waits for any work that is running, and drops its result.
    pub(super) fn start(&mut self, work: impl FnOnce() -> T + Send + 'static) {
        *self = Self(Some((Instant::now(), std::thread::spawn(work))));
    }

    pub(super) fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Returns the result once it is ready, and requests repaints until then.
    pub(super) fn poll(&mut self, context: &egui::Context) -> Option<T> {
        context.request_repaint_after(
            (self.0.as_ref()?.0.elapsed() / 4).clamp(POLL_INTERVALS[0], POLL_INTERVALS[1]),
        );
        let (_, thread) = self.0.take_if(|(_, thread)| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

/// A driver can crash if the program ends while a thread is inside it.
impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.0.take().map(|(_, thread)| thread.join());
    }
}
