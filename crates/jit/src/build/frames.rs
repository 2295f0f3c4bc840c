//! The start of the first frame, and the end of any frame.

use std::mem::offset_of;
use std::ops::Range;

use opline_bytecode::{Base, FunctionId, Instruction, Operand};
use opline_heap::{layout, tag};
use opline_runtime::call::{CallTraits, FrameHeader};
use opline_runtime::heap;
use opline_vm::Code;
use opline_vm::tier::{self, Entry, PROLOGUE};

use super::Builder;
use super::merge::Odds;
use super::state::{CELL, Hold, Kind, SCRATCH, Slot, Val};
use crate::exit::Reason;
use crate::feedback::{Caution, Subject};
use crate::ir::{Arithmetic, Comparison, End, ExitId, Op, Width};
use crate::routines;
use crate::tiering::Hot;
use crate::types::Types;

/// Whether other code can reach the frame's variables by name.
pub fn is_exposed(code: &'static Code) -> bool {
    use Instruction as I;
    let exposes = |instruction: &Instruction| match instruction {
        I::Include { .. } => true,
        I::FetchVariable { variable, .. } | I::IssetVariable { variable, .. } => matches!(variable, Base::Named(_)),
        I::AssignPlace { place, .. }
        | I::AssignOp { place, .. }
        | I::IncDec { place, .. }
        | I::MakeRef { place, .. }
        | I::AssignRef { place, .. }
        | I::SendPlace { place, .. }
        | I::Unset { place } => matches!(place.base, Base::Named(_)),
        I::InitFunction { name, .. } => code.body.literals[name.0 as usize].as_string().is_some_and(|name| {
            let last = name.rsplit(|&byte| byte == b'\\').next().unwrap_or_default();
            ["extract", "compact", "get_defined_vars"]
                .iter()
                .any(|builtin| last.eq_ignore_ascii_case(builtin.as_bytes()))
        }),
        _ => false,
    };
    *Hot::of(code).is_exposed.get_or_init(|| {
        code.function.id == FunctionId::SCRIPT
            || code.body.variables.iter().any(|name| **name == *b"http_response_header")
            || code.body.stored.instructions.iter().any(exposes)
    })
}

impl Builder<'_> {
    pub(super) fn first_frame(&mut self, code: &'static Code, range: Range<u32>) -> Option<()> {
        let start = Some(crate::tiering::start_of(self.entry)).filter(|&start| start != PROLOGUE);
        let activation = self.activation(code, range, start.unwrap_or(0), 0)?;
        self.frames.push(activation);
        let refusal = self.exit(start.map_or(Reason::Refused, Reason::Planned));

        // Only the finished graph tells how much room it needs, and whether it calls anything.
        let needed = self.node(Op::Int(0), false);
        let top = self.emit(Op::Arithmetic(Arithmetic::Add, self.root, needed), false);
        let end = self.address(&raw const self.engine.stack.end);
        let end = self.load_afresh(Width::Word, end, 0);
        let overflows = self.emit(Op::Compare(Comparison::Below, end, top), false);
        self.emit(Op::Guard(overflows, false, refusal), false);
        let (pointer, guard) = (self.emit(Op::StackPointer, false), self.address(heap::guard_address()));
        let guard = self.load_afresh(Width::Word, guard, 0);
        let must_poll = self.emit(Op::Compare(Comparison::Below, pointer, guard), false);
        let stack_check = self.emit(Op::Guard(must_poll, false, refusal), false);

        if self.may_have_this() {
            let scope = code.function.scope.filter(|_| tier::is_method(code.function));
            self.put_in_memory(
                0,
                scope.map_or((Types::OBJECT | Types::UNDEFINED).into(), |scope| Kind::object(scope, false)),
            );
            self.state.set(0, Slot { hold: Hold::Lasting, ..self.slot(0) });
        }
        match self.entry {
            Entry::Call => self.prologue(refusal),
            Entry::Loop(head) | Entry::Resume(head) => {
                let temporaries: Vec<usize> =
                    code.body.flow.live(head as usize).map(|live| self.temporary(live)).collect();
                self.variables().chain(temporaries).for_each(|cell| self.put_in_memory(cell, Types::all().into()));
            }
        }
        self.walk();
        self.graph.nodes[needed.0 as usize].op = Op::Int(self.needed_bytes as i64);
        if !self.runs_other_code || self.entry != Entry::Call {
            self.graph.nodes[stack_check.0 as usize].op = Op::Int(0);
        }
        Some(())
    }

    /// Whether every call so far had no more arguments than there are parameters.
    fn has_plain_arguments(&self) -> bool {
        let has_extra = !self.site_at(PROLOGUE).seen(Subject::Argument(0)).types.is_empty();
        !has_extra && !self.function().traits.contains(CallTraits::VARIADIC)
    }

    fn prologue(&mut self, refusal: ExitId) {
        let (function, is_plain) = (self.function(), self.has_plain_arguments());
        let (required, count) = (function.required_count, function.parameter_count);
        let given = self.load_afresh(Width::Half, self.root, offset_of!(FrameHeader, argument_count));
        let beyond = self.arithmetic_with(Arithmetic::Subtract, given, required.into());
        let fits = self.compare_with(
            Comparison::Below,
            beyond,
            if is_plain { (count - required + 1).into() } else { i64::MAX },
        );
        self.emit(Op::Guard(fits, true, refusal), false);
        if !is_plain {
            self.call(routines::set_aside_extra_arguments as *const (), &[self.root]);
        }
        for (cell, position) in self.variables().zip(0..) {
            let is_capture = function.declared.captures.iter().any(|capture| capture.inner.0 == position);
            if position >= count && !is_capture {
                let undefined = self.bare(Types::UNDEFINED);
                self.put(cell, undefined);
                self.flush(cell);
                continue;
            }
            let mut types = if is_capture || function.takes_reference(position) { Types::all() } else { Types::VALUE };
            if (required..count).contains(&position) {
                let (number, offset) = (self.int(position.into()), cell * CELL + layout::CELL_TAG);
                let (is_given, undefined) =
                    (self.compare(Comparison::Below, number, given), self.int(tag::UNDEFINED.into()));
                let tag = self.load_afresh(Width::Half, self.root, offset);
                let tag = self.select(is_given, tag, undefined);
                self.store(Width::Half, self.root, offset, tag);
            }
            types.set(Types::UNDEFINED, position >= required);
            self.put_in_memory(cell, types.into());
        }
        let is_variadic = function.traits.contains(CallTraits::VARIADIC);
        if is_variadic || self.caution() == Caution::Generic || self.bind_parameters().is_none() {
            self.prepare_call_out();
            let arguments = [self.engine_address(), self.root];
            let succeeded = self.call(routines::bind_parameters as *const (), &arguments);
            self.after_call_out();
            for (cell, position) in self.variables().zip(0..count + u32::from(is_variadic)) {
                let types = if function.takes_reference(position) { Types::all() } else { Types::VALUE };
                self.put_in_memory(cell, types.into());
            }
            self.unless_thrown(succeeded, None);
        }
    }

    fn bind_parameters(&mut self) -> Option<()> {
        for (parameter, position) in self.function().signature().parameters.iter().zip(0..) {
            let (cell, mut seen) = (self.variable(position), self.seen(Subject::Slot(position)));
            if self.slot(cell).kind.types.contains(Types::UNDEFINED) {
                let (value, default) = (self.view(cell), self.cached_default(parameter));
                (default.is_some() || !seen.types.contains(Types::UNDEFINED)).then_some(())?;
                let is_given = self.is_among(value, Types::UNDEFINED.complement());
                if default.is_none() {
                    self.guard(is_given);
                }
                self.diamond(is_given, Odds::Even, &mut |builder, is_given| {
                    builder
                        .assume_types(value, if is_given { Types::UNDEFINED.complement() } else { Types::UNDEFINED });
                    default.filter(|_| !is_given).inspect(|&default| builder.assign_cell(cell, default));
                });
                seen.types = (seen.types - Types::UNDEFINED) | default.map_or(Types::empty(), Val::types);
            }
            self.conform_argument(cell, parameter.hint.as_ref(), seen)?;
        }
        Some(())
    }

    pub(super) fn verify_return(&mut self, operand: Operand) -> Option<Val> {
        let value = self.read_any(operand)?;
        self.conform(value, self.function().signature().return_type.as_ref(), self.seen_operand(operand))
    }

    pub(super) fn return_value(&mut self, operand: Operand) -> Option<()> {
        let value = self.read_any(operand)?;
        let mut value = self.claim(value);
        // The variable is about to be released, so its count can pass to the result.
        if let Hold::Lent(cell) = value.hold
            && self.variables().contains(&cell)
            && self.slot(cell).parts.is_some_and(|parts| parts.1 == value.payload)
        {
            value = Val { kind: value.kind, ..self.vacate(cell) };
        }
        self.put(SCRATCH, value);
        self.release_consumed();
        self.release_variables();
        let Some((call, _)) = self.frame().call else { return self.return_to_caller() };
        self.release_header(&call);
        self.state.written_frames = self.state.written_frames.min(self.frames.len() - 2);
        let edge = self.suspend();
        self.frame_mut().returns.push(edge);
        Some(())
    }

    fn release_variables(&mut self) {
        let variables = self.variables();
        let is_risky = |builder: &Self, cell: usize, slot: &Slot| {
            let may_be_container =
                builder.may_be_counted(slot.kind.types & Types::CONTAINER, slot.parts.map(|parts| parts.0));
            variables.contains(&cell) && slot.hold == Hold::Owned && may_be_container
        };
        if !self.state.cells_where(|cell, slot| is_risky(self, cell, slot)).is_empty() {
            self.own_borrowed(Types::COUNTED);
        }
        // A destructor must find the later variables untouched, which only the routine sees to.
        let risky = self.state.cells_where(|cell, slot| is_risky(self, cell, slot));
        let mut rest = if risky.len() > 1 { &risky[..] } else { &[] };
        while let Some(&first) = rest.first() {
            let (batch, later) = rest.split_at(rest.partition_point(|&cell| cell < first + u64::BITS as usize));
            batch.iter().for_each(|&cell| self.surrender(cell));
            batch.iter().for_each(|&cell| self.state.remove(cell));
            self.prepare_release(Types::COUNTED);
            let marks = batch.iter().fold(0_u64, |marks, cell| marks | 1 << (cell - first));
            let arguments = [self.cell_address(first), self.int(marks as i64)];
            self.call(routines::release_marked as *const (), &arguments);
            rest = later;
        }
        let cells = self.state.cells_where(|cell, _| variables.contains(&cell));
        let values: Vec<Val> = cells.into_iter().map(|cell| self.vacate(cell)).collect();
        values.into_iter().for_each(|value| self.release(value));
    }

    fn return_to_caller(&mut self) -> Option<()> {
        self.own(SCRATCH);
        let value = self.take(SCRATCH);
        let (payload, tag) = (self.word(value), value.tag);
        let has_more_to_do = match self.frame().is_exposed || !self.has_plain_arguments() {
            true => self.int(1),
            false if self.state.needs_poll => self.is_interrupted(),
            false => self.int(0),
        };
        let is_done = self.not(has_more_to_do);
        let [done, unfinished] = self.fork(is_done, Odds::Likely);
        if let Some(edge) = done {
            self.resume(edge);
            self.end(End::Return { payload, tag });
        }
        if let Some(edge) = unfinished {
            self.resume(edge);
            let arguments = [self.engine_address(), self.root, payload, tag];
            let payload = self.call(routines::finish_return as *const (), &arguments);
            let tag = self.second_result(payload);
            self.end(End::Return { payload, tag });
        }
        Some(())
    }
}
