//! The built-in functions that PHP compiles to instructions of their own, where it can tell that they are meant.
//!
//! Such a call is in no stack trace, and a callback that it runs counts as called by the program.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intrinsic {
    /// Its result is a plain value, like an operator's.
    Operator,
    /// It stands for a call of its first argument.
    Call,
}

impl Intrinsic {
    /// For a call by this lower-case name, with positional arguments alone.
    pub fn of(name: &[u8], argument_count: usize) -> Option<Self> {
        match (name, argument_count) {
            (b"call_user_func", 1..) | (b"call_user_func_array", 2) => Some(Self::Call),
            (b"get_class" | b"get_called_class" | b"func_num_args" | b"func_get_args", 0)
            | (b"strlen" | b"count" | b"sizeof" | b"get_class" | b"gettype" | b"clone", 1)
            | (b"boolval" | b"intval" | b"floatval" | b"doubleval" | b"strval", 1)
            | (b"is_null" | b"is_bool" | b"is_int" | b"is_integer" | b"is_long" | b"is_float" | b"is_double", 1)
            | (b"is_string" | b"is_array" | b"is_object" | b"is_resource" | b"is_scalar", 1)
            | (b"array_key_exists", 2) => Some(Self::Operator),
            _ => None,
        }
    }
}
