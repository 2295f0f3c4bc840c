//! Lowering: from a verified body to ops, on a function's first call.

mod windows;

use std::any::Any;
use std::cell::Cell;
use std::mem::MaybeUninit;

use opline_bytecode::{Instruction, Operand, Role, Target, Tmp};
use opline_runtime::{Array, Engine, Function, LoadedBody, PhpResult, Value};

use crate::code::{CallSite, Code, Handler, NO_OP, Op, PROLOGUE, slot_offset};
use crate::dispatch::slow;
use crate::machine::Machine;

/// Offsets are `i32`, and this leaves them ample room.
const MOST_INSTRUCTIONS_OR_SLOTS: usize = 1 << 24;

pub(crate) fn prepare(engine: &mut Engine, function: &'static Function) -> PhpResult<()> {
    if function.modifiers.contains(opline_runtime::Modifiers::ABSTRACT) {
        return Err(engine.error(opline_runtime::text![
            "Cannot call abstract method ",
            function.qualified_name(),
            "()"
        ]));
    }
    let body = engine.load_body(function.unit, function.id)?;
    let (instructions, slots) =
        (body.stored.instructions.len(), body.variables.len() + body.stored.temporary_count as usize);
    if instructions.max(slots).max(body.literals.len()) > MOST_INSTRUCTIONS_OR_SLOTS {
        return Err(engine.fatal("Function is too large"));
    }
    let threshold = Machine::of(engine).tier.get().map_or(u32::MAX, |tier| tier.threshold());
    let (call_sites, frame_bytes) = windows::plan(engine, function, body, slot_offset(slots as u32) as u32);
    let code = Lowerer::new(engine, function, body, call_sites, threshold).lower();
    function.entry.set(code.op(0).0.cast());
    function.frame_bytes.set(frame_bytes);
    function.variable_count.set(body.variables.len() as u32);
    function.countdown.set(threshold);
    function.code.get_or_init(|| Box::new(code));
    Ok(())
}

struct Lowerer(&'static Function, &'static LoadedBody, Vec<(u32, CallSite)>);
impl Lowerer {
    fn new(
        _: &mut Engine,
        function: &'static Function,
        body: &'static LoadedBody,
        sites: Vec<(u32, CallSite)>,
        _: u32,
    ) -> Self {
        Self(function, body, sites)
    }
    fn lower(self) -> Code {
        let (body, count) = (self.1, self.1.stored.instructions.len() as u32);
        let origins: Box<[u32]> = [PROLOGUE].into_iter().chain(0..count).collect();
        let op = |&position: &u32| {
            let r = match body.stored.instructions.get(position as usize) {
                Some(Instruction::Call { result: Some(result), .. }) => {
                    slot_offset(body.variables.len() as u32 + result.0)
                }
                _ => 0,
            };
            MaybeUninit::new(Op {
                handler: Cell::new(slow),
                position,
                a: 0,
                b: 0,
                r,
                x: Cell::new(0),
                y: Cell::new(0),
                z: Cell::new(0),
            })
        };
        Code {
            function: self.0,
            body,
            block: origins.iter().map(op).collect(),
            first_op: 0,
            origins,
            starts: (1..count + 2).collect(),
            call_sites: self.2.into(),
            _tables: Vec::new(),
            tier_state: Default::default(),
        }
    }
}
