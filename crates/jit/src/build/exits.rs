//! Showing the frames to other code: for good at an exit, and for a while around a call.

use std::cell::Cell;
use std::mem::offset_of;

use opline_bytecode::{CaptureMode, Instruction, Mention, Role};
use opline_heap::layout;
use opline_runtime::call::FrameHeader;
use opline_runtime::{FrameFlags, heap};

use super::Builder;
use super::merge::Odds;
use super::state::{CELL, CLOSURE_CELL, Call, HEADER_CELLS, Hold, Slot, Target};
use crate::exit::{CellRepair, Exit, HeaderRepair, Link, Reason};
use crate::ir::{ExitId, Op, V, Width};
use crate::routines;
use crate::types::Types;

impl Call {
    /// The flags of a header that owns its `$this`.
    fn owning_flags(&self) -> FrameFlags {
        let owns =
            if self.flags.contains(FrameFlags::HAS_THIS) { FrameFlags::RELEASE_THIS } else { FrameFlags::empty() };
        self.flags | owns
    }

    pub(super) fn borrowing_flags(&self) -> FrameFlags {
        self.flags & (FrameFlags::HAS_THIS | FrameFlags::CLOSURE | FrameFlags::DYNAMIC)
    }

    fn repair(&self, link: Option<Link>, has_failed: bool) -> Option<HeaderRepair> {
        let function = match self.target {
            Target::Known(function) | Target::Closure(function, _) => Some(function),
            Target::Found(_) => None,
            Target::Begun | Target::Foreign => return None,
        };
        let (offset, flags) = ((self.base * CELL) as u32, self.owning_flags());
        Some(HeaderRepair { offset, function, flags, called_class: self.called_class, link, has_failed })
    }
}

impl Builder<'_> {
    pub(super) fn guard_exit(&mut self) -> ExitId {
        self.exit(Reason::Guard(self.frame().index))
    }

    pub(super) fn exit(&mut self, reason: Reason) -> ExitId {
        self.exit_after(reason, None)
    }

    /// `failed` is a call that was made and threw.
    fn exit_after(&mut self, reason: Reason, failed: Option<Call>) -> ExitId {
        let (mut cells, mut stores) = (Vec::new(), Vec::new());
        for (cell, slot) in self.state.cells.iter().enumerate().skip(HEADER_CELLS) {
            let Some(slot) = slot else { continue };
            let offset = (cell * CELL) as u32;
            let retains = slot.hold != Hold::Owned && self.slot_may_be_counted(slot);
            let mut repair = CellRepair { offset, tag: None, payload: None, retains };
            if let Some((tag, payload)) = slot.parts.filter(|_| !slot.is_stored) {
                match self.graph.constant(tag) {
                    Some(tag) => repair.tag = Some(tag as u32),
                    None => stores.push((Width::Half, offset as i32 + layout::CELL_TAG as i32, tag)),
                }
                match self.graph.op(payload) {
                    Op::Int(int) => repair.payload = Some(int as u64),
                    Op::Float(bits) => repair.payload = Some(bits),
                    _ => stores.push((Width::Word, offset as i32, payload)),
                }
            }
            if repair.retains || repair.tag.is_some() || repair.payload.is_some() {
                cells.push(repair);
            }
        }
        let inlined =
            self.frames.iter().filter_map(|frame| frame.call).map(|(call, link)| call.repair(Some(link), false));
        let pending = self.state.calls.iter().map(|call| call.repair(None, false));
        let headers = inlined.chain(pending).chain(failed.map(|call| call.repair(None, true))).flatten().collect();
        let breadth =
            if let Reason::Guard(index) | Reason::Surprise(index) = reason { self.site_at(index).breadth() } else { 0 };
        let (frame, code) = ((self.frame().base * CELL) as u32, self.code());
        let exit = Exit { reason, frame, code, cells: cells.into(), headers, breadth, taken: Cell::new(0) };
        if self.exits.last().is_none_or(|last| !last.is_like(&exit)) || self.graph.exits.last() != Some(&stores) {
            self.exits.push(exit);
            self.graph.exits.push(stores);
        }
        ExitId(self.exits.len() as u32 - 1)
    }

    pub(super) fn is_interrupted(&mut self) -> V {
        let address = self.address(heap::guard_address());
        let guard = self.load_afresh(Width::Word, address, 0);
        let all_ones = self.int(-1);
        self.emit(Op::Compare(crate::ir::Comparison::Equal, guard, all_ones), false)
    }

    pub(super) fn poll(&mut self, next: u32) {
        let (is_interrupted, exit) =
            (self.is_interrupted(), self.exit(Reason::Poll { done: self.frame().index, next }));
        self.emit(Op::Guard(is_interrupted, false, exit), false);
        (self.state.needs_poll, self.state.has_polled) = (false, true);
    }

    /// Leaves with the exception unless the condition holds.
    pub(super) fn unless_thrown(&mut self, succeeded: V, failed: Option<Call>) {
        let exit = self.exit_after(Reason::Threw(self.frame().index), failed);
        self.emit(Op::Guard(succeeded, true, exit), false);
    }

    pub(super) fn engine_address(&mut self) -> V {
        let engine: *const opline_runtime::Engine = self.engine;
        self.address(engine)
    }

    pub(super) fn store_in_header(&mut self, base: usize, field: usize, width: Width, value: V) {
        self.store(width, self.root, base * CELL + field, value);
    }

    /// Writes the part of a header that beginning a call does, but for its flags.
    fn write_target(&mut self, call: &Call) {
        if let Target::Known(function) | Target::Closure(function, _) = call.target {
            let function = self.address(function);
            self.store_in_header(call.base, offset_of!(FrameHeader, function), Width::Word, function);
        }
        if let Some(class) = call.called_class {
            let class = self.address(class);
            self.write_called_class(call.base, class);
        }
        for cell in [call.base, call.base + CLOSURE_CELL] {
            self.state.get(cell).inspect(|_| self.flush(cell));
        }
    }

    pub(super) fn write_called_class(&mut self, base: usize, class: V) {
        let undefined = self.int(heap::tag::UNDEFINED.into());
        self.store_in_header(base, offset_of!(FrameHeader, this), Width::Word, class);
        self.store_in_header(base, offset_of!(FrameHeader, this_tag), Width::Half, undefined);
    }

    fn write_flags(&mut self, call: &Call, flags: FrameFlags) {
        let flags = self.int(flags.bits().into());
        self.store_in_header(call.base, offset_of!(FrameHeader, flags), Width::Half, flags);
    }

    /// Completes a header that borrows its `$this`.
    pub(super) fn write_header(&mut self, call: &Call, caller: usize, arguments: u32) {
        let caller = self.cell_address(caller);
        self.store_in_header(call.base, offset_of!(FrameHeader, caller), Width::Word, caller);
        let count_offset = offset_of!(FrameHeader, argument_count);
        if matches!(call.target, Target::Begun) {
            let count = self.int(arguments.into());
            return self.store_in_header(call.base, count_offset, Width::Half, count);
        }
        self.write_target(call);
        const { assert!(offset_of!(FrameHeader, flags) == offset_of!(FrameHeader, argument_count) + 4) };
        let count_and_flags = self.int(i64::from(arguments) | i64::from(call.borrowing_flags().bits()) << 32);
        self.store_in_header(call.base, count_offset, Width::Word, count_and_flags);
    }

    pub(super) fn write_position(&mut self, base: usize, position: u32) {
        let position = self.int(position.into());
        self.store_in_header(base, offset_of!(FrameHeader, position), Width::Half, position);
    }

    /// Comes before anything that may run PHP code, or look at the stack.
    pub(super) fn prepare_call_out(&mut self) {
        self.runs_other_code = true;
        self.own_borrowed(Types::COUNTED);
        for cell in self.exposed_variables() {
            self.own_copies_of(cell);
        }
        let is_computed =
            |slot: &Slot| slot.parts.is_some_and(|(tag, payload)| !self.is_constant(tag) || !self.is_constant(payload));
        for cell in self.state.cells_where(|_, slot| !slot.is_stored && is_computed(slot)) {
            self.flush(cell);
        }
        for depth in 1..self.frames.len() {
            let Some((call, link)) = self.frames[depth].call else { continue };
            let (first, count) = (call.base + HEADER_CELLS, link.argument_count as usize);
            (first..first + count).for_each(|cell| self.flush(cell));
            if depth > self.state.written_frames {
                let caller = self.frames[depth - 1].base;
                self.write_header(&call, caller, link.argument_count);
                self.write_position(caller, link.position);
            }
        }
        self.state.written_frames = self.frames.len() - 1;
        self.write_position(self.frame().base, self.frame().index);
    }

    fn exposed_variables(&self) -> std::ops::Range<usize> {
        let first = &self.frames[0];
        HEADER_CELLS..HEADER_CELLS + if first.is_exposed { first.code.body.variables.len() } else { 0 }
    }

    /// Nothing stays in a register, since the frame has it anyway.
    pub(super) fn after_call_out(&mut self) {
        self.state.facts.clear();
        let is_computed =
            |slot: &Slot| slot.parts.is_some_and(|(tag, payload)| !self.is_constant(tag) || !self.is_constant(payload));
        for cell in self.state.cells_where(|_, slot| slot.is_stored && is_computed(slot)) {
            self.state.set(cell, Slot { parts: None, ..self.slot(cell) });
        }
        for cell in self.exposed_variables() {
            self.put_in_memory(cell, Types::all().into());
        }
    }

    /// Gives the innermost unfinished call to the executor, which is about to make it.
    fn hand_over_call(&mut self) {
        let call = self.state.calls.pop().expect("the verifier pairs calls");
        let cells = self.state.cells_where(|cell, _| cell >= call.base);
        cells.iter().for_each(|&cell| self.surrender(cell));
        if call.repair(None, false).is_some() {
            self.write_target(&call);
            self.write_flags(&call, call.owning_flags());
        }
        cells.into_iter().for_each(|cell| self.state.remove(cell));
    }

    /// The cells that the executor may read, and those of them that it may write.
    fn cells_used_by(&self, instruction: &Instruction) -> (Vec<usize>, Vec<usize>) {
        use Instruction as I;
        let (mut used, mut written) = (Vec::new(), Vec::new());
        let writes_variables = instruction.role() == Role::SendsArgument && !matches!(instruction, I::SendValue { .. })
            || matches!(
                instruction,
                I::Assign { .. }
                    | I::AssignPlace { .. }
                    | I::AssignOp { .. }
                    | I::IncDec { .. }
                    | I::MakeRef { .. }
                    | I::AssignRef { .. }
                    | I::Unset { .. }
                    | I::BindStatic { .. }
                    | I::InitStatic { .. }
                    | I::IterateNext { .. }
            );
        let mut add = |cell: usize, writes: bool| {
            used.push(cell);
            written.extend(writes.then_some(cell));
        };
        instruction.mentions(&mut |mention| match mention {
            Mention::Variable(variable) => add(self.variable(variable.0), writes_variables),
            Mention::Consumes(temporary) | Mention::ConsumesOnJump(temporary) => add(self.temporary(temporary), false),
            Mention::Borrows(temporary) => add(self.temporary(temporary), true),
            Mention::Function(id) if matches!(instruction, I::MakeClosure { .. }) => {
                for capture in &self.function().unit.outline.functions[id.0 as usize].captures {
                    add(self.variable(capture.outer.0), capture.mode == CaptureMode::Reference);
                }
            }
            _ => {}
        });
        (used, written)
    }

    /// Has the executor run the current instruction.
    pub(super) fn execute(&mut self, instruction: &'static Instruction) {
        let (index, code) = (self.frame().index, self.code());
        let (used, written) = self.cells_used_by(instruction);
        used.iter().for_each(|&cell| self.surrender(cell));
        match (instruction.role(), self.state.calls.last().copied()) {
            (Role::FinishesCall, _) => self.hand_over_call(),
            (Role::SendsArgument, Some(call)) if call.repair(None, false).is_some() => {
                self.write_target(&call);
                self.write_flags(&call, call.borrowing_flags());
            }
            _ => {}
        }
        self.prepare_call_out();
        let arguments = [self.engine_address(), self.cell_address(self.frame().base), self.int(index.into())];
        let next = self.call(routines::execute as *const (), &arguments);
        self.after_call_out();
        written.into_iter().for_each(|cell| self.put_in_memory(cell, Types::all().into()));
        let succeeded = self.compare_with(crate::ir::Comparison::NotEqual, next, -1);
        self.unless_thrown(succeeded, None);
        self.consumed.clone().into_iter().for_each(|cell| self.state.remove(cell));
        self.state.needs_poll = true;
        match instruction.role() {
            Role::BeginsCall => self.adopt_call(),
            Role::SendsArgument if !code.pending_call(index + 1).0.spread => {
                self.put_in_memory(self.next_argument(), (Types::all() - Types::UNDEFINED).into());
            }
            _ => {}
        }
        let mut targets = super::order::successors(code, index);
        let last = targets.pop();
        for target in targets {
            let is_taken = self.equals(next, target.into());
            let [Some(taken), Some(other)] = self.fork(is_taken, Odds::Even) else {
                unreachable!("a call's result is unknown")
            };
            self.resume(taken);
            self.arrive_from_executor(instruction, target);
            self.resume(other);
        }
        match last {
            Some(target) => self.arrive_from_executor(instruction, target),
            None => self.leave(Reason::Threw(index)),
        }
    }

    fn arrive_from_executor(&mut self, instruction: &Instruction, target: u32) {
        use Instruction as I;
        let flow = &self.code().body.flow;
        let may_be_reference = matches!(
            instruction,
            I::MakeRef { .. }
                | I::Call { keep_reference: true, .. }
                | I::Duplicate { .. }
                | I::VerifyReturn { .. }
                | I::IterateNext { .. }
        );
        let types =
            if may_be_reference || matches!(instruction, I::IterateStart { .. }) { Types::all() } else { Types::VALUE };
        instruction.mentions(&mut |mention| match mention {
            Mention::ConsumesOnJump(temporary) if !flow.is_live(target as usize, temporary) => {
                self.state.remove(self.temporary(temporary));
            }
            Mention::Defines(temporary) | Mention::DefinesOnJump(temporary)
                if flow.is_live(target as usize, temporary) =>
            {
                self.put_in_memory(self.temporary(temporary), types.into());
            }
            _ => {}
        });
        self.goto(target);
    }
}
