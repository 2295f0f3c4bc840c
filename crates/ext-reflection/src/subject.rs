//! What a reflector stands for, and the methods that several kinds of reflector share.

use opline_bytecode::Annotations;
use opline_runtime::{Array, Class, ClassConstant, Constant, Edges, Engine, Handlers, Modifiers, Object, ObjectExt};
use opline_runtime::{Payload, PhpResult, Reference, Str, Thrown, Value, text};

use crate::attribute::Attribute;
use crate::property::Member;
use crate::routine::Routine;
use crate::types::Type;

pub(crate) enum Subject {
    Missing,
    Routine(Routine),
    Parameter(Routine, u32),
    Type(Type),
    /// With the object of a `ReflectionObject`.
    Class(&'static Class, Option<Object>),
    Property(Member),
    ClassConstant(&'static ClassConstant),
    Constant(Constant),
    Attribute(Attribute),
    Extension(&'static str),
    Coroutine(Object),
    Reference(Reference),
}

impl Payload for Subject {
    fn edges(&self, edges: &mut Edges<'_>) {
        match self {
            Self::Routine(Routine { closure: Some(object), .. })
            | Self::Parameter(Routine { closure: Some(object), .. }, _)
            | Self::Class(_, Some(object))
            | Self::Coroutine(object) => edges.object(object),
            _ => {}
        }
    }
}

pub(crate) const HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Subject::Missing)),
    is_cloneable: false,
    is_serializable: false,
    write_property: Some(|engine, this, name, _| {
        if matches!(&**name, b"name" | b"class") && this.class().properties.contains_key(name) {
            return Err(refuse(engine, text!["Cannot set read-only property ", this.class(), "::$", name]));
        }
        Ok(None)
    }),
    ..Handlers::ORDINARY
};
pub(crate) const STRICT_HANDLERS: Handlers = Handlers { refuses_dynamic_properties: true, ..HANDLERS };

/// What a reflector stands for, if it is of one kind: `subject!(engine, this, Subject::Class(class, _) => *class)`.
macro_rules! subject {
    ($engine:ident, $this:ident, $pattern:pat => $taken:expr) => {
        match $this.payload::<Subject>($engine) {
            Some($pattern) => Ok($taken),
            _ => Err($crate::subject::missing_subject($engine)),
        }
    };
}
pub(crate) use subject;

pub(crate) fn missing_subject(engine: &mut Engine) -> Thrown {
    engine.error("Internal error: Failed to retrieve the reflection object")
}

pub(crate) fn refuse(engine: &mut Engine, message: impl AsRef<[u8]>) -> Thrown {
    engine.throw("ReflectionException", message)
}

impl Subject {
    /// The values of the `name` and `class` properties.
    fn names(&self) -> (Option<Str>, Option<&'static Class>) {
        let (name, class) = match self {
            Self::Routine(routine) => (routine.function.name.clone(), routine.function.scope),
            Self::Parameter(routine, position) => {
                (Str::new(&routine.function.declared.parameters[*position as usize].name), None)
            }
            Self::Class(class, _) => (class.name.clone(), None),
            Self::Property(member) => (member.name.clone(), Some(member.class)),
            Self::ClassConstant(constant) => (constant.name.clone(), Some(constant.class)),
            Self::Constant(constant) => (constant.name.clone(), None),
            Self::Attribute(attribute) => (Str::new(&attribute.declared.name), None),
            Self::Extension(name) => ((*name).into(), None),
            Self::Missing | Self::Type(_) | Self::Coroutine(_) | Self::Reference(_) => return (None, None),
        };
        (Some(name), class)
    }

    /// Makes `reflector` stand for this.
    pub fn assign(self, engine: &mut Engine, reflector: &Object) {
        let (name, class) = self.names();
        if let Some(name) = name {
            reflector.replace_slot(0, name.into());
        }
        let second = reflector.class().instance_properties.get(1);
        if let Some(class) = class.filter(|_| second.is_some_and(|property| property.root.is_builtin())) {
            reflector.replace_slot(1, (&class.name).into());
        }
        if let Some(subject) = reflector.payload_mut(engine) {
            *subject = self;
        }
    }

    pub fn into_reflector(self, engine: &mut Engine, class: &str) -> PhpResult<Object> {
        let reflector = engine.new_builtin_object(class)?;
        self.assign(engine, &reflector);
        Ok(reflector)
    }
}

/// The class that a constructor's argument names, or is an instance of.
pub(crate) fn class_argument(engine: &mut Engine, value: &Value, code: i64) -> PhpResult<&'static Class> {
    if let Some(object) = value.as_object() {
        return Ok(object.class());
    }
    let name = engine.to_string(value)?;
    let class = engine.find_class(&name)?;
    class.ok_or_else(|| {
        engine.throw_with_code("ReflectionException", &text!["Class \"", until_nul(&name), "\" does not exist"], code)
    })
}

/// A name as messages show it.
pub(crate) fn until_nul(name: &[u8]) -> &[u8] {
    name.split(|&byte| byte == 0).next().unwrap_or(name)
}

pub(crate) fn doc_comment(annotations: &'static Annotations) -> Option<&'static [u8]> {
    annotations.doc_comment.as_deref()
}

pub(crate) fn refuse_clone(engine: &mut Engine) -> Thrown {
    refuse(engine, "Cannot clone object using __clone()")
}

pub(crate) fn ignore_accessibility(_accessible: bool) {}

pub(crate) fn name_of(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    this.payload::<Subject>(engine).and_then(|subject| subject.names().0).ok_or_else(|| missing_subject(engine))
}

/// The name, and where its namespace ends. A closure is in no namespace.
fn split_name(engine: &mut Engine, this: &Object) -> PhpResult<(Str, Option<usize>)> {
    let name = name_of(engine, this)?;
    let separator = name.iter().rposition(|&byte| byte == b'\\').filter(|_| !name.starts_with(b"{closure"));
    Ok((name, separator))
}

pub(crate) fn in_namespace(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(split_name(engine, this)?.1.is_some())
}

pub(crate) fn namespace_name(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    split_name(engine, this).map(|(name, separator)| name.slice(0..separator.unwrap_or(0)))
}

pub(crate) fn short_name(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    split_name(engine, this).map(|(name, separator)| name.slice(separator.map_or(0, |at| at + 1)..name.len()))
}

pub(crate) fn reflection_get_modifier_names(modifiers: i64) -> Array {
    const READONLY_CLASS: i64 = 1 << 16;
    let has = |modifier: Modifiers| modifiers & i64::from(modifier.bits()) != 0;
    let visibility =
        |bits: i64, names: [&'static str; 3]| [1, 2, 4].iter().position(|&bit| bit == bits & 7).map(|at| names[at]);
    let names = [
        has(Modifiers::ABSTRACT).then_some("abstract"),
        has(Modifiers::FINAL).then_some("final"),
        has(Modifiers::VIRTUAL).then_some("virtual"),
        visibility(modifiers, ["public", "protected", "private"]),
        visibility(modifiers >> 10 & 6, ["", "protected(set)", "private(set)"]),
        has(Modifiers::STATIC).then_some("static"),
        (has(Modifiers::READONLY) || modifiers & READONLY_CLASS != 0).then_some("readonly"),
    ];
    names.into_iter().flatten().collect()
}
