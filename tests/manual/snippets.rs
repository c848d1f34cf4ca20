//! The Rust in the manual, each piece between what it takes for granted and a check of what it did.

use throng::character::Character;
use throng::geometry::{Pose, Shape};
use throng::glam::{DVec3, Quat, Vec3};
use throng::level::{Level, LevelPiece};
use throng::rig::{Body, Collider, FitOptions, Rig, RigFile};
use throng::{Hit, PoseBuffer, Query, Result, Shot, Spawn, WorldBuilder, WorldSettings};

use crate::kit::GPU;
use crate::manual::{FOLDER, blocks};

fn enter_folder() {
    std::env::set_current_dir(&*FOLDER).unwrap();
}

#[test]
fn each_piece_is_here() {
    let bare = |text: &str| text.replace(|letter: char| letter.is_whitespace() || letter == ',', "");
    let here = bare(include_str!("snippets.rs"));
    blocks("rust").iter().for_each(|(page, text)| assert!(here.contains(&bare(text)), "{page}:\n{text}"));
}

#[test]
fn characters() -> Result<()> {
    enter_folder();
    let mut knight = Character::load("knight.glb")?;
    knight.add_clip_files(["run.glb", "wave.vrma"])?;
    for warning in &knight.warnings {
        eprintln!("{warning}");
    }
    let run = &knight.clips[knight.clip_index("run")?];
    let bones = knight.skeleton.to_model_space(&run.sample(&knight.skeleton, 0.5));
    let vertices = knight.meshes[0].skin(&bones);
    assert!(vertices.len() > 100);
    Ok(())
}

#[test]
fn fitting() -> Result<()> {
    enter_folder();
    let knight = Character::load("knight.glb")?;
    let mut options = FitOptions::default();
    options.total_mass = Some(90.0);
    let rig = Rig::fit(&knight, &options)?;
    let score = rig.fit_score(&knight, &options)?; // coverage and excess; None with no mesh
    assert!((rig.mass() - 90.0).abs() < 1e-3 && score.unwrap().coverage > 0.9);
    Ok(())
}

#[test]
fn rig_files() -> Result<()> {
    enter_folder();
    let rig = RigFile::open("hero.rdl")?.rig.on(&Character::load("villain.glb")?)?;
    RigFile::new(rig).with_character("villain.glb").save("villain.rdl")?;
    assert_eq!(RigFile::open("villain.rdl")?.rig.bodies.len(), 16);
    Ok(())
}

#[test]
fn collision() -> Result<()> {
    enter_folder();
    let crate_box = Collider::new(Shape::Box { half_extents: Vec3::splat(0.25) }, Pose::IDENTITY);
    let prop = Rig::new(vec![Body::of_colliders("crate", Pose::IDENTITY, vec![crate_box])], Vec::new());
    let level =
        Level::new(vec![LevelPiece::load("yard.glb")?, LevelPiece::stairs(Vec3::new(2.0, 1.0, 3.0), 6)?])?;

    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_rig(prop)?;
    builder.spawn(Spawn::new(rig, DVec3::new(0.0, level.height_at(0.0, 0.0).unwrap_or(0.0) + 1.0, 0.0)))?;
    builder.add_level(level);
    assert_eq!(builder.build(&GPU)?.run(0.1)?.present, 1);
    Ok(())
}

#[test]
fn queries() -> Result<()> {
    enter_folder();
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_rig(Rig::reference())?;
    builder.spawn(Spawn::new(rig, DVec3::ZERO))?;
    let shooter = builder.spawn(Spawn::new(rig, DVec3::Z * 5.0))?;
    let (muzzle, aim, grenade) = (DVec3::new(0.0, 5.0, 0.0), Vec3::NEG_Y, DVec3::ZERO);
    let mut world = builder.build(&GPU)?;
    let mut bullet = Query::ray(muzzle, aim, 200.0);
    bullet.ignore = Some(shooter);
    let blast = Query::overlap(Shape::Sphere { radius: 3.0 }, grenade, Quat::IDENTITY);
    let hits = world.query(&[bullet, blast])?;
    if let Some(body) = hits[0].first().and_then(Hit::body) {
        println!("ragdoll {} is hit in the {}", body.ragdoll.index(), body.bone);
    }
    let mut shot = Shot::new(1.5, muzzle, aim); // at 1.5 s
    shot.radius = 0.005;
    builder.add_shot(shot)?;
    // After some steps:
    for result in world.shot_results()? {
        println!("shot {} in step {}: {:?}", result.shot, result.step, result.hit);
    }
    assert!(hits[0][0].body().is_some() && hits[1].len() >= 16);
    Ok(())
}

#[test]
fn library() -> Result<()> {
    enter_folder();
    let (gpu, camera) = (GPU.clone(), DVec3::ZERO);
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_rig(Rig::fit(&Character::load("knight.glb")?, &FitOptions::default())?)?;
    let id = builder.spawn(Spawn::new(rig, DVec3::Y))?;
    let mut world = builder.build(&gpu)?;
    let figures = world.run(1.0)?;
    println!("{:?}; the pelvis is at {}", figures.gap_mm, world.state(id)?.bodies[0].position);
    let poses = PoseBuffer::new(&world)?;
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    world.record_steps(&mut encoder, 1)?;
    poses.update(&world, &mut encoder, camera)?;
    // Draw from `poses.buffer()` here.
    gpu.queue().submit([encoder.finish()]);
    assert_eq!(world.steps(), 61);
    builder.reserve(Spawn::new(rig, DVec3::ZERO), 100)?;
    let mut world = builder.build(&gpu)?;
    let id = world.spawn(Spawn::new(rig, DVec3::Y))?;
    world.step()?;
    world.remove(id)?;
    assert!(world.state(id).is_err());

    Ok(())
}
