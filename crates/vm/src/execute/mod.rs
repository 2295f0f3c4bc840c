//! Executes one stored instruction in full, whatever its operands hold.
//!
//! A temporary that is consumed is left undefined, so that unwinding may release whatever was live before.

mod calls;
mod iterate;
mod operands;
mod places;

pub(crate) use calls::begin_construction;
pub use calls::make_closure;
pub(crate) use iterate::{ObjectWalk, set_walk_position, walk_position};
use opline_bytecode::{Base, BinaryOp, Instruction, JumpTable, Operand, Target, Tmp};
use opline_runtime::access::{Change, Presence, ReadMode};
use opline_runtime::operators::identical_quickly;
use opline_runtime::{
    Array, Constant, Context, Engine, Frame, Level, ObjectExt, PhpResult, Str, Thrown, Unwinding, Value,
};
use opline_runtime::{View, text, type_name, value_name};

use crate::code::Code;
use crate::generator;

/// What follows an instruction.
pub enum Next {
    At(u32),
    /// A PHP function's frame has been entered, and is to be started.
    Enter(Frame),
    Return(Value),
    /// The frame has moved into this generator, which is the call's result.
    Moved(Value),
    Yield,
}

pub struct Executor<'a> {
    engine: &'a mut Engine,
    frame: Frame,
    code: &'static Code,
    index: u32,
}

impl<'a> Executor<'a> {
    /// # Safety
    /// The frame is the engine's running one, belongs to `code`, and stands before the instruction at `index`.
    #[inline(always)]
    pub unsafe fn new(engine: &'a mut Engine, frame: Frame, code: &'static Code, index: u32) -> Self {
        frame.set_position(index);
        Self { engine, frame, code, index }
    }

    #[inline(always)]
    fn next(&self) -> PhpResult<Next> {
        Ok(Next::At(self.index + 1))
    }

    #[inline(always)]
    fn jump_if(&self, condition: bool, target: Target) -> PhpResult<Next> {
        Ok(Next::At(if condition { target.0 } else { self.index + 1 }))
    }

    #[inline(always)]
    fn give(&mut self, result: impl Into<Option<Tmp>>, value: impl Into<Value>) -> PhpResult<Next> {
        if let Some(result) = result.into() {
            self.define(result, value.into());
        }
        self.next()
    }

    /// Jumps with a result, or goes on without one.
    fn give_on_jump(&mut self, result: Tmp, value: Option<Value>, target: Target) -> PhpResult<Next> {
        let jumps = value.map(|value| self.define(result, value)).is_some();
        self.jump_if(jumps, target)
    }

    #[inline(never)]
    pub fn execute(mut self) -> PhpResult<Next> {
        use Instruction as I;
        let (function, scope) = (self.code.function, self.code.function.scope);
        match *self.code.instruction(self.index) {
            I::Copy { result, value } => self.read(value).and_then(|value| self.give(result, value)),
            I::Duplicate { result, value } => self.peek_exactly(value.0).and_then(|value| self.give(result, value)),
            I::Free { value } => self.read(value).and_then(|_| self.next()),
            I::Binary { op, result, left, right } => {
                let (left, right) = (self.read(left)?, self.read(right)?);
                let value = self.engine.binary(op, &left, &right);
                // Destructors and object ids show the order.
                drop((left, right));
                value.and_then(|value| self.give(result, value))
            }
            I::Unary { op, result, value } => {
                let value = self.read(value)?;
                self.engine.unary(op, &value).and_then(|value| self.give(result, value))
            }
            I::Interpolate { result, ref parts } => {
                self.interpolate(parts).and_then(|joined| self.give(result, joined))
            }
            I::Echo { value } => {
                let text = self.read_string(value)?;
                self.engine.echo(&text).and_then(|()| self.next())
            }

            I::Jump { target } => Ok(Next::At(target.0)),
            I::Branch { when, condition, target } => {
                let condition = self.read(condition)?;
                self.engine.to_bool(&condition).and_then(|truth| self.jump_if(truth == when, target))
            }
            I::JumpIfTruthy { result, value, target } => {
                let value = self.read(value)?;
                let truth = self.engine.to_bool(&value)?;
                self.give_on_jump(result.0, truth.then_some(value), target)
            }
            I::Coalesce { result, value, target } => {
                let value = self.read_in(value, ReadMode::Quiet)?;
                self.give_on_jump(result.0, Some(value).filter(|value| !value.is_null()), target)
            }
            I::JumpIfNull { result, value, outcome, quiet, target } => {
                let is_null = self.peek(value.0, ReadMode::quiet_if(quiet))?.is_null();
                let outcome = is_null
                    .then(|| self.read_in(value.0, ReadMode::Quiet).and_then(|_| self.read(Operand::Const(outcome))));
                self.give_on_jump(result.0, outcome.transpose()?, target)
            }
            I::Case { strict, subject, label, target } => {
                let (subject, label) = (self.peek(subject.0, ReadMode::Normal)?, self.read(label)?);
                let compare = if strict { Engine::identical } else { Engine::equal };
                compare(self.engine, &subject, &label).and_then(|matches| self.jump_if(matches, target))
            }
            I::Switch { subject, ref table } => {
                let subject = self.peek(subject.0, ReadMode::Quiet)?;
                let applies =
                    table.cases.first().is_some_and(|(label, _)| self.literal(label.0).kind() == subject.kind());
                self.jump_if(applies, self.case_target(table, &subject))
            }
            I::Match { subject, ref table } => {
                self.peek(subject.0, ReadMode::Normal).map(|subject| Next::At(self.case_target(table, &subject).0))
            }
            I::MatchError { subject } => {
                self.read_in(subject, ReadMode::Quiet).and_then(|subject| Err(self.unhandled_match(&subject)))
            }

            I::Assign { result, variable, value } => {
                let value = self.read(value)?;
                self.assign_variable(variable, value).and_then(|value| self.give(result, value))
            }
            I::AssignPlace { result, ref place, value } => {
                let value = self.read(value)?;
                let stored =
                    self.walk(place, ReadMode::Write, |engine, cursor, last| cursor.assign(engine, last, value))?;
                self.give(result, stored)
            }
            I::AssignOp { op, result, ref place, value } => {
                let is_doubled = matches!((place.base, value), (Base::Cv(target), Operand::Cv(source)) if target == source && !self.cell(source.0).is_reference());
                let mut value = self.read(value)?;
                // `$array .= $array` warns only once.
                if is_doubled && op == BinaryOp::Concat && place.path.is_empty() && value.as_array().is_some() {
                    value = "Array".into();
                }
                self.change(place, Change::Binary(op, &value)).and_then(|value| self.give(result, value))
            }
            I::IncDec { op, result, ref place } => {
                self.change(place, Change::Step(op)).and_then(|value| self.give(result, value))
            }
            I::MakeRef { result, ref place } => {
                self.reference_to(place).and_then(|reference| self.give(result, reference))
            }
            I::AssignRef { result, ref place, source } => {
                self.assign_reference(place, source).and_then(|value| self.give(result, value))
            }
            I::Unset { ref place } => self
                .walk(place, ReadMode::Unset, |engine, cursor, last| cursor.unset(engine, last))
                .and_then(|()| self.next()),
            I::BindStatic { variable, index, target } => {
                let is_bound = self.bind_static(variable, index, None);
                self.jump_if(is_bound, target)
            }
            I::InitStatic { variable, index, value } => {
                let value = self.read(value)?;
                self.bind_static(variable, index, Some(value));
                self.next()
            }

            I::FetchVariable { quiet, result, variable } => {
                self.read_base(variable, quiet).and_then(|value| self.give(result, value))
            }
            I::FetchGlobals { result } => {
                let globals = self.engine.globals.to_array();
                self.give(result, globals)
            }
            I::FetchDim { quiet, result, container, key } => {
                let mode = ReadMode::quiet_if(quiet);
                let (container, key) = (self.read_in(container, mode)?, self.read(key)?);
                self.engine.read_dimension(&container, &key, mode).and_then(|value| self.give(result, value))
            }
            I::FetchProperty { quiet, result, object, name } => {
                let mode = ReadMode::quiet_if(quiet);
                let (object, name) = (self.read_in(object, mode)?, self.read(name)?);
                self.engine.read_property_of(&object, &name, scope, mode).and_then(|value| self.give(result, value))
            }
            I::FetchList { result, container, key } => {
                let (container, key) = (self.peek(container.0, ReadMode::Normal)?, self.read(key)?);
                self.engine.read_list_element(&container, &key).and_then(|value| self.give(result, value))
            }
            I::FetchListRef { result, container, key } => {
                self.list_reference(container.0, key).and_then(|reference| self.give(result, reference))
            }
            I::IssetVariable { empty, result, variable } => {
                let value = self.read_base(variable, true)?;
                presence(empty).holds_for(self.engine, &value).and_then(|holds| self.give(result, holds != empty))
            }
            I::IssetDim { empty, result, container, key } => {
                let (container, key) = (self.read_in(container, ReadMode::Quiet)?, self.read(key)?);
                self.engine
                    .has_dimension(&container, &key, presence(empty))
                    .and_then(|holds| self.give(result, holds != empty))
            }
            I::IssetProperty { empty, result, object, name } => {
                let (object, name) = (self.read_in(object, ReadMode::Quiet)?, self.read(name)?);
                let holds = object.as_object().map(|object| {
                    let name = self.engine.to_string(&name)?;
                    self.engine.has_property(object, &name, scope, presence(empty))
                });
                self.give(result, holds.transpose()?.unwrap_or(false) != empty)
            }
            I::FetchConstant { result, name, fallback } => self
                .engine
                .read_constant(self.name(name), fallback)
                .and_then(|constant| self.give(result, constant.value)),
            I::FetchClassConstant { result, class, name } => {
                let (class, name) = (self.class(class)?, self.read(name)?);
                self.engine.read_class_constant(class, &name, scope).and_then(|(value, _)| self.give(result, value))
            }
            I::FetchClassName { result, class } => self.class_name(class).and_then(|name| self.give(result, name)),
            I::FetchMagic { result, magic } => self.give(result, Context::of(function).magic(magic)),

            I::NewArray { result, ref items } => {
                let mut array = Array::with_capacity(items.len());
                for item in items {
                    let value = self.read_keeping_reference(item.value)?;
                    self.engine.add_element(
                        &mut array,
                        item.key.map(|key| &self.code.body.literals[key.0 as usize]),
                        value,
                    )?;
                }
                self.give(result, array)
            }
            I::AddElement { array, key, value } => {
                let (value, key) = (self.read_keeping_reference(value)?, key.map(|key| self.read(key)).transpose()?);
                self.extend_array(array.0, |engine, array| engine.add_element(array, key.as_ref(), value))
            }
            I::AddSpread { array, source } => {
                let source = self.read(source)?;
                self.extend_array(array.0, |engine, array| engine.add_spread(array, &source))
            }

            I::IterateStart { by_reference, result, subject } => self.iterate_start(by_reference, result, subject),
            I::IterateNext { iterator, value, key, target } => {
                self.iterate_next(iterator.0, value, key).and_then(|found| self.jump_if(found, target))
            }

            I::InitFunction { .. }
            | I::InitDynamic { .. }
            | I::InitMethod { .. }
            | I::InitStaticMethod { .. }
            | I::InitNew { .. }
            | I::InitParentHook { .. } => self.begin_call().and_then(|()| self.next()),
            I::SendValue { .. } | I::SendVariable { .. } | I::SendPlace { .. } | I::SendResult { .. } => {
                self.send().and_then(|()| self.next())
            }
            I::SendUnpack { source } => self.send_unpacked(source).and_then(|()| self.next()),
            I::Call { result, keep_reference } => self.call(result, keep_reference),
            I::CallToClosure { result } => self.call_to_closure().and_then(|closure| self.give(result, closure)),
            I::MakeClosure { result, function: id } => {
                let closure = self.engine.closure_function(function.unit, id, scope, Some(function));
                make_closure(self.engine, self.frame, closure).and_then(|closure| self.give(result, closure))
            }

            I::VerifyReturn { result, value } => {
                let value = self.read_keeping_reference(value)?;
                self.engine.check_return(function, value).and_then(|value| self.give(result, value))
            }
            I::MissingReturn {} => Err(self.engine.return_type_error(function, b"none")),
            I::Return { value } => self.read(value).map(Next::Return),
            I::ReturnRef { value } => self.read_expecting_reference(value, "returned").map(Next::Return),

            I::CreateGenerator {} => {
                // SAFETY: the verifier allows this only at the start of a generator.
                unsafe { generator::create(self.engine, self.frame) }.map(|object| Next::Moved(object.into()))
            }
            I::Yield { result, value, key } => {
                let value = match value {
                    Some(value) if function.returns_reference() => self.read_expecting_reference(value, "yielded")?,
                    Some(value) => self.read(value)?,
                    None => Value::NULL,
                };
                let key = key.map(|key| self.read(key)).transpose()?;
                // SAFETY: the verifier allows this only in a generator.
                unsafe { generator::suspend(self.engine, self.frame, value, key, self.result_cell(result)) }
                    .map(|()| Next::Yield)
            }
            I::YieldFrom { result, source } => {
                let source = self.read(source)?;
                // SAFETY: the verifier allows this only in a generator.
                match unsafe { generator::delegate(self.engine, self.frame, &source, self.result_cell(result)) }? {
                    Some(value) => self.give(result, value),
                    None => Ok(Next::Yield),
                }
            }

            I::Throw { exception } => self.read(exception).and_then(|exception| Err(self.throw(exception))),
            I::Catch { exception, class, target } => {
                let exception = self.peek(exception.0, ReadMode::Normal)?;
                self.is_instance(&exception, class).and_then(|matches| self.jump_if(matches, target))
            }
            I::EndFinally { pending } => match self.peek(Operand::Tmp(pending.0), ReadMode::Normal)? {
                pending if pending.as_int().is_some() => self.next(),
                pending if pending.is_null() => {
                    self.engine.unwinding = Some(Unwinding::Destroy);
                    Err(Thrown)
                }
                exception => Err(self.throw(exception)),
            },
            I::BeginSilence { result } => {
                let level = self.engine.core.error_reporting;
                self.engine.core.error_reporting &= Level::FATAL.0;
                self.give(result, level)
            }
            I::EndSilence { level } => {
                let level = self.read(level)?;
                restore_error_level(self.engine, &level);
                self.next()
            }

            I::InstanceOf { result, value, class } => {
                let value = self.read(value)?;
                self.is_instance(&value, class).and_then(|matches| self.give(result, matches))
            }
            I::Clone { result, object } => {
                let value = self.read(object)?;
                let complaint =
                    || text!["clone(): Argument #1 ($object) must be of type object, ", value_name(&value), " given"];
                let object = value.as_object().ok_or_else(|| self.engine.type_error(complaint()))?;
                self.engine.clone_object(object, scope, &Array::new()).and_then(|copy| self.give(result, copy))
            }
            I::Include { kind, result, source } => {
                let source = self.read_string(source)?;
                crate::load::include(self.engine, kind, &source).and_then(|value| self.give(result, value))
            }
            I::DeclareFunction { function: id } => {
                self.engine.declare_function(function.unit, id).and_then(|()| self.next())
            }
            I::DeclareClass { class } => self.engine.declare_class(function.unit, class).and_then(|_| self.next()),
            I::DeclareConstant { constant } => {
                let declared = &function.unit.outline.constants[constant.0 as usize];
                let value = self.engine.evaluate(&declared.value, Context::of(function))?;
                let declaration = Some((function.unit, declared));
                self.engine
                    .define_constant(Constant { name: Str::new(&declared.name), value, declaration })
                    .and_then(|_| self.next())
            }
            I::SkipAssertion { result, target } => {
                self.give_on_jump(result.0, (self.engine.core.assertions != 1).then_some(Value::TRUE), target)
            }
            I::Tick { period } => self.tick(period).and_then(|()| self.next()),
        }
    }

    fn interpolate(&mut self, parts: &[Operand]) -> PhpResult<Str> {
        let strings = parts.iter().map(|&part| self.read_string(part)).collect::<PhpResult<Vec<Str>>>()?;
        self.engine.reserve_memory(strings.iter().map(|string| string.len()).sum())?;
        Ok(Str::concat(&strings.iter().map(Str::as_bytes).collect::<Vec<_>>()))
    }

    fn case_target(&self, table: &JumpTable, subject: &Value) -> Target {
        let found =
            table.cases.iter().find(|(label, _)| identical_quickly(self.literal(label.0), subject) == Some(true));
        found.map_or(table.default, |case| case.1)
    }

    fn unhandled_match(&mut self, subject: &Value) -> Thrown {
        let shown = match subject.view() {
            View::Object(object) if object.class().kind == opline_runtime::ClassKind::Enum => {
                self.engine.describe_value(subject)
            }
            View::Array(_) | View::Object(_) | View::Resource(_) => text!["of type ", type_name(subject)],
            View::String(_) if !self.engine.setting_is_on("zend.exception_string_param_max_len") => {
                text!["of type string"]
            }
            _ if self.engine.setting_is_on("zend.exception_ignore_args") => text!["of type ", type_name(subject)],
            _ => self.engine.describe_value(subject),
        };
        self.engine.throw("UnhandledMatchError", text!["Unhandled match case ", shown])
    }

    fn throw(&mut self, exception: Value) -> Thrown {
        match exception.into_object() {
            Ok(exception) if self.engine.is_instance(&exception, "Throwable") => self.engine.throw_object(exception),
            Ok(_) => self.engine.error("Cannot throw objects that do not implement Throwable"),
            Err(_) => self.engine.error("Can only throw objects"),
        }
    }

    fn extend_array(
        &mut self,
        array: Tmp,
        extend: impl FnOnce(&mut Engine, &mut Array) -> PhpResult<()>,
    ) -> PhpResult<Next> {
        let mut built = self.take(array).into_array().unwrap_or_default();
        extend(self.engine, &mut built)?;
        self.give(array, built)
    }

    fn tick(&mut self, period: u32) -> PhpResult<()> {
        let ticks = self.engine.state::<Ticks>();
        ticks.count += 1;
        if ticks.count < period || std::mem::replace(&mut ticks.is_running, true) {
            return Ok(());
        }
        ticks.count = 0;
        let mut functions = self.engine.tick_functions.clone().into_iter();
        let result =
            functions.try_for_each(|(callee, mut arguments)| self.engine.call_with(&callee, &mut arguments).map(drop));
        self.engine.state::<Ticks>().is_running = false;
        result
    }
}

#[derive(Default)]
pub(crate) struct Ticks {
    count: u32,
    pub is_running: bool,
}

fn presence(empty: bool) -> Presence {
    if empty { Presence::Truthy } else { Presence::NotNull }
}

/// Ends `@`, unless the program has set a level of its own meanwhile.
pub(crate) fn restore_error_level(engine: &mut Engine, saved: &Value) {
    let is_silent = |level: i64| level & !Level::FATAL.0 == 0;
    if let Some(level) = saved.as_int().filter(|&level| is_silent(engine.core.error_reporting) && !is_silent(level)) {
        engine.core.error_reporting = level;
    }
}
