//! Making calls: from Rust, and the parts that the VM shares.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

use super::{CallTraits, FRAME_HEADER_BYTES};
use crate::{Array, Callee, Closure, Engine, Frame, FrameFlags, Function, Key, Object, PhpResult};
use crate::{Reference, Str, Thrown, Value, heap, text};

/// Arguments in the order of the parameters, with undefined gaps, and the named ones that a variadic takes.
#[derive(Default)]
pub struct Spread {
    pub positional: Vec<Value>,
    pub named: Array,
}

impl Engine {
    /// Calls with positional arguments. The result is never a reference.
    #[inline(never)]
    pub fn call<const N: usize>(&mut self, callee: &Callee, mut arguments: [Value; N]) -> PhpResult<Value> {
        match self.native_window(callee, &arguments) {
            Some(frame) => {
                // SAFETY: the frame is for this call, which leaves the arguments with nothing to release.
                unsafe { self.call_native(frame, callee, &mut *std::mem::ManuallyDrop::new(arguments)) }
            }
            None => self.invoke(callee, &mut arguments, None, FrameFlags::DYNAMIC),
        }
    }

    /// Like [`Self::call`]. It takes the arguments out of the slice.
    pub fn call_with(&mut self, callee: &Callee, arguments: &mut [Value]) -> PhpResult<Value> {
        match self.native_window(callee, arguments) {
            // SAFETY: the frame is for this call.
            Some(frame) => unsafe { self.call_native(frame, callee, arguments) },
            None => self.invoke(callee, arguments, None, FrameFlags::DYNAMIC),
        }
    }

    /// Calls a method whatever its visibility.
    #[inline]
    pub fn call_method<const N: usize>(
        &mut self,
        object: &Object,
        method: &'static Function,
        arguments: [Value; N],
    ) -> PhpResult<Value> {
        self.call(&Callee::method(method, object), arguments)
    }

    #[inline]
    pub fn call_method_named<const N: usize>(
        &mut self,
        object: &Object,
        name: &str,
        arguments: [Value; N],
    ) -> PhpResult<Value> {
        let callee = self.method_callee(object, &Str::from(name), Some(crate::ObjectExt::class(object)))?;
        self.call(&callee, arguments)
    }

    /// Like [`Self::call_with`], but a reference that is returned stays one.
    pub fn call_keeping_reference(&mut self, callee: &Callee, arguments: &mut [Value]) -> PhpResult<Value> {
        self.invoke(callee, arguments, None, FrameFlags::DYNAMIC | FrameFlags::KEEP_REFERENCE)
    }

    /// Calls as `call_user_func_array` does: string keys are named arguments.
    pub fn call_with_array(&mut self, callee: &Callee, arguments: &Array) -> PhpResult<Value> {
        let mut spread = Spread::default();
        let function = callee.magic_name.is_none().then_some(callee.function);
        let mut after_named = false;
        for (key, value) in arguments {
            match key {
                Key::String(name) => self.add_named_argument(&mut spread, function, name, value.clone())?,
                Key::Int(_) if after_named => {
                    return Err(self.error("Cannot use positional argument after named argument"));
                }
                Key::Int(_) => spread.positional.push(value.clone()),
            }
            after_named |= matches!(key, Key::String(_));
        }
        self.invoke(callee, &mut spread.positional, Some(spread.named), FrameFlags::DYNAMIC)
    }

    /// `function` is `None` for a call through `__call`, which takes any name.
    pub fn add_named_argument(
        &mut self,
        spread: &mut Spread,
        function: Option<&Function>,
        name: &Str,
        value: Value,
    ) -> PhpResult<()> {
        let position =
            function.map(|function| function.position_of(name).ok_or_else(|| self.unknown_named_parameter(name)));
        match position
            .transpose()?
            .filter(|&position| function.is_some_and(|function| position < function.parameter_count))
        {
            Some(position) => {
                if spread.positional.len() <= position as usize {
                    spread.positional.resize(position as usize + 1, Value::UNDEFINED);
                }
                if !spread.positional[position as usize].replace(value).is_undefined() {
                    return Err(self.named_argument_repeated(name));
                }
            }
            None if spread.named.get(Key::String(name)).is_some() => return Err(self.named_argument_repeated(name)),
            None => spread.named.set(Key::String(name), value),
        }
        Ok(())
    }

    pub fn unknown_named_parameter(&mut self, name: &[u8]) -> Thrown {
        self.error(text!["Unknown named parameter $", name])
    }

    pub fn named_argument_repeated(&mut self, name: &[u8]) -> Thrown {
        self.error(text!["Named parameter $", name, " overwrites previous argument"])
    }

    #[inline(never)]
    fn invoke(
        &mut self,
        callee: &Callee,
        arguments: &mut [Value],
        named: Option<Array>,
        flags: FrameFlags,
    ) -> PhpResult<Value> {
        self.finish_paused_frees()?;
        if callee.magic_name.is_some() || !callee.function.traits.is_empty() {
            return self.invoke_unusually(callee, arguments, named, flags);
        }
        for argument in arguments.iter_mut().filter(|argument| argument.is_reference()) {
            *argument = argument.dereferenced();
        }
        self.run_call(callee, arguments, named, flags)
    }

    #[cold]
    fn invoke_unusually(
        &mut self,
        callee: &Callee,
        arguments: &mut [Value],
        named: Option<Array>,
        flags: FrameFlags,
    ) -> PhpResult<Value> {
        let function = callee.function;
        let is_discarded = function.traits.contains(CallTraits::NO_DISCARD)
            && self.frame.is_some_and(|frame| frame.has(FrameFlags::DISCARD) && frame.is_intrinsic());
        if let Some(name) = &callee.magic_name {
            self.report_call(function, Some(name), is_discarded)?;
            let mut packed = pack_magic_arguments(name, arguments, named.as_ref());
            return self.run_call(
                &Callee { magic_name: None, closure: None, ..callee.clone() },
                &mut packed,
                None,
                flags,
            );
        }
        for (argument, position) in arguments.iter_mut().zip(0..).filter(|(argument, _)| !argument.is_undefined()) {
            if !function.takes_reference(position) {
                *argument = argument.dereferenced();
            } else if !argument.is_reference() && function.requires_reference(position) {
                self.warn(text![
                    function.describe_argument(position + 1),
                    " must be passed by reference, value given"
                ])?;
                *argument = Reference::new(argument.take()).into();
            }
        }
        self.report_call(function, None, is_discarded)?;
        self.run_call(callee, arguments, named, flags)
    }

    /// How much stack a call needs. A PHP function is prepared first, if this is its first call.
    #[inline]
    pub fn frame_bytes_for(&mut self, function: &'static Function, argument_count: usize) -> PhpResult<usize> {
        let for_arguments =
            FRAME_HEADER_BYTES + argument_count.max(function.parameter_count as usize) * size_of::<Value>();
        if function.is_builtin() {
            return Ok(for_arguments);
        }
        if function.entry.get().is_null() {
            (self.executor.prepare)(self, function)?;
        }
        Ok(for_arguments.max(function.frame_bytes.get() as usize))
    }

    /// Room for a frame above the running one, and the flag that it needs if that is in a new segment.
    #[inline]
    pub fn reserve_frame(&mut self, bytes: usize) -> (Frame, FrameFlags) {
        match self.frame.map(Frame::top).filter(|&top| self.stack.has_room(top, bytes)) {
            // SAFETY: the segment has room there.
            Some(top) => (unsafe { Frame::at(top) }, FrameFlags::empty()),
            None => (self.stack.push_segment(bytes), FrameFlags::OWN_SEGMENT),
        }
    }

    #[inline(always)]
    fn run_call(
        &mut self,
        callee: &Callee,
        arguments: &mut [Value],
        named: Option<Array>,
        flags: FrameFlags,
    ) -> PhpResult<Value> {
        let function = callee.function;
        let bytes = self.frame_bytes_for(function, arguments.len())?;
        self.descend(|engine| {
            let (frame, segment) = engine.reserve_frame(bytes);
            // SAFETY: the frame has room for the arguments, and the callee outlives it, so the header only borrows.
            unsafe {
                let header = frame.header();
                (*header).flags = frame.borrow_callee(callee) | flags | segment | FrameFlags::ENTRY;
                (*header).caller = engine.frame;
                (*header).argument_count = arguments.len() as u32;
                std::mem::forget(callee.closure.clone());
                for (argument, index) in arguments.iter_mut().zip(0..) {
                    frame.cell(index).write(argument.take());
                }
                if let Some(named) = named.filter(|named| !named.is_empty()) {
                    (*frame.ensure_extra()).named = named;
                }
                if function.is_builtin() {
                    return engine.call_builtin(frame);
                }
                frame.enter();
                (engine.executor.run)(engine, frame)
            }
        })
    }
}

/// The two arguments of `__call`.
pub fn pack_magic_arguments(name: &Str, arguments: &[Value], named: Option<&Array>) -> [Value; 2] {
    let mut packed: Array = arguments.iter().map(Value::copy_element).collect();
    named.into_iter().flatten().for_each(|(name, value)| packed.set(name, value.dereferenced()));
    [name.into(), packed.into()]
}

impl Frame {
    /// Turns a header and arguments into the frame of a PHP function: every variable becomes valid.
    ///
    /// # Safety
    /// The function is prepared, its frame fits, and the header is complete.
    #[inline(always)]
    pub unsafe fn enter(self) {
        let function = self.function();
        let mut defined = self.argument_count();
        if defined > function.parameter_count {
            self.set_aside_extra_arguments();
            defined = function.parameter_count;
        }
        self.clear_variables(defined, function.variable_count.get());
        if self.has(FrameFlags::CLOSURE) {
            self.bind_captures();
        }
    }

    /// # Safety
    /// The cells are in the frame, and hold nothing.
    #[inline(always)]
    pub unsafe fn clear_variables(self, first: u32, end: u32) {
        let (mut cell, end) = (self.cell(first), self.cell(end));
        while cell < end {
            // A volatile store keeps this short loop from being unrolled or vectorised.
            cell.cast::<u8>().add(heap::layout::CELL_TAG).cast::<u32>().write_volatile(heap::tag::UNDEFINED);
            cell = cell.add(1);
        }
    }

    /// # Safety
    /// The frame has a closure, and its variables were just cleared.
    #[inline(always)]
    pub unsafe fn bind_captures(self) {
        let closure = &*Object::borrow_from_address((*self.header()).closure).payload_unchecked::<Closure>();
        for (capture, value) in self.function().declared.captures.iter().zip(&closure.captures) {
            self.cell(capture.inner.0).write(value.clone());
        }
    }

    /// # Safety
    /// The frame's cells hold more arguments than the function has parameters.
    #[inline(never)]
    pub unsafe fn set_aside_extra_arguments(self) {
        let first = self.function().parameter_count;
        let count = (self.argument_count() - first) as usize;
        (*self.ensure_extra()).arguments = Array::list_from_fn(count, |index| self.cell(first + index as u32).read());
    }
}
