// The lines on the ground, and on the level where it can be stood on.

// How much darker a line of the grid is than the ground.
const GRID_CONTRAST = 0.2;
// The grid has lines at every power of ten metres, up to GRID_PERIOD.
const GRID_LEVELS = 5u;
// Lines fade in as their spacing grows from the first number of pixels to the second.
const GRID_FADE = vec2f(12.0, 120.0);

// What linear light is multiplied by. `footprint` is how far X and Z move from one pixel to the next.
fn grid_shade(place: vec2f, footprint: vec2f) -> f32 {
    let widest = max(footprint.x, footprint.y);
    var line = 0.0;
    var spacing = GRID_PERIOD;
    for (var level = 0u; level < GRID_LEVELS; level++) {
        let pixels_away = abs(fract(place / spacing + 0.5) - 0.5) * spacing / footprint;
        let fade = saturate((spacing / widest - GRID_FADE.x) / (GRID_FADE.y - GRID_FADE.x));
        line = max(line, saturate(1.1 - min(pixels_away.x, pixels_away.y)) * sqrt(fade));
        spacing *= 0.1;
    }
    return 1.0 - GRID_CONTRAST * line;
}
