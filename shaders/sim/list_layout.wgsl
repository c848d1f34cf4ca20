// Each class of ragdoll has a list of those that take part in this step, in any order. A workgroup takes the next few
// from one list, so its lanes are all busy however the awake are scattered.
//
// `active_lists` starts with a head for each list. An entry has a ragdoll's first lane in the page, above its number of
// lanes less one. List 0 is of workgroups instead: each entry is another list, above a workgroup of that one.

// The words of a head. The first three are the size of a dispatch over the list.
const LIST_COLUMNS = 0u;
const LIST_ROWS = 1u;
const LIST_COUNT = 3u;
// The word of its first entry.
const LIST_FIRST = 4u;
const LIST_PER_WORKGROUP = 5u;
// The lists that its ragdolls go to while all their bodies are controlled, and while any is powered.
const LIST_IF_CONTROLLED = 6u;
const LIST_IF_POWERED = 7u;

const LISTED_LANE_MASK = (1u << LISTED_LANE_BITS) - 1u;

fn head_word(list: u32, word: u32) -> u32 {
    return list * LIST_HEAD_WORDS + word;
}
