// Between sRGB and linear light.

fn from_srgb(colour: vec3f) -> vec3f {
    return select(colour / 12.92, pow((colour + 0.055) / 1.055, vec3f(2.4)), colour > vec3f(0.04045));
}

fn to_srgb(light: vec3f) -> vec3f {
    return select(light * 12.92, 1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light > vec3f(0.0031308));
}
