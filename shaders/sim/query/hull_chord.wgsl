// A line through a hull, whose planes `sim/query/collider_table` finds.
#import collide/geometry
#import sim/query/chord

// The hull's planes are the rows from `planes.x` to `planes.y`, and the line is in its frame.
fn chord_of_hull(planes: vec2u, scale: f32, start: vec3f, direction: vec3f) -> Chord {
    var chord = whole_line();
    for (var row = planes.x; row < planes.y && chord.entry <= chord.exit; row++) {
        chord = clipped(chord, float_row(row) * vec4f(1.0, 1.0, 1.0, scale), start, direction);
    }
    return chord;
}
