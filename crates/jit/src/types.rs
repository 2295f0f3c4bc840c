//! Sets of types, as a bit for each of the heap's tags.

use bitflags::bitflags;
use opline_heap::{Type, Value, tag};

bitflags! {
    /// The same bits as [`opline_runtime::TypeMask`].
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Types: u32 {
        const UNDEFINED = 1 << Type::Undefined as u32;
        const NULL = 1 << Type::Null as u32;
        const FALSE = 1 << Type::False as u32;
        const TRUE = 1 << Type::True as u32;
        const INT = 1 << Type::Int as u32;
        const FLOAT = 1 << Type::Float as u32;
        const STRING = 1 << Type::String as u32;
        const ARRAY = 1 << Type::Array as u32;
        const OBJECT = 1 << Type::Object as u32;
        const RESOURCE = 1 << Type::Resource as u32;
        const REFERENCE = 1 << Type::Reference as u32;
    }
}

impl Types {
    pub const BOOL: Self = Self::FALSE.union(Self::TRUE);
    pub const NUMBER: Self = Self::INT.union(Self::FLOAT);
    pub const NOTHING: Self = Self::UNDEFINED.union(Self::NULL);
    /// Those without a payload.
    pub const BARE: Self = Self::NOTHING.union(Self::BOOL);
    pub const COUNTED: Self = Self::BARE.union(Self::NUMBER).complement();
    /// Those whose release may come to a destructor.
    pub const CONTAINER: Self = Self::COUNTED.difference(Self::STRING);
    /// What an expression can give.
    pub const VALUE: Self = Self::UNDEFINED.union(Self::REFERENCE).complement();

    pub fn of(value: &Value) -> Self {
        Self::from_bits_retain(1 << value.kind() as u32)
    }

    pub fn of_tag(tag: i64) -> Self {
        Self::from_bits_truncate(1 << (tag & 31))
    }

    /// Whether there are some, and all are among `others`.
    pub fn within(self, others: Self) -> bool {
        !self.is_empty() && others.contains(self)
    }

    /// For a single type, the tag that a value of it has when it takes part in counting.
    pub fn tag(self) -> Option<u32> {
        let counted = if self.intersects(Self::COUNTED) { tag::COUNTED } else { 0 };
        self.bits().is_power_of_two().then(|| self.bits().trailing_zeros() | counted)
    }

    /// The tag, if every value of these types has the same. Literal strings and arrays have other tags than the rest.
    pub fn only_tag(self) -> Option<u32> {
        self.tag().filter(|_| !self.intersects(Self::STRING | Self::ARRAY))
    }
}
