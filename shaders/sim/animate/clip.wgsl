// Samples clips as glTF defines them. In `clips`, a clip is a table with three tracks for each bone
// (translation, rotation, scale). A track's row is: its first value, its first time, its keys, its interpolation.
#import common/quaternion

// Values take a row each, and times four to a row.
var<storage, read> clips: array<vec4u>;

struct Transform {
    translation: vec3f,
    rotation: vec4f,
    scale: vec3f,
}

fn value_at(row: u32) -> vec4f {
    return bitcast<vec4f>(clips[row]);
}

fn key_time(first_row: u32, key: u32) -> f32 {
    return bitcast<f32>(clips[first_row + key / 4u][key % 4u]);
}

fn slerp(start: vec4f, either_end: vec4f, t: f32) -> vec4f {
    let end = select(either_end, -either_end, dot(start, either_end) < 0.0);
    let angle = 2.0 * atan2(length(end - start), length(end + start));
    return normalize(start * ((1.0 - t) * sinc((1.0 - t) * angle)) + end * (t * sinc(t * angle)));
}

fn sample_track(track: vec4u, time: f32, is_rotation: bool) -> vec4f {
    // The last key that is not after the time, or the first.
    var key = 0u;
    for (var high = track.z; key + 1u < high;) {
        let middle = (key + high) / 2u;
        if key_time(track.y, middle) <= time {
            key = middle;
        } else {
            high = middle;
        }
    }
    let next = min(key + 1u, track.z - 1u);
    let start = key_time(track.y, key);
    let span = key_time(track.y, next) - start;
    let t = select(clamp((time - start) / max(span, 1e-20), 0.0, 1.0), 0.0, track.w == STEP || next == key);
    if track.w == CUBIC {
        let leaving = value_at(track.x + 3u * key + 2u);
        let arriving = value_at(track.x + 3u * next);
        let straight =
            mix(value_at(track.x + 3u * key + 1u), value_at(track.x + 3u * next + 1u), t * t * (3.0 - 2.0 * t));
        return straight + span * t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
    }
    let before = value_at(track.x + key);
    let after = value_at(track.x + next);
    if is_rotation {
        return slerp(before, after, t);
    }
    return mix(before, after, t);
}

fn sample_bone(clip: u32, bone: u32, time: f32) -> Transform {
    let row = clip + 3u * bone;
    return Transform(
        sample_track(clips[row], time, false).xyz,
        normalize(sample_track(clips[row + 1u], time, true)),
        sample_track(clips[row + 2u], time, false).xyz,
    );
}

fn blend_transforms(a: Transform, b: Transform, weight: f32) -> Transform {
    return Transform(
        mix(a.translation, b.translation, weight),
        slerp(a.rotation, b.rotation, weight),
        mix(a.scale, b.scale, weight),
    );
}
