//! Building a callee's body in place of its call.

use opline_bytecode::Tmp;
use opline_runtime::call::CallTraits;
use opline_runtime::{FrameFlags, Function, FunctionFlags};
use opline_vm::Code;
use opline_vm::tier::{self, Entry};

use super::Builder;
use super::emit::IMMUTABLE;
use super::operands::Memory;
use super::state::{CELL, CLOSURE_CELL, Edge, HEADER_CELLS, Hold, Kind, Slot, Target, Val};
use crate::exit::Link;
use crate::feedback::{Seen, Subject};
use crate::tiering::Hot;
use crate::types::Types;

/// Sizes are in instructions that have been reached. So few cost no more than the call.
const TINY: usize = 12;
const SMALL: usize = 48;
const BUDGET: usize = 200;
const DEEPEST: usize = 6;

/// Whether a function may turn out small enough to inline, once it is known what of it runs.
pub fn is_small(code: &'static Code) -> bool {
    code.body.stored.instructions.len() <= 3 * SMALL && super::is_supported(code, Entry::Call)
}

fn reached_size(code: &'static Code) -> Option<usize> {
    let feedback = &code.tier_state.get().map(|_| Hot::of(code)).filter(|_| is_small(code))?.feedback;
    let reached = (0..code.body.stored.instructions.len() as u32).filter(|&index| feedback.site(index).is_reached);
    feedback.site(0).is_reached.then(|| reached.count())
}

pub fn is_tiny(code: &'static Code) -> bool {
    reached_size(code).is_some_and(|size| size <= TINY)
}

impl Builder<'_> {
    pub(super) fn is_worth_inlining(&self, code: &'static Code, arguments: u32) -> bool {
        let function = code.function;
        let first = self.frames[0].code.function;
        let has_room = !first.declared.flags.contains(FunctionFlags::GENERATOR)
            || self.frames.len() == 1 && function.frame_bytes.get() as usize <= tier::GENERATOR_SPARE_BYTES;
        let recursions = self.frames.iter().filter(|frame| std::ptr::eq(frame.code, code)).count();
        let fits =
            |size| self.inlined_instructions + size <= if size <= TINY { 3 * BUDGET } else { BUDGET } && size <= SMALL;
        (has_room && self.frames.len() < DEEPEST && recursions < 2 && !self.is_wary())
            && (function.traits - CallTraits::TAKES_REFERENCES).is_empty()
            && (function.required_count..=function.parameter_count).contains(&arguments)
            && reached_size(code).is_some_and(fits)
            && !super::frames::is_exposed(code)
    }

    /// Gives the edges where the callee returns, with its result in the scratch cell.
    pub(super) fn inline(&mut self, function: &'static Function, count: u32, result: Option<Tmp>) -> Option<Vec<Edge>> {
        let code = Code::if_prepared(function).filter(|&code| self.is_worth_inlining(code, count))?;
        let (mut call, mut defaults) = (self.current_call(), Vec::new());
        for (parameter, position) in function.signature().parameters.iter().zip(0..) {
            let hint = parameter.hint.as_ref();
            if position < count {
                self.conform_argument(call.arguments(position).end, hint, self.seen(Subject::Argument(position)))?;
            } else {
                let default = self.cached_default(parameter)?;
                defaults.push(self.conform(default, hint, Seen::default())?);
            }
        }
        let mut callee = self.activation(code, 0..code.body.stored.instructions.len() as u32, 0, call.base)?;
        self.state.calls.pop();
        call.flags.set(FrameFlags::DISCARD, result.is_none());
        let (position, caller) = (self.frame().index, (self.frame().base * CELL) as u32);
        callee.call = Some((
            call,
            Link { caller, position, return_to: self.code().return_point(position), argument_count: count },
        ));
        self.frames.push(callee);
        self.inlined_instructions += reached_size(code).unwrap_or_default();
        self.needed_bytes = self.needed_bytes.max(call.base * CELL + function.frame_bytes.get() as usize);

        let mut defaults = defaults.into_iter();
        for cell in self.variables().skip(count as usize) {
            let value = defaults.next().unwrap_or_else(|| self.bare(Types::UNDEFINED));
            self.put(cell, value);
        }
        if let Target::Closure(_, captures) = call.target {
            for (capture, offset) in function.declared.captures.iter().zip((0..).step_by(CELL)) {
                let value = self.contents_at(Memory { base: captures, offset, regions: IMMUTABLE }, Types::all());
                let value = value.map(|value| Val { hold: Hold::Lent(call.base + CLOSURE_CELL), ..value });
                value.inspect(|&value| self.put(call.base + HEADER_CELLS + capture.inner.0 as usize, value));
            }
        }
        if let Some((this, scope)) = self.state.get(call.base).zip(function.scope.filter(|_| tier::is_method(function)))
            && this.kind.class.is_none_or(|known| !known.is_a(scope))
        {
            self.state.set(call.base, Slot { kind: Kind::object(scope, false), ..this });
        }
        self.walk();
        self.frames.pop().map(|callee| callee.returns)
    }

    pub(super) fn cached_default(&mut self, parameter: &opline_runtime::Parameter) -> Option<Val> {
        // SAFETY: a cached default is never replaced.
        let default = unsafe { &*parameter.cached_default.as_ptr() };
        (!default.is_undefined()).then(|| self.constant(default))
    }
}
