//! Built-in functions that are a few operations on the types that they usually get.

use opline_runtime::Function;
use opline_vm::tier;

use super::Builder;
use super::elements::KEY;
use super::operands::{Location, guess};
use super::state::{Call, Val};
use crate::feedback::Subject;
use crate::ir::{Arithmetic, Comparison, Conversion};
use crate::types::Types;

pub fn is_intrinsic(function: &Function) -> bool {
    const NAMES: [&str; 11] =
        ["strlen", "count", "ord", "chr", "sqrt", "abs", "min", "max", "intdiv", "array_key_exists", "get_class"];
    let name = function.name.as_bytes();
    function.is_builtin()
        && function.scope.is_none()
        && (tier::tested_types(name).is_some() || NAMES.iter().any(|known| known.as_bytes() == name))
}

impl Builder<'_> {
    fn argument(&mut self, call: &Call, position: u32, types: Types) -> Option<Val> {
        let (cell, seen) = (call.arguments(position).end, self.seen(Subject::Argument(position)));
        let likely = Some(guess(self.slot(cell).kind.types, seen)).filter(|likely| likely.within(types))?;
        self.fetch(Location::Cell(cell), seen, if types == Types::VALUE { types } else { likely })
    }

    pub(super) fn intrinsic(&mut self, function: &Function, call: &Call, count: u32) -> Option<Val> {
        let name = Some(function.name.as_bytes()).filter(|_| is_intrinsic(function) && !self.is_wary())?;
        let int = match (name, count) {
            (b"strlen", 1) => {
                let string = self.argument(call, 0, Types::STRING)?;
                self.string_length(string.payload)
            }
            (b"count", 1) => {
                let array = self.argument(call, 0, Types::ARRAY)?;
                self.element_count(array.payload)
            }
            (b"ord", 1) => {
                let string = self.argument(call, 0, Types::STRING)?.payload;
                let (length, zero) = (self.string_length(string), self.int(0));
                let is_one_byte = self.equals(length, 1);
                self.guard(is_one_byte);
                self.byte_at(string, zero)
            }
            (b"chr", 1) => {
                let byte = self.argument(call, 0, Types::INT)?.payload;
                let is_byte = self.compare_with(Comparison::Below, byte, 256);
                self.guard(is_byte);
                return Some(self.byte_string(byte));
            }
            (b"get_class", 1) => {
                let object = self.argument(call, 0, Types::OBJECT)?;
                let class = self.class_of(object);
                return Some(self.name_of_class(class));
            }
            (b"sqrt", 1) => {
                let number = self.argument(call, 0, Types::NUMBER)?;
                let float = self.as_float(number);
                let root = self.convert(Conversion::SquareRoot, float);
                return Some(self.scalar(Types::FLOAT, root));
            }
            (b"abs", 1) => {
                let number = self.argument(call, 0, Types::NUMBER).filter(|number| number.types() != Types::NUMBER)?;
                if number.is(Types::FLOAT) {
                    let magnitude = self.convert(Conversion::Magnitude, number.payload);
                    return Some(self.scalar(Types::FLOAT, magnitude));
                }
                let zero = self.int(0);
                let negated = self.checked(Arithmetic::Subtract, zero, number.payload);
                let is_negative = self.compare(Comparison::Less, number.payload, zero);
                self.select(is_negative, negated, number.payload)
            }
            (b"min" | b"max" | b"intdiv", 2) => {
                let (left, right) =
                    (self.argument(call, 0, Types::INT)?.payload, self.argument(call, 1, Types::INT)?.payload);
                if name == b"intdiv" {
                    self.require_divisor(right);
                    self.arithmetic(Arithmetic::Divide, left, right)
                } else {
                    let is_less = self.compare(Comparison::Less, left, right);
                    if name == b"min" { self.select(is_less, left, right) } else { self.select(is_less, right, left) }
                }
            }
            (b"array_key_exists", 2) => {
                let (key, array) = (self.argument(call, 0, KEY)?, self.argument(call, 1, Types::ARRAY)?);
                let cell = self.find_element(
                    array.payload,
                    self.seen(Subject::Argument(1)).forms,
                    key,
                    Default::default(),
                    true,
                );
                let tag = self.tag_at(cell);
                let exists = self.has_types(tag, Types::all(), Types::UNDEFINED.complement());
                return Some(self.boolean(exists));
            }
            (_, 1) => {
                let tested = Types::from_bits_truncate(tier::tested_types(name)?.bits());
                let value = self.argument(call, 0, Types::VALUE)?;
                let has_type = self.is_among(value, tested);
                return Some(self.boolean(has_type));
            }
            _ => return None,
        };
        Some(self.scalar(Types::INT, int))
    }
}
