//! Keeps track of how long work takes on the GPU, so that submissions can be kept short.

use std::time::{Duration, Instant};

/// A slow measurement is forgotten by this share with each that follows, and a quick one at once.
const MEMORY: f64 = 0.7;

/// An upper estimate of the time of one piece of work that is done again and again, such as a step.
pub(crate) struct Pacer {
    estimate: Duration,
    /// When the GPU last finished work that was being waited for.
    last_done: Instant,
}

impl Pacer {
    pub(crate) fn new(guess: Duration) -> Self {
        Self { estimate: guess, last_done: Instant::now() }
    }

    pub(crate) fn estimate(&self) -> Duration {
        self.estimate
    }

    /// `pieces` were submitted together, and were seen to be done at `now`. Unless they were waited for they may have
    /// been done long before, so their time is only a bound.
    pub(crate) fn note(&mut self, pieces: u32, submitted: Instant, now: Instant, was_waited_for: bool) {
        let each = now.duration_since(submitted.max(self.last_done)) / pieces.max(1);
        if was_waited_for {
            (self.estimate, self.last_done) = (each.max(self.estimate.mul_f64(MEMORY)), now);
        } else if submitted >= self.last_done {
            self.estimate = self.estimate.min(each);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Duration, Pacer};

    #[test]
    fn it_rises_at_once_falls_slowly_and_is_not_misled_by_an_idle_host() {
        let mut pacer = Pacer::new(Duration::from_millis(5));
        let start = pacer.last_done;
        let at = |ms: u64| start + Duration::from_millis(ms);
        pacer.note(1, at(0), at(1000), true);
        assert_eq!(pacer.estimate().as_millis(), 1000);
        // It was queued behind the first, so it took 100 ms.
        pacer.note(1, at(1), at(1100), true);
        assert_eq!(pacer.estimate().as_millis(), 700);
        pacer.note(1, at(2), at(1101), false);
        pacer.note(1, at(2000), at(60_000), false);
        assert_eq!(pacer.estimate().as_millis(), 700);
        pacer.note(4, at(60_000), at(60_040), false);
        assert_eq!(pacer.estimate().as_millis(), 10);
    }
}
