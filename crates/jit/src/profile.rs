//! Running a hot frame slowly for a moment, in order to see its types. The interpreter's own ops record nothing.

use opline_bytecode::{Base, Instruction, Mention, Operand, Role, Step};
use opline_heap::layout;
use opline_runtime::access::Lookup;
use opline_runtime::{Engine, Frame, FrameFlags, Key, NativeStack, ObjectExt, PhpResult, Property, Str, Value, heap};
use opline_vm::Code;
use opline_vm::execute::{Executor, Next};
use opline_vm::tier::{self, Departure, PROLOGUE, Point};

use crate::feedback::{Forms, Site, Subject};
use crate::tiering::{Hot, Jit};

pub fn through_reference(cell: &Value) -> &Value {
    // SAFETY: the reference keeps its cell alive, and callers run no PHP code while they look.
    cell.as_reference().map_or(cell, |reference| unsafe { &*reference.cell() })
}

/// Executes an instruction that does not end or suspend its frame, and returns the index of the next.
///
/// # Safety
/// The frame is whole, and stands before `index`. `run` ends the frame of a callee.
#[inline(always)]
pub unsafe fn execute(
    engine: &mut Engine,
    frame: Frame,
    index: u32,
    run: impl FnOnce(&mut Engine, Frame) -> PhpResult<Value>,
) -> PhpResult<u32> {
    let code = Code::of(frame.function());
    engine.frame = Some(frame);
    match (Executor::new(engine, frame, code, index).execute()?, code.instruction(index)) {
        (Next::At(next), _) => Ok(next),
        (Next::Enter(callee), Instruction::Call { result, .. }) => {
            (*callee.header()).flags |= FrameFlags::ENTRY;
            let value = run(engine, callee)?;
            if let Some(result) = result {
                frame.cell(code.slot(*result)).write(value);
            }
            Ok(index + 1)
        }
        _ => unreachable!("only the interpreter ends and suspends frames"),
    }
}

pub fn leaves_frame(instruction: &Instruction) -> bool {
    use Instruction::{CreateGenerator, Return, ReturnRef, Yield, YieldFrom};
    matches!(instruction, Return { .. } | ReturnRef { .. } | CreateGenerator {} | Yield { .. } | YieldFrom { .. })
}

impl Jit {
    /// Profiles a frame from `index`, up to its end or until its loops have run for a while.
    ///
    /// # Safety
    /// The frame is whole, and stands before `index`.
    pub unsafe fn profile(&self, engine: &mut Engine, frame: Frame, mut index: u32) -> Departure {
        let code = Code::of(frame.function());
        let hot = Hot::of(code);
        let mut iterations = 0;
        engine.frame = Some(frame);
        if index == PROLOGUE {
            observe_parameters(frame, &mut hot.feedback.site_mut(PROLOGUE));
            frame.set_position(PROLOGUE);
            if engine.bind_parameters(frame).is_err() {
                return Departure::Threw(frame, Point::PROLOGUE);
            }
            index = 0;
        }
        loop {
            let instruction = code.instruction(index);
            Observer { frame, code, index, site: &mut hot.feedback.site_mut(index) }.before(engine, instruction);
            if leaves_frame(instruction) {
                return Departure::Continue(frame, index);
            }
            let Ok(next) = execute(engine, frame, index, |engine, callee| self.run_callee(engine, callee)) else {
                return Departure::Threw(frame, Point::inside(index));
            };
            Observer { frame, code, index, site: &mut hot.feedback.site_mut(index) }.after(instruction);
            if heap::stack_guard() == usize::MAX && engine.handle_interrupts().is_err() {
                return Departure::Threw(frame, Point::between(index, next));
            }
            iterations += u32::from(next <= index);
            index = match next <= index && iterations > self.policy.profiled_iterations {
                false => next,
                // An inner loop with native code is skipped over, so that what follows it is seen too.
                true => match self.run_loop(engine, frame, next) {
                    Some(Departure::Continue(same, after)) if same == frame && after > index => after,
                    other => return other.unwrap_or(Departure::Continue(frame, next)),
                },
            };
        }
    }

    /// A callee that may be inlined is profiled along with its caller.
    unsafe fn run_callee(&self, engine: &mut Engine, callee: Frame) -> PhpResult<Value> {
        let code = Code::of(callee.function());
        if !crate::build::is_small(code) || !NativeStack::has_room() || !Hot::of(code).take_visit(self) {
            return tier::run(engine, callee);
        }
        let departure = self.profile(engine, callee, PROLOGUE);
        tier::run_from(engine, callee, departure)
    }
}

unsafe fn observe_parameters(frame: Frame, site: &mut Site) {
    site.is_reached = true;
    for position in 0..frame.function().parameter_count {
        site.subject(Subject::Slot(position)).add(&*frame.cell(position));
    }
    if frame.has(FrameFlags::EXTRA) {
        site.subject(Subject::Argument(0)).add(&Value::NULL);
    }
}

struct Observer<'a> {
    frame: Frame,
    code: &'static Code,
    index: u32,
    site: &'a mut Site,
}

impl Observer<'_> {
    unsafe fn operand<'v>(&self, operand: Operand) -> Option<&'v Value> {
        Some(match operand {
            Operand::Cv(variable) => &*self.frame.cell(variable.0),
            Operand::Tmp(temporary) => &*self.frame.cell(self.code.slot(temporary)),
            Operand::Const(literal) => &self.code.body.literals[literal.0 as usize],
            Operand::This => self.frame.this_ref().map(|_| &*self.frame.address().cast())?,
        })
    }

    unsafe fn before(&mut self, engine: &mut Engine, instruction: &Instruction) {
        use Instruction as I;
        let (frame, code) = (self.frame, self.code);
        self.site.is_reached = true;
        instruction.mentions(&mut |mention| {
            let slot = match mention {
                Mention::Variable(variable) => variable.0,
                Mention::Consumes(held) | Mention::ConsumesOnJump(held) | Mention::Borrows(held) => code.slot(held),
                _ => return,
            };
            self.site.subject(Subject::Slot(slot)).add(&*frame.cell(slot));
        });
        if let Some(class) = frame.called_class().filter(|_| may_use_receiver(instruction)) {
            self.site.subject(Subject::Receiver).add_class(class);
        }
        match *instruction {
            I::FetchDim { container, key, .. }
            | I::IssetDim { container, key, .. }
            | I::FetchList { container: opline_bytecode::Borrowed(container), key, .. } => {
                self.path(engine, self.operand(container), &[Step::Dim(key)]);
            }
            I::FetchProperty { object, name, .. } | I::IssetProperty { object, name, .. } => {
                self.path(engine, self.operand(object), &[Step::Property(name)]);
            }
            I::FetchVariable { variable, .. } | I::IssetVariable { variable, .. } => drop(self.base(engine, variable)),
            I::AssignPlace { ref place, .. }
            | I::AssignOp { ref place, .. }
            | I::IncDec { ref place, .. }
            | I::MakeRef { ref place, .. }
            | I::SendPlace { ref place, .. }
            | I::Unset { ref place } => {
                let base = self.base(engine, place.base);
                self.path(engine, base, &place.path);
            }
            I::IterateNext { iterator, .. } => {
                let cell = frame.cell(code.slot(iterator.0));
                let position = cell.byte_add(layout::CELL_SPARE).cast::<u32>().read();
                let array = (*cell).as_array();
                if array.is_some_and(|array| array.len() < array.cells().len()) {
                    self.site.subject(Subject::Step(1)).forms |= Forms::HOLES;
                }
                if let Some((key, value)) = array.and_then(|array| array.entry_at(array.seek(position)?)) {
                    self.site.subject(Subject::Step(1)).add(value);
                    self.site.subject(Subject::Step(2)).add(&key.to_value());
                }
            }
            I::AddElement { array, .. } => {
                self.site.subject(Subject::Slot(code.slot(array.0))).forms |= Forms::SHARED;
            }
            I::Call { .. } => {
                let (call, site) = code.pending_call(self.index);
                for position in 0..call.positional {
                    self.site.subject(Subject::Argument(position)).add(&*site.frame_in(frame).cell(position));
                }
            }
            _ => {}
        }
    }

    unsafe fn after(&mut self, instruction: &Instruction) {
        use Instruction as I;
        match *instruction {
            I::Binary { result, .. } => {
                self.site.subject(Subject::Result).add(&*self.frame.cell(self.code.slot(result)));
            }
            _ if instruction.role() == Role::BeginsCall => {
                let callee = self.code.call_site(self.index).frame_in(self.frame);
                self.site.add_callee(callee.function());
                if callee.has(FrameFlags::CLOSURE) {
                    self.site.subject(Subject::Result).add(&callee.this().map_or(Value::UNDEFINED, Value::from));
                }
                if callee.has(FrameFlags::MAGIC) {
                    self.site.caution = crate::feedback::Caution::Generic;
                }
            }
            _ => {}
        }
    }

    unsafe fn base<'v>(&mut self, engine: &mut Engine, base: Base) -> Option<&'v Value> {
        match base {
            Base::Cv(variable) => self.operand(Operand::Cv(variable)),
            Base::Tmp(temporary) => self.operand(Operand::Tmp(temporary)),
            Base::This => self.operand(Operand::This),
            Base::Global(Operand::Const(opline_bytecode::Const(name)))
            | Base::Superglobal(opline_bytecode::Name(name)) => {
                let cell = &*engine.globals.find(self.code.body.literals[name as usize].as_string()?)?;
                self.site.subject(Subject::Static).add(cell);
                Some(cell)
            }
            Base::Static { class, name } => {
                let function = self.code.function;
                let class = tier::fixed_class(engine, function, class).or(self.frame.called_class())?;
                let name = self.operand(name)?.as_string()?;
                let cell = &*tier::plain_static_property(class, name, function.scope, false)?.static_value.as_ptr();
                self.site.subject(Subject::Static).add(cell);
                Some(cell)
            }
            _ => None,
        }
    }

    unsafe fn property<'v>(
        &mut self,
        engine: &Engine,
        container: &Value,
        name: &Str,
        step: usize,
    ) -> Option<&'v Value> {
        let scope = self.code.function.scope;
        if let Some(object) = container.as_object()
            && let Lookup::Declared(&Property { slot: Some(slot), .. }) = object.class().lookup_property(name, scope)
        {
            return Some(&*object.cell(slot));
        }
        let name = std::mem::ManuallyDrop::new(std::ptr::read(name));
        let found = crate::routines::find_property(engine, container.payload(), container.tag(), name, scope).as_ref();
        self.site.subject(Subject::Step(step)).forms |= if found.is_some() { Forms::IRREGULAR } else { Forms::MAGIC };
        found
    }

    /// Follows a path as far as that has no effect.
    unsafe fn path(&mut self, engine: &Engine, base: Option<&Value>, path: &[Step]) -> Option<()> {
        let mut container = through_reference(base?);
        let missing = &Value::UNDEFINED;
        for (&step, number) in path.iter().zip(1..) {
            let found = match step {
                Step::Append => missing,
                Step::Dim(_) if container.is_null() => missing,
                Step::Dim(key) => {
                    let key = Key::from_value(through_reference(self.operand(key)?))?;
                    if let (Some(string), Key::Int(offset)) = (container.as_string(), key) {
                        if offset < 0 {
                            self.site.subject(Subject::Step(number)).forms |= Forms::IRREGULAR;
                        }
                        if (-(string.len() as i64)..string.len() as i64).contains(&offset) {
                            container
                        } else {
                            missing
                        }
                    } else if container.as_array().is_none() && container.as_object().is_none() {
                        self.site.subject(Subject::Step(number)).forms |= Forms::IRREGULAR;
                        missing
                    } else {
                        let array = container.as_array()?;
                        array.position_of(key).map_or(missing, |position| {
                            self.site.subject(Subject::Step(number)).add_position(position);
                            &array.cells()[position as usize]
                        })
                    }
                }
                Step::Property(name) => {
                    let name = through_reference(self.operand(name)?).as_string()?;
                    self.property(engine, container, name, number)?
                }
            };
            self.site.subject(Subject::Step(number)).add(found);
            container = through_reference(found);
        }
        Some(())
    }
}

fn may_use_receiver(instruction: &Instruction) -> bool {
    use Instruction as I;
    !matches!(instruction, I::Binary { .. } | I::Branch { .. } | I::Jump { .. } | I::Assign { .. } | I::Call { .. })
}
