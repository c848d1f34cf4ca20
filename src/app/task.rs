//! Work that would freeze the window, done on a thread of its own.

use std::thread::JoinHandle;
use std::time::Duration;

const LOOK_EVERY: Duration = Duration::from_millis(30);

/// At most one piece of work at a time.
pub(super) struct Task<T>(Option<JoinHandle<T>>);

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Task<T> {
    /// Waits for any work that is running, and drops its result.
    pub(super) fn start(&mut self, work: impl FnOnce() -> T + Send + 'static) {
        self.0.take().map(JoinHandle::join);
        self.0 = Some(std::thread::spawn(work));
    }

    pub(super) fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// The result, once. Until then it keeps frames coming.
    pub(super) fn poll(&mut self, context: &egui::Context) -> Option<T> {
        if self.is_running() {
            context.request_repaint_after(LOOK_EVERY);
        }
        let thread = self.0.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

/// A driver can crash if the program ends while a thread is inside it.
impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}
