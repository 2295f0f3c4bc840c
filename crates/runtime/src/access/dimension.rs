//! `container[key]` for reading, and for objects.

use super::{Presence, ReadMode};
use crate::{Array, Callee, Engine, Function, Key, Object, ObjectExt, PhpResult, Str, Thrown, Value, View};
use crate::{text, type_name, value_name};

/// What a key is for, which decides how a bad one is reported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyUse {
    Access,
    Isset,
    Unset,
}

/// The positions of `ArrayAccess`'s methods in `MagicMethods::array_access`.
const GET: usize = 0;
const SET: usize = 1;
const EXISTS: usize = 2;
const UNSET: usize = 3;

impl Engine {
    /// Lends the array key that a value stands for. The value is not a reference.
    #[inline]
    pub fn with_key<R>(
        &mut self,
        key: &Value,
        purpose: KeyUse,
        action: impl FnOnce(&mut Self, Key<'_>) -> PhpResult<R>,
    ) -> PhpResult<R> {
        let converted;
        let key = match Key::from_value(key) {
            Some(key) => key,
            None => {
                converted = self.convert_key(key, purpose)?;
                Key::from_value(&converted).unwrap_or(Key::Int(0))
            }
        };
        action(self, key)
    }

    /// The int or string that a key of any other type stands for.
    #[cold]
    pub fn convert_key(&mut self, key: &Value, purpose: KeyUse) -> PhpResult<Value> {
        Ok(match key.view() {
            View::Int(_) | View::String(_) => key.clone(),
            View::Undefined | View::Null => {
                if purpose != KeyUse::Unset {
                    self.deprecate("Using null as an array offset is deprecated, use an empty string instead")?;
                }
                Str::empty().into()
            }
            View::Bool(flag) => i64::from(flag).into(),
            View::Float(float) => self.implicit_float_to_int(float)?.into(),
            View::Resource(resource) => {
                self.warn(text![
                    "Resource ID#",
                    resource.id(),
                    " used as offset, casting to integer (",
                    resource.id(),
                    ")"
                ])?;
                resource.id().into()
            }
            View::Reference(reference) => self.convert_key(&reference.get(), purpose)?,
            View::Array(_) | View::Object(_) => {
                let verb = if purpose == KeyUse::Unset { "unset" } else { "access" };
                let place = if purpose == KeyUse::Isset { " in isset or empty" } else { " on array" };
                return Err(self.type_error(text!["Cannot ", verb, " offset of type ", type_name(key), place]));
            }
        })
    }

    #[cold]
    pub fn undefined_key(&mut self, key: Key<'_>) -> PhpResult<()> {
        self.warn(match key {
            Key::Int(int) => text!["Undefined array key ", int],
            Key::String(string) => text!["Undefined array key \"", string, "\""],
        })
    }

    #[cold]
    pub fn no_next_element(&mut self) -> Thrown {
        self.error("Cannot add element to the array as the next element is already occupied")
    }

    /// Neither operand is a reference, and nor is the result.
    pub fn read_dimension(&mut self, container: &Value, key: &Value, mode: ReadMode) -> PhpResult<Value> {
        match container.view() {
            View::Array(array) => self.with_key(key, KeyUse::Access, |engine, key| match array.get(key) {
                Some(value) => Ok(value.dereferenced()),
                None if mode == ReadMode::Quiet => Ok(Value::NULL),
                None => engine.undefined_key(key).map(Value::from),
            }),
            View::String(string) => self.read_string_offset(string, key, mode == ReadMode::Quiet),
            View::Object(object) => self.read_object_dimension(object, Some(key), mode).map(Value::into_dereferenced),
            _ if mode == ReadMode::Quiet => Ok(Value::NULL),
            _ => self.warn(text!["Trying to access array offset on ", value_name(container)]).map(Value::from),
        }
    }

    /// One element of a destructuring.
    pub fn read_list_element(&mut self, container: &Value, key: &Value) -> PhpResult<Value> {
        match container.view() {
            View::Array(_) | View::Object(_) => self.read_dimension(container, key, ReadMode::Normal),
            View::Undefined | View::Null => Ok(Value::NULL),
            _ => self.warn(text!["Cannot use ", type_name(container), " as array"]).map(Value::from),
        }
    }

    pub fn has_dimension(&mut self, container: &Value, key: &Value, presence: Presence) -> PhpResult<bool> {
        match container.view() {
            View::Array(array) => self.with_key(key, KeyUse::Isset, |engine, key| {
                array.get(key).map_or(Ok(false), |value| presence.holds_for(engine, value))
            }),
            View::String(string) => self.has_string_offset(string, key, presence),
            View::Object(object) => {
                if let Some(has) = object.class().handlers.has_dimension
                    && let Some(answer) = has(self, object, key, presence)?
                {
                    return Ok(answer);
                }
                if !self.offset_exists(object, key)? {
                    return Ok(false);
                }
                if presence != Presence::Truthy {
                    return Ok(true);
                }
                let value = self.call_array_access(object, GET, &mut [key.clone()])?;
                self.to_bool(&value)
            }
            _ => Ok(false),
        }
    }

    fn call_array_access(&mut self, object: &Object, method: usize, arguments: &mut [Value]) -> PhpResult<Value> {
        let methods: Option<[&'static Function; 4]> = object.class().magic.array_access;
        let methods =
            methods.ok_or_else(|| self.error(text!["Cannot use object of type ", object.class(), " as array"]))?;
        self.call_keeping_reference(&Callee::method(methods[method], object), arguments)
    }

    fn offset_exists(&mut self, object: &Object, key: &Value) -> PhpResult<bool> {
        let exists = self.call_array_access(object, EXISTS, &mut [key.clone()])?;
        self.to_bool(&exists)
    }

    /// The result may be a reference.
    pub fn read_object_dimension(&mut self, object: &Object, key: Option<&Value>, mode: ReadMode) -> PhpResult<Value> {
        if let Some(read) = object.class().handlers.read_dimension
            && let Some(value) = read(self, object, key, mode)?
        {
            return Ok(value);
        }
        let key = key.cloned().unwrap_or_default();
        if mode == ReadMode::Quiet && !self.offset_exists(object, &key)? {
            return Ok(Value::NULL);
        }
        self.call_array_access(object, GET, &mut [key])
    }

    pub fn write_object_dimension(&mut self, object: &Object, key: Option<&Value>, value: &Value) -> PhpResult<()> {
        if let Some(write) = object.class().handlers.write_dimension
            && write(self, object, key, value)?.is_some()
        {
            return Ok(());
        }
        self.call_array_access(object, SET, &mut [key.cloned().unwrap_or_default(), value.clone()]).map(drop)
    }

    pub fn unset_object_dimension(&mut self, object: &Object, key: &Value) -> PhpResult<()> {
        if let Some(unset) = object.class().handlers.unset_dimension
            && unset(self, object, key)?.is_some()
        {
            return Ok(());
        }
        self.call_array_access(object, UNSET, &mut [key.clone()]).map(drop)
    }

    /// Adds an item to an array literal.
    pub fn add_element(&mut self, array: &mut Array, key: Option<&Value>, value: Value) -> PhpResult<()> {
        match key {
            Some(key) => self.with_key(key, KeyUse::Access, |_, key| {
                array.set(key, value);
                Ok(())
            }),
            None if array.push(value) => Ok(()),
            None => Err(self.no_next_element()),
        }
    }

    /// `...$source` in an array literal.
    pub fn add_spread(&mut self, array: &mut Array, source: &Value) -> PhpResult<()> {
        let is_array = source.as_array().is_some();
        let is_iterable = self.for_each(source, &mut |engine, key, value| {
            let value = if is_array { value } else { value.into_dereferenced() };
            match Key::from_value(&key) {
                Some(Key::Int(_)) => engine.add_element(array, None, value)?,
                Some(key) => array.set(key, value),
                None => return Err(engine.error("Keys must be of type int|string during array unpacking")),
            }
            engine.reserve_memory(0).map(|()| true)
        })?;
        if is_iterable { Ok(()) } else { Err(self.not_unpackable(source)) }
    }

    pub fn not_unpackable(&mut self, source: &Value) -> Thrown {
        let class = if source.as_object().is_some() { "TypeError" } else { "Error" };
        self.throw(class, text!["Only arrays and Traversables can be unpacked, ", value_name(source), " given"])
    }
}
