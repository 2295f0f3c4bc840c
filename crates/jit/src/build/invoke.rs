//! Making a call.

use std::mem::offset_of;
use std::ops::Range;

use opline_bytecode::{ConstExpr, Tmp};
use opline_runtime::call::CallTraits;
use opline_runtime::{FrameFlags, Function, Parameter, Value};
use opline_vm::{Code, tier};

use super::Builder;
use super::merge::Odds;
use super::state::{CELL, Call, Edge, HEADER_CELLS, Hold, SCRATCH, Target, Val};
use crate::feedback::Subject;
use crate::ir::{V, Width};
use crate::routines;
use crate::types::Types;

/// A method that differs by class is inlined for so many.
const MOST_INLINED_VARIANTS: usize = 3;

impl Call {
    pub(super) fn arguments(&self, count: u32) -> Range<usize> {
        self.base + HEADER_CELLS..self.base + HEADER_CELLS + count as usize
    }
}

/// What a built-in gets for a parameter that is left out, once that is known.
fn builtin_default(parameter: &Parameter) -> Option<&Value> {
    // SAFETY: a cached default is never replaced.
    let cached = unsafe { &*parameter.cached_default.as_ptr() };
    let has_none =
        matches!(&parameter.declared.default, Some(ConstExpr::Constant { name, .. }) if name.ends_with(b"UNKNOWN"));
    (has_none || !cached.is_undefined()).then_some(cached)
}

impl Builder<'_> {
    pub(super) fn make_call(&mut self, result: Option<Tmp>) -> Option<()> {
        let (call, count) = (self.current_call(), self.sent_count());
        let returns = match call.target {
            Target::Foreign => return None,
            Target::Known(function) if tier::is_missing_constructor(self.engine, function) => {
                (count == 0).then(|| self.state.calls.pop())?;
                let object = self.take(call.base);
                return self.give(result, object);
            }
            Target::Known(function) if function.is_builtin() => {
                if let Some(value) = self.intrinsic(function, &call, count) {
                    self.state.calls.pop();
                    self.consumed = call.arguments(count).collect();
                    return self.give(result, value);
                }
                vec![self.call_builtin(function, count).unwrap_or_else(|| self.call_entry(count))]
            }
            Target::Known(function) => {
                self.inline(function, count, result).unwrap_or_else(|| vec![self.call_entry(count)])
            }
            Target::Closure(function, _) => self.inline(function, count, result)?,
            Target::Found(actual) => self.call_variants(actual, count, result),
            Target::Begun => vec![self.call_entry(count)],
        };
        if !returns.is_empty() {
            self.join(returns);
            let value = self.take(SCRATCH);
            self.consumed.clear();
            self.give(result, value);
        }
        Some(())
    }

    /// Inlines the likely methods, and calls any other.
    fn call_variants(&mut self, actual: V, count: u32, result: Option<Tmp>) -> Vec<Edge> {
        let mut callees = self.site_at(self.current_call().init).callees.clone();
        let is_varied = callees.len() > MOST_INLINED_VARIANTS;
        callees.retain(|&callee| {
            !is_varied && Code::if_prepared(callee).is_some_and(|code| self.is_worth_inlining(code, count))
        });
        let mut returns = Vec::new();
        for callee in callees {
            let is_this_one = self.equals(actual, std::ptr::from_ref(callee) as i64);
            let [this_one, others] = self.fork(is_this_one, Odds::Even);
            if let Some(edge) = this_one {
                self.resume(edge);
                returns.extend(self.inline(callee, count, result).unwrap_or_else(|| vec![self.call_entry(count)]));
            }
            let Some(others) = others else { return returns };
            self.resume(others);
        }
        returns.push(self.call_entry(count));
        returns
    }

    /// Calls through the function's entry for native code. The callee takes over the arguments.
    fn call_entry(&mut self, count: u32) -> Edge {
        let call = self.state.calls.pop().expect("the verifier pairs calls");
        call.arguments(count).for_each(|cell| self.surrender(cell));
        self.prepare_call_out();
        self.write_header(&call, self.frame().base, count);
        call.arguments(count).for_each(|cell| self.state.remove(cell));
        let function = match call.target {
            Target::Known(function) | Target::Closure(function, _) => {
                tier::open_to_native_calls(function);
                Some(self.address(function))
            }
            Target::Found(function) => Some(function),
            Target::Begun | Target::Foreign => None,
        };
        let entry = match function {
            Some(function) => self.load_afresh(Width::Word, function, offset_of!(Function, native_entry)),
            None => self.address(routines::call_begun as *const ()),
        };
        let arguments = [self.cell_address(call.base), self.engine_address()];
        let payload = self.emit(Self::call_op(entry, &arguments), false);
        self.state.needs_poll |= function.is_none();
        self.end_call(call, payload)
    }

    /// Calls a built-in's body, if its arguments can be checked here. It only borrows them.
    fn call_builtin(&mut self, function: &'static Function, count: u32) -> Option<Edge> {
        let (call, parameters) = (self.current_call(), &function.signature().parameters);
        let takes_them = count <= function.parameter_count || function.traits.contains(CallTraits::VARIADIC);
        let total = count.max(function.parameter_count);
        (count >= function.required_count && takes_them && total <= u64::BITS && !self.is_wary()).then_some(())?;
        let left_out = parameters.iter().take(total as usize).skip(count as usize).take((total - count) as usize);
        let defaults: Vec<_> = left_out.map(builtin_default).collect::<Option<_>>()?;
        for (cell, position) in call.arguments(count).zip(0..) {
            let parameter = function.parameter_for(position)?;
            let takes_anything = Types::from_bits_truncate(parameter.accepted_tags).contains(Types::VALUE);
            let hint = parameter.hint.as_ref().filter(|_| !takes_anything);
            self.conform_argument(cell, hint, self.seen(Subject::Argument(position)))?;
        }
        self.state.calls.pop();
        for (cell, default) in call.arguments(total).skip(count as usize).zip(defaults) {
            let default = self.constant(default);
            self.put(cell, default);
        }
        self.needed_bytes = self.needed_bytes.max(call.arguments(total).end * CELL);
        self.prepare_call_out();
        self.write_header(&call, self.frame().base, count);
        let mut owned = 0_u64;
        for (position, cell) in call.arguments(total).enumerate() {
            self.flush(cell);
            let slot = self.slot(cell);
            owned |= u64::from(slot.hold == Hold::Owned && self.slot_may_be_counted(&slot)) << position;
            self.state.remove(cell);
        }
        let arguments = [self.engine_address(), self.cell_address(call.base), self.int(owned as i64)];
        let payload = self.call(routines::call_checked_builtin as *const (), &arguments);
        Some(self.end_call(call, payload))
    }

    fn end_call(&mut self, call: Call, payload: V) -> Edge {
        let tag = self.second_result(payload);
        self.after_call_out();
        self.unless_thrown(tag, Some(call));
        self.put(SCRATCH, Val { kind: Types::VALUE.into(), tag, payload, hold: Hold::Owned });
        self.release_header(&call);
        self.suspend()
    }

    /// The call's result is in the scratch cell. For `new`, the object replaces it.
    pub(super) fn release_header(&mut self, call: &Call) {
        if call.flags.contains(FrameFlags::CONSTRUCTOR) {
            let ignored = self.take(SCRATCH);
            self.release(ignored);
            let object = self.vacate(call.base);
            self.put(SCRATCH, object);
        }
        for cell in [call.base, call.base + super::state::CLOSURE_CELL] {
            if self.state.get(cell).is_some() {
                let value = self.vacate(cell);
                self.release(value);
            }
        }
    }
}
