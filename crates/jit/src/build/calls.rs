//! Beginning a call, and sending its arguments.

use std::mem::offset_of;

use opline_bytecode::{Base, ClassRef, Instruction, Operand, Place, Role};
use opline_heap::layout;
use opline_runtime::call::FrameHeader;
use opline_runtime::{Callee, Class, Closure, FrameFlags, Function, Modifiers};
use opline_vm::{Code, tier};

use super::Builder;
use super::classes::CalledClass;
use super::emit::{COUNTS, IMMUTABLE, TAGS, payload_areas, property_region};
use super::operands::Location;
use super::state::{CELL, CLOSURE_CELL, Call, HEADER_CELLS, Hold, Kind, Target, Val};
use crate::class_table::Question;
use crate::exit::Reason;
use crate::feedback::{Caution, Subject};
use crate::ir::{Op, V, Width};
use crate::routines::{self, is_direct_callee as is_direct};
use crate::types::Types;

/// A new object's slots are remembered up to here, so that its constructor need not check them.
const MOST_REMEMBERED_SLOTS: usize = 12;

impl Builder<'_> {
    fn window(&self) -> usize {
        self.frame().base + self.code().call_site(self.frame().index).window as usize / CELL
    }

    pub(super) fn push_call(&mut self, target: Target, flags: FrameFlags, called_class: Option<&'static Class>) {
        let (serial, init, base) = (self.new_version(), self.frame().index, self.window());
        self.state.calls.push(Call { serial, init, base, target, flags, called_class });
    }

    pub(super) fn current_call(&self) -> Call {
        *self.state.calls.last().expect("the verifier pairs calls")
    }

    pub(super) fn sent_count(&self) -> u32 {
        self.code().pending_call(self.frame().index).0.positional
    }

    pub(super) fn next_argument(&self) -> usize {
        self.current_call().base + HEADER_CELLS + self.sent_count() as usize
    }

    /// How many arguments the call that begins here will have, if they are all positional.
    fn argument_count(&self) -> Option<u32> {
        let (code, init) = (self.code(), self.frame().index);
        let finishes = |&index: &u32| {
            let innermost = || code.body.flow.calls(index as usize).next();
            code.instruction(index).role() == Role::FinishesCall && innermost().is_some_and(|call| call.init == init)
        };
        let last = (init..code.body.stored.instructions.len() as u32).find(finishes)?;
        let call = code.pending_call(last).0;
        (matches!(code.instruction(last), Instruction::Call { .. }) && !call.spread).then_some(call.positional)
    }

    pub(super) fn begin_call(&mut self, instruction: &Instruction) -> Option<()> {
        let known = self.code().call_site(self.frame().index).known;
        if let Some(function) = known {
            let is_direct = is_direct(function) && self.argument_count().is_some();
            self.push_call(
                if is_direct { Target::Known(function) } else { Target::Foreign },
                FrameFlags::empty(),
                None,
            );
            return self.proceed();
        }
        let arguments = self.argument_count()?;
        self.site_at(self.frame().index).callees.iter().all(|callee| is_direct(callee)).then_some(())?;
        match *instruction {
            Instruction::InitFunction { name, fallback } => {
                let name = self.code().body.literals[name.0 as usize].as_string()?;
                let function =
                    self.engine.find_function_or_global(name, fallback).filter(|function| is_direct(function))?;
                self.push_call(Target::Known(function), FrameFlags::empty(), None);
            }
            Instruction::InitMethod { object, name } => self.begin_method(object, name, arguments)?,
            Instruction::InitStaticMethod { class, name } => self.begin_static(class, name, arguments)?,
            Instruction::InitNew { class } => self.begin_construction(class)?,
            Instruction::InitDynamic { callee } => self.begin_closure(callee, arguments)?,
            _ => return None,
        }
        self.finish()
    }

    /// Comes after the executor has begun a call, which can go on natively if it is as plain as those before.
    pub(super) fn adopt_call(&mut self) {
        let is_plain = |&arguments: &u32| {
            let is_ignored =
                |callee: &&'static Function| arguments > 0 && tier::is_missing_constructor(self.engine, callee);
            self.callees_take_values(arguments) && !self.site_at(self.frame().index).callees.iter().any(is_ignored)
        };
        let is_known = self.code().call_site(self.frame().index).known.is_some();
        let arguments =
            self.argument_count().filter(is_plain).filter(|_| self.caution() != Caution::Generic && !is_known);
        self.push_call(if arguments.is_some() { Target::Begun } else { Target::Foreign }, FrameFlags::empty(), None);
        if let Some(count) = arguments {
            let arguments = [self.engine_address(), self.cell_address(self.window()), self.int(count.into())];
            let is_plain = self.call(routines::is_plain_call as *const (), &arguments);
            let exit = self.exit(Reason::Surprise(self.frame().index));
            self.emit(Op::Guard(is_plain, true, exit), false);
        }
    }

    /// Whether all that was called here takes its arguments by value.
    fn callees_take_values(&self, arguments: u32) -> bool {
        self.site_at(self.frame().index).callees.iter().all(|callee| routines::is_plain_callee(callee, arguments))
    }

    fn found_in_header(&mut self, question: Question, class: V) -> Target {
        let function = self.require_answer(question, class);
        self.store_in_header(self.window(), offset_of!(FrameHeader, function), Width::Word, function);
        Target::Found(function)
    }

    fn begin_method(&mut self, operand: Operand, name: Operand, arguments: u32) -> Option<()> {
        let (name, scope, seen) = (self.literal_name(name)?, self.function().scope, self.seen_operand(operand));
        let lookup = |class: &'static Class| tier::plain_method(class, name, scope).filter(|method| is_direct(method));
        seen.classes().all(|class| lookup(class).is_some()).then_some(())?;
        let mut object = self.read(operand, Types::OBJECT)?;
        let is_sealed = |method: &&'static Function| method.modifiers.intersects(Modifiers::PRIVATE | Modifiers::FINAL);
        let sealed = object.kind.class.and_then(lookup).filter(is_sealed);
        if sealed.is_none() {
            object = self.with_likely_class(object, seen);
        }
        let target = match (sealed, object.kind.exact_class()) {
            (Some(method), _) => Target::Known(method),
            (_, Some(class)) => Target::Known(lookup(class)?),
            _ => {
                let class = self.callees_take_values(arguments).then(|| self.class_of(object))?;
                self.found_in_header(Question::Method(name, scope, arguments), class)
            }
        };
        self.deliver(Some(self.window()), object);
        self.push_call(target, FrameFlags::HAS_THIS, None);
        Some(())
    }

    fn begin_static(&mut self, written: ClassRef, name: Operand, arguments: u32) -> Option<()> {
        let (name, caller) = (self.literal_name(name)?, self.function());
        let class = match self.written_class(written)? {
            CalledClass::Known(class) => class,
            CalledClass::Computed(class) => {
                let are_static = self.site_at(self.frame().index).callees.iter().all(|callee| callee.is_static());
                (are_static && self.callees_take_values(arguments)).then_some(())?;
                let target = self.found_in_header(Question::StaticMethod(name, caller, arguments), class);
                self.write_called_class(self.window(), class);
                self.push_call(target, FrameFlags::empty(), None);
                return Some(());
            }
        };
        let method = tier::plain_static_method(class, written, name, caller).filter(|method| is_direct(method))?;
        if !method.is_static() {
            let this = self.read(Operand::This, Types::OBJECT)?;
            self.put(self.window(), this);
            self.push_call(Target::Known(method), FrameFlags::HAS_THIS, None);
            return Some(());
        }
        let forwards = matches!(written, ClassRef::SelfClass | ClassRef::Parent);
        let called_class = match if forwards { self.called_class()? } else { CalledClass::Known(class) } {
            CalledClass::Known(class) => Some(class),
            CalledClass::Computed(class) => {
                self.write_called_class(self.window(), class);
                None
            }
        };
        self.push_call(Target::Known(method), FrameFlags::empty(), called_class);
        Some(())
    }

    fn begin_construction(&mut self, class: ClassRef) -> Option<()> {
        let CalledClass::Known(class) = self.written_class(class)? else { return None };
        let scope = self.function().scope;
        let constructor =
            tier::plain_constructor(self.engine, class, scope).filter(|constructor| is_direct(constructor))?;
        let defaults = class.known_defaults()?;
        let (count, has_destructor) =
            (self.int(defaults.len() as i64), self.int(class.magic.destruct.is_some().into()));
        let arguments = [self.address(class), self.address(defaults.as_ptr()), count, has_destructor];
        let payload = self.call(routines::instantiate as *const (), &arguments);
        self.clobber(COUNTS);
        for (default, offset) in defaults.iter().take(MOST_REMEMBERED_SLOTS).zip((layout::OBJECT_SLOTS..).step_by(CELL))
        {
            let (region, tag) = (property_region(offset), self.int(default.tag().into()));
            self.note_contents(Width::Half, payload, offset + layout::CELL_TAG, tag, region & TAGS);
            if default.is_undefined() {
                let note = self.int(default.payload() as i64);
                self.note_contents(Width::Word, payload, offset, note, region & payload_areas(Types::all()));
            }
        }
        let object = self.fresh(Kind::object(class, true), payload);
        self.put(self.window(), object);
        self.push_call(Target::Known(constructor), FrameFlags::HAS_THIS | FrameFlags::CONSTRUCTOR, None);
        Some(())
    }

    fn begin_closure(&mut self, operand: Operand, arguments: u32) -> Option<()> {
        let (class, seen) = (self.engine.closure_class()?, self.seen_operand(operand));
        (seen.classes().all(|seen| seen.is(class)) && self.callees_take_values(arguments)).then_some(())?;
        let closure = self.read(operand, Types::OBJECT)?;
        let closure = self.require_class(closure, class)?;
        let (callees, this) = (self.site_at(self.frame().index).callees.clone(), self.seen(Subject::Result).types);
        if let ([function], Types::OBJECT | Types::UNDEFINED, false) = (&callees[..], this, self.is_wary())
            && function.is_closure()
            && Code::if_prepared(function).is_some_and(|code| self.is_worth_inlining(code, arguments))
        {
            self.open_closure(closure, function, this == Types::OBJECT);
            return Some(());
        }
        let arguments = [closure.payload, self.cell_address(self.window()), self.int(arguments.into())];
        let is_begun = self.call(routines::begin_closure as *const (), &arguments);
        self.guard(is_begun);
        self.clobber(COUNTS);
        self.push_call(Target::Begun, FrameFlags::empty(), None);
        Some(())
    }

    /// Begins a call that will be inlined.
    fn open_closure(&mut self, closure: Val, function: &'static Function, has_this: bool) {
        let opening = Self::call_op(self.address(routines::open_closure as *const ()), &[closure.payload]);
        let payload = self.recall(opening).unwrap_or_else(|| {
            let payload = self.call(routines::open_closure as *const (), &[closure.payload]);
            self.remember(opening, payload, IMMUTABLE)
        });
        let captures = self.second_result(payload);
        let mut field =
            |offset: usize| self.load(Width::Word, payload, offset_of!(Closure, callee) + offset, IMMUTABLE);
        let [actual, this, class] =
            [offset_of!(Callee, function), offset_of!(Callee, this), offset_of!(Callee, called_class)].map(&mut field);
        let is_same = self.equals(actual, std::ptr::from_ref(function) as i64);
        self.guard(is_same);
        self.guard_that(this, has_this);
        let (base, mut flags) = (self.window(), FrameFlags::CLOSURE | FrameFlags::DYNAMIC);
        self.deliver(Some(base + CLOSURE_CELL), closure);
        if has_this {
            flags |= FrameFlags::HAS_THIS;
            let this = self.fresh(Types::OBJECT.into(), this);
            self.put(base, Val { hold: Hold::Lent(base + CLOSURE_CELL), ..this });
        } else {
            self.write_called_class(base, class);
        }
        self.push_call(Target::Closure(function, captures), flags, None);
    }

    pub(super) fn send(&mut self, instruction: &Instruction) -> Option<()> {
        let by_reference = match self.current_call().target {
            Target::Known(function) => Some(function.takes_reference(self.sent_count())),
            Target::Foreign => None,
            _ => Some(false),
        };
        let value = match (instruction, by_reference) {
            // The call itself objects to a value where an unknown function needs a reference.
            (&Instruction::SendValue { value, name: None }, Some(false) | None)
            | (&Instruction::SendResult { value, name: None }, Some(false)) => self.read_any(value)?,
            (&Instruction::SendVariable { variable, name: None }, Some(false)) => {
                self.read_any(Operand::Cv(variable))?
            }
            (&Instruction::SendVariable { variable, name: None }, Some(true)) => {
                self.reference_to(&Place { base: Base::Cv(variable), path: Vec::new() })?
            }
            (Instruction::SendPlace { place, name: None }, Some(false)) => self.read_place(place)?,
            (Instruction::SendPlace { place, name: None }, Some(true)) => self.reference_to(place)?,
            _ => return None,
        };
        self.deliver(Some(self.next_argument()), value);
        self.proceed()
    }

    /// Has an argument fit its parameter. `None` if that is not known to be simple.
    pub(super) fn conform_argument(
        &mut self,
        cell: usize,
        hint: Option<&opline_runtime::TypeHint>,
        seen: crate::feedback::Seen,
    ) -> Option<()> {
        if self.holds_reference(Location::Cell(cell), seen) != Some(false) {
            let Some(hint) = hint else { return Some(()) };
            let value = self.fetch(Location::Cell(cell), seen, Types::VALUE)?;
            let conformed = self.conform(value, Some(hint), seen)?;
            return (!conformed.is(Types::FLOAT) || seen.types == Types::FLOAT).then_some(());
        }
        if hint.is_none() && !self.slot(cell).kind.types.contains(Types::UNDEFINED) {
            return Some(());
        }
        let value = self.view(cell);
        let conformed = self.conform(value, hint, seen)?;
        if conformed.is(Types::FLOAT) && !self.slot(cell).kind.types.within(Types::FLOAT) {
            let was_stored = self.slot(cell).is_stored;
            self.put(cell, conformed);
            was_stored.then(|| self.flush(cell));
        }
        Some(())
    }
}
