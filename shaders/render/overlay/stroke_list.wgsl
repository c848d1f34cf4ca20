// For kernels that list strokes.
#import render/instance_flags
#import render/culling
#import render/bodies
#import render/overlay/stroke

struct Strokes {
    // As `draw_indirect` reads them.
    vertices: atomic<u32>,
    unused: array<u32, 3>,
    list: array<Stroke>,
}

var<storage, read> instance_flags: array<u32>;
var<storage, read_write> strokes: Strokes;

// A ragdoll that is fewer pixels across has no overlays.
const SMALLEST_MARKED = 16.0;

fn is_marked(lane: u32) -> bool {
    let info = bodies[lane].info;
    if !has(info, LIVE) || has(instance_flags[lane - templates[template_of(info)].index], UNFOCUSED) {
        return false;
    }
    let place = from_anchor(view.eye, bodies[lane].position);
    let size = size_of_ragdoll(bodies[lane]);
    return is_in_picture(place, size) && size > SMALLEST_MARKED * view.pixel * dot(place, view.forward);
}

// What the list has no room for is left out.
fn stroke(start: vec3f, end: vec3f, colour: u32, width: f32) {
    if atomicLoad(&strokes.vertices) < 6u * arrayLength(&strokes.list) {
        let index = atomicAdd(&strokes.vertices, 6u) / 6u;
        if index < arrayLength(&strokes.list) {
            strokes.list[index] = Stroke(start, colour, end, width);
        }
    }
}
