//! What a push does to one who stands. `--show-output` prints the figures of the manual.

use std::ops::Range;

use throng::BodyState;
use throng::geometry::Pose;
use throng::glam::{Quat, Vec3};
use throng::rig::Rig;

use super::*;
use crate::fit::corpus::HUMANOIDS;
use crate::kit::{corpus, seeds};
use crate::scene::deaths::clips_in;

const MASS: f32 = 75.0;
const LEAD_IN: usize = 20;
const SIDES: usize = 8;
const FALLS: usize = 10;

/// A humanoid's bodies, found from its joints.
struct Anatomy {
    rig: Rig,
    height: f32,
    head: usize,
    chest: usize,
    hands: Vec<usize>,
    feet: Vec<usize>,
}

impl Anatomy {
    fn of(crowd: &str) -> Self {
        let scene = Scene::parse(crowd).unwrap();
        let rig = scene.cast().unwrap().rig(0).unwrap().clone();
        let hips: Vec<usize> =
            rig.joints.iter().filter(|joint| joint.tendon.stiffness > 0.0).map(|joint| joint.child).collect();
        let is_tip = |&body: &usize| rig.chain(body).iter().all(|&other| other == body || other > hips[0]);
        let mut tips: Vec<usize> = (1..hips[0]).filter(is_tip).collect();
        let aside =
            |body: &usize| (rig.bodies[*body].rest.position - rig.bodies[0].rest.position).xz().length();
        tips.sort_by(|a, b| aside(a).total_cmp(&aside(b)));
        let (head, hands) = (tips[0], tips[tips.len() - 2..].to_vec());
        let holds_all =
            |&body: &usize| [head, hands[0], hands[1]].iter().all(|tip| rig.chain(body).contains(tip));
        let chest = (0..head).rfind(holds_all).unwrap();
        let feet = hips.iter().map(|&hip| rig.chain(hip).into_iter().take(3).next_back().unwrap()).collect();
        let flesh = Rig::new(rig.bodies[..hips[1] + 2].to_vec(), Vec::new());
        Self { height: flesh.bounds()[1].y, rig, head, chest, hands, feet }
    }

    /// Of the lowest point of a body, or of anything that it holds. `level` turns the ground flat.
    fn clearance(&self, state: &RagdollState, body: usize, level: Quat) -> f32 {
        let lowest = |body: usize| {
            let bone = Pose::new(state.bodies[body].position.as_vec3(), state.bodies[body].rotation);
            let colliders = self.rig.bodies[body].colliders.iter();
            colliders.map(move |each| each.shape.bounds(Pose::new(Vec3::ZERO, level) * bone * each.pose)[0].y)
        };
        self.rig.chain(body).into_iter().flat_map(lowest).fold(f32::MAX, f32::min)
    }
}

/// The times that a foot leaves the ground and moves by more than 3% of its owner's height.
fn steps_of(frames: &[Vec<RagdollState>], person: usize, anatomy: &Anatomy, level: Quat) -> usize {
    let of_foot = |&foot: &usize| {
        let place = |frame: &Vec<RagdollState>| frame[person].bodies[foot].position;
        let clearance = |frame: &Vec<RagdollState>| anatomy.clearance(&frame[person], foot, level);
        let is_step = |run: &&[Vec<RagdollState>]| {
            run.iter().any(|frame| clearance(frame) > clearance(&frames[0]) + 0.005 * anatomy.height)
                && place(&run[0]).distance(place(&run[run.len() - 1])) > 0.03 * f64::from(anatomy.height)
        };
        frames.chunk_by(|a, b| place(a).distance(place(b)) > 0.002).filter(is_step).count()
    };
    anatomy.feet.iter().map(of_foot).sum()
}

/// Returns what is wrong. `keys` choose the character and its clip.
fn try_pushes(keys: &str, slope: f32, seed: usize) -> Vec<String> {
    let base = format!("[[crowd]]\nmode = 'controlled'\ntotal_mass = {MASS}\n{keys}\n");
    let anatomy = Anatomy::of(&base);
    let (height, chest) = (anatomy.height, &anatomy.rig.bodies[anatomy.chest].bone);
    let all_round =
        [0.3, 1.0, 4.0].into_iter().flat_map(|speed| (0..SIDES).map(move |side| (speed, 45.0 * side as f32)));
    let forward =
        (0..FALLS).map(|fall| ((2.2 + 0.1 * fall as f32) * (height / 1.8).sqrt(), 4.0 * fall as f32 - 18.0));
    let pushes: Vec<(f32, f32)> = all_round.chain(forward.clone()).chain(forward).collect();
    let reacting = pushes.len() - FALLS;

    let ground =
        format!("shape = 'box'\nsize = [900, 1, 100]\nposition = [0, -0.5, 0]\nrotation = [{slope}, 0, 0]");
    let mut text = format!("seed = {seed}\nworld.ground = false\n[[level]]\n{ground}\n");
    for (people, keys) in [(0..reacting, ""), (reacting..pushes.len(), "reactions = false")] {
        let place =
            |person: usize| format!("{{ position = [{}, 0, 0] }}", 4.0 * height * (person as f32 - 22.0));
        let places = people.map(place).collect::<Vec<String>>().join(", ");
        text += &format!("{base}places = [{places}]\non_level = true\nvary.phase = 1\n{keys}\n");
    }
    for (person, &(speed, degrees)) in pushes.iter().enumerate() {
        let impulse = (Quat::from_rotation_y(degrees.to_radians()) * Vec3::Z * speed * MASS).to_array();
        let (at, crowd, index) = (LEAD_IN as f32 / 60.0, person / reacting, person % reacting);
        text += &event(&format!(
            "at = {at}\ncrowd = {crowd}\nindex = {index}\nimpulse = {impulse:?}\nbone = {chest:?}"
        ));
    }
    let film = film(&text, LEAD_IN as f32 / 60.0 + 9.0, 1);
    let (frames, level) = (&film.frames[LEAD_IN - 1..], Quat::from_rotation_x(-slope.to_radians()));
    let clearance = |state: &RagdollState, body: usize| anatomy.clearance(state, body, level);
    let falls = |&person: &usize| frames.iter().any(|frame| frame[person].modes[0] != Mode::Controlled);

    let drift = |person: usize| level_distance(root(&frames[0][person]), root(&film.end()[person]));
    let sway = (0..SIDES).map(drift).fold(0.0, f64::max);
    let staggered = (SIDES..2 * SIDES).filter(|person| !falls(person));
    let steps: Vec<usize> = staggered.map(|person| steps_of(frames, person, &anatomy, level)).collect();
    let up_at = |person: usize| {
        let standing = 0.9 * clearance(&frames[0][person], anatomy.head);
        let is_down = |frame: &Vec<RagdollState>| {
            frame[person].modes[0] != Mode::Controlled || clearance(&frame[person], anatomy.head) < standing
        };
        frames.iter().rposition(is_down).unwrap_or(0) as f32 / 60.0
    };
    let slowest = (2 * SIDES..3 * SIDES).map(up_at).fold(0.0, f32::max);

    // A head that is kept off the ground lands at no speed.
    let landing = |person: usize, body: usize| {
        let is_down = |frame: &Vec<RagdollState>| clearance(&frame[person], body) < 0.005 * height;
        frames[..180].iter().position(is_down).unwrap_or(usize::MAX)
    };
    let head_speed = |person: usize| {
        let frame = landing(person, anatomy.head);
        let heights = |frame: usize| clearance(&frames[frame][person], anatomy.head);
        let drop = |frame: usize| f64::from(heights(frame - 1) - heights(frame)) * 60.0;
        if frame == usize::MAX { 0.0 } else { drop(frame).max(drop(frame - 1)) }
    };
    let [braced, limp]: [Range<usize>; 2] = [3 * SIDES..reacting, reacting..pushes.len()];
    let is_caught = |&person: &usize| {
        anatomy.hands.iter().any(|&hand| landing(person, hand) < landing(person, anatomy.head))
    };
    let caught = braced.clone().filter(is_caught).count();
    let speeds = [braced, limp].map(|people| median(people.map(head_speed).collect()));

    // A jump is a move that neither the push nor the velocities before and after it explain.
    let jump_of = |(frame, person): (usize, usize)| {
        let [before, after] = [&frames[frame][person], &frames[frame + 1][person]];
        let speed = |body: &BodyState| body.velocity.length() + 0.15 * height * body.spin.length();
        let pushed = if frame == 0 { pushes[person].0 } else { 0.0 };
        let jump = |(a, b): (&BodyState, &BodyState)| {
            a.position.distance(b.position) - f64::from(speed(a).max(speed(b)) + pushed) / 60.0
        };
        before.bodies.iter().zip(&after.bodies).map(jump).fold(0.0, f64::max)
    };
    let moments = (0..frames.len() - 1).flat_map(|frame| (0..reacting).map(move |person| (frame, person)));
    let hand_overs =
        moments.filter(|&(frame, person)| frames[frame][person].modes != frames[frame + 1][person].modes);
    let jump = hand_overs.map(jump_of).fold(0.0, f64::max) / f64::from(height / 1.8);

    let name = keys.lines().next().unwrap().rsplit('/').next().unwrap().trim_end_matches('"');
    println!(
        "{name} at {slope}°, seed {seed}: drifts {sway:.2} m; steps {steps:?}; up in {slowest:.1} s; {caught} caught, with the head \
         at {speeds:.1?} m/s; jumps {:.0} mm",
        1e3 * jump
    );
    let checks = [
        ("sway", sway < 0.25 && !(0..SIDES).any(|person| falls(&person))),
        ("steps", steps.len() >= 7 && steps.iter().all(|count| (1..=3).contains(count))),
        ("getting up", (2 * SIDES..3 * SIDES).all(|person| falls(&person)) && slowest < 8.9),
        ("hands", caught >= 9),
        ("head", speeds[0] <= 0.7 * speeds[1]),
        ("jump", jump < 0.02),
    ];
    checks
        .iter()
        .filter(|check| !check.1)
        .map(|check| format!("{name} at {slope}°, seed {seed}: {}", check.0))
        .collect()
}

#[test]
fn the_mannequin_sways_staggers_or_falls_and_gets_up() {
    let faults = seeds(4).flat_map(|seed| try_pushes("clip = 'idle'", [0.0, 10.0][seed % 2], 1 + seed));
    assert_eq!(faults.collect::<Vec<String>>(), [""; 0]);
}

fn try_corpus(slope: f32, first_seed: usize) {
    let folder = tempfile::tempdir().unwrap();
    let clips = clips_in(folder.path());
    let faults = HUMANOIDS.iter().flat_map(|name| {
        let character = corpus("gltf").join(name);
        let own = throng::character::Character::load(&character).unwrap().clips;
        let clip = match own.iter().find(|clip| ["Idle", "Idle_Loop"].contains(&&*clip.name)) {
            Some(idle) => format!("clip = {:?}", idle.name),
            None => format!("clips = {clips:?}\nclip = 'standing'"),
        };
        let keys = format!("character = {character:?}\n{clip}");
        seeds(1).flat_map(move |seed| try_pushes(&keys, slope, first_seed + 2 * seed))
    });
    assert_eq!(faults.collect::<Vec<String>>(), [""; 0]);
}

#[test]
#[ignore = "needs the corpus"]
fn so_does_every_humanoid_of_the_corpus() {
    try_corpus(0.0, 3);
}

#[test]
#[ignore = "needs the corpus"]
fn so_do_they_on_a_slope() {
    try_corpus(10.0, 4);
}
