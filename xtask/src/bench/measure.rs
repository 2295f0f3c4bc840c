//! The wall time and peak memory of one process.

use std::io::Read;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Sample {
    pub seconds: f64,
    /// Peak resident memory.
    pub mebibytes: f64,
}

impl Sample {
    pub fn median(samples: &[Self]) -> Self {
        let median = |figure: fn(&Self) -> f64| {
            let mut figures: Vec<_> = samples.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures[(figures.len() - 1) / 2].midpoint(figures[figures.len() / 2])
        };
        Self { seconds: median(|sample| sample.seconds), mebibytes: median(|sample| sample.mebibytes) }
    }
}

pub struct Run {
    pub sample: Sample,
    pub status: ExitStatus,
    pub output: Vec<u8>,
}

pub fn once(command: &mut Command) -> Result<Run> {
    command.stdin(Stdio::null()).stdout(Stdio::piped());
    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let mut output = Vec::new();
    child.stdout.take().context("the output is not piped")?.read_to_end(&mut output)?;
    let usage = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    let mebibytes = usage.rusage.maxrss as f64 / f64::from(1 << 20);
    Ok(Run { sample: Sample { seconds, mebibytes }, status: usage.status, output })
}
