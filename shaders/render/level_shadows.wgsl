// Draws the level into one layer of the shadow map. The pipeline sets each face back by its slope.
#import render/shadow_pass
#import render/level_vertices

@vertex
fn vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return to_shadow_clip(to_cascade(view.cascades[layer], vec4f(place_of(vertex), 1.0)));
}

@fragment
fn fragment() {}
