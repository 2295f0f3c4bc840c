//! Beginning a call, sending its arguments, and making it.
//!
//! Positional arguments go straight into the cells of the callee's frame. Named and unpacked ones gather in an array in
//! the cell after them, and are put in place by the call.

use opline_bytecode::{Base, CaptureMode, ClassRef, Instruction, Operand, Place, Tmp};
use opline_runtime::call::{CallTraits, Spread, pack_magic_arguments};
use opline_runtime::{
    Array, Callee, Engine, Frame, FrameFlags, Function, Key, Object, PhpResult, Reference, Str, Value,
};
use opline_runtime::{heap, text, value_name};

use super::{Executor, Next};
use crate::machine::Machine;
use crate::unwind::abandon_header;

/// Begins the call of a new object's constructor.
///
/// # Safety
/// There is room for a header at `callee`.
#[inline(always)]
pub(crate) unsafe fn begin_construction(callee: Frame, object: Object, constructor: &'static Function) {
    callee.set_this(std::mem::ManuallyDrop::new(object).address());
    (*callee.header()).function = constructor;
    (*callee.header()).flags = FrameFlags::HAS_THIS | FrameFlags::RELEASE_THIS | FrameFlags::CONSTRUCTOR;
}

/// Creates a closure in the running frame.
pub fn make_closure(engine: &mut Engine, frame: Frame, function: &'static Function) -> PhpResult<Object> {
    let mut captures = Vec::with_capacity(function.declared.captures.len());
    for capture in &function.declared.captures {
        // SAFETY: the verifier bounded the variable, and it is not borrowed across the warning.
        let variable = unsafe { &mut *frame.cell(capture.outer.0) };
        captures.push(match capture.mode {
            CaptureMode::Reference => variable.make_reference().into(),
            CaptureMode::Value if variable.is_undefined() => {
                engine.warn(text!["Undefined variable $", capture.name])?.into()
            }
            CaptureMode::Value | CaptureMode::Implicit => variable.dereferenced(),
        });
    }
    let this = frame.this().filter(|_| !function.is_static());
    Ok(engine.new_closure(Callee { this, called_class: frame.called_class(), ..Callee::of(function) }, captures))
}

/// The innermost unfinished call.
struct Pending {
    frame: Frame,
    /// `None` for a call through `__call`, which takes anything by value.
    function: Option<&'static Function>,
    positional: u32,
    has_spread: bool,
}

impl Pending {
    /// The array of named and unpacked arguments, which is there after the first of them.
    fn spread_cell(&self) -> *mut Value {
        self.frame.cell(self.positional)
    }
}

impl Executor<'_> {
    fn pending(&self) -> Pending {
        let (call, site) = self.code.pending_call(self.index);
        // SAFETY: the site is this function's.
        let frame = unsafe { site.frame_in(self.frame) };
        let function = site.known.or_else(|| (!frame.has(FrameFlags::MAGIC)).then(|| frame.function()));
        Pending { frame, function, positional: call.positional, has_spread: call.spread }
    }

    pub(super) fn begin_call(&mut self) -> PhpResult<()> {
        let scope = self.code.function.scope;
        // SAFETY: the site is this function's.
        let window = unsafe { self.code.call_site(self.index).frame_in(self.frame) };
        let mut flags = FrameFlags::empty();
        let callee = match *self.code.instruction(self.index) {
            Instruction::InitFunction { name, fallback } => {
                Callee::of(self.engine.require_function(self.name(name), fallback)?)
            }
            Instruction::InitDynamic { callee } => {
                flags = FrameFlags::DYNAMIC;
                self.read(callee).and_then(|callee| self.engine.dynamic_callee(&callee, scope))?
            }
            Instruction::InitMethod { object, name } => {
                let (name, value) = (self.method_name(name)?, self.read(object)?);
                let complaint = || text!["Call to a member function ", name, "() on ", value_name(&value)];
                let object = value.as_object().ok_or_else(|| self.engine.error(complaint()))?;
                self.engine.method_callee(object, &name, scope)?
            }
            Instruction::InitStaticMethod { class: written, name } => {
                let (class, name) = (self.class(written)?, self.method_name(name)?);
                let callee = self.engine.static_method_callee(class, &name, scope, self.frame.this_ref())?;
                let forwarded =
                    self.frame.called_class().filter(|_| matches!(written, ClassRef::SelfClass | ClassRef::Parent));
                Callee { called_class: forwarded.or(callee.called_class), ..callee }
            }
            Instruction::InitNew { class } => {
                let object = self.class(class).and_then(|class| self.engine.instantiate(class))?;
                let constructor = self.engine.constructor_of(&object, scope)?;
                // SAFETY: the window is inside this frame.
                unsafe {
                    begin_construction(window, object, constructor.unwrap_or(Machine::of(self.engine).no_constructor))
                };
                return Ok(());
            }
            Instruction::InitParentHook { property, set } => self.parent_hook(self.name(property), set)?,
            _ => unreachable!("only these begin a call"),
        };
        // SAFETY: the window is inside this frame.
        unsafe { callee.install(window, flags) };
        Ok(())
    }

    fn method_name(&mut self, name: Operand) -> PhpResult<Str> {
        self.read(name)?.into_string().map_err(|_| self.engine.error("Method name must be a string"))
    }

    fn parent_hook(&mut self, name: &Str, set: bool) -> PhpResult<Callee> {
        let parent = self.code.function.scope.and_then(|scope| scope.parent);
        let parent =
            parent.ok_or_else(|| self.engine.error("Cannot use \"parent\" when current class scope has no parent"))?;
        let this = self.this()?;
        let Some(property) = parent.properties.get(name) else {
            return Err(self.engine.error(text!["Undefined property ", parent, "::$", name]));
        };
        if !property.is_visible_from(self.code.function.scope) {
            return Err(self.engine.error(text!["Cannot access private property ", parent, "::$", name]));
        }
        let hook = if set { property.set_hook } else { property.get_hook };
        Ok(Callee::method(hook.unwrap_or_else(|| self.engine.plain_accessor(property, set)), &this))
    }

    pub(super) fn send(&mut self) -> PhpResult<()> {
        use Instruction::{SendPlace, SendResult, SendValue, SendVariable};
        let instruction = self.code.instruction(self.index);
        let (SendValue { name, .. } | SendVariable { name, .. } | SendPlace { name, .. } | SendResult { name, .. }) =
            instruction
        else {
            unreachable!("only these send one argument")
        };
        let (call, name) = (self.pending(), name.map(|name| self.name(name)));
        let position = match (name, call.function) {
            (Some(name), Some(function)) => {
                function.position_of(name).ok_or_else(|| self.engine.unknown_named_parameter(name))?
            }
            _ => call.positional,
        };
        let by_reference = call.function.filter(|function| function.takes_reference(position));
        let required = by_reference.filter(|function| function.requires_reference(position));
        let value = match (instruction, by_reference) {
            (&SendValue { value, .. }, _) => match required {
                Some(function) => return Err(self.engine.cannot_pass_by_reference(function, position)),
                None => self.read(value)?,
            },
            (&SendVariable { variable, .. }, Some(_)) => self.cell(variable.0).make_reference().into(),
            (&SendVariable { variable, .. }, None) => self.read(Operand::Cv(variable))?,
            (SendPlace { place, .. }, Some(_)) => self.reference_to(place)?.into(),
            (SendPlace { place, .. }, None) => self.read_place(place)?,
            (&SendResult { value, .. }, Some(_)) => match self.read_keeping_reference(value)? {
                value if value.is_reference() || required.is_none() => value,
                value => self
                    .engine
                    .notice("Only variables should be passed by reference")
                    .map(|()| Reference::new(value))?
                    .into(),
            },
            (&SendResult { value, .. }, None) => self.read(value)?,
            _ => unreachable!("only these send one argument"),
        };
        match name {
            Some(name) => self.gather(&call, |executor, spread| executor.gather_named(&call, spread, name, value)),
            None => {
                // SAFETY: the window has a cell for each argument, and this one is not yet in use.
                unsafe { call.frame.cell(position).write(value) };
                Ok(())
            }
        }
    }

    /// Adds to the named and unpacked arguments. If that throws, their cell is live exactly if it was before.
    fn gather(&mut self, call: &Pending, add: impl FnOnce(&mut Self, &mut Array) -> PhpResult<()>) -> PhpResult<()> {
        let mut spread = if call.has_spread {
            // SAFETY: the window has this cell, and it is defined after the first such argument.
            unsafe { (*call.spread_cell()).take() }.into_array().unwrap_or_default()
        } else {
            Array::new()
        };
        add(self, &mut spread)?;
        // SAFETY: the cell holds nothing now.
        unsafe { call.spread_cell().write(spread.into()) };
        Ok(())
    }

    fn gather_named(&mut self, call: &Pending, spread: &mut Array, name: &Str, value: Value) -> PhpResult<()> {
        let position = call
            .function
            .and_then(|function| function.position_of(name).filter(|&position| position < function.parameter_count));
        let sent = call.positional as i64 + spread.next_index();
        if spread.get(Key::String(name)).is_some() || position.is_some_and(|position| i64::from(position) < sent) {
            return Err(self.engine.named_argument_repeated(name));
        }
        spread.set(Key::String(name), value);
        Ok(())
    }

    pub(super) fn send_unpacked(&mut self, source: Operand) -> PhpResult<()> {
        let call = self.pending();
        let takes_references =
            call.function.is_some_and(|function| function.traits.contains(CallTraits::TAKES_REFERENCES));
        let subject = self.read(source)?;
        let is_plain_list = |array: &Array| {
            array.next_index() == array.len() as i64
                && array.as_list().is_some_and(|list| !list.iter().any(Value::is_reference))
        };
        if !call.has_spread && !takes_references && subject.as_array().is_some_and(is_plain_list) {
            // SAFETY: the window has this cell, which is not yet in use.
            unsafe { call.spread_cell().write(subject) };
            return Ok(());
        }
        let is_array = subject.as_array().is_some();
        self.gather(&call, |executor, spread| {
            let (frame, code, index) = (executor.frame, executor.code, executor.index);
            let is_iterable = executor.engine.for_each(&subject, &mut |engine, key, value| {
                // SAFETY: this is still the same instruction of the running frame.
                let mut executor = unsafe { Executor::new(engine, frame, code, index) };
                let argument_key = Key::from_value(&key);
                let position = match (argument_key, call.function) {
                    (None, _) => {
                        return Err(executor.engine.error("Keys must be of type int|string during argument unpacking"));
                    }
                    (Some(Key::String(name)), Some(function)) => {
                        function.position_of(name).ok_or_else(|| executor.engine.unknown_named_parameter(name))?
                    }
                    _ => call.positional + spread.next_index() as u32,
                };
                let value =
                    match call.function.filter(|function| takes_references && function.takes_reference(position)) {
                        None => value.into_dereferenced(),
                        Some(function) => {
                            executor.unpacked_reference(function, position, source, is_array.then_some(&key), value)?
                        }
                    };
                match argument_key {
                    Some(Key::String(name)) => executor.gather_named(&call, spread, name, value)?,
                    _ if spread.len() as i64 > spread.next_index() => {
                        return Err(executor
                            .engine
                            .error("Cannot use positional argument after named argument during unpacking"));
                    }
                    _ => drop(spread.push(value)),
                }
                executor.engine.reserve_memory(0).map(|()| true)
            })?;
            if is_iterable { Ok(()) } else { Err(executor.engine.not_unpackable(&subject)) }
        })
    }

    /// An unpacked argument for a parameter by reference. `key` is `None` if it comes from a `Traversable`.
    fn unpacked_reference(
        &mut self,
        function: &Function,
        position: u32,
        source: Operand,
        key: Option<&Value>,
        mut value: Value,
    ) -> PhpResult<Value> {
        match (source, key) {
            (Operand::Cv(variable), Some(key)) => {
                let place = Place { base: Base::Cv(variable), path: Vec::new() };
                let link = opline_runtime::access::Link::Dim(Some(key));
                let mode = opline_runtime::access::ReadMode::Write;
                return self
                    .walk(&place, mode, |engine, cursor, _| cursor.into_reference(engine, Some(link)))
                    .map(Value::from);
            }
            (_, None) if function.requires_reference(position) => {
                let subject =
                    text!["Cannot pass by-reference argument ", position + 1, " of ", function.qualified_name()];
                self.engine.warn(text![subject, "() by unpacking a Traversable, passing by-value instead"])?;
            }
            _ => {}
        }
        Ok(value.make_reference().into())
    }

    pub(super) fn call_to_closure(&mut self) -> PhpResult<Object> {
        let call = self.pending();
        if let Some(function) = self.code.pending_call(self.index).1.known {
            return Ok(self.engine.closure_from(Callee::of(function)));
        }
        let callee = Callee::pending_in(call.frame);
        // SAFETY: the call ends here.
        unsafe { call.frame.release_header() };
        Ok(self.engine.closure_from(callee))
    }

    /// Whatever happens, the call is no longer pending afterwards.
    pub(super) fn call(&mut self, result: Option<Tmp>, keep_reference: bool) -> PhpResult<Next> {
        let call = self.pending();
        let header = call.frame.header();
        // SAFETY: the window is inside this frame, its header is written unless the function is known, and its cells
        // hold the arguments that were sent.
        unsafe {
            if let Some(function) = self.code.pending_call(self.index).1.known {
                Callee::of(function).install(call.frame, FrameFlags::empty());
            }
            (*header).flags.set(FrameFlags::DISCARD, result.is_none());
            (*header).flags.set(FrameFlags::KEEP_REFERENCE, keep_reference);
            (*header).caller = Some(self.frame);
            (*header).argument_count = call.positional;
            let callee = self.complete_frame(&call).inspect_err(|_| abandon_header(call.frame))?;
            if !callee.function().is_builtin() {
                callee.enter();
                return Ok(Next::Enter(callee));
            }
            self.engine.call_builtin(callee).and_then(|value| self.give(result, value))
        }
    }

    /// Puts every argument in its place, in a frame that has room. On failure only the header is left to release.
    unsafe fn complete_frame(&mut self, call: &Pending) -> PhpResult<Frame> {
        let (window, function) = (call.frame, call.frame.function());
        let cells = (call.positional + u32::from(call.has_spread)) as usize;
        let prepared = self.check_call(call).and_then(|()| self.engine.frame_bytes_for(function, cells));
        let bytes = prepared.inspect_err(|_| heap::release_cells(window.cell(0), cells))?;
        let is_ignored = std::ptr::eq(function, Machine::of(self.engine).no_constructor);
        if !call.has_spread
            && call.function.is_some()
            && !is_ignored
            && self.engine.stack.has_room(window.address(), bytes)
        {
            return Ok(window);
        }
        if call.has_spread && call.function.is_some() && !is_ignored && self.spread_in_place(call, bytes) {
            return Ok(window);
        }
        let mut arguments = Spread {
            positional: (0..call.positional).map(|index| window.cell(index).read()).collect(),
            named: Array::new(),
        };
        let spread =
            if call.has_spread { call.spread_cell().read().into_array().unwrap_or_default() } else { Array::new() };
        for (key, value) in &spread {
            match key {
                Key::Int(_) => arguments.positional.push(value.clone()),
                Key::String(name) => {
                    self.engine.add_named_argument(&mut arguments, call.function, name, value.clone())?
                }
            }
        }
        if let Some(name) = window.magic_name() {
            let packed = pack_magic_arguments(&name, &arguments.positional, Some(&arguments.named));
            arguments = Spread { positional: packed.into(), named: Array::new() };
        } else if is_ignored {
            arguments = Spread::default();
        }
        let bytes = self.engine.frame_bytes_for(function, arguments.positional.len())?;
        let mut callee = window;
        if !self.engine.stack.has_room(window.address(), bytes) {
            callee = self.engine.stack.push_segment(bytes);
            callee.header().copy_from_nonoverlapping(window.header(), 1);
            (*callee.header()).flags |= FrameFlags::OWN_SEGMENT;
        }
        (*callee.header()).argument_count = arguments.positional.len() as u32;
        arguments.positional.into_iter().zip(0..).for_each(|(value, index)| callee.cell(index).write(value));
        if !arguments.named.is_empty() {
            (*callee.ensure_extra()).named = arguments.named;
        }
        Ok(callee)
    }

    /// Puts a list of unpacked arguments after the others, if the stack has room for them and `bytes` more.
    unsafe fn spread_in_place(&mut self, call: &Pending, bytes: usize) -> bool {
        let fits = |list: &[Value]| self.engine.stack.has_room(call.frame.address(), bytes + size_of_val(list));
        if !(*call.spread_cell()).as_array().and_then(Array::as_list).is_some_and(fits) {
            return false;
        }
        let spread = call.spread_cell().read().into_array().unwrap_or_default();
        spread.values().zip(call.positional..).for_each(|(value, index)| call.frame.cell(index).write(value.clone()));
        (*call.frame.header()).argument_count = call.positional + spread.len() as u32;
        true
    }

    unsafe fn check_call(&mut self, call: &Pending) -> PhpResult<()> {
        let function = call.frame.function();
        if function.traits.is_empty() {
            return Ok(());
        }
        // A fast op may have computed a value straight into its cell, without asking whether a reference was needed.
        let lacks_reference =
            |&position: &u32| function.requires_reference(position) && !(*call.frame.cell(position)).is_reference();
        if let Some(position) = (0..call.positional).find(lacks_reference) {
            return Err(self.engine.cannot_pass_by_reference(function, position));
        }
        self.engine.report_call(function, call.frame.magic_name().as_ref(), call.frame.has(FrameFlags::DISCARD))
    }
}
