//! Keys that the other keys of their table contradict or make useless.

/// The key at fault, and why.
pub(crate) type Conflict = (&'static str, &'static str);

/// The first conflict whose condition holds. Each item is a key, the condition and the cause.
pub(crate) fn first_conflict(
    conflicts: impl IntoIterator<Item = (&'static str, bool, &'static str)>,
) -> Option<Conflict> {
    conflicts.into_iter().find(|&(_, holds, _)| holds).map(|(key, _, cause)| (key, cause))
}
