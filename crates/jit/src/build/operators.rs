//! Arithmetic, conversions and joining strings.

use opline_bytecode::{BinaryOp, Instruction, Operand, Tmp, UnaryOp};
use opline_heap::tag;
use opline_vm::tier::MOST_PARTS;

use super::Builder;
use super::emit::{COUNTS, STRINGS};
use super::state::{CELL, Hold, Val};
use crate::feedback::Subject;
use crate::ir::{Arithmetic, Comparison, Conversion, V};
use crate::routines;
use crate::types::Types;

/// What joining strings takes without a conversion that could warn.
pub const JOINABLE: Types = Types::STRING.union(Types::INT).union(Types::BOOL).union(Types::NULL);

impl Builder<'_> {
    /// Of an int or a float.
    pub(super) fn as_float(&mut self, number: Val) -> V {
        match number.types() {
            Types::FLOAT => number.payload,
            Types::INT => self.convert(Conversion::IntToFloat, number.payload),
            _ => {
                let (is_int, converted) =
                    (self.is_among(number, Types::INT), self.convert(Conversion::IntToFloat, number.payload));
                let float = self.represent(number.payload, true);
                self.select(is_int, converted, float)
            }
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, result: Tmp, left: Operand, right: Operand) -> Option<()> {
        use BinaryOp as B;
        let value = match op {
            B::Concat => self.concatenate(left, right, result)?,
            B::Identical | B::NotIdentical | B::Equal | B::NotEqual | B::Less | B::LessOrEqual | B::Spaceship => {
                self.comparison(op, left, right).or_else(|| self.compare_scalars(op, left, right))?
            }
            B::LogicalXor => {
                let (left, right) = (self.operand_truth(left)?, self.operand_truth(right)?);
                let differ = self.compare(Comparison::NotEqual, left, right);
                self.boolean(differ)
            }
            B::Add if self.likely(left) == Types::ARRAY => {
                let (left, right) = (self.read(left, Types::ARRAY)?, self.read(right, Types::ARRAY)?);
                self.calculate_slowly(op, left, right, Types::ARRAY)
            }
            _ => {
                let (left, right) = (self.read_likely(left, Types::NUMBER)?, self.read_likely(right, Types::NUMBER)?);
                self.calculate(op, left, right)?
            }
        };
        self.give(result, value)
    }

    /// An operator on two numbers.
    pub(super) fn calculate(&mut self, op: BinaryOp, left: Val, right: Val) -> Option<Val> {
        use BinaryOp as B;
        let kind = match op {
            B::Add => Arithmetic::Add,
            B::Subtract => Arithmetic::Subtract,
            B::Multiply => Arithmetic::Multiply,
            B::Divide => Arithmetic::Divide,
            _ => {
                return (left.is(Types::INT) && right.is(Types::INT))
                    .then(|| self.on_ints(op, left.payload, right.payload))?;
            }
        };
        if left.is(Types::FLOAT) || right.is(Types::FLOAT) {
            let (left, right) = (self.as_float(left), self.as_float(right));
            if op == B::Divide
                && !matches!(self.graph.op(right), crate::ir::Op::Float(bits) if f64::from_bits(bits) != 0.0)
            {
                let zero = self.float(0.0);
                let is_divisible = self.compare(Comparison::NotEqual, right, zero);
                self.guard(is_divisible);
            }
            let float = self.arithmetic(kind, left, right);
            return Some(self.scalar(Types::FLOAT, float));
        }
        let stays_int = !self.is_wary() && !self.seen(Subject::Result).types.contains(Types::FLOAT);
        match (left.is(Types::INT) && right.is(Types::INT), op) {
            (true, B::Divide) if !self.is_wary() => Some(self.divide_ints(left.payload, right.payload, stays_int)),
            (true, _) if stays_int => {
                let int = self.checked(kind, left.payload, right.payload);
                Some(self.scalar(Types::INT, int))
            }
            _ => Some(self.calculate_slowly(op, left, right, Types::NUMBER)),
        }
    }

    /// An operator that cannot warn about such operands, and gives one of these types.
    pub(super) fn calculate_slowly(&mut self, op: BinaryOp, left: Val, right: Val, types: Types) -> Val {
        let arguments = [self.engine_address(), self.keep(op), self.word(left), left.tag, self.word(right), right.tag];
        let payload = self.call(routines::calculate as *const (), &arguments);
        let tag = self.second_result(payload);
        self.guard(tag);
        self.clobber(COUNTS);
        Val {
            kind: types.into(),
            tag: types.only_tag().map_or(tag, |only| self.int(only.into())),
            payload,
            hold: Hold::Owned,
        }
    }

    /// Division traps on zero, and on the least int by -1.
    pub(super) fn require_divisor(&mut self, divisor: V) {
        let shifted = self.arithmetic_with(Arithmetic::Add, divisor, 1);
        let may_trap = self.compare_with(Comparison::Below, shifted, 2);
        self.guard_that(may_trap, false);
    }

    fn divide_ints(&mut self, left: V, right: V, stays_int: bool) -> Val {
        self.require_divisor(right);
        let quotient = self.arithmetic(Arithmetic::Divide, left, right);
        let product = self.arithmetic(Arithmetic::Multiply, quotient, right);
        let is_whole = self.compare(Comparison::Equal, product, left);
        if stays_int {
            self.guard(is_whole);
            return self.scalar(Types::INT, quotient);
        }
        let (left, right) = (self.convert(Conversion::IntToFloat, left), self.convert(Conversion::IntToFloat, right));
        let fraction = self.arithmetic(Arithmetic::Divide, left, right);
        let (bits, int, float) =
            (self.represent(fraction, false), self.int(tag::INT.into()), self.int(tag::FLOAT.into()));
        let (tag, payload) = (self.select(is_whole, int, float), self.select(is_whole, quotient, bits));
        Val { kind: Types::NUMBER.into(), tag, payload, hold: Hold::Owned }
    }

    fn on_ints(&mut self, op: BinaryOp, left: V, right: V) -> Option<Val> {
        let kind = match op {
            BinaryOp::Modulo => Arithmetic::Remainder,
            BinaryOp::ShiftLeft => Arithmetic::ShiftLeft,
            BinaryOp::ShiftRight => Arithmetic::ShiftRight,
            BinaryOp::BitAnd => Arithmetic::And,
            BinaryOp::BitOr => Arithmetic::Or,
            BinaryOp::BitXor => Arithmetic::Xor,
            _ => return None,
        };
        if kind == Arithmetic::Remainder {
            self.require_divisor(right);
        } else if matches!(kind, Arithmetic::ShiftLeft | Arithmetic::ShiftRight) {
            let is_in_range = self.compare_with(Comparison::Below, right, 64);
            self.guard(is_in_range);
        }
        let int = self.arithmetic(kind, left, right);
        Some(self.scalar(Types::INT, int))
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: Operand) -> Option<Val> {
        Some(match op {
            UnaryOp::Not | UnaryOp::ToBool => {
                let truth = self.operand_truth(operand)?;
                let flag = if op == UnaryOp::Not { self.not(truth) } else { truth };
                self.boolean(flag)
            }
            UnaryOp::BitNot => {
                let int = self.read(operand, Types::INT)?.payload;
                let inverted = self.arithmetic_with(Arithmetic::Xor, int, -1);
                self.scalar(Types::INT, inverted)
            }
            UnaryOp::ToInt => {
                let int = self.as_int(operand)?;
                self.scalar(Types::INT, int)
            }
            UnaryOp::ToFloat => {
                let number = self.read_likely(operand, Types::NUMBER)?;
                let float = self.as_float(number);
                self.scalar(Types::FLOAT, float)
            }
            UnaryOp::ToString if self.likely(operand) == Types::STRING => self.read(operand, Types::STRING)?,
            UnaryOp::ToString => {
                let value = self.read_likely(operand, JOINABLE)?;
                let string = self.call(routines::to_string as *const (), &[value.payload, value.tag]);
                self.fresh(Types::STRING.into(), string)
            }
            UnaryOp::ToArray => self.read(operand, Types::ARRAY)?,
            UnaryOp::ToObject => self.read(operand, Types::OBJECT)?,
        })
    }

    fn as_int(&mut self, operand: Operand) -> Option<V> {
        let value = self.read_likely(operand, Types::NUMBER | Types::STRING | Types::BOOL)?;
        match value.types() {
            Types::INT => Some(value.payload),
            Types::STRING => Some(self.call(routines::string_to_int as *const (), &[value.payload])),
            _ if value.is(Types::BOOL) => Some(self.is_among(value, Types::TRUE)),
            _ if value.is(Types::NUMBER) => {
                let float = self.as_float(value);
                // Below this, an int survives the trip through a float.
                let limit = if value.is(Types::FLOAT) { i64::MAX as f64 } else { (1_u64 << 53) as f64 };
                let (magnitude, limit) = (self.convert(Conversion::Magnitude, float), self.float(limit));
                let fits = self.compare(Comparison::Less, magnitude, limit);
                self.guard(fits);
                Some(self.convert(Conversion::FloatToInt, float))
            }
            _ => None,
        }
    }

    /// Whether the next instruction overwrites this variable with the result, as in `$s = $s . 'x'`.
    fn is_replaced_by(&self, operand: Operand, result: Tmp) -> bool {
        let Operand::Cv(variable) = operand else { return false };
        *self.code().instruction(self.frame().index + 1)
            == Instruction::Assign { result: None, variable, value: Operand::Tmp(result) }
    }

    fn concatenate(&mut self, left: Operand, right: Operand, result: Tmp) -> Option<Val> {
        let (head, tail) = (self.read(left, JOINABLE)?, self.read(right, JOINABLE)?);
        let is_replaced =
            self.is_replaced_by(left, result) && left != right && tail.hold != Hold::Borrowed && !self.state.needs_poll;
        let owned = match head.hold {
            Hold::Lent(cell)
                if (is_replaced || self.consumed.contains(&cell)) && self.slot(cell).hold == Hold::Owned =>
            {
                Some(cell)
            }
            _ => None,
        };
        if let Some(cell) = owned.filter(|_| is_replaced) {
            self.own_copies_of(cell);
            self.own_borrowed(Types::STRING);
        }
        let head = owned.map_or(head, |cell| self.contents(cell));
        let arguments = [head.payload, head.tag, tail.payload, tail.tag, self.int(owned.is_some().into())];
        let joined = self.call(routines::concatenate as *const (), &arguments);
        self.guard(joined);
        match owned {
            Some(cell) if is_replaced => {
                let emptied = self.bare(Types::NULL);
                self.put(cell, emptied);
                self.flush(cell);
            }
            _ => owned.into_iter().for_each(|cell| self.state.remove(cell)),
        }
        self.clobber(STRINGS | COUNTS);
        Some(self.fresh(Types::STRING.into(), joined))
    }

    pub(super) fn interpolate(&mut self, parts: &[Operand]) -> Option<Val> {
        (parts.len() <= MOST_PARTS).then_some(())?;
        let values: Vec<Val> = parts.iter().map(|&part| self.read(part, JOINABLE)).collect::<Option<_>>()?;
        let first = self.frame().base + self.function().frame_bytes.get() as usize / CELL;
        self.needed_bytes = self.needed_bytes.max((first + parts.len()) * CELL);
        values.into_iter().zip(first..).for_each(|(value, cell)| self.write_parts(self.root, cell * CELL, value, true));
        let arguments = [self.cell_address(first), self.int(parts.len() as i64)];
        let joined = self.call(routines::join as *const (), &arguments);
        self.guard(joined);
        self.clobber(COUNTS);
        Some(self.fresh(Types::STRING.into(), joined))
    }
}
