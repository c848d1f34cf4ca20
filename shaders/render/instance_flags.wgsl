// A lane's instance flags are a word that `render/classify` makes for each picture: its colour in sRGB, and these flags
// above it.

// Shifted up by the number of a pass: its ragdoll may show there. Pass 0 is the picture, and the rest are the
// layers of the shadow map.
const IN_PASS = 1u << 24u;
const IN_ANY_PASS = 15u * IN_PASS;
// Its ragdoll is drawn as its skin.
const SKINNED = 1u << 28u;
// The colour takes the place of its skin's own.
const TINTED = 1u << 29u;
// Some body of its ragdoll is powered or controlled.
const ANIMATED = 1u << 30u;
// Another ragdoll has the focus.
const UNFOCUSED = 1u << 31u;

fn colour_of_flags(flags_word: u32) -> vec3f {
    return unpack4x8unorm(flags_word).rgb;
}
