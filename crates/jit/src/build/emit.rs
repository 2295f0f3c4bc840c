//! Adding nodes to the graph. Constants fold here, and what was computed or loaded before is reused.

use opline_heap::layout;

use super::Builder;
use super::state::{CELL, Fact};
use crate::ir::{Arithmetic, Block, BlockId, Comparison, Conversion, End, MOST_ARGUMENTS, Node, Op, V, Width};
use crate::types::Types;

/// Parts of memory that cannot overlap, as a bit for each. A region of cells has three: tags, numbers and pointers.
pub type Areas = u64;

pub const IMMUTABLE: Areas = 0;
pub const COUNTS: Areas = 1;
pub const ARRAYS: Areas = 2;
pub const STRINGS: Areas = 4;
pub const POSITIONS: Areas = 8;
pub const ELEMENTS: Areas = 7 << 4;
pub const REFERENCES: Areas = 7 << 7;
pub const STATICS: Areas = 7 << 10;
pub const PROPERTIES: Areas = !0 << 13;
pub const TAGS: Areas = 0x2492_4924_9249_2490;
pub const NUMBERS: Areas = TAGS << 1;
pub const POINTERS: Areas = TAGS << 2;

/// More would only keep values in registers that are cheaper to load again.
const MOST_FACTS: usize = 96;

pub fn property_region(offset: usize) -> Areas {
    7 << (13 + (offset - layout::OBJECT_SLOTS) / CELL % 17 * 3)
}

/// The areas that hold the payloads of these types.
pub fn payload_areas(types: Types) -> Areas {
    let numbers = if types.intersects(Types::NUMBER | Types::UNDEFINED) { NUMBERS } else { 0 };
    numbers | if types.intersects(Types::COUNTED) { POINTERS } else { 0 }
}

impl Builder<'_> {
    pub(super) fn node(&mut self, op: Op, is_float: bool) -> V {
        self.graph.nodes.push(Node { op, is_float });
        V(self.graph.nodes.len() as u32 - 1)
    }

    pub(super) fn emit(&mut self, op: Op, is_float: bool) -> V {
        let value = self.node(op, is_float);
        self.graph.blocks[self.block.0 as usize].body.push(value);
        value
    }

    pub(super) fn new_block(&mut self, is_cold: bool) -> BlockId {
        self.graph.blocks.push(Block { is_cold, ..Block::default() });
        BlockId(self.graph.blocks.len() as u32 - 1)
    }

    pub(super) fn is_cold(&self, block: BlockId) -> bool {
        self.graph.blocks[block.0 as usize].is_cold
    }

    pub(super) fn end(&mut self, end: End) {
        self.graph.ends.push((self.block, end));
    }

    pub(super) fn int(&mut self, int: i64) -> V {
        let nodes = &mut self.graph.nodes;
        *self.constants.entry(int).or_insert_with(|| {
            nodes.push(Node { op: Op::Int(int), is_float: false });
            V(nodes.len() as u32 - 1)
        })
    }

    pub(super) fn float(&mut self, float: f64) -> V {
        self.node(Op::Float(float.to_bits()), true)
    }

    pub(super) fn address<T>(&mut self, pointer: *const T) -> V {
        self.int(pointer as i64)
    }

    pub(super) fn is_constant(&self, value: V) -> bool {
        matches!(self.graph.op(value), Op::Int(_) | Op::Float(_))
    }

    pub(super) fn recall(&self, op: Op) -> Option<V> {
        self.state.facts.iter().rev().find(|fact| fact.op == op).map(|fact| fact.value)
    }

    pub(super) fn remember(&mut self, op: Op, value: V, areas: Areas) -> V {
        if self.state.facts.len() == MOST_FACTS {
            self.state.facts.drain(..MOST_FACTS / 4);
        }
        self.state.facts.push(Fact { op, value, areas });
        value
    }

    pub(super) fn clobber(&mut self, areas: Areas) {
        self.state.facts.retain(|fact| fact.areas & areas == 0);
    }

    fn reuse(&mut self, op: Op, is_float: bool, areas: Areas) -> V {
        self.recall(op).unwrap_or_else(|| {
            let value = self.emit(op, is_float);
            self.remember(op, value, areas)
        })
    }

    pub(super) fn arithmetic(&mut self, kind: Arithmetic, left: V, right: V) -> V {
        use Arithmetic as A;
        let folded = match (kind, self.graph.constant(left), self.graph.constant(right)) {
            (A::Add, Some(left), Some(right)) => left.wrapping_add(right),
            (A::Subtract, Some(left), Some(right)) => left.wrapping_sub(right),
            (A::And, Some(left), Some(right)) => left & right,
            (A::Or, Some(left), Some(right)) => left | right,
            (A::ShiftLeft, Some(left), Some(right)) => left.wrapping_shl(right as u32),
            (A::Add | A::Subtract | A::Or, _, Some(0)) => return left,
            _ => return self.reuse(Op::Arithmetic(kind, left, right), self.graph.is_float(left), IMMUTABLE),
        };
        self.int(folded)
    }

    /// With a constant on the right.
    pub(super) fn arithmetic_with(&mut self, kind: Arithmetic, left: V, right: i64) -> V {
        let right = self.int(right);
        self.arithmetic(kind, left, right)
    }

    pub(super) fn offset(&mut self, base: V, bytes: i32) -> V {
        self.arithmetic_with(Arithmetic::Add, base, bytes.into())
    }

    /// The address of one of consecutive cells.
    pub(super) fn nth_cell(&mut self, first: V, position: V) -> V {
        let bytes = self.arithmetic_with(Arithmetic::ShiftLeft, position, CELL.ilog2().into());
        self.arithmetic(Arithmetic::Add, first, bytes)
    }

    /// Gives 0 or 1.
    pub(super) fn compare(&mut self, kind: Comparison, left: V, right: V) -> V {
        let Some((left, right)) = self.graph.constant(left).zip(self.graph.constant(right)) else {
            return self.reuse(Op::Compare(kind, left, right), false, IMMUTABLE);
        };
        let holds = match kind {
            Comparison::Equal => left == right,
            Comparison::NotEqual => left != right,
            Comparison::Less => left < right,
            Comparison::LessOrEqual => left <= right,
            Comparison::Below => (left as u64) < right as u64,
        };
        self.int(holds.into())
    }

    pub(super) fn compare_with(&mut self, kind: Comparison, left: V, right: i64) -> V {
        let right = self.int(right);
        self.compare(kind, left, right)
    }

    pub(super) fn equals(&mut self, left: V, right: i64) -> V {
        self.compare_with(Comparison::Equal, left, right)
    }

    pub(super) fn not(&mut self, flag: V) -> V {
        match self.graph.op(flag) {
            Op::Compare(Comparison::Equal, left, right) => self.compare(Comparison::NotEqual, left, right),
            Op::Compare(Comparison::NotEqual, left, right) => self.compare(Comparison::Equal, left, right),
            _ => self.equals(flag, 0),
        }
    }

    pub(super) fn both(&mut self, left: V, right: V) -> V {
        match (self.graph.constant(left), self.graph.constant(right)) {
            (Some(0), _) | (_, Some(1)) => left,
            (_, Some(0)) | (Some(1), _) => right,
            _ => self.arithmetic(Arithmetic::And, left, right),
        }
    }

    pub(super) fn either(&mut self, left: V, right: V) -> V {
        match (self.graph.constant(left), self.graph.constant(right)) {
            (Some(1), _) | (_, Some(0)) => left,
            (_, Some(1)) | (Some(0), _) => right,
            _ => self.arithmetic(Arithmetic::Or, left, right),
        }
    }

    pub(super) fn select(&mut self, condition: V, yes: V, no: V) -> V {
        match self.known_condition(condition) {
            Some(holds) => [no, yes][usize::from(holds)],
            None if yes == no => yes,
            None => self.reuse(Op::Select(condition, yes, no), self.graph.is_float(yes), IMMUTABLE),
        }
    }

    pub(super) fn convert(&mut self, kind: Conversion, value: V) -> V {
        use Conversion as C;
        match (kind, self.graph.op(value)) {
            (C::IntToFloat, Op::Int(int)) => self.float(int as f64),
            (C::BitsToFloat, Op::Int(bits)) => self.float(f64::from_bits(bits as u64)),
            (C::FloatToBits, Op::Float(bits)) => self.int(bits as i64),
            (C::FloatToBits, Op::Convert(C::BitsToFloat, bits)) => bits,
            (C::BitsToFloat, Op::Convert(C::FloatToBits, float)) => float,
            _ => self.reuse(Op::Convert(kind, value), !matches!(kind, C::FloatToInt | C::FloatToBits), IMMUTABLE),
        }
    }

    /// The same bits, as a float or as a word.
    pub(super) fn represent(&mut self, value: V, as_float: bool) -> V {
        match (self.graph.is_float(value), as_float) {
            (false, true) => self.convert(Conversion::BitsToFloat, value),
            (true, false) => self.convert(Conversion::FloatToBits, value),
            _ => value,
        }
    }

    pub(super) fn load(&mut self, width: Width, base: V, offset: usize, areas: Areas) -> V {
        self.reuse(Op::Load(width, base, offset as i32), width == Width::Float, areas)
    }

    /// A load that is never reused.
    pub(super) fn load_afresh(&mut self, width: Width, base: V, offset: usize) -> V {
        self.emit(Op::Load(width, base, offset as i32), width == Width::Float)
    }

    /// Later loads take the value from here. The caller has clobbered what the store may change.
    pub(super) fn note_contents(&mut self, width: Width, base: V, offset: usize, value: V, areas: Areas) {
        self.remember(Op::Load(width, base, offset as i32), value, areas);
    }

    pub(super) fn store(&mut self, width: Width, base: V, offset: usize, value: V) {
        self.emit(Op::Store(width, base, offset as i32, value), false);
    }

    pub(super) fn call_op(target: V, arguments: &[V]) -> Op {
        debug_assert!(arguments.len() <= MOST_ARGUMENTS);
        Op::Call(target, std::array::from_fn(|position| arguments.get(position).copied()))
    }

    /// Calls something that runs no PHP code.
    pub(super) fn call(&mut self, routine: *const (), arguments: &[V]) -> V {
        let target = self.address(routine);
        self.emit(Self::call_op(target, arguments), false)
    }

    pub(super) fn second_result(&mut self, call: V) -> V {
        self.emit(Op::Second(call), false)
    }

    pub(super) fn known_condition(&self, condition: V) -> Option<bool> {
        let proven = || self.recall(Op::Proven(condition)).and_then(|outcome| self.graph.constant(outcome));
        self.graph.constant(condition).or_else(proven).map(|word| word != 0)
    }

    pub(super) fn note_condition(&mut self, condition: V, holds: bool) {
        let outcome = self.int(holds.into());
        self.remember(Op::Proven(condition), outcome, IMMUTABLE);
    }

    /// Leaves before the current instruction unless the condition holds.
    pub(super) fn guard(&mut self, condition: V) {
        self.guard_that(condition, true);
    }

    pub(super) fn guard_that(&mut self, condition: V, expected: bool) {
        if self.known_condition(condition) != Some(expected) {
            let exit = self.guard_exit();
            self.emit(Op::Guard(condition, expected, exit), false);
            self.note_condition(condition, expected);
        }
    }

    pub(super) fn checked(&mut self, kind: Arithmetic, left: V, right: V) -> V {
        let folded = self.graph.constant(left).zip(self.graph.constant(right)).and_then(|(left, right)| match kind {
            Arithmetic::Add => left.checked_add(right),
            Arithmetic::Subtract => left.checked_sub(right),
            _ => left.checked_mul(right),
        });
        if let Some(folded) = folded {
            return self.int(folded);
        }
        let exit = self.guard_exit();
        self.emit(Op::Checked(kind, left, right, exit), false)
    }
}
