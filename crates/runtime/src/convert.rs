//! PHP's conversions, and its names for types.

use opline_scalar::{self as scalar, Number};

use crate::{Array, Engine, Key, Object, ObjectExt, PhpResult, Purpose, Str, Type, Value, View, text};

/// The type as messages name it: `int`, `bool`, `null`, or an object's class.
pub fn type_name(value: &Value) -> Str {
    Str::from(match value.view() {
        View::Undefined | View::Null => "null",
        View::Bool(_) => "bool",
        View::Int(_) => "int",
        View::Float(_) => "float",
        View::String(_) => "string",
        View::Array(_) => "array",
        View::Resource(_) => "resource",
        View::Object(object) => return object.class().display_name(),
        View::Reference(reference) => return type_name(&reference.get()),
    })
}

/// Like [`type_name`], but a bool is `true` or `false`.
pub fn value_name(value: &Value) -> Str {
    match value.plain().as_bool() {
        Some(flag) => Str::from(if flag { "true" } else { "false" }),
        None => type_name(value),
    }
}

/// A value's truth, with no warning for NAN. An extension's object can be false only through [`Engine::to_bool`].
#[inline]
pub fn is_true(value: &Value) -> bool {
    match value.view() {
        View::Undefined | View::Null => false,
        View::Bool(flag) => flag,
        View::Int(int) => int != 0,
        View::Float(float) => float != 0.0,
        View::String(string) => scalar::string_is_true(string),
        View::Array(array) => !array.is_empty(),
        View::Object(_) | View::Resource(_) => true,
        View::Reference(reference) => is_true(&reference.get()),
    }
}

#[allow(clippy::wrong_self_convention, reason = "these convert their argument, and need the engine for warnings")]
impl Engine {
    fn warn_of_nan(&mut self, value: &Value, target: &str) -> PhpResult<()> {
        if value.as_float().is_some_and(f64::is_nan) {
            self.warn(text!["unexpected NAN value was coerced to ", target])?;
        }
        Ok(())
    }

    fn cast_by_handler(&mut self, object: &Object, target: Type) -> PhpResult<Option<Value>> {
        object.class().handlers.cast.map_or(Ok(None), |cast| cast(self, object, target))
    }

    #[inline]
    pub fn to_bool(&mut self, value: &Value) -> PhpResult<bool> {
        if matches!(value.kind(), Type::Float | Type::Object | Type::Reference) {
            return self.to_bool_slowly(&value.plain());
        }
        Ok(is_true(value))
    }

    fn to_bool_slowly(&mut self, value: &Value) -> PhpResult<bool> {
        if let Some(object) = value.as_object() {
            return Ok(self.cast_by_handler(object, Type::True)?.is_none_or(|cast| is_true(&cast)));
        }
        self.warn_of_nan(value, "bool").map(|()| is_true(value))
    }

    /// `(int)`
    pub fn to_int(&mut self, value: &Value) -> PhpResult<i64> {
        Ok(match value.view() {
            View::Int(int) => int,
            View::Float(float) => self.cast_float_to_int(float)?,
            View::String(string) => scalar::string_to_int(string),
            View::Resource(resource) => resource.id(),
            View::Object(object) => self.object_to_number(object, Type::Int)?.to_float() as i64,
            View::Reference(reference) => self.to_int(&reference.get())?,
            _ => is_true(value).into(),
        })
    }

    pub fn cast_float_to_int(&mut self, float: f64) -> PhpResult<i64> {
        if !scalar::float_fits_int(float) {
            self.warn(text!["The float ", float, " is not representable as an int, cast occurred"])?;
        }
        Ok(scalar::float_to_int(float))
    }

    /// The conversion that keys and integer operators make, which objects to a lost fraction.
    pub fn implicit_float_to_int(&mut self, float: f64) -> PhpResult<i64> {
        let int = self.cast_float_to_int(float)?;
        if float.is_nan() || scalar::float_fits_int(float) && int as f64 != float {
            self.deprecate(text!["Implicit conversion from float ", float, " to int loses precision"])?;
        }
        Ok(int)
    }

    /// `(float)`
    pub fn to_float(&mut self, value: &Value) -> PhpResult<f64> {
        Ok(match value.view() {
            View::Float(float) => float,
            View::String(string) => scalar::string_to_float(string),
            View::Object(object) => self.object_to_number(object, Type::Float)?.to_float(),
            View::Reference(reference) => self.to_float(&reference.get())?,
            _ => self.to_int(value)? as f64,
        })
    }

    pub(crate) fn object_to_number(&mut self, object: &Object, target: Type) -> PhpResult<Number> {
        if let Some(number) = self.cast_by_handler(object, target)?.and_then(|cast| cast.as_number()) {
            return Ok(number);
        }
        let target = if target == Type::Int { "int" } else { "float" };
        self.warn(text!["Object of class ", object.class(), " could not be converted to ", target])?;
        Ok(Number::Int(1))
    }

    /// `(string)`
    #[inline]
    pub fn to_string(&mut self, value: &Value) -> PhpResult<Str> {
        match value.as_string() {
            Some(string) => Ok(string.clone()),
            None => self.convert_to_string(value),
        }
    }

    #[inline(never)]
    fn convert_to_string(&mut self, value: &Value) -> PhpResult<Str> {
        Ok(match value.view() {
            View::Undefined | View::Null | View::Bool(false) => Str::empty(),
            View::Bool(true) => Str::from_byte(b'1'),
            View::Int(int) => Str::from_int(int),
            View::Float(float) => {
                self.warn_of_nan(value, "string")?;
                self.float_to_string(float)
            }
            View::String(string) => string.clone(),
            View::Array(_) => {
                self.warn("Array to string conversion")?;
                "Array".into()
            }
            View::Resource(resource) => text!["Resource id #", resource.id()].into(),
            View::Object(object) => match self.object_to_string(object)? {
                Some(string) => string,
                None => {
                    return Err(self.error(text![
                        "Object of class ",
                        object.class(),
                        " could not be converted to string"
                    ]));
                }
            },
            View::Reference(reference) => self.to_string(&reference.get())?,
        })
    }

    pub fn float_to_string(&self, float: f64) -> Str {
        let mut digits = Vec::with_capacity(24);
        scalar::write_float(&mut digits, float, self.core.precision);
        digits.into()
    }

    /// `None` for an object that has no string form.
    pub fn object_to_string(&mut self, object: &Object) -> PhpResult<Option<Str>> {
        let converted = match object.class().magic.to_string {
            Some(method) => Some(self.call_method(object, method, [])?),
            None => self.cast_by_handler(object, Type::String)?,
        };
        Ok(converted.and_then(|value| value.into_string().ok()))
    }

    /// `(array)`
    pub fn to_array(&mut self, value: &Value) -> PhpResult<Array> {
        Ok(match value.view() {
            View::Undefined | View::Null => Array::new(),
            View::Array(array) => array.clone(),
            View::Object(object) if !self.is_closure(object) => {
                let properties = self.properties_of(object, Purpose::ArrayCast)?;
                let is_numeric = |key| matches!(key, Key::String(name) if matches!(Key::normalized(name), Key::Int(_)));
                if !properties.iter().any(|(key, _)| is_numeric(key)) {
                    return Ok(properties);
                }
                let mut array = Array::with_capacity(properties.len());
                for (key, value) in &properties {
                    array.set(if let Key::String(name) = key { Key::normalized(name) } else { key }, value);
                }
                array
            }
            View::Reference(reference) => self.to_array(&reference.get())?,
            _ => {
                self.warn_of_nan(value, "array")?;
                Array::from_iter([value])
            }
        })
    }

    /// `(object)`
    pub fn to_object(&mut self, value: &Value) -> PhpResult<Object> {
        let value = value.plain();
        if let Some(object) = value.as_object() {
            return Ok(object.clone());
        }
        self.warn_of_nan(&value, "object")?;
        let object = self.new_builtin_object("stdClass")?;
        match value.view() {
            View::Undefined | View::Null => {}
            View::Array(array) => {
                let properties = object.dynamic_properties_mut(self);
                array.iter().for_each(|(key, value)| properties.set(Key::String(&key.to_str()), value.copy_element()));
            }
            _ => object.dynamic_properties_mut(self).set_named("scalar", value.clone()),
        }
        Ok(object)
    }
}
