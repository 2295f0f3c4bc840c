//! Calling a built-in: arity, coercion and defaults are checked here, once for all of them.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

use crate::call::CallTraits;
use crate::{Array, Engine, Frame, FrameFlags, Object, PhpResult, Thrown, Value, heap, text};

pub type BuiltinFn = fn(&mut Engine, Arguments) -> PhpResult<Value>;

/// A built-in's arguments, in place on the VM stack. Each parameter has a value of its declared type, except that:
/// - one by reference holds a reference (one marked `/** @prefer-ref */` may not), or its default if it was left out;
/// - one whose default is `UNKNOWN` is undefined if it was left out;
/// - one that allows `callable` is not checked at all, so that the built-in resolves it only once.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Arguments(Frame);

impl Arguments {
    /// # Safety
    /// The frame is a built-in's, and its parameters are as this type describes.
    #[inline(always)]
    pub unsafe fn of(frame: Frame) -> Self {
        Self(frame)
    }

    /// # Safety
    /// `index` is below the function's number of parameters.
    #[inline(always)]
    pub unsafe fn get_unchecked(&self, index: u32) -> &Value {
        &*self.0.cell(index)
    }

    /// Every parameter but a variadic one.
    #[inline(always)]
    pub fn parameters(&self) -> &[Value] {
        // SAFETY: the call has filled each parameter, and nothing writes them while it runs.
        unsafe { std::slice::from_raw_parts(self.0.cell(0), self.0.function().parameter_count as usize) }
    }

    /// The positional arguments of a variadic parameter.
    #[inline]
    pub fn rest(&self) -> &[Value] {
        let first = self.0.function().parameter_count;
        // SAFETY: the arguments are contiguous, and nothing writes them while the call runs.
        unsafe { std::slice::from_raw_parts(self.0.cell(first), self.count().saturating_sub(first) as usize) }
    }

    /// The named arguments of a variadic parameter. Only a stub whose variadic is marked `/** @named */` gets any.
    pub fn named(&self) -> Array {
        self.0.extra_named_arguments().unwrap_or_default()
    }

    /// How many positional arguments the caller gave.
    #[inline]
    pub fn count(&self) -> u32 {
        self.0.argument_count()
    }

    #[inline]
    pub fn this(&self) -> Option<&Object> {
        self.0.this_ref()
    }

    #[inline]
    pub fn frame(&self) -> Frame {
        self.0
    }
}

impl Engine {
    /// Runs a built-in and ends its frame, whether it returns or throws.
    ///
    /// # Safety
    /// The header is complete, the arguments follow it, and there is room for every parameter.
    #[inline(always)]
    pub unsafe fn call_builtin(&mut self, frame: Frame) -> PhpResult<Value> {
        let function = frame.function();
        let (given, declared) = (frame.argument_count(), function.parameter_count);
        self.frame = Some(frame);
        let parameters = &function.signature().parameters;
        let mut is_ready = given >= function.required_count && given <= declared && !frame.has(FrameFlags::EXTRA);
        for (parameter, position) in parameters.iter().zip(0..declared) {
            let cell = frame.cell(position);
            if position < given {
                is_ready &= parameter.accepted_tags >> (*cell).kind() as u32 & 1 != 0;
            } else {
                cell.write(parameter.cached_default.get());
                is_ready &= !(*cell).is_undefined();
            }
        }
        let body = function.builtin.unwrap_unchecked();
        let result =
            if is_ready || self.prepare_arguments(frame).is_ok() { body(self, Arguments(frame)) } else { Err(Thrown) };
        self.frame = frame.caller();
        heap::release_cells(frame.cell(0), given.max(declared) as usize);
        let flags = frame.flags();
        if flags.intersects(!(FrameFlags::DISCARD | FrameFlags::HAS_THIS)) {
            return self.end_builtin_frame(frame, result);
        }
        result.map(Value::into_dereferenced)
    }

    #[inline(never)]
    unsafe fn end_builtin_frame(&mut self, frame: Frame, mut result: PhpResult<Value>) -> PhpResult<Value> {
        if let Some(this) = frame.this_ref().filter(|_| frame.has(FrameFlags::CONSTRUCTOR)) {
            result = result.map(|_| this.into()).inspect_err(|_| this.set_needs_destructor(false));
        } else if !frame.has(FrameFlags::KEEP_REFERENCE) {
            result = result.map(Value::into_dereferenced);
        }
        frame.release_header();
        if frame.has(FrameFlags::OWN_SEGMENT) {
            self.stack.pop_segment(frame);
        }
        result
    }

    #[inline(never)]
    unsafe fn prepare_arguments(&mut self, frame: Frame) -> PhpResult<()> {
        let function = frame.function();
        let (given, required, declared) = (frame.argument_count(), function.required_count, function.parameter_count);
        let is_variadic = function.traits.contains(CallTraits::VARIADIC);
        if given < required || given > declared && !is_variadic {
            let (bound, expected) = match given < required {
                _ if required == declared && !is_variadic => ("exactly ", required),
                true => ("at least ", required),
                false => ("at most ", declared),
            };
            let noun = if expected == 1 { " argument, " } else { " arguments, " };
            let message = text![function.qualified_name(), "() expects ", bound, expected, noun, given, " given"];
            return Err(self.throw("ArgumentCountError", message));
        }
        if frame.extra().is_some_and(|extra| !extra.named.is_empty()) {
            let comment =
                function.declared.parameters.last().and_then(|parameter| parameter.annotations.doc_comment.as_ref());
            if comment.is_none_or(|comment| **comment != *b"/** @named */") {
                let message = text![function.qualified_name(), "() does not accept unknown named parameters"];
                return Err(self.throw("ArgumentCountError", message));
            }
        }
        for position in 0..given.max(declared) {
            let cell = frame.cell(position);
            let accepted_tags = function.parameter_for(position).map_or(0, |parameter| parameter.accepted_tags);
            if (*cell).is_undefined() {
                let default = self.missing_argument(frame, position)?;
                (*cell).replace(default);
            } else if position < given && accepted_tags >> (*cell).kind() as u32 & 1 == 0 {
                self.check_argument(frame, position, cell)?;
            }
        }
        Ok(())
    }
}
