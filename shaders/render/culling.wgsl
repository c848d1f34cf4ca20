// What can show in the picture and in the shadow map. Places are from the eye.
#import render/view

fn is_in_picture(centre: vec3f, radius: f32) -> bool {
    let slopes = 0.5 * view.size * view.pixel;
    let outside = abs(vec2f(dot(centre, view.right), dot(centre, view.up))) - slopes * dot(centre, view.forward);
    return all(outside <= radius * sqrt(1.0 + slopes * slopes));
}

fn is_in_cascade(layer: u32, centre: vec3f, radius: f32) -> bool {
    let cascade = view.cascades[layer];
    return all(abs(to_cascade(cascade, vec4f(centre, 1.0)).xy - 0.5) <= vec2f(0.5 + radius / cascade.width));
}
