//! The 16-byte cell.

use std::fmt;
use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop};
use std::num::NonZeroU32;
use std::ops::Deref;
use std::ptr;

use opline_scalar::Number;

use crate::header::Header;
use crate::{Array, Object, Reference, Resource, Str, free};

/// The low byte of a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Type {
    Undefined = 1,
    Null,
    False,
    True,
    Int,
    Float,
    String,
    Array,
    Object,
    Resource,
    Reference,
}

/// Whole tags. Strings and arrays also occur without `COUNTED`, as literals.
pub mod tag {
    use super::Type;

    pub const COUNTED: u32 = 0x100;
    pub const UNDEFINED: u32 = Type::Undefined as u32;
    pub const NULL: u32 = Type::Null as u32;
    pub const FALSE: u32 = Type::False as u32;
    pub const TRUE: u32 = Type::True as u32;
    pub const INT: u32 = Type::Int as u32;
    pub const FLOAT: u32 = Type::Float as u32;
    pub const STRING: u32 = Type::String as u32 | COUNTED;
    pub const ARRAY: u32 = Type::Array as u32 | COUNTED;
    pub const OBJECT: u32 = Type::Object as u32 | COUNTED;
    pub const RESOURCE: u32 = Type::Resource as u32 | COUNTED;
    pub const REFERENCE: u32 = Type::Reference as u32 | COUNTED;
}

/// A PHP value. It is two scalars rather than an enum so that it travels in registers and is copied field by field.
#[repr(C)]
pub struct Value {
    payload: u64,
    tag: NonZeroU32,
    thread: PhantomData<*mut ()>,
}

/// A value, for matching on.
#[derive(Clone, Copy)]
pub enum View<'a> {
    Undefined,
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(&'a Str),
    Array(&'a Array),
    Object(&'a Object),
    Resource(&'a Resource),
    Reference(&'a Reference),
}

macro_rules! handle_accessors {
    ($($handle:ident $kind:ident $as:ident $into:ident;)*) => {$(
        #[inline(always)]
        pub fn $as(&self) -> Option<&$handle> {
            // SAFETY: the tag says what the payload is.
            (self.kind() == Type::$kind).then(|| unsafe { self.handle() })
        }

        #[inline(always)]
        pub fn $into(mut self) -> Result<$handle, Self> {
            if self.kind() != Type::$kind {
                return Err(self);
            }
            self.make_counted();
            // SAFETY: the tag says what the payload is, and its count passes to the handle.
            Ok(unsafe { ptr::read(ManuallyDrop::new(self).handle()) })
        }
    )*};
}

impl Value {
    pub const UNDEFINED: Self = Self::scalar(0, Type::Undefined);
    pub const NULL: Self = Self::scalar(0, Type::Null);
    pub const FALSE: Self = Self::scalar(0, Type::False);
    pub const TRUE: Self = Self::scalar(0, Type::True);

    #[inline(always)]
    const fn scalar(payload: u64, kind: Type) -> Self {
        // SAFETY: callers pass only types that own nothing.
        unsafe { Self::from_parts(payload, kind as u32) }
    }

    /// An undefined cell that carries a note for its owner, such as why a property's slot is empty.
    #[inline(always)]
    pub const fn undefined_with(note: u64) -> Self {
        Self::scalar(note, Type::Undefined)
    }

    /// # Safety
    /// The parts are those of a value, and any count that the tag implies passes to the result.
    #[inline(always)]
    pub const unsafe fn from_parts(payload: u64, tag: u32) -> Self {
        Self { payload, tag: NonZeroU32::new_unchecked(tag), thread: PhantomData }
    }

    /// A copy that takes no part in counting, if this is a string or an array.
    ///
    /// # Safety
    /// `self` outlives every copy of the result, and an array holds nothing that can be part of a cycle.
    pub unsafe fn as_literal(&self) -> Self {
        match self.kind() {
            Type::String | Type::Array => {
                (*self.header()).info |= crate::header::ACYCLIC;
                Self::from_parts(self.payload, self.kind() as u32)
            }
            _ => self.clone(),
        }
    }

    #[inline(always)]
    pub fn payload(&self) -> u64 {
        self.payload
    }

    #[inline(always)]
    pub fn tag(&self) -> u32 {
        self.tag.get()
    }

    #[inline(always)]
    pub fn kind(&self) -> Type {
        debug_assert!((1..=11).contains(&(self.tag() as u8)), "a cell holds the tag {:#x}", self.tag());
        // SAFETY: the low byte of every tag is a `Type`.
        unsafe { mem::transmute(self.tag() as u8) }
    }

    #[inline(always)]
    pub fn is_counted(&self) -> bool {
        self.tag() & tag::COUNTED != 0
    }

    #[inline(always)]
    pub(crate) fn header(&self) -> *mut Header {
        self.payload as *mut Header
    }

    /// The count of a counted value.
    #[inline(always)]
    pub fn reference_count(&self) -> Option<u32> {
        // SAFETY: a counted value points to a header.
        self.is_counted().then(|| unsafe { (*self.header()).count })
    }

    /// # Safety
    /// The payload is a handle of that type.
    #[inline(always)]
    pub unsafe fn handle<T>(&self) -> &T {
        &*ptr::from_ref(&self.payload).cast()
    }

    /// Only for a value that points to a header.
    #[inline(always)]
    fn make_counted(&mut self) {
        if !self.is_counted() {
            // SAFETY: literals have headers too, and their owner holds a count.
            unsafe { (*self.header()).count += 1 };
            self.tag |= tag::COUNTED;
        }
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        // SAFETY: the tag says what the payload is.
        unsafe {
            match self.kind() {
                Type::Undefined => View::Undefined,
                Type::Null => View::Null,
                Type::False => View::Bool(false),
                Type::True => View::Bool(true),
                Type::Int => View::Int(self.payload as i64),
                Type::Float => View::Float(f64::from_bits(self.payload)),
                Type::String => View::String(self.handle()),
                Type::Array => View::Array(self.handle()),
                Type::Object => View::Object(self.handle()),
                Type::Resource => View::Resource(self.handle()),
                Type::Reference => View::Reference(self.handle()),
            }
        }
    }

    #[inline(always)]
    pub fn is_undefined(&self) -> bool {
        self.tag() == tag::UNDEFINED
    }

    /// Null or undefined.
    #[inline(always)]
    pub fn is_null(&self) -> bool {
        self.tag() <= tag::NULL
    }

    #[inline(always)]
    pub fn is_reference(&self) -> bool {
        self.tag() == tag::REFERENCE
    }

    #[inline(always)]
    pub fn as_bool(&self) -> Option<bool> {
        matches!(self.tag(), tag::FALSE | tag::TRUE).then(|| self.tag() == tag::TRUE)
    }

    #[inline(always)]
    pub fn as_int(&self) -> Option<i64> {
        (self.tag() == tag::INT).then_some(self.payload as i64)
    }

    #[inline(always)]
    pub fn as_float(&self) -> Option<f64> {
        (self.tag() == tag::FLOAT).then(|| f64::from_bits(self.payload))
    }

    #[inline(always)]
    pub fn as_number(&self) -> Option<Number> {
        self.as_int().map(Number::Int).or_else(|| self.as_float().map(Number::Float))
    }

    handle_accessors! {
        Str String as_string into_string;
        Array Array as_array into_array;
        Object Object as_object into_object;
        Resource Resource as_resource into_resource;
        Reference Reference as_reference into_reference;
    }

    #[inline(always)]
    fn handle_mut<T>(&mut self, kind: Type) -> Option<&mut T> {
        (self.kind() == kind).then(|| {
            self.make_counted();
            // SAFETY: callers pair each handle with its type, and the value now owns a count, as a handle does.
            unsafe { &mut *ptr::from_mut(&mut self.payload).cast() }
        })
    }

    #[inline(always)]
    pub fn as_string_mut(&mut self) -> Option<&mut Str> {
        self.handle_mut(Type::String)
    }

    #[inline(always)]
    pub fn as_array_mut(&mut self) -> Option<&mut Array> {
        self.handle_mut(Type::Array)
    }

    /// Stores a value and returns the old one. Unlike `mem::replace`, it copies field by field.
    #[inline(always)]
    pub fn replace(&mut self, value: Self) -> Self {
        let value = ManuallyDrop::new(value);
        let old = Self { payload: self.payload, tag: self.tag, thread: PhantomData };
        (self.payload, self.tag) = (value.payload, value.tag);
        old
    }

    /// Moves the value out, leaving the cell undefined.
    #[inline(always)]
    pub fn take(&mut self) -> Self {
        self.replace(Self::UNDEFINED)
    }

    /// A copy of the value, or of what it refers to.
    #[inline(always)]
    pub fn dereferenced(&self) -> Self {
        match self.as_reference() {
            Some(reference) => reference.get(),
            None => self.clone(),
        }
    }

    #[inline(always)]
    pub fn into_dereferenced(self) -> Self {
        if self.is_reference() { self.dereferenced() } else { self }
    }

    /// Looks through a reference, without touching a count where there is none.
    #[inline(always)]
    pub fn plain(&self) -> Plain<'_> {
        match self.as_reference() {
            Some(reference) => Plain::Owned(reference.get()),
            None => Plain::Borrowed(self),
        }
    }

    /// A copy for another array or object. A reference stays one, unless nothing else holds it.
    #[inline(always)]
    pub fn copy_element(&self) -> Self {
        match self.as_reference() {
            Some(reference) if reference.reference_count() == 1 => reference.get(),
            _ => self.clone(),
        }
    }

    /// Turns the cell into a reference if it is none; an undefined cell becomes null.
    #[inline]
    pub fn make_reference(&mut self) -> &Reference {
        if !self.is_reference() {
            let value = if self.is_undefined() { Self::NULL } else { self.take() };
            *self = Reference::new(value).into();
        }
        // SAFETY: the cell holds a reference now.
        unsafe { self.handle() }
    }

    /// Drops the value, and tells whether that freed something, which may have paused at a destructor.
    #[inline(always)]
    pub fn release(self) -> bool {
        let value = ManuallyDrop::new(self);
        // SAFETY: a counted value owns one count.
        value.is_counted() && unsafe { free::release(value.header(), value.kind()) }
    }

    /// Drops a copy that was taken only to keep the value alive for a while. That makes it no new root: any holder that
    /// let go meanwhile has recorded it.
    #[inline(always)]
    pub fn unpin(self) {
        if self.reference_count().is_some_and(|count| count > 1) {
            // SAFETY: the value is counted, and has another holder.
            unsafe { (*ManuallyDrop::new(self).header()).count -= 1 };
        }
    }

    /// Drops the value if that takes no more than lowering a count; otherwise changes nothing and returns false.
    ///
    /// # Safety
    /// After true, the cell is not used or dropped again.
    #[inline(always)]
    pub unsafe fn release_quickly(&self) -> bool {
        !self.is_counted() || free::release_quickly(self.header())
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        let (payload, tag) = (self.payload, self.tag);
        if tag.get() & tag::COUNTED != 0 {
            // SAFETY: a counted value points to a header.
            unsafe { (*(payload as *mut Header)).count += 1 };
        }
        Self { payload, tag, thread: PhantomData }
    }
}

impl Drop for Value {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_counted() {
            // SAFETY: a counted value owns one count.
            unsafe { free::release(self.header(), self.kind()) };
        }
    }
}

impl Default for Value {
    #[inline(always)]
    fn default() -> Self {
        Self::NULL
    }
}

macro_rules! conversions {
    ($($source:ty => |$name:ident| $value:expr;)*) => {$(
        impl From<$source> for Value {
            #[inline(always)]
            fn from($name: $source) -> Self {
                $value
            }
        }
    )*};
}

conversions! {
    () => |_unit| Self::NULL;
    bool => |flag| Self::scalar(0, if flag { Type::True } else { Type::False });
    i64 => |int| Self::scalar(int as u64, Type::Int);
    i32 => |int| i64::from(int).into();
    u32 => |int| i64::from(int).into();
    usize => |int| (int as i64).into();
    f64 => |float| Self::scalar(float.to_bits(), Type::Float);
    &[u8] => |bytes| Str::new(bytes).into();
    &str => |text| text.as_bytes().into();
    Vec<u8> => |bytes| bytes.as_slice().into();
    String => |text| text.as_bytes().into();
    &Value => |value| value.clone();
    Number => |number| match number {
        Number::Int(int) => int.into(),
        Number::Float(float) => float.into(),
    };
}

/// `None` is null.
impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline(always)]
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::NULL, Into::into)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.view() {
            View::Int(int) => write!(out, "{int}"),
            View::Float(float) => write!(out, "{float:?}"),
            View::String(string) => write!(out, "{string:?}"),
            View::Array(array) => write!(out, "array({})", array.len()),
            View::Object(object) => write!(out, "object#{}", object.id()),
            _ => write!(out, "{:?}", self.kind()),
        }
    }
}

/// A value that is not a reference. See [`Value::plain`].
pub enum Plain<'a> {
    Borrowed(&'a Value),
    Owned(Value),
}

impl Deref for Plain<'_> {
    type Target = Value;

    #[inline(always)]
    fn deref(&self) -> &Value {
        match self {
            Self::Borrowed(value) => value,
            Self::Owned(value) => value,
        }
    }
}
