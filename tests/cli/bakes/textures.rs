//! Animation textures, decoded as the manual says, and played by their page in a browser.

use exr::prelude::read_first_rgba_layer_from_file;
use throng::glam::{Vec2, Vec4};

use super::sample::TIMES;
use super::*;

fn read_texels(path: &Path) -> Vec<Vec<Vec4>> {
    let blank = |size: exr::math::Vec2<usize>, _: &_| vec![vec![Vec4::ZERO; size.width()]; size.height()];
    let set = |rows: &mut Vec<Vec<Vec4>>, at: exr::math::Vec2<usize>, texel: (f32, f32, f32, f32)| {
        rows[at.y()][at.x()] = texel.into()
    };
    read_first_rgba_layer_from_file(path, blank, set).unwrap().layer_data.channel_data.pixels
}

/// Each vertex of a character: its position, and these sets of texture coordinates.
fn vertices_of(file: &(Value, &[u8]), node: &Value, sets: &[usize]) -> Vec<(Vec3, Vec<f32>)> {
    let json = &file.0;
    let top = list(&json["nodes"]).iter().find(|own| own["name"] == *node).unwrap();
    let meshes =
        list(&top["children"]).iter().map(|child| item(json, "meshes", &item(json, "nodes", child)["mesh"]));
    let of_primitive = |primitive: &Value| {
        let attribute = |name: String| floats_of(file, &primitive["attributes"][name]);
        let sets: Vec<Vec<f32>> = sets.iter().map(|set| attribute(format!("TEXCOORD_{set}"))).collect();
        let lookup = |vertex: usize| sets.iter().flat_map(|set| &set[2 * vertex..][..2]).copied().collect();
        attribute("POSITION".into())
            .chunks(3)
            .enumerate()
            .map(|(at, own)| (Vec3::from_slice(own), lookup(at)))
            .collect::<Vec<_>>()
    };
    meshes.flat_map(|mesh| list(&mesh["primitives"])).flat_map(of_primitive).collect()
}

fn decode(folder: &Folder, description: &Value, take: &Value, frame: usize) -> Vec<Vec3> {
    let name = item(description, "textures", &take["texture"])["file"].as_str().unwrap();
    let (texels, bytes) =
        (read_texels(&folder.path(name)), folder.read(description["mesh"].as_str().unwrap()));
    let (mesh, node) = (split(&bytes), &item(description, "characters", &take["character"])["node"]);
    if description["kind"] == "bones" {
        let row = &texels[number(&take["y"]) + frame][number(&take["x"])..];
        let skin = |(position, lookup): (Vec3, Vec<f32>)| {
            let moved = |joint: f32| {
                Vec3::from([1, 2, 3].map(|at| row[3 * joint as usize + at].dot(position.extend(1.0))))
            };
            row[0].truncate() + (0..4).map(|slot| moved(lookup[slot]) * lookup[4 + slot]).sum::<Vec3>()
        };
        return vertices_of(&mesh, node, &[2, 3, 4, 5])
            .into_iter()
            .map(skin)
            .filter(|_| row[0].w > 0.5)
            .collect();
    }
    let remap: Value =
        serde_json::from_slice(&folder.read(&name.replace(".exr", "-remap_info.json"))).unwrap();
    let frame = number(&remap["animations"][take["name"].as_str().unwrap()]["startFrame"]) - 1 + frame;
    let (low, high) = (vector(&remap["os-remap"]["Min"]), vector(&remap["os-remap"]["Max"]));
    let displace = |(position, lookup): (Vec3, Vec<f32>)| {
        let at = (Vec2::from_slice(&lookup) * Vec2::new(texels[0].len() as f32, texels.len() as f32))
            .as_usizevec2();
        let normal = 2.0 * texels[at.y + frame + texels.len() / 2][at.x].truncate() - 1.0;
        assert!(normal.is_normalized());
        let texel = texels[at.y + frame][at.x];
        let offset = low + (high - low) * texel.truncate();
        let scale = take["scale"].as_f64().unwrap() as f32;
        (texel.w > 0.5).then(|| {
            vector(&take["position"]) + scale * (position + Vec3::new(offset.x, offset.z, -offset.y))
        })
    };
    vertices_of(&mesh, node, &[1]).into_iter().filter_map(displace).collect()
}

#[test]
fn both_kinds_hold_our_points_in_textures_of_the_size_asked_for() {
    let folder = sample::scene();
    folder.json("run a.toml --bake a.glb --bake-tolerance 0 --bake-fps 60");
    let ours = as_saved(&folder.path("a.glb"));
    for (kind, side) in [("bones", 80), ("vertices", 900)] {
        folder.json(&format!("run a.toml --bake {kind}.exr --bake-fps 60 --bake-texture {kind} --bake-texture-size {side} --bake-level"));
        assert_valid_gltf(&folder, &format!("{kind}-mesh.glb"));
        let description: Value =
            serde_json::from_slice(&folder.read(&format!("{kind}-animation.json"))).unwrap();
        let (textures, takes) = (list(&description["textures"]), list(&description["takes"]));
        assert!(
            textures.len() > 1
                && textures.iter().all(|own| number(&own["width"]).max(number(&own["height"])) <= side)
        );
        assert_eq!((takes.len(), &takes[0]["facts"]["crowd_name"]), (4, &"north".into()));
        for (take, time) in takes.iter().flat_map(|take| TIMES.map(|time| (take, time))) {
            let expected = points_of(&ours, take["name"].as_str().unwrap(), Some(("simulation", time)));
            assert_same_points(
                &decode(&folder, &description, take, (time * 60.0).round() as usize),
                &expected,
                kind,
            );
        }
    }
}

#[test]
fn no_file_of_a_bake_replaces_an_input_and_a_refusal_leaves_the_earlier_ones() {
    let folder = Folder::new();
    folder.text("rig builtin:mannequin -o hero-mesh.glb");
    folder.assert_refused("run hero-mesh.glb --count 1 --bake hero.exr", "would be lost");
    folder.write("a.exr", "old");
    std::fs::create_dir(folder.path("a-player.html")).unwrap();
    folder.assert_refused(&format!("{SHORT_RUN} --bake a.exr"), "not a regular file");
    assert_eq!((folder.read("a.exr"), folder.file_count()), (b"old".to_vec(), 3));
}

/// Limp runners tumble in space, far from the origin. One is not there yet.
const TUMBLE: &str = "seconds = 0.5\n[world]\nground = false\ngravity = [0, 0, 0]
[[crowd]]\ncount = 4\nspacing = 1.5\nposition = [20000, 0, 0]\nclip = 'run'\nspin = [90, 0, 200]\nvary.phase = 1\nvary.scale = 0.2
[[crowd]]\ncount = 1\nposition = [20003, 0, 0]\nspawn_at = 0.6
[[camera]]\nkind = 'orbit'\nposition = [20000, 2.5, 6]\ntarget = [20000, 1, 0]";

#[cfg(unix)]
#[test]
fn the_page_draws_what_we_do() {
    let folder = Folder::new();
    folder.write("a.toml", TUMBLE);
    std::os::unix::fs::symlink(node_modules(), folder.path("node_modules")).unwrap();
    let silhouette = |name: &str, is_body: fn([u8; 3]) -> bool| -> Vec<bool> {
        image::open(folder.path(name)).unwrap().to_rgb8().pixels().map(|pixel| is_body(pixel.0)).collect()
    };
    folder.json("run a.toml --image ours.png --size 640x480 --colour mode");
    let ours = silhouette("ours.png", |[red, _, blue]| red > blue);
    for kind in ["bones", "vertices"] {
        let mut bake = folder.command(&format!("run a.toml --seconds 0.8 --bake-texture {kind} --bake"));
        Outcome::of(bake.arg(format!("{kind}\"<#&.exr"))).with_status(0);
        let page = format!("file://{}?time=0.5", folder.path(&format!("{kind}____-player.html")).display());
        // The page is ours and has no network. Root can have no sandbox.
        let flags = "--headless --no-sandbox --no-first-run --disable-background-networking --disable-component-update \
                     --allow-file-access-from-files --use-angle=swiftshader --enable-unsafe-swiftshader --user-data-dir=profile \
                     --window-size=640,480 --virtual-time-budget=60000 --screenshot=page.png";
        let mut browser = Command::new("chromium");
        output_of(
            browser.args(flags.split_whitespace()).args(["--host-resolver-rules=MAP * ~NOTFOUND", &page]),
            &folder,
        );
        let theirs = silhouette("page.png", |pixel| {
            pixel.iter().zip([0xdd, 0xe2, 0xea]).any(|(own, sky)| own.abs_diff(sky) > 24)
        });
        let count =
            |test: fn(bool, bool) -> bool| ours.iter().zip(&theirs).filter(|(a, b)| test(**a, **b)).count();
        let (both, either) = (count(|a, b| a && b), count(|a, b| a || b));
        assert!(either > 10_000 && both as f32 > 0.9 * either as f32, "{kind}: {both} of {either}");
    }
}
