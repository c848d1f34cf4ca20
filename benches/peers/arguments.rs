//! What follows `--` on Cargo's command line.

use std::path::PathBuf;

use throng::run::BenchOptions;
use throng::scene::Workload;
use throng::{Error, Result};

use crate::engine::STEPS_PER_FRAME;

const USAGE: &str = "[field|crowd|heap] [--count N,N,...] [--steps N] [--plot OUT.svg]";

pub struct Arguments {
    pub workloads: Vec<Workload>,
    /// Rising.
    pub counts: Option<Vec<usize>>,
    pub steps: u32,
    pub plot: Option<PathBuf>,
}

impl Arguments {
    pub fn parse() -> Result<Self> {
        let steps = BenchOptions::default().steps;
        let mut arguments = Self { workloads: Workload::ALL.to_vec(), counts: None, steps, plot: None };
        let mut words = std::env::args().skip(1);
        while let Some(word) = words.next() {
            let needs = |what: &str| Error::input(format!("{word} needs {what}"));
            match word.as_str() {
                "--count" => {
                    let counts = words.next().and_then(|list| counts(&list));
                    arguments.counts = Some(counts.ok_or_else(|| needs("whole numbers, as in 64,256"))?);
                }
                "--steps" => {
                    let is_whole_frames =
                        |steps: &u32| *steps > STEPS_PER_FRAME && steps.is_multiple_of(STEPS_PER_FRAME);
                    let steps = words.next().and_then(|steps| steps.parse().ok()).filter(is_whole_frames);
                    arguments.steps = steps.ok_or_else(|| needs("a multiple of 6, from 12 on"))?;
                }
                "--plot" => {
                    let path = words.next().filter(|path| path.ends_with(".svg"));
                    arguments.plot = Some(path.ok_or_else(|| needs("the name of a .svg file"))?.into());
                }
                // Cargo adds it.
                "--bench" => {}
                name => match Workload::ALL.iter().find(|workload| workload.name() == name) {
                    Some(&workload) => arguments.workloads = vec![workload],
                    None => return Err(Error::input(format!("unknown argument {name}; it takes {USAGE}"))),
                },
            }
        }
        if arguments.plot.is_some() && arguments.workloads.len() > 1 {
            return Err(Error::input("--plot shows one workload; name it"));
        }
        Ok(arguments)
    }
}

fn counts(list: &str) -> Option<Vec<usize>> {
    let count = |text: &str| text.parse().ok().filter(|&count| count > 0);
    let mut counts: Vec<usize> = list.split(',').map(count).collect::<Option<_>>()?;
    counts.sort_unstable();
    Some(counts)
}
