//! What follows `--` on Cargo's command line.

use std::path::PathBuf;

use throng::run::BenchOptions;
use throng::scene::Workload;
use throng::{Error, Result};

const USAGE: &str = "[field|crowd|heap] [--count N,N,...] [--steps N] [--plot OUT.svg] [--json]";

pub struct Arguments {
    pub workloads: Vec<Workload>,
    /// In ascending order.
    pub counts: Option<Vec<usize>>,
    pub steps: u32,
    pub plot: Option<PathBuf>,
    pub json: bool,
}

impl Arguments {
    pub fn parse(mut words: impl Iterator<Item = String>) -> Result<Self> {
        let steps = BenchOptions::default().steps;
        let mut arguments =
            Self { workloads: Workload::ALL.to_vec(), counts: None, steps, plot: None, json: false };
        while let Some(word) = words.next() {
            let needs = |what: &str| Error::input(format!("{word} needs {what}"));
            match word.as_str() {
                "--count" => {
                    let counts = words.next().and_then(|list| counts(&list));
                    arguments.counts = Some(counts.ok_or_else(|| needs("whole numbers, as in 64,256"))?);
                }
                "--steps" => {
                    let steps = words.next().and_then(|steps| steps.parse().ok()).filter(|&steps| steps >= 2);
                    arguments.steps = steps.ok_or_else(|| needs("a whole number, 2 or more"))?;
                }
                "--plot" => {
                    let path = words.next().filter(|path| path.ends_with(".svg"));
                    arguments.plot = Some(path.ok_or_else(|| needs("the name of a .svg file"))?.into());
                }
                "--json" => arguments.json = true,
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
