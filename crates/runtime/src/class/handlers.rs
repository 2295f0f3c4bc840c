//! How a built-in class departs from ordinary objects. Subclasses inherit the table.

use std::cmp::Ordering;

use crate::access::{Presence, ReadMode};
use crate::{Array, BinaryOp, Class, Engine, Iteration, Object, PhpResult, Str, Type, Value};

/// Why an object's properties are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    ArrayCast,
    Compare,
    Debug,
    Json,
    Serialize,
    VarExport,
}

/// `Ok(None)` leaves the matter to the ordinary rules.
type Answer<T> = PhpResult<Option<T>>;

#[derive(Clone, Copy)]
#[allow(clippy::type_complexity, reason = "each signature is used once, and reads best in place")]
pub struct Handlers {
    /// Makes a new object, usually through [`Engine::allocate_object_with`].
    pub create: Option<fn(&mut Engine, &'static Class) -> PhpResult<Object>>,
    /// Copies the payload of the first object to the second, which `create` has made.
    pub clone: Option<fn(&mut Engine, &Object, &Object) -> PhpResult<()>>,
    /// Makes the whole copy, for a class whose objects `create` cannot make.
    pub duplicate: Option<fn(&mut Engine, &Object) -> PhpResult<Object>>,
    /// Throws in place of the error for an undefined method.
    pub missing_method: Option<fn(&mut Engine, &Object) -> crate::Thrown>,
    /// The object that takes calls of undefined methods.
    pub delegate: Option<fn(&mut Engine, &Object) -> Answer<Object>>,
    /// A built-in static method that is called on an object gets it as `this`, as `XMLReader::open` needs.
    pub passes_this_to_static_methods: bool,
    pub is_cloneable: bool,
    pub is_serializable: bool,
    /// Why `new` is refused, if it is.
    pub refuses_new: Option<&'static str>,
    pub refuses_dynamic_properties: bool,
    /// Runs in place of `__destruct` for an object that needs a destructor.
    pub destroy: Option<fn(&mut Engine, &Object) -> PhpResult<()>>,
    /// Whether the next four have a say about a name. Without it, they have about every name.
    pub claims_property: Option<fn(&mut Engine, &Object, &Str) -> bool>,
    pub read_property: Option<fn(&mut Engine, &Object, &Str, ReadMode) -> Answer<Value>>,
    pub write_property: Option<fn(&mut Engine, &Object, &Str, &Value) -> Answer<()>>,
    pub has_property: Option<fn(&mut Engine, &Object, &Str, Presence) -> Answer<bool>>,
    pub unset_property: Option<fn(&mut Engine, &Object, &Str) -> Answer<()>>,
    /// The key is `None` for `[]`. In a mode that writes, a reference lets the write through.
    pub read_dimension: Option<fn(&mut Engine, &Object, Option<&Value>, ReadMode) -> Answer<Value>>,
    pub write_dimension: Option<fn(&mut Engine, &Object, Option<&Value>, &Value) -> Answer<()>>,
    pub has_dimension: Option<fn(&mut Engine, &Object, &Value, Presence) -> Answer<bool>>,
    pub unset_dimension: Option<fn(&mut Engine, &Object, &Value) -> Answer<()>>,
    /// Keys are mangled, as in [`Engine::stored_properties`].
    pub properties: Option<fn(&mut Engine, &Object, Purpose) -> Answer<Array>>,
    /// Whether `foreach` and `get_object_vars` list those too.
    pub shows_properties_as_variables: bool,
    /// At least one operand is of this class.
    pub compare: Option<fn(&mut Engine, &Value, &Value) -> Answer<Ordering>>,
    /// `Type::True` stands for bool.
    pub cast: Option<fn(&mut Engine, &Object, Type) -> Answer<Value>>,
    pub operate: Option<fn(&mut Engine, BinaryOp, &Value, &Value) -> Answer<Value>>,
    /// The flag asks for a walk by reference.
    pub iterate: Option<fn(&mut Engine, &Object, bool) -> Answer<Box<dyn Iteration>>>,
}

impl Handlers {
    pub const ORDINARY: Self = Self {
        create: None,
        clone: None,
        missing_method: None,
        delegate: None,
        passes_this_to_static_methods: false,
        duplicate: None,
        is_cloneable: true,
        is_serializable: true,
        refuses_new: None,
        refuses_dynamic_properties: false,
        destroy: None,
        claims_property: None,
        read_property: None,
        write_property: None,
        has_property: None,
        unset_property: None,
        read_dimension: None,
        write_dimension: None,
        has_dimension: None,
        unset_dimension: None,
        properties: None,
        shows_properties_as_variables: false,
        compare: None,
        cast: None,
        operate: None,
        iterate: None,
    };

    /// For a class whose objects only stand for something inside the engine.
    pub const OPAQUE: Self =
        Self { is_cloneable: false, is_serializable: false, refuses_dynamic_properties: true, ..Self::ORDINARY };

    /// Whether property access must go through the table, and so cannot be cached.
    pub fn intercepts_properties(&self) -> bool {
        self.read_property.is_some() || self.write_property.is_some() || self.has_property.is_some()
    }
}
