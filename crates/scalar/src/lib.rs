//! PHP's rules for numbers and strings, shared by constant folding and the runtime.
//!
//! Invariants: this crate depends on no other Opline crate, reads no settings and raises no errors.
//! Where PHP warns or throws, the caller does so.

mod natural;
mod number;
mod numeric;
mod print;
mod string;

pub use natural::compare_naturally;
pub use number::{Number, float_fits_int, float_to_int, shift_left, shift_right};
pub use numeric::{Numeric, compare_strings_loosely, integer_key, parse_numeric, string_to_float, string_to_int};
pub use print::{write_fixed, write_float, write_int};
pub use string::{increment_string, next_utf8, string_is_true};
