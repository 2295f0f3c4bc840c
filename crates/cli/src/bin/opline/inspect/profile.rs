//! `opline profile`: where time goes, by sampling, and every copy that a write causes.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use clap::{Arg, value_parser};
use opline::Failure;
use opline_bytecode::Instruction;
use opline_diagnostics::printable;
use opline_runtime::heap::HeapEvent;
use opline_runtime::{Engine, Frame, Function};
use opline_vm::{Code, Observer};

use super::{HEAP_EVENTS, Step, function_name};

const INTERVAL: Duration = Duration::from_micros(500);
const DEEPEST_STACK: usize = 200;
const ROWS: usize = 15;

static IS_DUE: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
struct Totals {
    /// In microseconds. A stack's functions are joined by semicolons, outermost first.
    stacks: HashMap<String, u64>,
    lines: HashMap<String, u64>,
    /// Bytes and copies, by an instruction's function and line.
    copies: HashMap<(*const Function, u32), (String, u64, u64)>,
}

struct Profiler {
    previous: Cell<Option<Step>>,
    last_sample: Cell<Instant>,
    totals: RefCell<Totals>,
}

fn place(step: Step) -> String {
    format!("{}:{}", printable(&step.function.unit.path), step.line())
}

/// The built-in function that an instruction calls.
fn builtin_of(step: Step) -> Option<&'static Function> {
    let code = Code::if_prepared(step.function)
        .filter(|code| matches!(code.instruction(step.index), Instruction::Call { .. }))?;
    code.pending_call(step.index).1.known.filter(|function| function.is_builtin())
}

impl Profiler {
    /// Charges the time since the last sample to the instruction that has just run.
    fn sample(&self, step: Step, running: Frame) {
        let frames: Vec<Frame> =
            std::iter::successors(Some(running), |frame| frame.caller()).take(DEEPEST_STACK).collect();
        // That instruction may have entered the running frame, or returned to it.
        let callers =
            frames.iter().take(3).position(|&frame| frame == step.frame).map_or(&frames[..], |own| &frames[own + 1..]);
        let functions =
            callers.iter().rev().map(|frame| frame.function()).chain([step.function]).chain(builtin_of(step));
        let stack = functions.map(|function| function_name(function).replace(';', ",")).collect::<Vec<_>>().join(";");
        let (elapsed, mut totals) = (self.last_sample.get().elapsed().as_micros() as u64, self.totals.borrow_mut());
        *totals.stacks.entry(stack).or_default() += elapsed;
        *totals.lines.entry(place(step)).or_default() += elapsed;
        self.last_sample.set(Instant::now());
    }

    fn count_copy(&self, step: Step, bytes: usize) {
        let copies = &mut self.totals.borrow_mut().copies;
        let line = copies.entry((step.function, step.line())).or_insert_with(|| (place(step), 0, 0));
        (line.1, line.2) = (line.1 + bytes as u64, line.2 + 1);
    }
}

impl Observer for Profiler {
    fn before(&self, _: &mut Engine, frame: Frame, index: u32) {
        let Some(step) = self.previous.replace(Some(Step::new(frame, index))) else { return };
        HEAP_EVENTS.with_borrow_mut(|events| {
            while let Some(event) = events.pop() {
                if let HeapEvent::Copied { bytes, .. } = event {
                    self.count_copy(step, bytes);
                }
            }
        });
        if IS_DUE.load(Relaxed) {
            IS_DUE.store(false, Relaxed);
            self.sample(step, frame);
        }
    }
}

fn largest<T>(rows: impl IntoIterator<Item = (u64, T)>) -> impl Iterator<Item = (u64, T)> {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.0));
    rows.into_iter().take(ROWS).filter(|row| row.0 > 0)
}

impl Totals {
    fn report(&self) -> String {
        let total = self.stacks.values().sum::<u64>().max(1);
        let time =
            |micros: u64| format!("{:>9.1} ms {:>5.1} %", micros as f64 / 1e3, micros as f64 * 100.0 / total as f64);
        let mut functions = HashMap::<&str, (u64, u64)>::new();
        for (stack, micros) in &self.stacks {
            functions.entry(stack.rsplit(';').next().unwrap_or_default()).or_default().0 += micros;
            let distinct: std::collections::HashSet<_> = stack.split(';').collect();
            distinct.into_iter().for_each(|name| functions.entry(name).or_default().1 += micros);
        }
        let mut text = format!("\nTime by function\n{:>20}{:>20}\n", "own", "with callees");
        for (own, (name, all)) in largest(functions.into_iter().map(|(name, (own, all))| (own, (name, all)))) {
            text += &format!("{}{}  {name}\n", time(own), time(all));
        }
        text += "\nTime by line\n";
        largest(self.lines.iter().map(|(line, micros)| (*micros, line)))
            .for_each(|(micros, line)| text += &format!("{}  {line}\n", time(micros)));
        text += "\nCopies of shared arrays and strings\n";
        for (bytes, (copies, line)) in
            largest(self.copies.values().map(|(line, bytes, copies)| (*bytes, (copies, line))))
        {
            text += &format!("{bytes:>14} bytes {copies:>9} times  {line}\n");
        }
        text
    }

    fn flame_graph(&self) -> std::io::Result<Vec<u8>> {
        let mut folded: Vec<_> =
            self.stacks.iter().map(|(stack, micros)| format!("{stack} {}", micros.max(&1))).collect();
        folded.sort();
        let (mut options, mut picture) = (inferno::flamegraph::Options::default(), Vec::new());
        options.count_name = "µs".into();
        inferno::flamegraph::from_lines(&mut options, folded.iter().map(String::as_str), &mut picture).map(|()| picture)
    }
}

pub fn main(arguments: Vec<OsString>) -> Result<ExitCode, Failure> {
    let arguments = super::command(
        "opline profile",
        "Runs a program, and reports on standard error where time went and what was copied",
    )
    .arg(
        Arg::new("flamegraph")
            .long("flamegraph")
            .value_name("OUT.svg")
            .value_parser(value_parser!(PathBuf))
            .help("Draws a flame graph"),
    )
    .get_matches_from(arguments);
    // The program may change its working folder.
    let picture =
        arguments.get_one::<PathBuf>("flamegraph").map(std::path::absolute).transpose().map_err(Failure::usage)?;
    let tick = || loop {
        IS_DUE.store(true, Relaxed);
        std::thread::sleep(INTERVAL);
    };
    // Even the shortest program gets one sample.
    IS_DUE.store(true, Relaxed);
    std::thread::Builder::new().spawn(tick).map_err(Failure::usage)?;
    let profiler =
        Rc::new(Profiler { previous: Cell::new(None), last_sample: Instant::now().into(), totals: RefCell::default() });
    let status = super::run(&arguments, profiler.clone())?;
    let totals = profiler.totals.borrow();
    eprint!("{}", totals.report());
    if let Some(path) = picture.filter(|_| !totals.stacks.is_empty()) {
        let written = totals.flame_graph().and_then(|picture| crate::compile::write_atomically(&path, &picture, 0o666));
        written.map_err(|error| Failure::about(path, error))?;
    }
    Ok(status)
}
