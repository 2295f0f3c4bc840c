//! What generated code uses to pass arguments to a typed body, and its result back.

use opline_scalar::Number;

pub use super::{Builtins, Native};
use crate::{Array, Callee, Engine, Object, PhpResult, Reference, Resource, Str, Value, text};

/// A result whose `None` is false, for a function whose return type leaves that open.
pub struct OrFalse<T>(pub Option<T>);

impl<T: Into<Value>> From<OrFalse<T>> for Value {
    #[inline]
    fn from(result: OrFalse<T>) -> Self {
        result.0.map_or(Self::FALSE, Into::into)
    }
}

/// The type of a body's parameter.
pub trait Argument<'a>: Sized {
    fn read(value: &'a Value) -> Option<Self>;
}

macro_rules! arguments {
    ($($type:ty => |$value:ident| $read:expr;)*) => {$(
        impl<'a> Argument<'a> for $type {
            #[inline(always)]
            fn read($value: &'a Value) -> Option<Self> {
                $read
            }
        }
    )*};
}

arguments! {
    bool => |value| value.as_bool();
    i64 => |value| value.as_int();
    f64 => |value| value.as_number().map(Number::to_float);
    Number => |value| value.as_number();
    &'a [u8] => |value| value.as_string().map(Str::as_bytes);
    &'a Str => |value| value.as_string();
    &'a Array => |value| value.as_array();
    &'a Object => |value| value.as_object();
    &'a Reference => |value| value.as_reference();
    &'a Value => |value| (!value.is_null()).then_some(value);
}

/// An argument whose type the call has checked, and the generator has matched with the body's.
#[inline(always)]
pub fn required<'a, T: Argument<'a>>(value: &'a Value) -> T {
    T::read(value).unwrap_or_else(|| mismatch())
}

#[cold]
fn mismatch() -> ! {
    unreachable!("a built-in's argument has the type that its stub declares")
}

#[inline(always)]
pub fn optional<'a, T: Argument<'a>>(value: &'a Value) -> Option<T> {
    T::read(value)
}

/// An argument that may be anything, null included, or be left out.
#[inline(always)]
pub fn given(value: &Value) -> Option<&Value> {
    (!value.is_undefined()).then_some(value)
}

#[inline(always)]
pub fn this(arguments: &super::Arguments) -> &Object {
    arguments.this().unwrap_or_else(|| mismatch())
}

impl Engine {
    /// Resolves the running built-in's argument `number`, counted from 1.
    #[inline]
    pub fn callable_argument(&mut self, value: &Value, number: u32) -> PhpResult<Callee> {
        self.resolve_callable(value)?
            .map_err(|why| self.argument_type_error(number, text!["must be a valid callback, ", why]))
    }

    pub fn optional_callable_argument(&mut self, value: &Value, number: u32) -> PhpResult<Option<Callee>> {
        if value.is_null() {
            return Ok(None);
        }
        let callee = self.resolve_callable(value)?.map(Some);
        callee.map_err(|why| self.argument_type_error(number, text!["must be a valid callback or null, ", why]))
    }

    /// No declared type stands for a resource, so the call has not checked it.
    pub fn resource_argument<'a>(&mut self, value: &'a Value, number: u32) -> PhpResult<&'a Resource> {
        value.as_resource().ok_or_else(|| self.argument_type_mismatch(number, "resource", value))
    }

    pub fn optional_resource_argument<'a>(&mut self, value: &'a Value, number: u32) -> PhpResult<Option<&'a Resource>> {
        match value.as_resource() {
            None if !value.is_null() => Err(self.argument_type_mismatch(number, "resource or null", value)),
            resource => Ok(resource),
        }
    }

    /// Throws `… must be of type expected, actual given`.
    #[cold]
    pub fn argument_type_mismatch(&mut self, number: u32, expected: &str, actual: &Value) -> crate::Thrown {
        self.argument_type_error(number, text!["must be of type ", expected, ", ", crate::value_name(actual), " given"])
    }
}
