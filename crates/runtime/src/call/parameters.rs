//! Binding arguments to parameters, and checking what a function returns.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

use opline_bytecode::ConstExpr;

use super::CallTraits;
use crate::{
    Context, Engine, Frame, Function, Parameter, PhpResult, Thrown, TypeHint, TypeMask, Value, text, value_name,
};

impl Engine {
    /// Checks a PHP function's arguments, fills in defaults and gathers a variadic.
    ///
    /// # Safety
    /// The frame has been entered, and is the running one.
    pub unsafe fn bind_parameters(&mut self, frame: Frame) -> PhpResult<()> {
        let function = frame.function();
        let parameters = &function.signature().parameters;
        for (parameter, position) in parameters.iter().zip(0..function.parameter_count) {
            frame.set_position(!position);
            let cell = frame.cell(position);
            if (*cell).is_undefined() {
                let default = self.missing_argument(frame, position)?;
                (*cell).replace(default);
            }
            if parameter.accepted_tags >> (*cell).kind() as u32 & 1 == 0 {
                self.check_argument(frame, position, cell)?;
            }
        }
        if function.traits.contains(CallTraits::VARIADIC) {
            let first = function.parameter_count;
            frame.set_position(!first);
            let mut gathered = frame.extra().map(|extra| extra.arguments.clone()).unwrap_or_default();
            for (name, value) in frame.extra().into_iter().flat_map(|extra| &extra.named) {
                gathered.set(name, if function.takes_reference(first) { value.clone() } else { value.dereferenced() });
            }
            for index in 0..gathered.end_position() {
                let accepted =
                    parameters[first as usize].accepted_tags >> gathered.cells()[index as usize].kind() as u32 & 1 != 0;
                if !accepted && let Some(cell) = gathered.value_at_mut(index) {
                    self.check_argument(frame, (first + index).min(frame.argument_count().max(first)), cell)?;
                }
            }
            (*frame.cell(first)).replace(gathered.into());
        }
        Ok(())
    }

    /// The default for an argument that was left out.
    pub(crate) fn missing_argument(&mut self, frame: Frame, position: u32) -> PhpResult<Value> {
        let function = frame.function();
        let parameter = &function.signature().parameters[position as usize];
        let was_skipped = position < frame.argument_count();
        match &parameter.declared.default {
            // A built-in's optional parameter may have no value that stands for leaving it out.
            Some(ConstExpr::Constant { name, .. }) if function.is_builtin() && name.ends_with(b"UNKNOWN") => {
                let complaint = "must be passed explicitly, because the default value is not known";
                if was_skipped {
                    Err(self.argument_error("ArgumentCountError", position + 1, complaint))
                } else {
                    Ok(Value::UNDEFINED)
                }
            }
            Some(expression) => self.parameter_default(function, parameter, expression),
            None if was_skipped => Err(self.argument_error("ArgumentCountError", position + 1, "not passed")),
            None => {
                let place =
                    call_site(frame).map(|(file, line)| text![" in ", file, " on line ", line]).unwrap_or_default();
                let bound = if function.required_count == function.parameter_count { "exactly " } else { "at least " };
                let counts = text![
                    frame.argument_count(),
                    " passed",
                    place,
                    " and ",
                    bound,
                    function.required_count,
                    " expected"
                ];
                Err(self.throw(
                    "ArgumentCountError",
                    text!["Too few arguments to function ", function.qualified_name(), "(), ", counts],
                ))
            }
        }
    }

    pub fn parameter_default(
        &mut self,
        function: &'static Function,
        parameter: &Parameter,
        expression: &ConstExpr,
    ) -> PhpResult<Value> {
        let cached = parameter.cached_default.get();
        if !cached.is_undefined() {
            return Ok(cached);
        }
        let value = self.evaluate(expression, Context::of(function))?;
        // Anything else may hold a `new`, which makes another object each time.
        if !value.is_counted() || matches!(expression, ConstExpr::Constant { .. } | ConstExpr::ClassConstant { .. }) {
            parameter.cached_default.set(value.clone());
        }
        Ok(value)
    }

    /// Coerces the argument in `cell` to its parameter's type, or throws.
    pub(crate) unsafe fn check_argument(&mut self, frame: Frame, position: u32, cell: *mut Value) -> PhpResult<()> {
        let function = frame.function();
        let Some(hint) = function.parameter_for(position).and_then(|parameter| parameter.hint.as_ref()) else {
            return Ok(());
        };
        let strict = frame.is_called_strictly();
        if self.coerce_in_place(hint, cell, strict)? {
            return Ok(());
        }
        if function.is_builtin()
            && !strict
            && (*cell).is_null()
            && self.coerce_null_argument(function, position, hint, cell)?
        {
            return Ok(());
        }
        let site = call_site(frame).filter(|_| !function.is_builtin());
        let place = site.map(|(file, line)| text![", called in ", file, " on line ", line]).unwrap_or_default();
        Err(self.argument_type_error(
            position + 1,
            text!["must be of type ", hint, ", ", value_name(&*cell), " given", place],
        ))
    }

    /// Built-ins still take null for a scalar, with a deprecation.
    unsafe fn coerce_null_argument(
        &mut self,
        function: &Function,
        position: u32,
        hint: &TypeHint,
        cell: *mut Value,
    ) -> PhpResult<bool> {
        let Some(coerced) = self.coerce_scalar(hint.declared.mask, &Value::FALSE, false)? else { return Ok(false) };
        let named = function.declared.parameters.get(position as usize).filter(|parameter| !parameter.variadic);
        let name = named.map(|parameter| text![" ($", parameter.name, ")"]).unwrap_or_default();
        let subject = text![function.qualified_name(), "(): Passing null to parameter #", position + 1, name];
        self.deprecate(text![subject, " of type ", hint, " is deprecated"])?;
        (*cell).replace(coerced);
        Ok(true)
    }

    /// Tells whether the value fits. A reference is converted too, unless a typed property holds it.
    unsafe fn coerce_in_place(&mut self, hint: &TypeHint, cell: *mut Value, strict: bool) -> PhpResult<bool> {
        if hint.accepts_quickly(&*cell) {
            return Ok(true);
        }
        let (value, reference) = ((*cell).dereferenced(), (*cell).as_reference().cloned());
        if self.has_type(hint, &value)? {
            return Ok(true);
        }
        if reference.as_ref().is_some_and(crate::Reference::is_typed) {
            return Ok(false);
        }
        let Some(coerced) = self.coerce_scalar(hint.declared.mask, &value, strict)? else { return Ok(false) };
        match reference {
            Some(reference) => reference.replace(coerced),
            None => (*cell).replace(coerced),
        };
        Ok(true)
    }

    /// Checks and coerces what the running function returns.
    pub fn check_return(&mut self, function: &Function, mut value: Value) -> PhpResult<Value> {
        let Some(hint) = &function.signature().return_type else { return Ok(value) };
        if !function.returns_reference() {
            value = value.into_dereferenced();
        }
        // SAFETY: the cell is this local.
        if unsafe { self.coerce_in_place(hint, &raw mut value, function.unit.outline.strict_types)? } {
            return Ok(value);
        }
        Err(self.return_type_error(function, &value_name(&value)))
    }

    /// `returned` names the value, or is `none`.
    pub fn return_type_error(&mut self, function: &Function, returned: &[u8]) -> Thrown {
        let hint = function.signature().return_type.as_ref();
        if hint.is_some_and(|hint| hint.declared.mask.contains(TypeMask::NEVER)) {
            let noun = if function.scope.is_some() { "method" } else { "function" };
            return self.type_error(text![
                function.qualified_name(),
                "(): never-returning ",
                noun,
                " must not implicitly return"
            ]);
        }
        let expected = hint.map(|hint| hint.describe(self.called_class())).unwrap_or_default();
        self.type_error(text![
            function.qualified_name(),
            "(): Return value must be of type ",
            expected,
            ", ",
            returned,
            " returned"
        ])
    }

    /// The error for sending something that cannot be a reference to a parameter that needs one.
    pub fn cannot_pass_by_reference(&mut self, function: &Function, position: u32) -> Thrown {
        self.error(text![function.describe_argument(position + 1), " could not be passed by reference"])
    }
}

fn call_site(frame: Frame) -> Option<(&'static crate::Str, u32)> {
    frame
        .visible_caller()
        .filter(|caller| !caller.function().is_builtin())
        .map(|caller| (&caller.function().unit.path, caller.line()))
}
