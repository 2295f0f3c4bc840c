//! Declared types: checking a value against one, and coercing it where PHP does.

use std::cell::Cell;

use opline_bytecode::TypeDecl;
use opline_heap::TypeSource;
use opline_scalar::{self as scalar, Number, Numeric};

use crate::{Class, Engine, ObjectExt, PhpResult, Piece, Property, Reference, Thrown, TypeMask, Value, View};
use crate::{text, value_name};

/// A declared type in the class where it applies.
#[derive(Clone)]
pub struct TypeHint {
    pub declared: &'static TypeDecl,
    /// What `self` means.
    pub scope: Option<&'static Class>,
    /// The tags that need no further check, as a bit for each.
    pub accepted_tags: u32,
    /// The classes that the type names, in order, each found when it is first needed.
    resolved: Box<[Cell<Option<&'static Class>>]>,
}

impl TypeHint {
    pub fn new(declared: &'static TypeDecl, scope: Option<&'static Class>) -> Self {
        let mut accepted = declared.mask & TypeMask::MIXED;
        accepted.set(TypeMask::ARRAY, declared.mask.intersects(TypeMask::ARRAY | TypeMask::ITERABLE));
        accepted.set(TypeMask::NULL, declared.mask.intersects(TypeMask::NULL | TypeMask::VOID));
        let resolved = declared.classes.iter().flatten().map(|_| Cell::new(None)).collect();
        Self { declared, scope, accepted_tags: accepted.bits(), resolved }
    }

    #[inline(always)]
    pub fn accepts_tag(&self, value: &Value) -> bool {
        self.accepted_tags >> value.kind() as u32 & 1 != 0
    }

    /// True if the value is certain to pass as it is; false says nothing.
    #[inline]
    pub fn accepts_quickly(&self, value: &Value) -> bool {
        self.accepts_tag(value) || value.as_object().is_some_and(|object| self.accepts_class_quickly(object.class()))
    }

    #[inline]
    pub fn accepts_class_quickly(&self, class: &Class) -> bool {
        self.resolved.len() == self.declared.classes.len()
            && self.resolved.iter().any(|named| named.get().is_some_and(|named| class.is_a(named)))
    }

    pub fn allows_null(&self) -> bool {
        self.declared.mask.contains(TypeMask::NULL)
    }

    /// A class name of this type, with `self` and `parent` resolved where the scope has them.
    pub fn class_name<'a>(&self, name: &'a [u8]) -> &'a [u8] {
        self.relative_class(name).map_or(name, |class| class.name_until_nul())
    }

    fn relative_class(&self, name: &[u8]) -> Option<&'static Class> {
        match name {
            b"self" => self.scope.filter(|scope| scope.kind != crate::ClassKind::Trait),
            b"parent" => self.scope?.parent,
            _ => None,
        }
    }

    /// The type as messages print it. `called_class` stands in for `static`.
    pub fn describe(&self, called_class: Option<&Class>) -> Vec<u8> {
        let TypeDecl { mask, classes } = self.declared;
        if mask.contains(TypeMask::MIXED) {
            return "mixed".into();
        }
        let is_union = classes.len() > 1 || !mask.is_empty();
        let mut members: Vec<Vec<u8>> = Vec::new();
        for intersection in classes {
            let names = intersection.iter().map(|name| self.class_name(name)).collect::<Vec<_>>().join(&b'&');
            members.push(if intersection.len() > 1 && is_union { text!["(", names, ")"] } else { names });
        }
        let mut mask = *mask;
        if mask.contains(TypeMask::ITERABLE) {
            members.push("Traversable".into());
            mask |= TypeMask::ARRAY;
        }
        if mask.contains(TypeMask::STATIC) {
            members.push(called_class.map_or("static".into(), |class| text![class]));
        }
        for (member, name) in BUILTIN_NAMES {
            if mask.contains(member) {
                members.push(name.into());
                mask.remove(member);
            }
        }
        if mask.contains(TypeMask::NULL) {
            if let [only] = members.as_slice()
                && !only.starts_with(b"(")
            {
                return text!["?", only];
            }
            members.push("null".into());
        }
        members.join(&b'|')
    }
}

const BUILTIN_NAMES: [(TypeMask, &str); 11] = [
    (TypeMask::CALLABLE, "callable"),
    (TypeMask::OBJECT, "object"),
    (TypeMask::ARRAY, "array"),
    (TypeMask::STRING, "string"),
    (TypeMask::INT, "int"),
    (TypeMask::FLOAT, "float"),
    (TypeMask::BOOL, "bool"),
    (TypeMask::FALSE, "false"),
    (TypeMask::TRUE, "true"),
    (TypeMask::VOID, "void"),
    (TypeMask::NEVER, "never"),
];

impl Piece for TypeHint {
    fn write_to(&self, out: &mut Vec<u8>) {
        out.extend(self.describe(None));
    }
}

impl Engine {
    /// Whether a value that is no reference has the type as it is.
    pub fn has_type(&mut self, hint: &TypeHint, value: &Value) -> PhpResult<bool> {
        let mask = hint.declared.mask;
        if hint.accepts_tag(value) {
            return Ok(true);
        }
        if let Some(object) = value.as_object() {
            let class = object.class();
            let mut resolved = hint.resolved.iter();
            for intersection in &hint.declared.classes {
                let mut matches = true;
                for (name, named) in intersection.iter().zip(resolved.by_ref()) {
                    if named.get().is_none() {
                        named.set(hint.relative_class(name).or_else(|| self.declared_class(name)));
                    }
                    matches &= named.get().is_some_and(|named| class.is_a(named));
                }
                if matches {
                    return Ok(true);
                }
            }
            if mask.contains(TypeMask::ITERABLE) && self.is_instance(object, "Traversable")
                || mask.contains(TypeMask::STATIC) && self.called_class().is_some_and(|called| class.is_a(called))
            {
                return Ok(true);
            }
        }
        Ok(mask.contains(TypeMask::CALLABLE) && self.resolve_callable(value)?.is_ok())
    }

    /// The value as the type wants it, or `None` if it does not fit.
    #[inline]
    pub fn coerce(&mut self, hint: &TypeHint, value: &Value, strict: bool) -> PhpResult<Option<Value>> {
        if self.has_type(hint, value)? {
            Ok(Some(value.clone()))
        } else {
            self.coerce_scalar(hint.declared.mask, value, strict)
        }
    }

    /// Converts a value to a scalar type of the mask, preferring int, then float, string and bool.
    pub fn coerce_scalar(&mut self, mask: TypeMask, value: &Value, strict: bool) -> PhpResult<Option<Value>> {
        if let (Some(int), true) = (value.as_int(), mask.contains(TypeMask::FLOAT)) {
            return Ok(Some((int as f64).into()));
        }
        let number = match value.view() {
            _ if strict => return Ok(None),
            View::Object(object) if mask.contains(TypeMask::STRING) => {
                return Ok(self.object_to_string(object)?.map(Value::from));
            }
            View::Bool(flag) => Some(Number::Int(flag.into())),
            View::Int(_) | View::Float(_) => value.as_number(),
            View::String(string) => match scalar::parse_numeric(string) {
                Numeric::Whole(number) => Some(number),
                Numeric::Leading(_) | Numeric::No => None,
            },
            _ => return Ok(None),
        };
        match number {
            Some(Number::Int(int)) if mask.contains(TypeMask::INT) => return Ok(Some(int.into())),
            Some(number) if mask.contains(TypeMask::FLOAT) => return Ok(Some(number.to_float().into())),
            Some(Number::Float(float)) if mask.contains(TypeMask::INT) && scalar::float_fits_int(float) => {
                match value.as_string() {
                    Some(string) if float.fract() != 0.0 => self.deprecate_float_string(string)?,
                    _ => drop(self.implicit_float_to_int(float)?),
                }
                return Ok(Some((float as i64).into()));
            }
            _ => {}
        }
        if mask.contains(TypeMask::STRING) {
            return Ok(Some(self.to_string(value)?.into()));
        }
        mask.contains(TypeMask::BOOL).then(|| self.to_bool(value).map(Value::from)).transpose()
    }

    pub(crate) fn deprecate_float_string(&mut self, string: &[u8]) -> PhpResult<()> {
        self.deprecate(text!["Implicit conversion from float-string \"", string, "\" to int loses precision"])
    }

    /// Whether the running code has `strict_types`. A built-in never has.
    #[inline]
    pub fn is_strict(&self) -> bool {
        self.frame.is_some_and(|frame| frame.function().unit.outline.strict_types)
    }

    /// Checks a value for a typed property.
    #[inline]
    pub fn coerce_for_property(&mut self, property: &Property, value: Value) -> PhpResult<Value> {
        let Some(hint) = property.hint.as_ref().filter(|hint| !hint.accepts_quickly(&value)) else { return Ok(value) };
        let strict = self.is_strict();
        self.coerce(hint, &value, strict)?.ok_or_else(|| self.property_type_error(property, &value))
    }

    pub(crate) fn property_type_error(&mut self, property: &Property, value: &Value) -> Thrown {
        self.type_error(text!["Cannot assign ", value_name(value), " to property ", property.with_type()])
    }

    /// Assigns through a reference, as the typed properties that hold it allow, and returns what was stored.
    #[inline]
    pub fn assign_reference(&mut self, reference: &Reference, value: impl Into<Value>) -> PhpResult<Value> {
        let value = value.into();
        let value = if reference.is_typed() { self.coerce_for_reference(reference, value)? } else { value };
        reference.replace(value.clone());
        Ok(value)
    }

    pub(crate) fn coerce_for_reference(&mut self, reference: &Reference, value: Value) -> PhpResult<Value> {
        let strict = self.is_strict();
        let mut agreed: Option<(&Property, Value)> = None;
        for property in typed_holders(reference) {
            let Some(hint) = &property.hint else { continue };
            let Some(coerced) = self.coerce(hint, &value, strict)? else {
                let holder = property.with_type();
                return Err(self.type_error(text![
                    "Cannot assign ",
                    value_name(&value),
                    " to reference held by property ",
                    holder
                ]));
            };
            match &agreed {
                Some((first, earlier)) if earlier.kind() != coerced.kind() => {
                    return Err(self.type_error(text![
                        "Cannot assign ",
                        value_name(&value),
                        " to reference held by property ",
                        first.with_type(),
                        " and property ",
                        property.with_type(),
                        ", as this would result in an inconsistent type conversion"
                    ]));
                }
                Some(_) => {}
                None => agreed = Some((property, coerced)),
            }
        }
        Ok(agreed.map_or(value, |(_, coerced)| coerced))
    }
}

/// The typed properties that hold a reference.
#[allow(unsafe_code)]
pub(crate) fn typed_holders(reference: &Reference) -> impl Iterator<Item = &'static Property> {
    // SAFETY: sources are only ever made from properties, which live as long as the engine.
    reference.type_sources().into_iter().map(|source: TypeSource| unsafe { &*source.property.cast() })
}
