//! Lowering: from a verified body to ops, on a function's first call.

pub(crate) mod calls;
mod expressions;
pub(crate) mod listing;
mod places;
mod windows;

use std::any::Any;
use std::cell::Cell;
use std::mem::MaybeUninit;

use opline_bytecode::{Operand, Role, Target, Tmp};
use opline_runtime::{Array, Engine, Function, LoadedBody, PhpResult, Value};

use crate::code::{CallSite, Code, Handler, NO_OP, Op, PROLOGUE, slot_offset};
use crate::dispatch::slow;
use crate::fast::{self, CONST, CV, IF_FALSE, IF_TRUE, Kind, LOOP, TMP, VIA};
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

const OPS_BETWEEN_CHECKPOINTS: usize = 200;

/// Picks the specialisation of a handler: `pick!(path::to::handler, [fixed, …], kind => [CV, TMP], …)`.
macro_rules! pick {
    ($($handler:ident)::+, [$($fixed:expr),*]) => {
        $crate::lower::listing::named($($handler)::+::<$({ $fixed }),*>, concat!(stringify!($($handler)::+), "<", stringify!($($fixed),*), ">"))
    };
    ($($handler:ident)::+, [$($fixed:expr),*], $value:expr => [$($choice:expr),+] $($rest:tt)*) => {
        pick!(@choose ($($handler)::+) [$($fixed),*] ($value) [$($choice),+] ($($rest)*))
    };
    (@choose $handler:tt [$($fixed:expr),*] ($value:expr) [] $rest:tt) => { None };
    (@choose ($($handler:ident)::+) [$($fixed:expr),*] ($value:expr) [$first:expr $(, $others:expr)*] ($($rest:tt)*)) => {
        if $value == $first {
            pick!($($handler)::+, [$($fixed,)* $first] $($rest)*)
        } else {
            pick!(@choose ($($handler)::+) [$($fixed),*] ($value) [$($others),*] ($($rest)*))
        }
    };
}

use pick;

/// An operand as a handler finds it.
#[derive(Clone, Copy)]
struct Place {
    kind: Kind,
    /// For a constant, from the start of the block; `emit` makes it relative to the op.
    offset: i32,
}

impl Place {
    const NONE: Self = Self::number(0);
    const VIA: Self = Self { kind: VIA, offset: 0 };

    const fn number(offset: i32) -> Self {
        Self { kind: CV, offset }
    }

    /// For a handler that treats all slots alike.
    fn slot_kind(self) -> Kind {
        if self.kind == CV { TMP } else { self.kind }
    }
}

/// The last op, if it produced a temporary that the next instruction may have delivered elsewhere.
struct Producer {
    result: Tmp,
    /// Its handler for each kind of result that it supports.
    variants: [Option<Handler>; 8],
}

struct Lowerer<'a> {
    engine: &'a mut Engine,
    function: &'static Function,
    body: &'static LoadedBody,
    index: u32,
    /// Where the op being built starts from when it gives up.
    origin: u32,
    ops: Vec<Op>,
    origins: Vec<u32>,
    starts: Vec<u32>,
    /// How many ops' worth of room the literals take.
    first_op: usize,
    producer: Option<Producer>,
    /// Ops whose `r` is still an instruction's index.
    jumps: Vec<usize>,
    /// Ops whose table at `x` still holds instructions' indices.
    jump_tables: Vec<usize>,
    call_sites: Vec<(u32, CallSite)>,
    tables: Vec<Box<dyn Any>>,
    threshold: u32,
}

impl<'a> Lowerer<'a> {
    fn new(
        engine: &'a mut Engine,
        function: &'static Function,
        body: &'static LoadedBody,
        call_sites: Vec<(u32, CallSite)>,
        threshold: u32,
    ) -> Self {
        let instructions = body.stored.instructions.len();
        Self {
            engine,
            function,
            body,
            index: PROLOGUE,
            origin: PROLOGUE,
            ops: Vec::with_capacity(instructions + 2),
            origins: Vec::with_capacity(instructions + 2),
            starts: vec![NO_OP; instructions + 1],
            first_op: size_of_val(&*body.literals).div_ceil(size_of::<Op>()),
            producer: None,
            jumps: Vec::new(),
            jump_tables: Vec::new(),
            call_sites,
            tables: Vec::new(),
            threshold,
        }
    }

    fn lower(mut self) -> Code {
        self.prologue();
        let (mut last_checkpoint, is_observed) = (0, Machine::of(self.engine).observer.get().is_some());
        for (instruction, index) in self.body.stored.instructions.iter().zip(0..) {
            if !self.body.flow.is_reachable(index as usize) {
                continue;
            }
            (self.index, self.origin) = (index, index);
            if self.body.flow.is_join(index as usize) {
                self.producer = None;
            }
            self.starts[index as usize] = self.ops.len() as u32;
            if self.ops.len() > last_checkpoint + OPS_BETWEEN_CHECKPOINTS && self.producer.is_none() {
                last_checkpoint = self.ops.len();
                self.emit(Some(fast::control::checkpoint), [Place::NONE; 3]);
            }
            if is_observed {
                self.emit(Some(fast::control::observe), [Place::NONE; 3]);
            }
            // `None` leaves the instruction to the executor. Any ops that were added by then change nothing.
            let lowered = match instruction.role() {
                Role::BeginsCall => self.begin_call(instruction),
                Role::SendsArgument => self.send(instruction),
                Role::FinishesCall => self.call(instruction),
                Role::Plain | Role::Ends => self.expression(instruction),
            };
            if lowered.is_none() {
                self.emit(Some(slow), [Place::NONE; 3]);
            }
        }
        self.finish()
    }

    fn finish(mut self) -> Code {
        let distance =
            |from: usize, target: u32| (self.starts[target as usize] as i32 - from as i32) * size_of::<Op>() as i32;
        for &number in &self.jumps {
            self.ops[number].r = distance(number, self.ops[number].r as u32);
        }
        for &number in &self.jump_tables {
            // SAFETY: the op points to its own table, which nothing else uses yet.
            let table = unsafe { &mut *(self.ops[number].x.get() as *mut Array) };
            let offset = |target: &Value| Ok::<_, ()>(distance(number, target.payload() as u32).into());
            *table = table.try_map(offset).unwrap_or_default();
        }
        let mut block = Box::new_uninit_slice(self.first_op + self.ops.len());
        // SAFETY: the block has room for the literals, which own nothing, and then for the ops.
        unsafe {
            block
                .as_mut_ptr()
                .cast::<Value>()
                .copy_from_nonoverlapping(self.body.literals.as_ptr(), self.body.literals.len())
        };
        block[self.first_op..].iter_mut().zip(self.ops).for_each(|(room, op)| *room = MaybeUninit::new(op));
        let is_generator = self.function.declared.flags.contains(opline_runtime::FunctionFlags::GENERATOR);
        let resumption = |_| crate::tier::Resumption { countdown: self.threshold.into(), native: None.into() };
        Code {
            resumptions: (0..if is_generator { self.starts.len() } else { 0 }).map(resumption).collect(),
            function: self.function,
            body: self.body,
            block,
            first_op: self.first_op,
            origins: self.origins.into(),
            starts: self.starts.into(),
            call_sites: self.call_sites.into(),
            _tables: self.tables,
            tier_state: std::cell::OnceCell::new(),
        }
    }

    /// An offset as the next op to be emitted sees it.
    fn resolve(&self, place: Place) -> i32 {
        let is_constant = place.kind == CONST || place.kind == fast::arrays::NAMED;
        place.offset - if is_constant { ((self.first_op + self.ops.len()) * size_of::<Op>()) as i32 } else { 0 }
    }

    /// Adds an op with the fields `a`, `b` and `r`, if there is a handler for it.
    fn emit(&mut self, handler: Option<Handler>, [a, b, r]: [Place; 3]) -> Option<&Op> {
        let (a, b, r) = (self.resolve(a), self.resolve(b), self.resolve(r));
        let [x, y, z] = [const { Cell::new(0) }; 3];
        self.ops.push(Op { handler: Cell::new(handler?), position: self.index, a, b, r, x, y, z });
        self.origins.push(self.origin);
        self.producer = None;
        self.ops.last()
    }

    /// Adds an op that gives a temporary, and remembers how else it could deliver it.
    fn produce(&mut self, result: Tmp, [a, b]: [Place; 2], variant: &dyn Fn(Kind) -> Option<Handler>) -> Option<&Op> {
        self.emit(variant(TMP), [a, b, self.temporary(result)])?;
        self.producer = Some(Producer { result, variants: std::array::from_fn(|kind| variant(kind as Kind)) });
        self.ops.last()
    }

    /// Adds an op whose `r` is a jump.
    fn emit_jump(&mut self, handler: Option<Handler>, [a, b]: [Place; 2], target: Target) -> Option<&Op> {
        let threshold = self.threshold;
        self.emit(handler, [a, b, Place::number(target.0 as i32)])?.z.set(threshold as usize);
        self.jumps.push(self.ops.len() - 1);
        self.ops.last()
    }

    /// Has the op that produced `operand` deliver it as `kind` instead, which makes this instruction a part of it.
    fn redirect(&mut self, operand: Operand, kind: Kind) -> Option<&mut Op> {
        let producer = self.producer.take_if(|producer| {
            operand == Operand::Tmp(producer.result) && producer.variants[kind as usize].is_some()
        })?;
        self.continue_last_op();
        let op = self.ops.last_mut()?;
        op.handler.set(producer.variants[kind as usize]?);
        if kind != VIA {
            op.position = self.index;
        }
        Some(op)
    }

    /// Makes the instructions since the last op's origin one unit, which is entered only at its start.
    fn continue_last_op(&mut self) {
        self.origin = self.origins.last().copied().unwrap_or(self.index);
        if self.origin != self.index {
            self.starts[self.index as usize] = NO_OP;
        }
    }

    /// Has the op that produced a condition branch on it.
    fn redirect_to_branch(&mut self, condition: Operand, when: bool, target: Target) -> Option<()> {
        let (kind, threshold) = (self.branch_kind(when, target)?, self.threshold);
        let op = self.redirect(condition, kind)?;
        op.r = target.0 as i32;
        if kind == LOOP {
            op.z.set(threshold as usize);
        }
        self.jumps.push(self.ops.len() - 1);
        Some(())
    }

    fn branch_kind(&self, when: bool, target: Target) -> Option<Kind> {
        match (target.0 > self.index, when) {
            (true, true) => Some(IF_TRUE),
            (true, false) => Some(IF_FALSE),
            (false, when) => when.then_some(LOOP),
        }
    }

    fn temporary(&self, temporary: Tmp) -> Place {
        Place { kind: TMP, offset: slot_offset(self.body.variables.len() as u32 + temporary.0) }
    }

    fn variable(&self, variable: opline_bytecode::Cv) -> Place {
        Place::number(slot_offset(variable.0))
    }

    fn literal(&self, operand: Operand) -> Option<&'static Value> {
        if let Operand::Const(literal) = operand { self.body.literals.get(literal.0 as usize) } else { None }
    }

    fn operand(&self, operand: Operand) -> Option<Place> {
        match operand {
            Operand::Cv(variable) => Some(self.variable(variable)),
            Operand::Tmp(temporary) => Some(self.temporary(temporary)),
            Operand::Const(literal) => {
                Some(Place { kind: CONST, offset: (literal.0 as usize * size_of::<Value>()) as i32 })
            }
            // The header starts with a cell for `$this`, which every call writes except that of a plain function.
            Operand::This => (self.function.scope.is_some() || self.function.is_closure()).then_some(Place::NONE),
        }
    }

    /// An operand that stays live.
    fn borrowed(&self, operand: Operand) -> Option<Place> {
        self.operand(operand).map(|place| if place.kind == TMP { Place::number(place.offset) } else { place })
    }

    /// An operand, passed along a chain if the op that produced it can do that.
    fn chained(&mut self, operand: Operand) -> Option<Place> {
        if self.redirect(operand, VIA).is_some() { Some(Place::VIA) } else { self.operand(operand) }
    }

    fn keep<T: 'static>(&mut self, table: T) -> usize {
        let table = Box::into_raw(Box::new(table));
        // SAFETY: the box was just made.
        self.tables.push(unsafe { Box::from_raw(table) });
        table as usize
    }
}
