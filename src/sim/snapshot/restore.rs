//! Puts a snapshot back, once it is known to suit the world.

use bytemuck::Pod;

use super::file::{Shape, damaged};
use super::{FIGURES, SLOTS, Snapshot};
use crate::io::{Error, Result};
use crate::sim::commands::Commands;
use crate::sim::figures::Sample;
use crate::sim::layout::{Body, Pair, Ragdoll, Slot, TEMPLATE_MASK};
use crate::sim::overwrites::Destination;
use crate::sim::world::World;

impl World {
    /// Takes the state of a snapshot of this world, or of one that was built alike. Handles are as they were then.
    ///
    /// It goes on bit for bit as the saved world did, unless it returns warnings that say why not. A snapshot of a
    /// world with other ragdolls or features is refused, and changes nothing.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<Vec<String>> {
        let header = &snapshot.header;
        if let Some(difference) = difference(&header.shape, &self.shape()) {
            return Err(Error::input(format!("the snapshot is of another world: {difference}")));
        }
        self.check_sections(snapshot)?;
        let slots: Vec<[u32; 4]> = whole(snapshot, SLOTS, self.plan.ragdolls.len())?;
        let history = Sample::from_numbers(&whole(snapshot, FIGURES, self.history.to_numbers().len())?);
        self.finish()?;
        for page in 0..self.buffers.pages.len() {
            let [pairs, manifolds] = ["pairs", "manifolds"].map(|name| snapshot.section((name, page)));
            self.buffers.resize_pools(&self.gpu, page, [pairs?.bytes, manifolds?.bytes])?;
        }
        self.kernels.bind(&self.gpu, &self.plan, &self.buffers);
        (self.steps, self.marked_step, self.history) = (header.steps, header.marked_step, history);
        (self.dropped_contacts, self.deaths_taken) = (header.dropped_contacts, header.deaths_taken);
        self.commands = Commands::default();
        self.commands.wakes_all = header.wakes_all;
        for (slot, [generation, since_step, crowd, is_vacant]) in self.plan.ragdolls.iter_mut().zip(slots) {
            (slot.generation, slot.since_step, slot.crowd, slot.is_vacant) =
                (generation, since_step, crowd, is_vacant != 0);
        }
        self.vacancies = self.plan.vacancies();
        for section in self.saved_buffers() {
            for chunk in snapshot.chunks(snapshot.section(section)?) {
                let (first, bytes) = chunk?;
                self.gpu.queue.write_buffer(self.saved_buffer(section), first, &bytes);
                self.gpu.wait(self.gpu.queue.submit([]))?;
            }
        }
        let warnings = [
            (header.made_with != self.made_with()).then(|| format!("it was made with {}", header.made_with)),
            (header.content != self.plan.content)
                .then(|| "its rigs, clips, level, events or settings were others".into()),
        ];
        let worded = |cause: String| format!("the run will not go on bit for bit from the snapshot: {cause}");
        Ok(warnings.into_iter().flatten().map(worded).collect())
    }

    /// All must unpack to the right sizes, and the indices that the CPU follows must be in range.
    fn check_sections(&self, snapshot: &Snapshot) -> Result<()> {
        for (name, page) in self.saved_buffers() {
            let section = snapshot.section((name, page))?;
            let fits = match name {
                "pairs" | "manifolds" => {
                    section.bytes > 0
                        && section.bytes.is_multiple_of(2 * size_of::<Pair>().max(size_of::<Slot>()) as u64)
                }
                _ => section.bytes == self.saved_buffer((name, page)).size(),
            };
            if !fits {
                let cause = format!(
                    "the snapshot is of another world: its `{name}` has another size, as when events or shots differ"
                );
                return Err(Error::input(cause));
            }
            for chunk in snapshot.chunks(section) {
                let (_, bytes) = chunk?;
                let is_unknown =
                    |body: &Body| (body.info & TEMPLATE_MASK) as usize >= self.plan.templates.len();
                if name.ends_with("bodies") && bytemuck::pod_collect_to_vec(&bytes).iter().any(is_unknown) {
                    return Err(damaged("a body is of no rig"));
                }
            }
        }
        let ragdolls: Vec<Ragdoll> = whole(snapshot, ("ragdolls", 0), self.buffers.ragdolls.len())?;
        let is_in_place = self.plan.ragdolls.iter().zip(ragdolls).all(|(&slot, saved)| {
            let is_its_rig = saved.rig == slot.rig.0 || Some(saved.rig) == self.plan.rig(slot).dead;
            is_its_rig && saved.first_lane as usize == slot.first_lane
        });
        is_in_place.then_some(()).ok_or_else(|| damaged("a ragdoll is out of its place"))
    }
}

fn whole<T: Pod>(snapshot: &Snapshot, name: Destination, count: usize) -> Result<Vec<T>> {
    let section = snapshot.section(name)?;
    if section.bytes != (count * size_of::<T>()) as u64 {
        return Err(damaged(&format!("`{}` has the wrong size", name.0)));
    }
    let mut bytes: Vec<u8> = Vec::new();
    snapshot.chunks(section).try_for_each(|chunk| chunk.map(|(_, part)| bytes.extend(part)))?;
    Ok(bytemuck::pod_collect_to_vec(&bytes))
}

fn difference(saved: &Shape, own: &Shape) -> Option<String> {
    if saved == own {
        return None;
    }
    let only = |a: &Shape, b: &Shape| a.features.iter().find(|name| !b.features.contains(name)).cloned();
    Some(if saved.ragdolls != own.ragdolls {
        format!("it has {} ragdolls, and this one {}", saved.ragdolls, own.ragdolls)
    } else if let Some(feature) = only(saved, own).or(only(own, saved)) {
        format!("only one of the two uses the solver's `{feature}`")
    } else if saved.placement != own.placement || saved.templates != own.templates {
        "its rigs have other bodies, joints or presets".into()
    } else if saved.pages != own.pages {
        "it was made on an adapter whose largest buffer has another size, and is too large to move".into()
    } else {
        "its clips or its ragdolls' starting places are others".into()
    })
}
