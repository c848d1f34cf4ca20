// The solver's constants. Textbook XPBD is the same kernel with the multipliers dropped after each
// substep, the whole error fed to velocity, and no projection. TOLERANCE_SCALE is under 1 in a world of very
// small ragdolls.

// The share of a multiplier that starts the next substep.
const WARM_START = select(1.0, 0.0, XPBD);
// The share of an error that is fed to velocity.
const BIAS = select(0.0, 1.0, XPBD);
// The fastest that bias pushes an overlap apart, in m/s.
const MAX_BIAS_SPEED = 3.0;
// The share of an error that is projected out in a substep, adding no velocity.
const PROJECTION = 0.8;
// The share of an anchor's gap beyond so many metres. Such a joint is in an impact, and opens again in this substep.
const WIDE_PROJECTION = 1.0;
const WIDE_GAP = 0.002 * TOLERANCE_SCALE;
// Metres of gap that a joint may have at the end of a step.
const CLOSED_GAP = 0.0009 * TOLERANCE_SCALE;
// The deepest that closing a gap presses a body into static geometry, in metres.
const CLOSING_DEPTH = 0.0005 * TOLERANCE_SCALE;
// See `is_held_open`: the speed (m/s), the steps in a row, and the steps with no gap that make up for one of those.
const CLOSING_SPEED = 1.0 * sqrt(TOLERANCE_SCALE);
const MAX_CLOSINGS = 60u;
const CLOSING_WEIGHT = 4u;
// Metres of overlap that are left alone, so that a resting contact stays closed. A stack of props rocks with less.
const SLOP = 0.0005 * TOLERANCE_SCALE;
const PROP_SLOP = 0.001;
// The most that a contact (m) or a limit (rad) is projected in a substep.
const MAX_PUSH = 0.04;
const MAX_TURN = 0.2;
// The share of a limit's excess that is projected out in a substep.
const LIMIT_PROJECTION = 0.95;
// See `Limit.is_braced`: the excess (rad) at which it starts, and the factor, which must be under 4/3 to be stable.
const BRACING_ANGLE = 0.001;
const LIMIT_BRACING = 1.3;
// See `bracing_speed`: the closing speed (m/s) and the overlap (m) at which it starts, its gains, and its most (m/s).
const BRACING_SPEED = 0.3 * sqrt(TOLERANCE_SCALE);
const BRACING_DEPTH = 0.001 * TOLERANCE_SCALE;
const BRACING_GAIN = 6.0;
const RELEASE_GAIN = 0.9;
const MAX_BRACING = 6.0;
// Bodies that overlap by more metres than this were put there.
const DEEPEST_BRACING = 0.04 * TOLERANCE_SCALE;
// Between props. A higher gain would make a stack rock.
const PROP_BRACING_DEPTH = 0.002;
const PROP_BRACING_GAIN = 2.5;
// See `bracing_pushes`: the share of an overlap between two bodies, and of one with static geometry or a heavy prop.
const BRACING_PROJECTION = 0.8;
const FIRM_BRACING_PROJECTION = 1.2;
// The range of overlaps that it works on, in metres. A pile would creep under a heavy prop that began as early.
const BRACED_DEPTHS = vec2f(0.001, 0.03) * TOLERANCE_SCALE;
const PROP_BRACED_DEPTHS = vec2f(0.006, 0.06);
// An anchor forgets up to this share of its multiplier, at LEAK_SPEED (m/s) and above.
// The impulse stored by an impact would otherwise come back as a bounce.
const LEAK = select(0.1, 0.0, XPBD);
const LEAK_SPEED = 2.0;
// A contact shares a body's mass once it is within this many metres of closing.
const NEARLY_TOUCHING = 0.0005 * TOLERANCE_SCALE;
// In m/s: a slower impact does not bounce, so that a bouncing ball comes to rest.
const BOUNCE_SPEED = 0.5;
// Over the points of a flat face that bounces.
const BOUNCE_PASSES = 8u;
// Metres from a contact within which a bullet has arrived.
const BULLET_REACH = 0.02;
// Capsules within about 2.5 degrees count as parallel.
const PARALLEL = 0.002;
// The deepest that a body enters static geometry, in metres.
const GROUND_DEPTH = 0.006 * TOLERANCE_SCALE;
// In rad/s: rotation is integrated to first order, which holds only for small turns.
const MAX_SPIN = 100.0;
// A joint without projection feeds this share of its error to velocity, and keeps this share of its multipliers.
const UNPROJECTED_BIAS = 0.1;
const UNPROJECTED_WARM_START = 0.9;
// Seconds in which a joint eases into a hard limit that has engaged early.
const EASE_TIME = 0.05;
// Seconds over which the load on a joint is averaged, so that a blow breaks it alike at any quality.
const LOAD_TIME = 1.0 / 60.0;
// A stiff spring closes at most this share of its error in a substep, or it shakes a light limb apart.
const MAX_SPRING_GAIN = 0.02;
// A spring counts as half stiff at this (ω h)², which is 17 Hz at the default quality.
const STIFF_SPRING = 0.05;
// The hardest that a controlled body shoves another, in m/s². Unbounded, it would shoot out whatever it trod on.
const MAX_SHOVE = 600.0;
// An agent's limb pushes with this many newtons times its radius squared, and a prop with so many times that.
const LIMB_PRESSURE = 1e5;
const KICK_FACTOR = 4.0;
// Over these metres of overlap it grows so many times stronger.
const STIFFENING_DEPTHS = vec2f(0.008, 0.03) * TOLERANCE_SCALE;
const STIFFENING = 60.0;
// Metres of overlap at which its trunk starts to give way.
const TRUNK_SLACK = 0.01 * TOLERANCE_SCALE;
// Seconds in which a controlled body that has given way returns to its animation.
const YIELD_TIME = 0.1;
// Multiplies the damping that steadies a loaded joint.
const GEOMETRIC_DAMPING = 2.0;
// In rig sizes a second: see `eased_out`.
const EASING_SPEED = 0.15;
