//! Constants that are declared once, here, and written at the top of each shader that uses them.

use crate::gpu::layout::declare_constants;
use crate::level::{self, Backing};
use crate::rig::Segment;

declare_constants! {
    plain_constants;
    NONE: u32 = u32::MAX;
    /// Metres in one unit of a fixed-point position.
    POSITION_UNIT: f32 = 1.0 / (1 << 20) as f32;
    /// Metres from the origin to where a ragdoll is taken out, short of the 2,048 at which positions would wrap.
    WORLD_EDGE: f32 = 2000.0;
    /// A range, in radians or metres, that is never reached.
    UNLIMITED: f32 = 1e6;
    /// In metres: what the defaults are tuned for.
    HUMAN_SIZE: f32 = 1.8;
    /// A ragdoll with more health than this was given none.
    IMMORTAL: f32 = 0.5 * f32::MAX;

    TEMPLATE_MASK: u32 = (1 << SPLIT_SHIFT) - 1;
    /// The most templates side by side in `template_rows`, and the rows that each has.
    TEMPLATE_COLUMNS: u32 = 2048;
    TEMPLATE_ROWS: u32 = 12;
    SPLIT_SHIFT: u32 = 14;
    SPLIT_MASK: u32 = (1 << 6) - 1;
    /// In `Body::info`: the lane belongs to a ragdoll that is in the world.
    LIVE: u32 = 1 << 20;
    /// The lane has a body that collides.
    SOLID: u32 = 1 << 21;
    /// It is to be taken out. Isolation means nothing then, so that bit tells the two causes apart: see `fault_of`.
    FAULTS: u32 = 1 << 22;
    LEFT_WORLD: u32 = FAULTS;
    NOT_FINITE: u32 = FAULTS | ISOLATED;
    /// The lane's joint has broken.
    BROKEN: u32 = 1 << 23;
    /// The body's mode; with neither it is limp.
    POWERED: u32 = 1 << 24;
    CONTROLLED: u32 = 1 << 25;
    /// While it is powered, its joint has no angular limits.
    EASY: u32 = 1 << 26;
    /// The same bit while it is controlled: it moves with an agent.
    OF_AGENT: u32 = EASY;
    NO_SELF_COLLISION: u32 = 1 << 27;
    ASLEEP: u32 = 1 << 28;
    /// It woke or spawned in this step, and has no pairs from the last.
    WOKEN: u32 = 1 << 29;
    /// It wakes the sleepers that it touches.
    MOVING: u32 = 1 << 30;
    /// Its ragdoll meets no other.
    ISOLATED: u32 = 1 << 31;

    /// In `Shape::flags`: the body is just its capsule, and it is a whole rig.
    ONE_CAPSULE: u32 = 1;
    SINGLE_BODY: u32 = 2;
    /// Its rig has no joints.
    UNJOINTED: u32 = 4;
    /// A joint locks it to another body, as a sword is to a hand.
    WELDED: u32 = 8;
    /// In `Measurement::flags`: the body's core has been outside all that is solid, it has crossed for good, and it is inside.
    WAS_CLEAR: u32 = 1;
    CROSSED: u32 = 1 << 1;
    WRONG_SIDE: u32 = 1 << 2;
    /// The lane's joint was measured.
    JOINTED: u32 = 1 << 3;
    /// A simulated body is pressed into a prop. It may come back out the way that it went in.
    PRESSED_IN: u32 = 1 << 4;
    /// Both bodies of the lane's joint were controlled when it was last measured.
    WAS_IDLE: u32 = 1 << 5;
    /// Above those, the joint's allowances of gap and angle, each in so many bits and units: see `sim/animate/allowance`.
    ALLOWANCE_SHIFT: u32 = 8;
    ALLOWANCE_BITS: u32 = 12;
    ALLOWED_GAP_UNIT: f32 = 1.0 / 8192.0;
    ALLOWED_ANGLE_UNIT: f32 = 1.0 / 1024.0;

    /// In `Template::flags`.
    COLLIDES: u32 = 1;
    ALWAYS_CONTROLLED: u32 = 2;
    /// It is kinematic, and its rig's one clip is its path.
    ON_PATH: u32 = 4;
    /// It is a biped's left or right thigh.
    LEFT_THIGH: u32 = 8;
    RIGHT_THIGH: u32 = 16;
    /// It is the upper body of a leg that an agent places.
    STARTS_LEG: u32 = 32;
    /// `Template::segment`.
    TRUNK: u32 = Segment::Trunk as u32;
    HEAD: u32 = Segment::Head as u32;
    LIMB: u32 = Segment::Limb as u32;
    THIGH: u32 = Segment::Thigh as u32;
    SHIN: u32 = Segment::Shin as u32;
    FOOT: u32 = Segment::Foot as u32;
    ACCESSORY: u32 = Segment::Accessory as u32;

    /// In `JointTemplate::flags`: the two swing limits make one ellipse.
    CONE: u32 = 1;
    /// Its springs, or its motor, are accelerations.
    ACCELERATION: u32 = 1 << 1;
    MOTOR_ACCELERATES: u32 = 1 << 2;
    SLERP: u32 = 1 << 3;
    UNPROJECTED: u32 = 1 << 4;
    /// Its two bodies collide once it has broken.
    RELEASES: u32 = 1 << 5;
    SETS_STIFF: u32 = 1 << 6;
    BREAKS_OFF: u32 = 1 << 7;
    /// Its child is not simulated, and is carried in the animated pose.
    FOLLOWS: u32 = 1 << 8;
    /// The gap that a step leaves in it is closed by `close_joints`.
    CLOSES: u32 = 1 << 9;
    /// A control joint's parent is the animated bone, not the world.
    TO_BONE: u32 = 1 << 9;
    BREAKS_AT_DEATH: u32 = 1 << 10;
    /// In N or N m: a maximum that is never reached.
    UNBOUNDED_FORCE: f32 = 1e15;
    /// What a motor with no maximum torque of its own can do to its limb, in rad/s².
    MOTOR_ACCELERATION: f32 = 400.0;
    /// The metres that a controlled body gives way by, at scale 1.
    MAX_YIELD: f32 = 0.08;

    /// In the word of `COLUMN_FACTORS`.
    MOTOR_ON: u32 = 1;
    TIED_TO_BONE: u32 = 1 << 1;
    CONTROL_BROKEN: u32 = 1 << 2;
    ALL_FORCES: u32 = 1 << 3;
    ALL_ACCELERATIONS: u32 = 1 << 4;
    START_FROM_BIND: u32 = 1 << 5;
    START_FROM_NEXT: u32 = 1 << 6;
    BREAK_LOGGED: u32 = 1 << 7;
    CONTROL_BREAK_LOGGED: u32 = 1 << 8;
    BLOCK_LOGGED: u32 = 1 << 9;
    /// It is powered only until it has recovered from a shot.
    SWAYING: u32 = 1 << 10;
    /// Its joint has just been handed to physics; it has an allowance for the pose that it was in then.
    HANDED_OVER: u32 = 1 << 11;
    HAS_ALLOWANCE: u32 = 1 << 12;
    /// Its body is yet to get out of what the clip left it in.
    EASING_OUT: u32 = 1 << 13;
    /// It is an agent's, and is powered only while something is in its way or it reacts: see `sim/agents/compliance`.
    COMPLIANT: u32 = 1 << 14;
    FALL_LOGGED: u32 = 1 << 15;
    GETTING_UP_LOGGED: u32 = 1 << 16;

    /// The most bodies in a group of the broad phase.
    GROUP_SIZE: u32 = 32;
    /// The bits of a position that the broad phase's boxes drop, and the metres in their unit.
    BOX_SHIFT: u32 = 13;
    BOX_UNIT: f32 = POSITION_UNIT * (1 << BOX_SHIFT) as f32;

    /// In m/s: a body this fast is not still, and wakes what it may touch without having to get anywhere first.
    THROWN_SPEED: f32 = 1.0;
    /// In `Ragdoll::flags`.
    PRESENT: u32 = 1;
    /// It is yet to be spawned.
    WAITING: u32 = 1 << 1;
    /// It is removed at the end of this step.
    LEAVING: u32 = 1 << 2;
    SLEEPS: u32 = 1 << 3;
    TO_WAKE: u32 = 1 << 4;
    /// Some of its bodies follow its owner.
    FOLLOWS_OWNER: u32 = 1 << 5;
    BLOCKED: u32 = 1 << 6;
    DIES_WHEN_BLOCKED: u32 = 1 << 7;
    DEAD: u32 = 1 << 8;
    JUST_DIED: u32 = 1 << 9;
    ON_LEVEL: u32 = 1 << 10;
    /// An event or a shot has changed its velocity since it was last measured.
    PUSHED: u32 = 1 << 11;
    /// It was spawned while the world ran, into a slot that events may list for another.
    SPAWNED_LATE: u32 = 1 << 12;
    /// It is dead, and its muscle tone is fading.
    DYING: u32 = 1 << 13;
    /// A blast has knocked it down since damage was last dealt.
    JUST_FELLED: u32 = 1 << 14;
    /// It is an agent whenever its root is controlled.
    CAN_WALK: u32 = 1 << 15;
    /// Its `Agent` is still that of its slot's last ragdoll.
    NEW_SPAWN: u32 = 1 << 16;
    /// An event has given it a clip in this step.
    CLIP_CHANGED: u32 = 1 << 17;
    /// It has been knocked down, and will get up by itself.
    GETS_UP: u32 = 1 << 18;
    ARRIVED: u32 = 1 << 19;
    /// It has left the ground, and is not yet back on its feet.
    AIRBORNE: u32 = 1 << 20;
    /// These two last for one step.
    JUST_KNOCKED_DOWN: u32 = 1 << 21;
    JUST_GOT_UP: u32 = 1 << 22;

    /// In `ReactionSettings::enabled`.
    REACTS_STAGGER: u32 = 1;
    REACTS_BRACE: u32 = 1 << 1;
    REACTS_FLAIL: u32 = 1 << 2;
    REACTS_CURL: u32 = 1 << 3;
    REACTS_FLINCH: u32 = 1 << 4;
    REACTS_CLUTCH: u32 = 1 << 5;
    REACTS_LIMP: u32 = 1 << 6;
    REACTS_WRITHE: u32 = 1 << 7;
    REACTS_GET_UP: u32 = 1 << 8;
    /// The clips that a humanoid is lent for reacting, from `Walker::first_pose` on.
    POSE_BRACE_FRONT: u32 = 0;
    POSE_BRACE_BACK: u32 = 1;
    POSE_FLAIL: u32 = 2;
    POSE_CURL: u32 = 3;
    POSE_WRITHE: u32 = 4;
    POSES: u32 = 5;

    /// In `Agent::flags`: it is on its feet; it is waiting to get up; and physics has moved it at some time.
    AGENT_ACTIVE: u32 = 1;
    AGENT_DOWN: u32 = 1 << 1;
    WAS_SIMULATED: u32 = 1 << 2;
    AGENT_ISOLATED: u32 = 1 << 3;
    /// Of the clip that it was given: it loops; it is a gait that was given no speed; and its speed now chooses the clip.
    CLIP_LOOPS: u32 = 1 << 4;
    ON_THE_SPOT: u32 = 1 << 5;
    FOLLOWS_SPEED: u32 = 1 << 6;
    /// It is playing a clip that gets it up.
    RISING: u32 = 1 << 7;
    /// It has yet to look round, and its feet have been placed.
    JUST_STOOD: u32 = 1 << 8;
    FEET_PLACED: u32 = 1 << 9;
    /// A planted foot bears it; a hand does; and a planted foot has been left so far behind that it must take a step.
    HAS_FOOTHOLD: u32 = 1 << 10;
    HANGS: u32 = 1 << 11;
    MUST_STEP: u32 = 1 << 12;
    /// It falls in the next step: over something, or of a blow or a drop.
    TRIPPED: u32 = 1 << 13;
    OVERCOME: u32 = 1 << 14;
    /// Its feet have the heights of bodies under them.
    NEAR_BODIES: u32 = 1 << 15;
    HAS_ROOM: u32 = 1 << 16;
    SEES_ENEMY: u32 = 1 << 17;
    /// A foot may reach a wall of the level in this step.
    NEAR_WALL: u32 = 1 << 18;
    /// What it holds may reach another agent.
    NEAR_AGENT: u32 = 1 << 19;
    /// It has nowhere to go.
    IDLES: u32 = 1 << 20;
    /// It has the clips for reacting, and has something to react to.
    HUMANOID: u32 = 1 << 21;
    REACTS: u32 = 1 << 22;
    STAGGERS: u32 = 1 << 23;
    /// It is down, and a foot is going over it.
    TRAMPLED: u32 = 1 << 24;
    /// It was lying, and is not yet on its feet.
    HAS_LAIN: u32 = 1 << 25;
    /// `Agent::order`.
    NO_ORDER: u32 = 0;
    ORDER_GOAL: u32 = 1;
    ORDER_ROUTE: u32 = 2;
    ORDER_FLEE: u32 = 3;
    ORDER_CHASE: u32 = 4;
    WALKABLE: f32 = level::WALKABLE;
    /// In m/s: a person who is jolted by more than this falls.
    TOPPLING_SPEED: f32 = 2.0;
    /// The most bodies that an agent keeps clear of; the most agents; and the most walls, with those bodies.
    MAX_OBSTACLES: u32 = 3;
    MAX_NEAR: u32 = 8;
    MAX_WALLS: u32 = MAX_OBSTACLES + 4;
    MAX_LEGS: u32 = 12;
    /// The points at which a get-up clip can be joined, and the share of it between two.
    CLIP_ENTRIES: u32 = 6;
    ENTRY_SPACING: f32 = 0.1;
    /// The crowds that can be made for, and the members of each that are looked for from afar.
    TARGET_CROWDS: u32 = 256;
    CROWD_SAMPLES: u32 = 32;

    /// In `Record::flags`. The first seven are counted in the sums from `SUM_FLAGGED` on.
    TUNNELLED: u32 = 1;
    STUCK: u32 = 1 << 1;
    TWITCHING: u32 = 1 << 2;
    FLUNG: u32 = 1 << 3;
    BENT_BACKWARDS: u32 = 1 << 4;
    KNOCKED_DOWN: u32 = 1 << 5;
    CONTORTED: u32 = 1 << 6;
    COUNTED_FLAGS: u32 = 7;
    /// It has been measured, and it was asleep the last time.
    SEEN: u32 = 1 << 7;
    SEEN_ASLEEP: u32 = 1 << 8;
    LOST: u32 = 1 << 9;
    DIED: u32 = 1 << 10;
    /// Joules a kilogram in one unit of the sum of kinetic energies.
    ENERGY_UNIT: f32 = 1.0 / 1024.0;

    /// How a track is interpolated, if not linearly.
    STEP: u32 = 1;
    CUBIC: u32 = 2;

    TRIGGER_TIME: u32 = 0;
    TRIGGER_HIT: u32 = 1;
    TRIGGER_ENTER: u32 = 2;
    TRIGGER_MARK: u32 = 3;
    TRIGGER_DEATH: u32 = 4;
    TRIGGER_ARRIVE: u32 = 5;
    TRIGGER_AIRBORNE: u32 = 6;
    TRIGGER_CRUSH: u32 = 7;
    TRIGGER_KNOCKED_DOWN: u32 = 8;
    TRIGGER_GOT_UP: u32 = 9;
    NO_REGION: u32 = 0;
    BALL: u32 = 1;
    BOX: u32 = 2;
    ACTION_MODE: u32 = 0;
    ACTION_PLAY: u32 = 1;
    ACTION_TRAVEL: u32 = 2;
    ACTION_STRENGTH: u32 = 3;
    ACTION_PRESET: u32 = 4;
    ACTION_BLAST: u32 = 5;
    ACTION_PUSH: u32 = 6;
    ACTION_IMPULSE: u32 = 7;
    ACTION_BREAK: u32 = 8;
    ACTION_HOLD: u32 = 9;
    ACTION_LET_GO: u32 = 10;
    ACTION_SPRINGS: u32 = 11;
    ACTION_GRAVITY: u32 = 12;
    ACTION_STIFFNESS: u32 = 13;
    ACTION_RIGIDITY: u32 = 14;
    ACTION_SELF_COLLISION: u32 = 15;
    ACTION_SPAWN: u32 = 16;
    ACTION_REMOVE: u32 = 17;
    ACTION_WAKE: u32 = 18;
    ACTION_DAMAGE: u32 = 19;
    ACTION_BLAST_DAMAGE: u32 = 20;
    ACTION_SHATTER: u32 = 21;
    ACTION_KILL: u32 = 22;
    /// These are for agents.
    ACTION_STEER: u32 = 23;
    ACTION_GRIP: u32 = 24;
    ACTION_KNOCK_DOWN: u32 = 25;
    LOG_JOINT_BROKE: u32 = 0;
    LOG_CONTROL_BROKE: u32 = 1;
    LOG_TRIGGERED: u32 = 2;
    LOG_BLOCKED: u32 = 3;
    LOG_SHOT: u32 = 4;
    LOG_DIED: u32 = 5;
    LOG_KNOCKED_DOWN: u32 = 6;
    LOG_GOT_UP: u32 = 7;
    LOG_RIG_SHIFT: u32 = 8;

    /// The columns of `solver_state` that every world has. `Columns` places the rest.
    COLUMN_VELOCITY: u32 = 0;
    COLUMN_SPIN: u32 = 1;
    COLUMN_GROUND: u32 = 2;
    COLUMN_JOINT: u32 = 4;
    /// The loaded contacts that a sleeping body remembers.
    CACHED_PAIRS: u32 = 6;
    /// Marks the partner of the last pair in a body's list.
    LAST_PAIR: u32 = 1 << 31;
    /// Up to `EXACT_SPLIT` a body's count of contacts is exact, and then it goes in strides.
    EXACT_SPLIT: u32 = 32;
    SPLIT_STRIDE: u32 = 16;
    /// A manifold's slots, and where its first has the number of points: see `sim/contacts/manifolds`.
    HEAD_SLOTS: u32 = 3;
    POINT_SLOTS: u32 = 3;
    POINTS_SHIFT: u32 = 28;
    /// The low bits of the first word of a body's static contacts, which count them.
    COUNT_BITS: u32 = 4;
    /// A stored position drops its top bits, which leaves 16 m that a float holds exactly.
    SLEEP_POSE_BITS: u32 = 8;

    /// A collider's rows in `geometry`, and the kinds of its core.
    COLLIDER_ROWS: u32 = 4;
    CORE_BOX: u32 = 0;
    CORE_CYLINDER: u32 = 1;
    CORE_HULL: u32 = 2;
    /// Cells along each side of a hull's cube of directions, and in all of it.
    HULL_GRID: u32 = 8;
    HULL_CELLS: u32 = 6 * HULL_GRID * HULL_GRID;
    /// Leaves room for a link even if every face of the largest hull is in every cell, and above it for any face's row.
    FACE_SHIFT: u32 = 20;
    /// The rows of the level's header, after which its nodes start.
    FIRST_NODE: u32 = 2;
    LEAF: u32 = level::LEAF;
    BACKING_OPEN: u32 = Backing::Open as u32;
    BACKING_EARTH: u32 = Backing::Earth as u32;

    /// The words of an active list's head, which `sim/active_list` describes.
    LIST_HEAD_WORDS: u32 = 8;
    /// Where an entry of list 0 has its list, above its workgroup there.
    LIST_SHIFT: u32 = 22;
    /// The low bits of another list's entry, or of `Ragdoll::listing`, which have the ragdoll's lanes less one.
    LISTED_LANE_BITS: u32 = 8;
    /// The words before the entries of `complex_bodies`: the size of a dispatch, and the count.
    COMPLEX_HEAD_WORDS: u32 = 4;

    /// In `Status::full`.
    LINK_POOL: u32 = 1;
    NEIGHBOUR_POOL: u32 = 2;
    HALTED: u32 = 4;
    FIRST_PAIR_POOL: u32 = 8;
    PAIR_POOLS: u32 = !(FIRST_PAIR_POOL - 1);
    MAX_PAGES: u32 = 24;

    /// The keys of the broad phase, and those that queries sort by, have this many bits for an index.
    BODY_INDEX_BITS: u32 = 25;
    /// Runs of keys that one pass of that sort joins.
    MERGED_RUNS: u32 = 4;
    /// In `QueryResult::kind`.
    FOUND_NOTHING: u32 = 0;
    FOUND_GROUND: u32 = 1;
    FOUND_LEVEL: u32 = 2;
    FOUND_BODY: u32 = 3;

    /// Histograms span 11 decades in bins that are 2% wide.
    SMALLEST_BINNED: f32 = 1e-7;
    BINS_PER_OCTAVE: f32 = 35.0;
    BINS: u32 = 1280;
    HISTOGRAM_GAP: u32 = 0;
    HISTOGRAM_LIMIT: u32 = 1;
    HISTOGRAM_OVERLAP: u32 = 2;
    HISTOGRAM_SPEED: u32 = 3;
    HISTOGRAM_SLIDE: u32 = 4;
    HISTOGRAMS: u32 = 5;
    SUM_BODIES: u32 = 0;
    SUM_JOINTS: u32 = 1;
    SUM_PRESENT: u32 = 2;
    SUM_LOST: u32 = 3;
    SUM_NOT_FINITE: u32 = 4;
    SUM_CONTACT_ENDS: u32 = 5;
    SUM_HEIGHT: u32 = 6;
    SUM_HASH_LOW: u32 = 7;
    SUM_HASH_HIGH: u32 = 8;
    SUM_ASLEEP: u32 = 9;
    SUM_CONTROLLED: u32 = 10;
    SUM_BROKEN: u32 = 11;
    SUM_ENERGY: u32 = 12;
    SUM_ENERGY_CARRY: u32 = 13;
    SUM_ARRIVED: u32 = 14;
    /// Agents who have had a foot planted.
    SUM_FOOTED: u32 = 15;
    /// These two are the bits of the largest.
    PEAK_DENSITY: u32 = 16;
    PEAK_CRUSH: u32 = 17;
    SUM_FALLS: u32 = 18;
    SUM_GET_UPS: u32 = 19;
    SUM_FLAGGED: u32 = 20;
    SUMS: u32 = SUM_FLAGGED + COUNTED_FLAGS;
    /// Metres in one unit of the sum of heights, and the units that are added to each term.
    HEIGHT_UNIT: f32 = 1.0 / (1 << 17) as f32;
    HEIGHT_BIAS: u32 = 1 << 29;
}
