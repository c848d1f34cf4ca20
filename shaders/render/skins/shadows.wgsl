// Draws skins into one layer of the shadow map. The pipeline sets each face back by its slope.
#import render/shadow_pass
#import render/skins/skinned

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv_and_alpha: vec3f,
}

@vertex
fn vertex(vertex: Vertex, @builtin(instance_index) instance: u32) -> Corner {
    let place = vec4f(vertex.position, 1.0) * matrix_of(vertex, shown[pass_instances.first_shown + instance].x);
    let mapped = to_cascade(view.cascades[layer], vec4f(place, 1.0));
    return Corner(to_shadow_clip(vec3f(mapped.xy, saturate(mapped.z))), vec3f(uv_in(COLOUR_MAP, vertex.uvs), vertex.colour.a));
}

@fragment
fn fragment(corner: Corner) {
    if CUTS_OUT {
        let alpha = textureSample(colour_map, colour_sampler, corner.uv_and_alpha.xy).a;
        if alpha * corner.uv_and_alpha.z * finish.colour.a < finish.cutoff {
            discard;
        }
    }
}
