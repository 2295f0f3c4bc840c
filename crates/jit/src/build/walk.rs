//! Going through a body's instructions.

use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use opline_bytecode::{Instruction, Mention, Role, Tmp};
use opline_runtime::Function;
use opline_vm::Code;
use opline_vm::tier::{Entry, PROLOGUE};

use super::Builder;
use super::merge::Junction;
use super::order::Order;
use super::state::{Call, Edge, HEADER_CELLS, Val};
use crate::exit::{Link, Reason};
use crate::feedback::{Caution, Seen, Site, Subject};
use crate::ir::End;
use crate::tiering::Hot;

/// A frame whose body is being built.
pub struct Activation {
    pub code: &'static Code,
    hot: &'static Hot,
    /// Its first cell.
    pub base: usize,
    /// The current instruction.
    pub index: u32,
    /// For an inlined frame.
    pub call: Option<(Call, Link)>,
    /// Other code can reach its variables by name.
    pub is_exposed: bool,
    /// Where an inlined frame has returned, with the result in the scratch cell.
    pub returns: Vec<Edge>,
    range: Range<u32>,
    start: u32,
    order: Rc<Order>,
    node: Option<u32>,
    /// Tells this from every other inlining of the same code.
    identity: u64,
    waiting: HashMap<u32, Vec<Edge>>,
    loops: HashMap<u32, Rc<Junction>>,
}

impl Builder<'_> {
    pub(super) fn frame(&self) -> &Activation {
        self.frames.last().expect("there is a first frame")
    }

    pub(super) fn frame_mut(&mut self) -> &mut Activation {
        self.frames.last_mut().expect("there is a first frame")
    }

    pub(super) fn code(&self) -> &'static Code {
        self.frame().code
    }

    pub(super) fn function(&self) -> &'static Function {
        self.code().function
    }

    pub(super) fn site_at(&self, index: u32) -> std::cell::Ref<'static, Site> {
        self.frame().hot.feedback.site(index)
    }

    pub(super) fn seen(&self, subject: Subject) -> Seen {
        self.site_at(self.frame().index).seen(subject)
    }

    pub(super) fn caution(&self) -> Caution {
        self.site_at(self.frame().index).caution
    }

    pub(super) fn is_wary(&self) -> bool {
        self.caution() != Caution::None
    }

    pub(super) fn variable(&self, slot: u32) -> usize {
        self.frame().base + HEADER_CELLS + slot as usize
    }

    pub(super) fn variables(&self) -> Range<usize> {
        self.variable(0)..self.variable(self.code().body.variables.len() as u32)
    }

    pub(super) fn temporary(&self, temporary: Tmp) -> usize {
        self.variable(self.code().slot(temporary))
    }

    /// Prepares to build a body. `None` if it cannot be.
    pub(super) fn activation(
        &mut self,
        code: &'static Code,
        range: Range<u32>,
        start: u32,
        base: usize,
    ) -> Option<Activation> {
        let address = std::ptr::from_ref(code) as usize;
        let order = self.lessons.orders.entry((address, start));
        let order = order.or_insert_with(|| Order::new(code, range.clone(), start).map(Rc::new)).clone()?;
        let caller = self.frames.last().map(|caller| (caller.identity, caller.node));
        Some(Activation {
            code,
            hot: Hot::of(code),
            base,
            index: PROLOGUE,
            call: None,
            is_exposed: super::frames::is_exposed(code),
            returns: Vec::new(),
            range,
            start,
            order,
            node: None,
            identity: foldhash::quality::FixedState::default().hash_one((caller, address)),
            waiting: HashMap::default(),
            loops: HashMap::default(),
        })
    }

    fn loop_key(&self, node: u32) -> u64 {
        self.frame().identity.wrapping_add(node.into())
    }

    /// Builds the innermost frame's body.
    pub(super) fn walk(&mut self) {
        let order = self.frame().order.clone();
        self.goto(self.frame().start);
        for &node in &order.nodes {
            let Some(edges) = self.frame_mut().waiting.remove(&node) else { continue };
            self.join(edges);
            (self.frame_mut().node, self.frame_mut().index) = (Some(node), node / 2);
            if order.loop_heads.contains(&node) {
                let head = self.open_loop(self.loop_key(node));
                self.frame_mut().loops.insert(node, Rc::new(head));
            }
            self.instruction();
        }
    }

    /// Ends the current instruction on this path.
    pub(super) fn goto(&mut self, index: u32) {
        let Activation { order, node: from, range, .. } = self.frame();
        let node = order.node_after(*from, index);
        let is_planned = !range.contains(&index);
        let rank = order.rank(node).filter(|_| !is_planned && self.site_at(index).is_reached);
        let is_backward = rank.is_some() && from.is_some_and(|from| order.rank(from) >= rank);
        if self.state.needs_poll || is_backward && !self.state.has_polled {
            self.poll(index);
        }
        if rank.is_none() {
            self.leave(if is_planned { Reason::Planned(index) } else { Reason::Guard(index) });
        } else if !is_backward {
            let edge = self.suspend();
            self.frame_mut().waiting.entry(node).or_default().push(edge);
        } else if let Some(head) = self.frame().loops.get(&node).cloned() {
            self.close_loop(self.loop_key(node), &head);
        } else {
            self.is_malformed = true;
        }
    }

    pub(super) fn leave(&mut self, reason: Reason) {
        let (exit, block) = (self.exit(reason), self.new_block(true));
        self.end(End::Jump(block, Vec::new()));
        self.block = block;
        self.end(End::Exit(exit));
    }

    pub(super) fn proceed(&mut self) -> Option<()> {
        self.goto(self.frame().index + 1);
        Some(())
    }

    /// Releases the operands, and goes on.
    pub(super) fn finish(&mut self) -> Option<()> {
        self.release_consumed();
        self.proceed()
    }

    /// Like [`Self::finish`], with a result.
    pub(super) fn give(&mut self, result: impl Into<Option<Tmp>>, value: Val) -> Option<()> {
        self.deliver(result.into().map(|result| self.temporary(result)), value);
        self.proceed()
    }

    pub(super) fn find_consumed(&mut self) {
        let mut consumed = std::mem::take(&mut self.consumed);
        consumed.clear();
        self.code().instruction(self.frame().index).mentions(&mut |mention| {
            if let Mention::Consumes(temporary) = mention {
                consumed.push(self.temporary(temporary));
            }
        });
        self.consumed = consumed;
    }

    fn instruction(&mut self) {
        let index = self.frame().index;
        let instruction = self.code().instruction(index);
        self.find_consumed();
        let ends_frame = crate::profile::leaves_frame(instruction);
        let is_yield = matches!((instruction, self.entry), (Instruction::Yield { .. }, Entry::Resume(_)));
        if ends_frame && self.frames.len() == 1 && self.entry != Entry::Call && !is_yield {
            return self.leave(Reason::Planned(index));
        }
        if self.caution() == Caution::Generic || self.fast_path(instruction).is_none() {
            if ends_frame { self.leave(Reason::Planned(index)) } else { self.execute(instruction) }
        }
    }

    fn fast_path(&mut self, instruction: &'static Instruction) -> Option<()> {
        use Instruction as I;
        match *instruction {
            I::Copy { result, value } => self.read_any(value).and_then(|value| self.give(result, value)),
            I::Free { value: opline_bytecode::Operand::Tmp(_) } => self.finish(),
            I::Binary { op, result, left, right } => self.binary(op, result, left, right),
            I::Unary { op, result, value } => self.unary(op, value).and_then(|value| self.give(result, value)),
            I::Interpolate { result, ref parts } => {
                self.interpolate(parts).and_then(|joined| self.give(result, joined))
            }

            I::Jump { .. }
            | I::Branch { .. }
            | I::JumpIfTruthy { .. }
            | I::Coalesce { .. }
            | I::JumpIfNull { .. }
            | I::Case { .. }
            | I::Switch { .. }
            | I::Match { .. } => self.control(instruction),

            I::Assign { result, variable, value } => self.assign_variable(result, variable, value),
            I::AssignPlace { result, ref place, value } => self.assign_place(result, place, value),
            I::AssignOp { op, result, ref place, value } => self.update(op, result, place, value),
            I::IncDec { op, result, ref place } => self.step(op, result, place),
            I::MakeRef { result, ref place } => self.reference_to(place).and_then(|value| self.give(result, value)),
            I::Unset { ref place } => self.unset(place),

            I::FetchVariable { quiet, result, variable } => {
                self.read_base(variable, quiet).and_then(|value| self.give(result, value))
            }
            I::FetchDim { quiet, result, container, key } => {
                self.fetch_element(container, key, quiet).and_then(|value| self.give(result, value))
            }
            I::FetchList { result, container, key } => {
                self.fetch_list_element(container.0, key).and_then(|value| self.give(result, value))
            }
            I::FetchProperty { quiet, result, object, name } => {
                self.fetch_property(object, name, quiet).and_then(|value| self.give(result, value))
            }
            I::IssetVariable { empty, result, variable } => {
                let value = self.read_base(variable, true)?;
                self.give_presence(result, value, empty)
            }
            I::IssetDim { empty, result, container, key } => {
                let value = self.fetch_element(container, key, true)?;
                self.give_presence(result, value, empty)
            }
            I::IssetProperty { empty, result, object, name } => {
                let value = self.fetch_property(object, name, true)?;
                self.give_presence(result, value, empty)
            }
            I::FetchConstant { result, name, fallback } => {
                self.global_constant(name, fallback).and_then(|value| self.give(result, value))
            }
            I::FetchClassConstant { result, class, name } => {
                self.class_constant(class, name).and_then(|value| self.give(result, value))
            }
            I::FetchClassName { result, class } => self.class_name(class).and_then(|name| self.give(result, name)),
            I::Duplicate { result, value: opline_bytecode::Borrowed(opline_bytecode::Operand::Tmp(original)) } => {
                let copy = self.view(self.temporary(original));
                let copy = self.retained(copy);
                self.give(result, copy)
            }
            I::InstanceOf { result, value, class } => {
                self.instance_of(value, class).and_then(|value| self.give(result, value))
            }

            I::NewArray { result, ref items } => self.new_array(items).and_then(|array| self.give(result, array)),
            I::AddElement { array, key, value } => self.add_element(array.0, key, value),
            I::IterateStart { by_reference: false, result, subject } => self.iterate_start(result, subject),
            I::IterateNext { iterator, value, key, target } => self.iterate_next(iterator.0, value, key, target),

            I::Yield { result, value, key } => self.yield_value(result, value, key),
            I::AssignRef { .. }
            | I::BindStatic { .. }
            | I::EndFinally { .. }
            | I::BeginSilence { .. }
            | I::EndSilence { .. }
            | I::SkipAssertion { .. }
            | I::FetchMagic { .. } => self.bookkeeping(instruction),

            I::Call { result, .. } => self.make_call(result),
            I::VerifyReturn { result, value } => self.verify_return(value).and_then(|value| self.give(result, value)),
            I::Return { value } => self.return_value(value),
            _ if instruction.role() == Role::BeginsCall => self.begin_call(instruction),
            _ if instruction.role() == Role::SendsArgument => self.send(instruction),
            _ => None,
        }
    }
}
