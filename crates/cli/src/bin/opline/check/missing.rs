//! Finding calls of PHP's built-in functions that Opline lacks.

use std::collections::HashSet;
use std::sync::LazyLock;

use opline_bytecode::{Instruction, Literal, Unit};
use opline_runtime::text;

use super::Warning;

/// A file that asks such questions may never make the call.
const GUARDS: [&str; 5] = ["function_exists", "extension_loaded", "is_callable", "defined", "class_exists"];

/// `cargo xtask coverage` writes the list.
static LACKING: LazyLock<HashSet<&[u8]>> =
    LazyLock::new(|| include_str!("lacking.txt").lines().map(str::as_bytes).collect());

struct Call {
    /// Both in lower case. They differ for a call in a namespace that falls back on the global function.
    written: Vec<u8>,
    global: Vec<u8>,
    line: u32,
}

#[derive(Default)]
pub struct Calls {
    unguarded: Vec<Call>,
    /// Those of the file's functions that could stand in for a built-in.
    declared: Vec<Vec<u8>>,
}

fn last_segment(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b'\\').next().unwrap_or(name)
}

impl Calls {
    pub fn of(unit: &Unit, is_broken: bool) -> Self {
        let (mut calls, mut is_guarded) = (Self::default(), is_broken);
        let mut declare = |id: opline_bytecode::FunctionId| {
            calls
                .declared
                .extend(unit.outline.functions.get(id.0 as usize).map(|function| function.name.to_ascii_lowercase()));
        };
        unit.outline.hoisted_functions.iter().copied().for_each(&mut declare);
        for (body, (instruction, &line)) in
            unit.bodies.iter().flat_map(|body| body.instructions.iter().zip(&body.lines).map(move |each| (body, each)))
        {
            match *instruction {
                Instruction::DeclareFunction { function } => declare(function),
                Instruction::InitFunction { name, fallback } => {
                    let Some(Literal::String(name)) = body.literals.get(name.0 as usize) else { continue };
                    let global = if fallback { last_segment(name) } else { name }.to_ascii_lowercase();
                    is_guarded |= GUARDS.iter().any(|guard| guard.as_bytes() == global);
                    if LACKING.contains(&global[..]) {
                        calls.unguarded.push(Call { written: name.to_ascii_lowercase(), global, line });
                    }
                }
                _ => {}
            }
        }
        calls.unguarded.retain(|_| !is_guarded);
        calls
    }
}

pub fn warnings(files: &[Calls]) -> Vec<Warning> {
    let declared: HashSet<&Vec<u8>> = files.iter().flat_map(|file| &file.declared).collect();
    let calls = files.iter().enumerate().flat_map(|(file, calls)| calls.unguarded.iter().map(move |call| (file, call)));
    let undeclared = calls.filter(|(_, call)| !declared.contains(&call.written) && !declared.contains(&call.global));
    opline::with_silent_engine(|engine| {
        let warning = |(file, call): (usize, &Call)| Warning {
            file,
            code: "missing-builtin",
            message: text!["Opline does not have PHP's function ", call.global, "()"],
            line: call.line,
            help: Some("the call throws an Error, unless a polyfill declares the function"),
        };
        undeclared.filter(|(_, call)| engine.find_function(&call.global).is_none()).map(warning).collect()
    })
}
