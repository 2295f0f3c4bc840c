//! `ArrayObject` and `ArrayIterator`, which share their storage and most of their methods.

pub(crate) mod elements;
pub(crate) mod iterator;
pub(crate) mod serialization;

use opline_runtime::builtin::Arguments;
use opline_runtime::{
    Array, Class, ClassKind, Edges, Engine, Handlers, Key, Level, Object, ObjectExt, Payload, PhpResult,
};
use opline_runtime::{Purpose, Reference, Str, Value, heap::ArrayCursor, text};

const STANDARD_PROPERTY_LIST: i64 = 1;
const ARRAY_AS_PROPERTIES: i64 = 2;

pub(crate) const ARRAY_OBJECT_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Store::default())),
    clone: Some(|engine, source, copy| {
        let (flags, iterator_class) = (store(engine, source).flags, store(engine, source).iterator_class);
        let wrapped = if store(engine, source).wrapped.is_null() {
            Value::NULL
        } else if is_iterator(source) {
            source.into()
        } else {
            contents(engine, source).into()
        };
        *store(engine, copy) = Store { wrapped, flags, iterator_class, ..Store::default() };
        Ok(())
    }),
    properties: Some(|engine, this, purpose| {
        let shows_contents = matches!(purpose, Purpose::ArrayCast | Purpose::VarExport | Purpose::Json);
        Ok((shows_contents && store(engine, this).flags & STANDARD_PROPERTY_LIST == 0).then(|| contents(engine, this)))
    }),
    compare: Some(|engine, left, right| {
        let stored = |value: &Value| {
            value
                .as_object()
                .filter(|object| object.payload::<Store>(engine).is_some())
                .map(|object| contents(engine, object))
        };
        let (Some(left), Some(right)) = (stored(left), stored(right)) else { return Ok(None) };
        engine.compare_arrays(&left, &right).map(|order| Some(order).filter(|order| order.is_ne()))
    }),
    ..elements::HANDLERS
};
pub(crate) const ARRAY_ITERATOR_HANDLERS: Handlers =
    Handlers { iterate: Some(iterator::iterate), ..ARRAY_OBJECT_HANDLERS };

struct Store {
    /// An array, another of these objects, any other object for its properties, or null for this object's own.
    wrapped: Value,
    flags: i64,
    iterator_class: Option<&'static Class>,
    cursor: Option<ArrayCursor>,
    /// Stands in for the cursor when the elements are properties.
    position: u32,
    is_sorting: bool,
}

impl Default for Store {
    fn default() -> Self {
        Self {
            wrapped: Array::new().into(),
            flags: 0,
            iterator_class: None,
            cursor: None,
            position: 0,
            is_sorting: false,
        }
    }
}

impl Payload for Store {
    fn edges(&self, edges: &mut Edges<'_>) {
        edges.value(&self.wrapped);
    }
}

fn store<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Store {
    this.payload_mut(engine).expect("every object of these classes is made by their `create` handler")
}

fn base_name(this: &Object) -> &'static Str {
    &this.class().ancestors.first().unwrap_or(&this.class()).name
}

fn is_iterator(this: &Object) -> bool {
    **base_name(this) == *b"ArrayIterator"
}

/// Where the elements are.
enum Backing {
    /// In the store of this object.
    Array(Object),
    Properties(Object),
}

/// The objects that each wraps the next, starting with `this`. Wrapping never closes a circle.
fn chain<'a>(engine: &'a Engine, this: &Object) -> impl Iterator<Item = Object> + use<'a> {
    std::iter::successors(Some(this.clone()), |link| link.payload::<Store>(engine)?.wrapped.as_object().cloned())
}

fn backing(engine: &Engine, this: &Object) -> Backing {
    let last = chain(engine, this).last().unwrap_or_else(|| this.clone());
    let has_array = last.payload::<Store>(engine).is_some_and(|store| store.wrapped.as_array().is_some());
    if has_array { Backing::Array(last) } else { Backing::Properties(last) }
}

/// The elements as they are now. Holding on to them makes the next write a copy.
fn contents(engine: &Engine, this: &Object) -> Array {
    match backing(engine, this) {
        Backing::Array(owner) => {
            owner.payload::<Store>(engine).and_then(|store| store.wrapped.as_array().cloned()).unwrap_or_default()
        }
        Backing::Properties(object) => engine.stored_properties(&object),
    }
}

/// Whether a key of [`contents`] is that of a property that is not public.
fn is_hidden(engine: &Engine, this: &Object, key: Key<'_>) -> bool {
    matches!(key, Key::String(name) if name.first() == Some(&0))
        && matches!(backing(engine, this), Backing::Properties(_))
}

fn forbid_while_sorting(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    if store(engine, this).is_sorting {
        Err(engine.error("Modification of ArrayObject during sorting is prohibited"))
    } else {
        Ok(())
    }
}

fn wrap(engine: &mut Engine, this: &Object, source: &Value, inherits_flags: bool) -> PhpResult<()> {
    let mut wrapped = source.clone();
    if let Some(object) = source.as_object() {
        let advice = " is deprecated, as it allows violating class constraints and invariants";
        engine.raise_in_function(
            Level::DEPRECATED,
            b"",
            &text!["Using an object as a backing array for ", base_name(this), advice],
        )?;
        let (class, flags) = (object.class(), object.payload::<Store>(engine).map(|store| store.flags));
        if class.kind == ClassKind::Enum {
            return Err(engine.throw("InvalidArgumentException", text!["Enums are not compatible with ", this.class()]));
        }
        if flags.is_none() && class.handlers.properties.is_some() {
            let message = text!["Overloaded object of type ", class, " is not compatible with ", this.class()];
            return Err(engine.throw("InvalidArgumentException", message));
        }
        store(engine, this).flags |= flags.filter(|_| inherits_flags).unwrap_or(0);
        if object.is(this) {
            wrapped = Value::NULL;
        } else if chain(engine, object).any(|link| link.is(this)) {
            wrapped = contents(engine, object).into();
        }
    }
    let store = store(engine, this);
    (store.wrapped, store.cursor, store.position) = (wrapped, None, 0);
    Ok(())
}

fn iterator_class(engine: &mut Engine, name: &[u8], number: u32) -> PhpResult<&'static Class> {
    let base = engine.builtin_class("ArrayIterator")?;
    let found = engine.find_class(name)?.filter(|class| class.is_a(base));
    found.ok_or_else(|| {
        engine.argument_type_error(number, text!["must be a class name derived from ArrayIterator, ", name, " given"])
    })
}

pub(crate) fn array_object_construct(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    array: &Value,
    flags: i64,
    class: &[u8],
) -> PhpResult<()> {
    if arguments.count() > 2 {
        store(engine, this).iterator_class = Some(iterator_class(engine, class, 3)?);
    }
    array_iterator_construct(engine, this, arguments, array, flags)
}

pub(crate) fn array_iterator_construct(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    array: &Value,
    flags: i64,
) -> PhpResult<()> {
    array_object_set_flags(engine, this, flags);
    wrap(engine, this, array, arguments.count() == 1)
}

pub(crate) fn array_object_exchange_array(engine: &mut Engine, this: &Object, array: &Value) -> PhpResult<Array> {
    forbid_while_sorting(engine, this)?;
    let earlier = contents(engine, this);
    wrap(engine, this, array, true).map(|()| earlier)
}

pub(crate) fn array_object_get_array_copy(engine: &Engine, this: &Object) -> Array {
    contents(engine, this)
}

pub(crate) fn array_object_count(engine: &Engine, this: &Object) -> usize {
    let contents = contents(engine, this);
    match backing(engine, this) {
        Backing::Array(_) => contents.len(),
        Backing::Properties(_) => contents.iter().filter(|(key, _)| !is_hidden(engine, this, *key)).count(),
    }
}

pub(crate) fn array_object_get_flags(engine: &mut Engine, this: &Object) -> i64 {
    store(engine, this).flags
}

pub(crate) fn array_object_set_flags(engine: &mut Engine, this: &Object, flags: i64) {
    store(engine, this).flags = flags & 0xffff;
}

pub(crate) fn array_object_get_iterator(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let (flags, class) = (store(engine, this).flags, store(engine, this).iterator_class);
    let class = class.map_or_else(|| engine.builtin_class("ArrayIterator"), Ok)?;
    engine.allocate_object_with(class, Store { wrapped: this.into(), flags, ..Store::default() })
}

pub(crate) fn array_object_set_iterator_class(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<()> {
    store(engine, this).iterator_class = Some(iterator_class(engine, name, 1)?);
    Ok(())
}

pub(crate) fn array_object_get_iterator_class(engine: &mut Engine, this: &Object) -> Str {
    store(engine, this).iterator_class.map_or_else(|| "ArrayIterator".into(), |class| class.name.clone())
}

pub(crate) fn array_object_debug_info(engine: &mut Engine, this: &Object) -> Array {
    let (mut info, wrapped) = (engine.stored_properties(this), store(engine, this).wrapped.clone());
    if !wrapped.is_null() {
        info.set_named(text!["\0", base_name(this), "\0storage"], wrapped);
    }
    info
}

/// Sorts with the function that has the method's name.
pub(crate) fn sort_elements(engine: &mut Engine, this: &Object, arguments: Arguments) -> PhpResult<bool> {
    let function = engine.require_function(&arguments.frame().function().name, false)?;
    let elements = Reference::new(contents(engine, this).into());
    let mut passed: Vec<Value> =
        [(&elements).into()].into_iter().chain(arguments.parameters().iter().cloned()).collect();
    let was_sorting = std::mem::replace(&mut store(engine, this).is_sorting, true);
    let outcome = engine.call_with(&opline_runtime::Callee::of(function), &mut passed);
    store(engine, this).is_sorting = was_sorting;
    match backing(engine, this) {
        Backing::Array(owner) => store(engine, &owner).wrapped = elements.get(),
        Backing::Properties(object) if object.class().instance_properties.is_empty() => {
            *object.dynamic_properties_mut(engine) = elements.get().into_array().unwrap_or_default();
        }
        Backing::Properties(object) => {
            return Err(engine.error(text!["Cannot sort the declared properties of ", object.class()]));
        }
    }
    outcome.map(|_| true)
}
