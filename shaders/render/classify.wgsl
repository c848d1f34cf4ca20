// Decides for each ragdoll which passes draw it, whether as its skin, and in what colours.
#import common/measurement
#import common/ragdoll
#import render/instance_flags
#import render/culling
#import render/bodies
#import render/palette
#import render/style

var<storage, read> ragdolls: array<Ragdoll>;
var<storage, read> measurements: array<Measurement>;
// For each rig, how far its skin can be from the centre of the body that carries it; 0 if it has none.
var<storage, read> reaches: array<f32>;
var<storage, read_write> instance_flags: array<u32>;

// In sRGB.
const LIMP_COLOUR = vec3f(0.89, 0.34, 0.18);
const POWERED_COLOUR = vec3f(0.96, 0.76, 0.27);
const CONTROLLED_COLOUR = vec3f(0.21, 0.45, 0.72);
const AWAKE_COLOUR = vec3f(0.95, 0.56, 0.23);
const ASLEEP_COLOUR = vec3f(0.27, 0.35, 0.48);
const UNFOCUSED_COLOUR = vec3f(0.66, 0.67, 0.69);
// Where the scale of colours ends: m/s; and metres of gap, radians past a limit and metres of overlap.
const TOP_SPEED = 10.0;
const TOP_ERRORS = vec3f(0.02, radians(10.0), 0.04);

// In ragdoll sizes: how far round the line of sight to the focus others are left out, from how far before it.
const CLEARING = 0.25;

// From blue through green and yellow to red.
fn heat(share: f32) -> vec3f {
    let at = 3.0 * saturate(share);
    let cool = mix(vec3f(0.24, 0.38, 0.66), vec3f(0.25, 0.70, 0.56), saturate(at));
    return mix(mix(cool, vec3f(0.98, 0.82, 0.22), saturate(at - 1.0)), vec3f(0.88, 0.13, 0.10), saturate(at - 2.0));
}

fn colour_by_style(lane: u32, root: u32) -> vec3f {
    let info = bodies[lane].info;
    switch style.colouring {
        case BY_MODE: {
            let free = select(LIMP_COLOUR, POWERED_COLOUR, has(info, POWERED));
            return select(free, CONTROLLED_COLOUR, has(info, CONTROLLED));
        }
        case BY_SPEED: {
            return heat(select(sqrt(length(bodies[lane].velocity) / TOP_SPEED), 0.0, has(info, ASLEEP)));
        }
        case BY_SLEEP: {
            return select(AWAKE_COLOUR, ASLEEP_COLOUR, has(info, ASLEEP));
        }
        case BY_ERROR: {
            let shares = measurements[lane].errors / TOP_ERRORS;
            return heat(max(shares.x, max(shares.y, shares.z)));
        }
        default: {
            return colour_of(lane, root);
        }
    }
}

fn flags_of(ragdoll: Ragdoll, body_count: u32) -> u32 {
    var low = vec3f(FAR);
    var high = vec3f(-FAR);
    var thickest = 0.0;
    var infos = 0u;
    for (var lane = ragdoll.first_lane; lane < ragdoll.first_lane + body_count; lane++) {
        let body = drawn_at(lane, view.eye);
        low = min(low, body.centre);
        high = max(high, body.centre);
        thickest = max(thickest, body.half_length + body.radius);
        infos |= bodies[lane].info;
    }
    let reach = reaches[ragdoll.rig] * bodies[ragdoll.first_lane].scale;
    let centre = 0.5 * (low + high);
    let radius = 0.5 * length(high - low) + max(reach, thickest);
    var flags = select(0u, SKINNED, reach > 0.0 && length(centre) < view.skin_distance);
    flags |= select(0u, ANIMATED, has(infos, POWERED | CONTROLLED));
    flags |= select(0u, IN_PASS, is_in_picture(centre, radius));
    return flags | cascades_of(centre, radius) * (IN_PASS << 1u);
}

// Whether a ragdoll is well in front of the one in focus, and near the line of sight.
fn hides_focus(root: u32, body_count: u32) -> bool {
    let focused = ragdolls[min(style.focus, view.ragdolls - 1u)].first_lane;
    let subject = drawn_at(focused, view.eye).centre;
    let clearing = CLEARING * size_of_ragdoll(bodies[focused]);
    let sight = normalize(subject);
    var hides = false;
    for (var lane = root; lane < root + body_count; lane++) {
        let place = drawn_at(lane, view.eye).centre;
        hides |= dot(subject - place, sight) > clearing && length(cross(place, sight)) < clearing;
    }
    return hides && is_drawn(focused);
}

fn flags_word(id: u32) {
    let ragdoll = ragdolls[id];
    let root = ragdoll.first_lane;
    if !is_drawn(root) {
        instance_flags[root] = 0u;
        return;
    }
    let body_count = templates[template_of(bodies[root].info)].body_count;
    let is_unfocused = style.focus != NONE && style.focus != id;
    var flags = flags_of(ragdoll, body_count) | select(0u, TINTED, style.colouring != BY_RAGDOLL);
    if is_unfocused {
        flags = with_bits(flags | TINTED | UNFOCUSED, IN_PASS, has(flags, IN_PASS) && !hides_focus(root, body_count));
    }
    for (var lane = root; lane < root + body_count; lane++) {
        // A skin's colour is the same on all its bodies.
        let plain = colour_by_style(select(lane, root, (flags & (SKINNED | TINTED)) == SKINNED), root);
        instance_flags[lane] = pack4x8unorm(vec4f(select(plain, UNFOCUSED_COLOUR, is_unfocused), 0.0)) | flags;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var ragdoll = id.x; ragdoll < view.ragdolls; ragdoll += groups.x * WORKGROUP_SIZE) {
        flags_word(ragdoll);
    }
}
