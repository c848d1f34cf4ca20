// Starts each query's result, from the ground and the level. One invocation is one query.
#import collide/level
#import sim/query/cast

// Metres beyond the ground at which the level is still met first, so that a floor laid on it is what is hit.
const FLUSH = 1e-4;

fn meet_ground() -> Intersection {
    let up = vec3f(0, 1, 0);
    let height = f32(query.origin.y) * POSITION_UNIT;
    if is_overlap() {
        let lowest = support(query_shape(), -up);
        let gap = height + lowest.y - query.radius;
        return Intersection(vec3f(lowest.x, -height, lowest.z), up, select(APART, gap, gap < 0.0));
    }
    let gap = height - query.radius;
    // Like the level's solids, it is met only from outside.
    if height < -query.radius || (query.direction.y > -1e-7 && gap > -TOUCHING) {
        return no_intersection();
    }
    return intersection_at(max(gap, 0.0) / max(-query.direction.y, 1e-7), up, min(gap, 0.0));
}

fn caster() -> Surface {
    return Surface(vec2f(0.0), NONE, query.layers);
}

fn cast_ray(so_far: QueryResult) -> QueryResult {
    let hit = cast_at_level(query.origin, query.direction * so_far.distance, caster());
    if hit.share == APART {
        return so_far;
    }
    return result_of(intersection_at(hit.share * so_far.distance, hit.normal, 0.0), FOUND_LEVEL, hit.piece);
}

fn sweep_ball(so_far: QueryResult) -> QueryResult {
    var best = so_far;
    var walk = start_walk(query.origin, vec3f(0.0), vec3f(query.radius), query.direction * so_far.distance);
    for (var row = next_triangle(&walk); row != NONE; row = next_triangle(&walk)) {
        let triangle = triangle_at(row, query.origin);
        let is_behind = triangle.backing != BACKING_OPEN && dot(triangle.corners[0], triangle.normal) > query.radius;
        if is_behind || !surfaces_meet(caster(), piece_surface(triangle.piece)) {
            continue;
        }
        let met = cast_at_convex(convex_triangle(triangle.corners), best.distance);
        // Of the triangles that it starts in, the nearest to its centre stands for them all.
        let is_deeper = met.distance == 0.0
            && (best.kind == FOUND_NOTHING || length_squared(met.point) < length_squared(best.point));
        if met.distance < best.distance || is_deeper {
            best = result_of(met, FOUND_LEVEL, triangle.piece);
            walk.limit = met.distance / max(so_far.distance, 1e-9);
        }
    }
    return best;
}

// Reports the deepest of each run of one piece's triangles. The host keeps each piece's deepest.
fn report_pieces() {
    var deepest = result_of(no_intersection(), FOUND_LEVEL, NONE);
    var walk = start_walk(query.origin, vec3f(0.0), half_extents(query_shape()), vec3f(0.0));
    for (var row = next_triangle(&walk); row != NONE; row = next_triangle(&walk)) {
        let triangle = triangle_at(row, query.origin);
        if !surfaces_meet(caster(), piece_surface(triangle.piece)) {
            continue;
        }
        let toward = select(-triangle.normal, triangle.normal, dot(triangle.corners[0], triangle.normal) > 0.0);
        let met = overlap_with(convex_triangle(triangle.corners), toward);
        let is_other_piece = met.distance < 0.0 && triangle.piece != deepest.part;
        if is_other_piece && deepest.part != NONE {
            report_overlap(deepest);
        }
        if is_other_piece || met.distance < deepest.distance {
            deepest = result_of(met, FOUND_LEVEL, triangle.piece);
        }
    }
    if deepest.part != NONE {
        report_overlap(deepest);
    }
}

@compute @workgroup_size(QUERY_LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if !load_query(id, local) {
        return;
    }
    var best = result_of(Intersection(vec3f(0.0), vec3f(0.0), query.range), FOUND_NOTHING, NONE);
    let ground = result_of(meet_ground(), FOUND_GROUND, NONE);
    if job.has_ground != 0u && has(query.layers, LEVEL_LAYER) && ground.distance <= query.range {
        if is_overlap() {
            report_overlap(ground);
        } else {
            best = ground;
            best.distance += FLUSH + 4.0 * LENGTH_ROUNDING * ground.distance;
        }
    }
    if LEVEL {
        if is_overlap() {
            report_pieces();
        } else if query.radius > 0.0 {
            best = sweep_ball(best);
        } else {
            best = cast_ray(best);
        }
    }
    if best.kind == FOUND_GROUND {
        best = ground;
    }
    results[query_index] = best;
    report_truncated_loops();
}
