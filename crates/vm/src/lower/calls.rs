//! Lowering calls, parameters and returns.

use opline_bytecode::{ClassRef, FunctionId, Instruction, Operand, Step, Tmp};
use opline_runtime::{FrameFlags, Function, Parameter, TypeMask};

use super::places::LONGEST_PATH;
use super::{Lowerer, Place, pick};
use crate::code::{CallSite, slot_offset};
use crate::fast::calls::{FORWARDING, LATE_BOUND, NAMED_CLASS, call_word};
use crate::fast::{CONST, CV, THIS, TMP, VIA, arrays, calls, strings, variables};

/// The types for which a built-in such as `is_int` is true, if it is one of those.
pub fn tested_types(builtin: &[u8]) -> Option<TypeMask> {
    Some(match builtin {
        b"is_null" => TypeMask::NULL,
        b"is_bool" => TypeMask::BOOL,
        b"is_int" => TypeMask::INT,
        b"is_float" => TypeMask::FLOAT,
        b"is_string" => TypeMask::STRING,
        b"is_array" => TypeMask::ARRAY,
        b"is_object" => TypeMask::OBJECT,
        b"is_scalar" => TypeMask::BOOL | TypeMask::INT | TypeMask::FLOAT | TypeMask::STRING,
        _ => return None,
    })
}

/// Whether its tag alone settles a parameter's check.
fn is_simple(parameter: &Parameter) -> bool {
    let names_classes = |hint: &opline_runtime::TypeHint| {
        !hint.declared.classes.is_empty() || hint.declared.mask.intersects(TypeMask::CALLABLE | TypeMask::ITERABLE)
    };
    parameter.declared.default.is_none()
        && !parameter.declared.by_reference
        && !parameter.hint.as_ref().is_some_and(names_classes)
}

impl Lowerer<'_> {
    fn site(&self, init: u32) -> Option<CallSite> {
        self.call_sites.binary_search_by_key(&init, |site| site.0).ok().map(|found| self.call_sites[found].1)
    }

    pub(super) fn prologue(&mut self) {
        let (parameters, variadic) =
            self.function.signature().parameters.split_at(self.function.parameter_count as usize);
        let at = |position: usize| [Place::number(slot_offset(position as u32)), Place::NONE, Place::NONE];
        let mut position = 0;
        while let Some(parameter) = parameters.get(position) {
            let run = parameters[position..].iter().take(3).take_while(|parameter| is_simple(parameter)).count();
            if parameter.hint.is_none() && parameter.declared.default.is_none() {
                position += 1;
            } else if let Some(op) = self.emit(pick!(calls::check_parameters, [], run as u8 => [1, 2, 3]), at(position))
            {
                let fields = [&op.x, &op.y, &op.z].into_iter().zip(&parameters[position..position + run]);
                fields.for_each(|(field, parameter)| field.set(parameter.accepted_tags as usize));
                position += run;
            } else if let Some(op) = self.emit(Some(calls::check_parameter), at(position)) {
                op.x.set(parameter.accepted_tags as usize);
                op.z.set(std::ptr::from_ref(parameter) as usize);
                position += 1;
            }
        }
        if let [variadic] = variadic {
            let takes_anything = TypeMask::from_bits_retain(variadic.accepted_tags).contains(TypeMask::MIXED);
            self.emit(Some(if takes_anything { calls::gather_variadic } else { crate::dispatch::slow }), at(position));
        }
    }

    pub(super) fn begin_call(&mut self, instruction: &Instruction) -> Option<()> {
        let site = self.site(self.index)?;
        let window = Place::number(site.window as i32);
        let plain = [Place::NONE, window, Place::NONE];
        match *instruction {
            Instruction::InitFunction { .. } if site.known.is_some() => {
                self.producer = None;
                return Some(());
            }
            Instruction::InitFunction { .. } => self.emit(Some(calls::init_function), plain),
            Instruction::InitDynamic { callee } => {
                let a = self.chained(callee)?;
                self.emit(pick!(calls::init_closure, [], a.kind => [CV, TMP, VIA]), [a, window, Place::NONE])
            }
            Instruction::InitMethod { object, name: name @ Operand::Const(_) } => {
                let a = self.chained(object)?;
                let kind = if object == Operand::This { THIS } else { a.kind };
                self.emit(pick!(calls::init_method, [], kind => [CV, TMP, VIA, THIS]), [a, window, self.operand(name)?])
            }
            Instruction::InitStaticMethod { class, name: Operand::Const(_) } => {
                let how = match class {
                    ClassRef::Named(_) => NAMED_CLASS,
                    ClassRef::SelfClass | ClassRef::Parent => FORWARDING,
                    ClassRef::Static => LATE_BOUND,
                    _ => return None,
                };
                self.emit(pick!(calls::init_static, [], how => [NAMED_CLASS, FORWARDING, LATE_BOUND]), plain)
            }
            Instruction::InitNew { class } if !matches!(class, ClassRef::Dynamic(_)) => {
                self.emit(pick!(calls::init_new, [], matches!(class, ClassRef::Static) => [false, true]), plain)
            }
            _ => None,
        }
        .map(drop)
    }

    fn argument(site: CallSite, position: u32) -> Place {
        Place { kind: TMP, offset: site.window as i32 + slot_offset(position) }
    }

    pub(super) fn send(&mut self, instruction: &Instruction) -> Option<()> {
        let call = self.body.flow.calls(self.index as usize).next()?;
        let (site, position) = (self.site(call.init)?, call.positional);
        let (target, window) = (Self::argument(site, position), Place::number(site.window as i32));
        let by_reference = site.known.map(|function| function.takes_reference(position));
        let require_by_value = |lowerer: &mut Self| match by_reference {
            None => lowerer
                .emit(Some(calls::require_by_value), [Place::NONE, window, Place::NONE])
                .map(|op| op.x.set(position as usize)),
            Some(by_reference) => (!by_reference).then_some(()),
        };
        match *instruction {
            // The call itself objects to a value where an unknown function needs a reference.
            Instruction::SendValue { value, name: None } if by_reference != Some(true) => {
                if let Some(op) = self.redirect(value, TMP) {
                    op.r = target.offset;
                    return Some(());
                }
                let a = self.operand(value)?;
                self.emit(
                    pick!(variables::copy, [], a.kind => [CV, TMP, CONST], TMP => [TMP]),
                    [a, Place::NONE, target],
                )
                .map(drop)
            }
            Instruction::SendVariable { variable, name: None } => {
                let handler = match by_reference {
                    None => calls::send_variable,
                    Some(true) => variables::make_reference::<CV>,
                    Some(false) => variables::copy::<CV, TMP>,
                };
                self.emit(Some(handler), [self.variable(variable), window, target])
                    .map(|op| op.x.set(position as usize))
            }
            Instruction::SendResult { value: Operand::Tmp(value), name: None } => {
                require_by_value(self)?;
                self.emit(Some(variables::copy_result), [self.temporary(value), Place::NONE, target]).map(drop)
            }
            Instruction::SendPlace { ref place, name: None } if by_reference == Some(true) => {
                let has_temporary_key = place.path.iter().any(|step| matches!(step, Step::Dim(Operand::Tmp(_))));
                (!has_temporary_key && place.path.len() <= LONGEST_PATH).then(|| self.make_reference(place, target))?
            }
            Instruction::SendPlace { ref place, name: None } => {
                require_by_value(self).and_then(|()| self.read_place(place, target))
            }
            _ => None,
        }
    }

    /// Every `Call` ends an op whose `r` is its result, or zero, since that is where returning looks for it.
    pub(super) fn call(&mut self, instruction: &Instruction) -> Option<()> {
        let &Instruction::Call { result, keep_reference } = instruction else { return None };
        let call = self.body.flow.calls(self.index as usize).next()?;
        let site = self.site(call.init)?;
        if let (Some(function), Some(result), false) = (site.known, result, call.spread)
            && self.intrinsic(function, call.positional, site, result).is_some()
        {
            return Some(());
        }
        let handler = match site.known {
            _ if call.spread => crate::dispatch::slow,
            Some(function) if function.is_builtin() => calls::call_builtin,
            Some(_) => calls::call::<true>,
            None => calls::call::<false>,
        };
        let mut flags = FrameFlags::empty();
        flags.set(FrameFlags::DISCARD, result.is_none());
        flags.set(FrameFlags::KEEP_REFERENCE, keep_reference && site.known.is_none_or(Function::returns_reference));
        let r = result.map_or(Place::NONE, |result| self.temporary(result));
        let op = self.emit(Some(handler), [Place::NONE, Place::number(site.window as i32), r])?;
        op.x.set(site.known.map_or(0, |function| std::ptr::from_ref(function) as usize));
        op.z.set(call_word(call.positional, flags));
        Some(())
    }

    /// Turns a call of a common built-in into an op of its own.
    fn intrinsic(&mut self, function: &Function, arguments: u32, site: CallSite, result: Tmp) -> Option<()> {
        let name = Some(function.name.as_bytes()).filter(|_| function.is_builtin())?;
        let types = tested_types(name).filter(|_| arguments == 1);
        (types.is_some() || matches!((name, arguments), (b"strlen" | b"count" | b"ord", 1) | (b"array_key_exists", 2)))
            .then_some(())?;
        let a = self.last_argument(Self::argument(site, arguments - 1));
        let fields = [a, Place::NONE];
        match name {
            b"strlen" => self
                .produce(result, fields, &|r| pick!(strings::length, [], a.kind => [CV, TMP], r => [TMP, CV]))
                .map(drop),
            b"ord" => self
                .produce(result, fields, &|r| pick!(strings::ordinal, [], a.kind => [CV, TMP], r => [TMP, CV]))
                .map(drop),
            b"count" => self
                .produce(result, fields, &|r| pick!(arrays::count, [], a.kind => [CV, TMP], r => [TMP, CV]))
                .map(drop),
            b"array_key_exists" => self.has_element(result, a, Self::argument(site, 0), arrays::KEY_EXISTS),
            _ => self.has_type(result, a, types?, false),
        }
    }

    /// The last argument of an intrinsic. If the op before only copied a variable there, that op is taken back.
    fn last_argument(&mut self, sent: Place) -> Place {
        let sender = self.index.checked_sub(1).filter(|_| !self.body.flow.is_join(self.index as usize));
        match sender.map(|sender| (sender, &self.body.stored.instructions[sender as usize])) {
            Some((sender, &Instruction::SendVariable { variable, .. }))
                if self.origins.last() == Some(&sender) && self.ops.last().is_some_and(|op| op.r == sent.offset) =>
            {
                self.continue_last_op();
                self.ops.pop();
                self.origins.pop();
                self.variable(variable)
            }
            _ => sent,
        }
    }

    pub(super) fn closure_or_return(&mut self, instruction: &Instruction) -> Option<()> {
        let function = self.function;
        match *instruction {
            Instruction::MakeClosure { result, function: id } => {
                let closure = self.engine.closure_function(function.unit, id, function.scope, Some(function));
                self.emit(Some(calls::closure), [Place::NONE, Place::NONE, self.temporary(result)])
                    .map(|op| op.x.set(std::ptr::from_ref(closure) as usize))
            }
            Instruction::VerifyReturn { result, value } => {
                let hint = function.signature().return_type.as_ref()?;
                if self.body.stored.instructions.get(self.index as usize + 1)
                    == Some(&Instruction::Return { value: Operand::Tmp(result) })
                {
                    return self.return_value(value, hint.accepted_tags);
                }
                let a = self.operand(value)?;
                let op = self.emit(
                    pick!(calls::verify_return, [], a.kind => [CV, TMP, CONST]),
                    [a, Place::NONE, self.temporary(result)],
                )?;
                op.x.set(std::ptr::from_ref(hint) as usize);
                Some(())
            }
            Instruction::Return { value } => self.return_value(value, TypeMask::MIXED.bits()),
            _ => None,
        }
    }

    fn return_value(&mut self, value: Operand, accepted_tags: u32) -> Option<()> {
        let a = self.chained(value).filter(|_| self.function.id != FunctionId::SCRIPT)?;
        let fields = [a, Place::number(self.body.variables.len() as i32), Place::NONE];
        self.emit(pick!(calls::return_value, [], a.kind => [CV, TMP, CONST, VIA]), fields)
            .map(|op| op.x.set(accepted_tags as usize))
    }
}
