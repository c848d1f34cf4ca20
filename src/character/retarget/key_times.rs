//! The times at which a clip is sampled so that straight lines between the samples follow it.

use crate::character::{Clip, Interpolation};

/// Keys nearer than this, in seconds, become one.
const SHORTEST_GAP: f32 = 1.0 / 250.0;
/// Longer gaps are filled. It lets 24 frames a second through as they are.
const LONGEST_GAP: f32 = 1.0 / 23.0;
const LONGEST_CUBIC_GAP: f32 = 1.0 / 61.0;
/// How long a step takes, in seconds: far less than a frame.
const STEP_SECONDS: f32 = 1e-4;

/// In rising order from 0 to the clip's end, or `None` if there would be more than `limit`.
pub(super) fn key_times(clip: &Clip, limit: usize) -> Option<Vec<f32>> {
    let is_cubic = clip.channels.iter().any(|channel| channel.interpolation == Interpolation::Cubic);
    let longest_gap = if is_cubic { LONGEST_CUBIC_GAP } else { LONGEST_GAP };
    let end = clip.duration();
    if end / longest_gap > limit as f32 {
        return None;
    }
    let mut keys: Vec<f32> = clip.channels.iter().flat_map(|channel| channel.times.iter().copied()).collect();
    keys.sort_unstable_by(f32::total_cmp);
    let (mut times, mut last) = (vec![0.0], 0.0);
    for key in keys {
        if key - last >= SHORTEST_GAP || key == end && last < end {
            let pieces = ((key - last) / longest_gap).ceil();
            times.extend((1..pieces as usize).map(|piece| last + (key - last) * piece as f32 / pieces));
            times.push(key);
            last = key;
        }
    }
    for channel in clip.channels.iter().filter(|channel| channel.interpolation == Interpolation::Step) {
        for (&time, pair) in channel.times.iter().skip(1).zip(channel.values.windows(2)) {
            if pair[0] != pair[1] && time > STEP_SECONDS {
                times.extend([(time - STEP_SECONDS).min(time.next_down()), time]);
            }
        }
    }
    times.sort_unstable_by(f32::total_cmp);
    times.dedup();
    (times.len() <= limit).then_some(times)
}
