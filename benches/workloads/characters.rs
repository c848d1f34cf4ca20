//! What real characters cost: to fit, and to simulate.

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use throng::character::{Character, Mesh};
use throng::rig::{FitOptions, Rig};
use throng::run::{BenchOptions, bench};
use throng::scene::Scene;
use throng::{Gpu, Result};

pub const KNIGHT_ROW: &str = "ratio knight/rig";
pub const FIT_ROW: &str = "fit";
pub const KNIGHT: &str = "gltf/KayKit_Knight.glb";
const LEAST_VERTICES: usize = 100_000;
const FITS: usize = 5;

/// A built-in character, or a file of the folder that `THRONG_CORPUS` names. With no such folder, the row says so.
pub fn open(row: &str, character: &str) -> Result<Option<Scene>> {
    match std::env::var_os("THRONG_CORPUS") {
        _ if character.starts_with("builtin:") => Scene::open(character).map(Some),
        Some(corpus) => Scene::open(Path::new(&corpus).join(character)).map(Some),
        None => {
            println!("{row:<20} needs THRONG_CORPUS to name a folder with {character}");
            Ok(None)
        }
    }
}

/// Both crowds stand as near as their size allows, and are shoved.
pub fn print_knight_ratio(gpu: &Gpu, count: u32, steps: u32) -> Result<()> {
    let Some(knights) = open(KNIGHT_ROW, KNIGHT)? else { return Ok(()) };
    let microseconds_a_body = |mut scene: Scene| -> Result<(f64, u64)> {
        scene.set_count(count.into())?;
        scene.set("world.sleep", "false")?;
        let mut options = BenchOptions::default();
        options.steps = steps;
        let report = bench(gpu, &scene.cast()?.builder(gpu)?, &options, &mut |_, _| {})?.report;
        let bodies = report.figures.bodies;
        Ok((1e3 * report.ms_per_step / bodies as f64, bodies / u64::from(count)))
    };
    let (knight, bodies) = microseconds_a_body(knights)?;
    let (reference, _) = microseconds_a_body(Scene::open("builtin:reference")?)?;
    println!(
        "{KNIGHT_ROW:<20}{:>11.3} = {knight:.4} / {reference:.4} µs a body and step; {count} ragdolls, {bodies} bodies a Knight",
        knight / reference
    );
    Ok(())
}

pub fn print_fit_time() -> Result<()> {
    let mut character = Character::mannequin();
    let vertices =
        |character: &Character| character.meshes.iter().map(|mesh| mesh.positions.len()).sum::<usize>();
    while vertices(&character) < LEAST_VERTICES {
        character.meshes = character.meshes.iter().map(subdivided).collect();
    }
    let fit = |_| {
        let started = Instant::now();
        Rig::fit(&character, &FitOptions::default()).map(|_| 1e3 * started.elapsed().as_secs_f64())
    };
    let mut times: Vec<f64> = (0..FITS).map(fit).collect::<Result<_>>()?;
    times.sort_by(f64::total_cmp);
    println!(
        "{FIT_ROW:<20}{:>11.3} ms, the median of {FITS}; a mannequin of {} vertices",
        times[FITS / 2],
        vertices(&character)
    );
    Ok(())
}

/// Four triangles for each, with only what fitting reads. A new vertex has the weights of one end of its edge.
fn subdivided(coarse: &Mesh) -> Mesh {
    let mut mesh = Mesh::default();
    (mesh.name, mesh.rigid, mesh.bindings) = (coarse.name.clone(), coarse.rigid, coarse.bindings.clone());
    (mesh.positions, mesh.influences) = (coarse.positions.clone(), coarse.influences.clone());
    let mut middles: HashMap<[u32; 2], u32> = HashMap::new();
    for &[a, b, c] in &coarse.triangles {
        let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|[from, to]| {
            *middles.entry([from.min(to), from.max(to)]).or_insert_with(|| {
                mesh.positions.push(coarse.positions[from as usize].midpoint(coarse.positions[to as usize]));
                mesh.influences.extend(coarse.influences_on(from as usize));
                mesh.positions.len() as u32 - 1
            })
        });
        mesh.triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
    }
    mesh
}
