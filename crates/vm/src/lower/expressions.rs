//! Lowering operators, reads and control flow.

use opline_bytecode::{
    Base, BinaryOp, ClassRef, Destination, Instruction, JumpTable, Mention, Operand, Target, Tmp, UnaryOp,
};
use opline_heap::Shape;
use opline_runtime::{Array, Key, Type, TypeMask, Value};

use super::{Lowerer, Place, pick};
use crate::fast::arithmetic::*;
use crate::fast::arrays::{ARRAYS_ONLY, IS_EMPTY, IS_SET, NAMED, QUIET};
use crate::fast::compare::{EQUAL, IDENTICAL, LESS, LESS_OR_EQUAL, OWNS_LEFT, OWNS_RIGHT};
use crate::fast::control::NO_KEY;
use crate::fast::strings::{MOST_PARTS, Part};
use crate::fast::{
    CONST, CV, IF_FALSE, IF_TRUE, Kind, LOOP, TMP, VIA, arithmetic, arrays, compare, control, objects, strings,
    variables,
};

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, instruction: &'static Instruction) -> Option<()> {
        use Instruction as I;
        let not_null = TypeMask::MIXED - TypeMask::NULL;
        match *instruction {
            I::Copy { result, value: Operand::Tmp(value) } => {
                self.emit(Some(variables::copy_result), [self.temporary(value), Place::NONE, self.temporary(result)])?
            }
            I::Copy { result, value } => return self.copy(result, self.operand(value)?),
            I::Free { value: Operand::Tmp(value) } => {
                self.emit(Some(variables::free), [self.temporary(value), Place::NONE, Place::NONE])?
            }
            I::Binary { op, result, left, right } => return self.binary(op, result, left, right),
            I::Unary { op, result, value } => return self.unary(op, result, value),
            I::Interpolate { result, ref parts } if parts.len() <= MOST_PARTS => {
                let table = self.parts(parts.iter().copied())?;
                let op =
                    self.produce(result, [Place::NONE; 2], &|r| pick!(strings::interpolate, [], r => [TMP, CV]))?;
                op.x.set(table);
                op.y.set(parts.len());
                op
            }
            I::NewArray { result, ref items } => return self.new_array(result, items),

            I::Jump { target } => self.emit_jump(
                Some(if target.0 > self.index { control::jump } else { control::jump_back }),
                [Place::NONE; 2],
                target,
            )?,
            I::Branch { when, condition, target } => return self.branch(when, condition, target),
            I::Coalesce { result, value, target } if target.0 > self.index && value != Operand::This => {
                let a = self.chained(value)?;
                self.emit_jump(
                    pick!(control::coalesce, [], a.kind => [CV, TMP, VIA]),
                    [a, self.temporary(result.0)],
                    target,
                )?
            }
            I::JumpIfTruthy { result, value, target } if target.0 > self.index => {
                let a = self.chained(value)?;
                self.emit_jump(
                    pick!(control::jump_if_truthy, [], a.kind => [CV, TMP, VIA]),
                    [a, self.temporary(result.0)],
                    target,
                )?
            }
            I::JumpIfNull { result, value, outcome, target, .. } if target.0 > self.index => {
                let a = self.operand(value.0).filter(|a| a.kind != CONST)?;
                let outcome = self.literal(Operand::Const(outcome)).filter(|outcome| outcome.kind() <= Type::True)?;
                self.emit_jump(Some(control::jump_if_null), [a, self.temporary(result.0)], target)
                    .inspect(|op| op.x.set(outcome.tag() as usize))?
            }
            I::Case { strict, subject, label, target } if target.0 > self.index => {
                let (a, b) = (self.borrowed(subject.0)?, self.chained(label)?);
                let handler = comparison(if strict { IDENTICAL } else { EQUAL }, false, a, b, IF_TRUE);
                self.emit_jump(handler, [a, b], target).inspect(|op| op.x.set(ownership(a, b)))?
            }
            I::Switch { subject, ref table } | I::Match { subject, ref table } => {
                return self.jump_table(subject.0, table);
            }

            I::Assign { result, variable, value } => return self.assign_variable(result, variable, value),
            I::AssignPlace { .. }
            | I::AssignOp { .. }
            | I::IncDec { .. }
            | I::Unset { .. }
            | I::MakeRef { .. }
            | I::AssignRef { .. } => return self.write(instruction),

            I::FetchVariable { result, variable: Base::Static { class, name }, .. } => {
                return self.fetch_static(result, class, name);
            }
            I::FetchDim { quiet, result, container, key } => {
                let container = self.container(container, quiet)?;
                return self.fetch_element(result, container, key, if quiet { QUIET } else { 0 });
            }
            I::FetchList { result, container, key } => {
                return self.fetch_element(result, self.borrowed(container.0)?, key, ARRAYS_ONLY);
            }
            I::FetchProperty { quiet, result, object, name } => {
                let object = self.chained(object)?;
                return self.fetch_property(result, object, name, quiet);
            }
            I::IssetVariable { empty: false, result, variable: Base::Cv(variable) } => {
                return self.has_type(result, self.variable(variable), not_null, true);
            }
            I::IssetVariable { empty: true, result, variable: Base::Cv(variable) } => {
                return self.test(result, self.variable(variable), true);
            }
            I::IssetDim { empty, result, container, key } => {
                let container = self.container(container, true)?;
                return self.has_element(result, container, self.key(key)?, if empty { IS_EMPTY } else { IS_SET });
            }
            I::IssetProperty { empty, result, object, name } => {
                let object = self.chained(object).filter(|object| object.kind != TMP)?;
                self.fetch_property(result, object, name, true)?;
                let value = self.chained(Operand::Tmp(result))?;
                return if empty {
                    self.test(result, value, true)
                } else {
                    self.has_type(result, value, not_null, true)
                };
            }
            I::FetchClassConstant { class: ClassRef::Dynamic(_), .. } => return None,
            I::FetchConstant { result, .. } | I::FetchClassConstant { result, name: Operand::Const(_), .. } => {
                let is_late = matches!(instruction, I::FetchClassConstant { class: ClassRef::Static, .. });
                let fields = [Place::NONE, Place::number(self.index as i32)];
                self.produce(
                    result,
                    fields,
                    &|r| pick!(objects::constant, [], is_late => [false, true], r => [TMP, CV, VIA]),
                )?
            }
            I::InstanceOf { result, value, class }
                if matches!(class, ClassRef::Named(_))
                    || class == ClassRef::SelfClass && self.function.scope.is_some() =>
            {
                let (a, b) = (self.chained(value)?, Place::number(self.index as i32));
                let variant =
                    |r| pick!(objects::instance_of, [], a.kind => [CV, TMP, VIA], r => [TMP, IF_TRUE, IF_FALSE]);
                self.produce(result, [a, b], &variant).inspect(|op| op.y.set(usize::MAX))?
            }

            I::IterateStart { by_reference: false, result, subject } => {
                let a = self.chained(subject)?;
                self.emit(
                    pick!(control::iterate_start, [], a.kind => [CV, TMP, CONST, VIA]),
                    [a, Place::NONE, self.temporary(result)],
                )?
            }
            I::IterateNext { iterator, value, key, target } => {
                let (value, key) = (
                    self.destination(value),
                    key.map_or(Place { kind: NO_KEY, offset: 0 }, |key| self.destination(key)),
                );
                let handler = pick!(control::iterate_next, [], value.kind => [CV, TMP], key.kind => [NO_KEY, CV, TMP]);
                self.emit_jump(handler, [self.temporary(iterator.0), value], target)
                    .inspect(|op| op.x.set(key.offset as usize))?
            }
            I::Yield { result, value: Some(value), key } if !self.function.returns_reference() => {
                let (a, b) = (
                    self.operand(value)?,
                    key.map_or(Some(Place { kind: NO_KEY, offset: 0 }), |key| self.operand(key))?,
                );
                let r = result.map_or(Place::NONE, |result| self.temporary(result));
                self.emit(
                    pick!(control::yield_value, [], a.kind => [CV, TMP, CONST], b.kind => [NO_KEY, CV, TMP, CONST]),
                    [a, b, r],
                )?
            }
            I::MakeClosure { .. } | I::VerifyReturn { .. } | I::Return { .. } => {
                return self.closure_or_return(instruction);
            }
            _ => return None,
        };
        Some(())
    }

    fn destination(&self, destination: Destination) -> Place {
        match destination {
            Destination::Cv(variable) => self.variable(variable),
            Destination::Tmp(temporary) => self.temporary(temporary),
        }
    }

    /// A missing `$this` throws even in a quiet read, so it must not pass for an undefined variable.
    fn container(&mut self, container: Operand, quiet: bool) -> Option<Place> {
        if quiet && container == Operand::This { None } else { self.chained(container) }
    }

    pub(super) fn copy(&mut self, result: Tmp, a: Place) -> Option<()> {
        self.produce(result, [a, Place::NONE], &|r| pick!(variables::copy, [], a.kind => [CV, TMP, CONST], r => [TMP]))
            .map(drop)
    }

    /// The two operands of an operator. Whichever was produced last may be chained.
    fn pair(&mut self, left: Operand, right: Operand) -> Option<(Place, Place)> {
        let b = self.chained(right)?;
        Some((self.chained(left)?, b))
    }

    fn binary(&mut self, op: BinaryOp, result: Tmp, left: Operand, right: Operand) -> Option<()> {
        use BinaryOp::{Concat, Equal, Identical, Less, LessOrEqual, NotEqual, NotIdentical};
        let singleton = |operand| self.literal(operand).filter(|value| value.kind() <= Type::True);
        if let (Identical | NotIdentical, Some((constant, other))) =
            (op, singleton(right).zip(Some(left)).or(singleton(left).zip(Some(right))))
        {
            let (same, a) = (TypeMask::from_bits_retain(1 << constant.tag()), self.chained(other)?);
            return self.has_type(result, a, if op == Identical { same } else { TypeMask::MIXED - same }, false);
        }
        let (mut a, mut b) = self.pair(left, right)?;
        match op {
            Concat => self.produce(result, [a, b], &|r| pick!(strings::concat, [], a.kind => [CV, TMP, CONST, VIA], b.kind => [CV, TMP, CONST, VIA], r => [TMP, CV])),
            Identical | NotIdentical | Equal | NotEqual | Less | LessOrEqual => {
                let (test, negated) = match op {
                    NotIdentical => (IDENTICAL, true),
                    NotEqual => (EQUAL, true),
                    _ => (op as u8, false),
                };
                if matches!(test, IDENTICAL | EQUAL) && a.kind == CONST {
                    (a, b) = (b, a);
                }
                self.produce(result, [a, b], &|r| comparison(test, negated, a, b, r)).inspect(|op| op.x.set(ownership(a, b)))
            }
            _ => self.produce(result, [a, b], &|r| {
                let (op, a, b) = (op as u8, a.slot_kind(), b.slot_kind());
                pick!(arithmetic::binary, [], op => [ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, SHIFT_LEFT, SHIFT_RIGHT, BIT_AND, BIT_OR, BIT_XOR, SPACESHIP],
                    a => [TMP, CONST, VIA], b => [TMP, CONST, VIA], r => [TMP, CV])
            }),
        }
        .map(drop)
    }

    fn unary(&mut self, op: UnaryOp, result: Tmp, value: Operand) -> Option<()> {
        let a = self.chained(value)?;
        let fields = [a, Place::NONE];
        match op {
            UnaryOp::Not | UnaryOp::ToBool => return self.test(result, a, op == UnaryOp::Not),
            UnaryOp::ToInt => self.produce(
                result,
                fields,
                &|r| pick!(arithmetic::to_int, [], a.kind => [CV, TMP, VIA], r => [TMP, CV]),
            ),
            UnaryOp::ToFloat => self.produce(
                result,
                fields,
                &|r| pick!(arithmetic::to_float, [], a.kind => [CV, TMP, VIA], r => [TMP, CV]),
            ),
            UnaryOp::ToString => self.produce(
                result,
                fields,
                &|r| pick!(strings::to_string, [], a.kind => [CV, TMP, VIA], r => [TMP, CV]),
            ),
            _ => None,
        }
        .map(drop)
    }

    fn test(&mut self, result: Tmp, a: Place, negated: bool) -> Option<()> {
        let variant = |r| pick!(compare::test, [], negated => [false, true], a.kind => [CV, TMP, VIA], r => [TMP, IF_TRUE, IF_FALSE, LOOP]);
        self.produce(result, [a, Place::NONE], &variant).map(drop)
    }

    /// With `quiet`, an undefined operand counts as null.
    pub(super) fn has_type(&mut self, result: Tmp, a: Place, types: TypeMask, quiet: bool) -> Option<()> {
        let variant = |r| pick!(compare::has_type, [], a.kind => [CV, TMP, VIA], r => [TMP, IF_TRUE, IF_FALSE, LOOP]);
        let op = self.produce(result, [a, Place::NONE], &variant)?;
        op.x.set(types.bits() as usize);
        op.y.set(quiet.into());
        Some(())
    }

    fn branch(&mut self, when: bool, condition: Operand, target: Target) -> Option<()> {
        if self.redirect_to_branch(condition, when, target).is_some() {
            return Some(());
        }
        // A backward branch on false is one on the opposite being true.
        let (negated, a) = (target.0 <= self.index && !when, self.chained(condition)?);
        let kind = self.branch_kind(when || negated, target)?;
        let handler = pick!(compare::test, [], negated => [false, true], a.kind => [CV, TMP, VIA], kind => [IF_TRUE, IF_FALSE, LOOP]);
        self.emit_jump(handler, [a, Place::NONE], target).map(drop)
    }

    fn jump_table(&mut self, subject: Operand, table: &JumpTable) -> Option<()> {
        let a = self.operand(subject).filter(|a| a.kind != CONST && table.default.0 > self.index)?;
        let kind = self.literal(Operand::Const(table.cases.first()?.0))?.kind();
        let mut targets = Array::new();
        for &(label, target) in table.cases.iter().rev() {
            let label = self.literal(Operand::Const(label)).filter(|_| target.0 > self.index)?;
            targets.set(label.as_string().map_or(Key::Int(label.payload() as i64), Key::String), target.0);
        }
        let targets = self.keep(targets);
        let op = self.emit_jump(Some(control::jump_table), [a, Place::NONE], table.default)?;
        op.x.set(targets);
        op.y.set(kind as usize);
        self.jump_tables.push(self.ops.len() - 1);
        Some(())
    }

    /// A table of operands for the next op.
    fn parts(&mut self, operands: impl Iterator<Item = Operand>) -> Option<usize> {
        let part = |operand| self.operand(operand).map(|place| Part { offset: self.resolve(place), kind: place.kind });
        let parts: Vec<Part> = operands.map(part).collect::<Option<_>>()?;
        let address = parts.as_ptr() as usize;
        self.keep(parts);
        Some(address)
    }

    fn new_array(&mut self, result: Tmp, items: &[opline_bytecode::ArrayItem]) -> Option<()> {
        let mut model = Array::new();
        for key in items.iter().filter_map(|item| item.key) {
            model.set(Key::from_value(self.literal(Operand::Const(key))?)?, Value::NULL);
        }
        let shape = match model.len() {
            0 => 0,
            length if length == items.len() => self.keep(Shape::of(&model)),
            _ => return None,
        };
        let parts = self.parts(items.iter().map(|item| item.value))?;
        let op = self.produce(result, [Place::NONE; 2], &|r| pick!(arrays::build, [], r => [TMP, CV]))?;
        op.x.set(parts);
        op.y.set(items.len());
        op.z.set(shape);
        Some(())
    }

    pub(super) fn key(&self, key: Operand) -> Option<Place> {
        let is_name = self.literal(key).is_some_and(|key| matches!(Key::from_value(key), Some(Key::String(_))));
        self.operand(key).map(|place| if is_name { Place { kind: NAMED, ..place } } else { place })
    }

    pub(super) fn fetch_element(&mut self, result: Tmp, a: Place, key: Operand, flags: usize) -> Option<()> {
        let b = self.key(key)?;
        // A temporary key that is a string must be released, which a chain cannot do.
        let may_chain = a.kind != TMP && (b.kind != TMP || self.is_arithmetic(key));
        let variant = |r| {
            pick!(arrays::fetch, [], a.kind => [CV, TMP, CONST, VIA], b.kind => [CV, TMP, CONST, NAMED], r => [TMP, CV, VIA]).filter(|_| r != VIA || may_chain)
        };
        self.produce(result, [a, b], &variant).map(|op| op.x.set(flags))
    }

    /// Whether a temporary was just computed by an operator that never gives a string.
    pub(super) fn is_arithmetic(&self, operand: Operand) -> bool {
        use BinaryOp::{Add, Modulo, Multiply, ShiftLeft, ShiftRight, Subtract};
        for index in (0..self.index as usize).rev().take(4).take_while(|index| !self.body.flow.is_join(index + 1)) {
            let (instruction, mut defines) = (&self.body.stored.instructions[index], false);
            instruction.mentions(&mut |mention| {
                defines |= matches!(mention, Mention::Defines(result) if Operand::Tmp(result) == operand)
            });
            if defines {
                return matches!(
                    instruction,
                    Instruction::Binary { op: Add | Subtract | Multiply | Modulo | ShiftLeft | ShiftRight, .. }
                );
            }
        }
        false
    }

    pub(super) fn has_element(&mut self, result: Tmp, a: Place, b: Place, question: usize) -> Option<()> {
        let variant = |r: Kind| pick!(arrays::has, [], a.kind => [CV, TMP, CONST, VIA], b.kind => [CV, TMP, CONST, NAMED], r => [TMP, IF_TRUE, IF_FALSE]);
        self.produce(result, [a, b], &variant).map(|op| op.x.set(question))
    }
}

fn ownership(a: Place, b: Place) -> usize {
    usize::from(a.kind == TMP) * OWNS_LEFT + usize::from(b.kind == TMP) * OWNS_RIGHT
}

fn comparison(test: u8, negated: bool, a: Place, b: Place, r: Kind) -> Option<crate::code::Handler> {
    let (a, b) = (a.slot_kind(), b.slot_kind());
    match test {
        LESS | LESS_OR_EQUAL => {
            pick!(compare::compare, [], test => [LESS, LESS_OR_EQUAL], negated => [false], a => [TMP, CONST, VIA], b => [TMP, CONST, VIA], r => [TMP, IF_TRUE, IF_FALSE, LOOP])
        }
        _ => {
            pick!(compare::compare, [], test => [IDENTICAL, EQUAL], negated => [false, true], a => [TMP, VIA], b => [TMP, CONST, VIA], r => [TMP, IF_TRUE, IF_FALSE, LOOP])
        }
    }
}
