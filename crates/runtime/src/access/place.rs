//! Walking to something that will be written, unset or referred to.
//!
//! A [`Cursor`] points at a cell and pins the container that holds it. Whatever PHP code does meanwhile, the cell stays
//! valid: a pinned array is shared, so any other write copies it first.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "each block relies on the one fact above")]

use opline_bytecode::IncDecOp;
use opline_heap::Vacancy;

use super::string_offset::is_offset;
use super::{KeyUse, Lookup, ReadMode};
use crate::types::typed_holders;
use crate::{
    Array, BinaryOp, Class, Engine, Key, Object, ObjectExt, PhpResult, Property, Reference, Str, Thrown, Type,
};
use crate::{TypeMask, Value, View, text, value_name};

/// One step of a path. Its key is not a reference.
#[derive(Clone, Copy)]
pub enum Link<'a> {
    /// `None` for `[]`.
    Dim(Option<&'a Value>),
    Property(&'a Value),
}

/// An assignment that depends on the old value.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    Binary(BinaryOp, &'a Value),
    Step(IncDecOp),
}

impl Change<'_> {
    fn is_up(op: IncDecOp) -> bool {
        matches!(op, IncDecOp::PreIncrement | IncDecOp::PostIncrement)
    }

    fn apply(self, engine: &mut Engine, old: &Value) -> PhpResult<Value> {
        match self {
            Self::Binary(op, operand) => engine.binary(op, old, operand),
            Self::Step(op) => engine.step(old, Self::is_up(op)),
        }
    }

    fn outcome(self, old: Value, new: Value) -> Value {
        if matches!(self, Self::Step(IncDecOp::PostIncrement | IncDecOp::PostDecrement)) { old } else { new }
    }
}

pub struct Cursor {
    cell: *mut Value,
    pin: Value,
    /// The declared property whose cell this is.
    property: Option<&'static Property>,
    scope: Option<&'static Class>,
}

impl Drop for Cursor {
    fn drop(&mut self) {
        self.pin.take().unpin();
    }
}

impl Cursor {
    /// # Safety
    /// The cell outlives the cursor, and is not borrowed meanwhile.
    #[inline]
    pub unsafe fn at(cell: *mut Value, scope: Option<&'static Class>) -> Self {
        Self { cell, pin: Value::UNDEFINED, property: None, scope }
    }

    /// A cursor on a value that is in no variable. Writes go through it if it is a reference or an object.
    pub fn on(value: Value, scope: Option<&'static Class>) -> Self {
        let mut cursor = unsafe { Self::at(std::ptr::null_mut(), scope) };
        cursor.move_to_temporary(value);
        cursor
    }

    /// `is_assigned` is for `=` on the property itself, and `is_reached_through` for a path that goes on from it.
    pub fn on_static(
        engine: &mut Engine,
        property: &'static Property,
        scope: Option<&'static Class>,
        is_assigned: bool,
        is_reached_through: bool,
    ) -> PhpResult<Self> {
        let cell = property.static_value.as_ptr();
        if !is_reached_through || unsafe { (*cell).plain().as_object().is_none() } {
            engine.check_set_visibility(property, scope, if is_assigned { "modify" } else { "indirectly modify" })?;
        }
        Ok(Self { cell, pin: Value::UNDEFINED, property: Some(property), scope })
    }

    #[inline]
    fn move_to(&mut self, cell: *mut Value, pin: Value, property: Option<&'static Property>) {
        (self.cell, self.property) = (cell, property);
        self.pin.replace(pin).unpin();
    }

    fn move_to_temporary(&mut self, value: Value) {
        let holder = Reference::new(value);
        self.move_to(holder.cell(), holder.into(), None);
    }

    /// Only until something else runs.
    #[inline]
    fn value(&self) -> &Value {
        unsafe { &*self.cell }
    }

    #[inline]
    pub fn is_undefined(&self) -> bool {
        self.value().is_undefined()
    }

    #[inline]
    fn follow_reference(&mut self) {
        if let Some(reference) = self.value().as_reference() {
            self.move_to(reference.cell(), reference.into(), None);
        }
    }

    /// The typed properties that constrain the cell, with how a message names each.
    fn constraints(&self) -> Vec<(&'static Property, &'static str)> {
        match self.pin.as_reference() {
            Some(reference) => {
                typed_holders(reference).map(|property| (property, "a reference held by property ")).collect()
            }
            None => self
                .property
                .filter(|property| property.hint.is_some())
                .map(|property| (property, "property "))
                .into_iter()
                .collect(),
        }
    }

    /// Throws if a constraint does not allow `needed`, with the message that `complain` makes of the holder.
    fn require_type(
        &self,
        engine: &mut Engine,
        needed: TypeMask,
        complain: impl Fn(Vec<u8>) -> Vec<u8>,
    ) -> PhpResult<()> {
        let refuses =
            |property: &Property| property.hint.as_ref().is_some_and(|hint| hint.accepted_tags & needed.bits() == 0);
        match self.constraints().into_iter().find(|(property, _)| refuses(property)) {
            Some((property, lead)) => Err(engine.type_error(complain(text![lead, property.with_type()]))),
            None => Ok(()),
        }
    }

    /// Turns null or false into an array, and tells whether the cell holds an array now.
    fn vivify(&mut self, engine: &mut Engine, is_quiet: bool) -> PhpResult<bool> {
        self.follow_reference();
        let kind = self.value().kind();
        if kind <= Type::False {
            self.require_type(engine, TypeMask::ARRAY, |holder| {
                text!["Cannot auto-initialize an array inside ", holder]
            })?;
            unsafe { (*self.cell).replace(Array::new().into()) };
            if kind == Type::False && !is_quiet {
                engine.deprecate("Automatic conversion of false to array is deprecated")?;
                return self.vivify(engine, true);
            }
        }
        Ok(self.value().kind() == Type::Array)
    }

    /// Moves to an element of the array in the cell, which is added if it is missing.
    fn enter_element(&mut self, engine: &mut Engine, key: Option<&Value>, mode: ReadMode) -> PhpResult<()> {
        let Some(key) = key else {
            return self.enter_array(engine, |array| array.append());
        };
        let Some(key) = Key::from_value(key) else {
            let key = self.while_unchanged(|| engine.convert_key(key, KeyUse::Access))?;
            return key.map_or(Ok(()), |key| self.enter_element(engine, Some(&key), mode));
        };
        if mode != ReadMode::Write && self.value().as_array().is_none_or(|array| array.get(key).is_none()) {
            if mode == ReadMode::Unset {
                self.move_to_temporary(Value::NULL);
                return Ok(());
            }
            if self.while_unchanged(|| engine.undefined_key(key))?.is_none() {
                return Ok(());
            }
        }
        self.enter_array(engine, |array| Some(array.entry(key)))
    }

    /// Runs what may call an error handler. If that changes or shares the array in the cell, the write goes nowhere.
    fn while_unchanged<R>(&mut self, report: impl FnOnce() -> PhpResult<R>) -> PhpResult<Option<R>> {
        let state = |cursor: &Self| (cursor.value().payload(), cursor.value().reference_count());
        let pin = self.value().clone();
        let before = state(self);
        let reported = report()?;
        let is_unchanged = self.value().kind() == Type::Array && state(self) == before;
        pin.unpin();
        if !is_unchanged {
            self.move_to_temporary(Value::NULL);
        }
        Ok(is_unchanged.then_some(reported))
    }

    #[inline]
    fn enter_array(
        &mut self,
        engine: &mut Engine,
        select: impl FnOnce(&mut Array) -> Option<&mut Value>,
    ) -> PhpResult<()> {
        // An error handler may have replaced the array, and then the write goes nowhere.
        let Some(array) = (unsafe { (*self.cell).as_array_mut() }) else {
            self.move_to_temporary(Value::NULL);
            return Ok(());
        };
        let cell = select(array).map(std::ptr::from_mut).ok_or_else(|| engine.no_next_element())?;
        self.move_to(cell, array.clone().into(), None);
        Ok(())
    }

    /// The error for writing to an element of what is neither array nor object. `misuse` is the one for a string.
    fn not_a_container(&self, engine: &mut Engine, key: Option<&Value>, mode: ReadMode, misuse: &str) -> Thrown {
        match (self.value().kind(), key) {
            (Type::String, None) => engine.error("[] operator not supported for strings"),
            (Type::String, Some(key)) if mode == ReadMode::Unset && !is_offset(key) => {
                engine.error("Cannot unset string offsets")
            }
            (Type::String, Some(key)) if mode == ReadMode::Unset && key.as_string().is_some() => engine.error(misuse),
            (Type::String, Some(key)) => engine.string_offset(key, false).err().unwrap_or_else(|| engine.error(misuse)),
            _ if mode == ReadMode::Unset => engine.error("Cannot unset offset in a non-array variable"),
            _ => engine.error("Cannot use a scalar value as an array"),
        }
    }

    fn object(&mut self, engine: &mut Engine, name: &Value, action: &str) -> PhpResult<(Object, Str)> {
        let (value, name) = (self.value().dereferenced(), engine.to_string(name)?);
        self.pin.take().unpin();
        match value.into_object() {
            Ok(object) => Ok((object, name)),
            Err(other) => {
                Err(engine.error(text!["Attempt to ", action, " property \"", name, "\" on ", value_name(&other)]))
            }
        }
    }

    /// Moves to a property's own cell, unless it must be reached by reading and writing; tells which.
    fn enter_property(&mut self, engine: &mut Engine, object: &Object, name: &Str, mode: ReadMode) -> PhpResult<bool> {
        let class = object.class();
        if object.is_lazy()
            && let Some(real) = engine.lazy_target(object, name, self.scope, class.magic.get, Property::has_hooks)?
        {
            return self.enter_property(engine, &real, name, mode);
        }
        let is_intercepted = class.handlers.intercepts_properties()
            && class.handlers.claims_property.is_none_or(|claims| claims(engine, object, name));
        let has_getter = engine.available(class.magic.get, object, name).is_some();
        match engine.lookup_noisily(class, name, self.scope, class.magic.get.is_some())? {
            Lookup::Declared(property) => {
                let is_plain = !property.is_readonly()
                    && property.is_settable_from(self.scope)
                    && !engine.uses_hooks(property, object);
                let Some(cell) = property.slot.filter(|_| is_plain && !is_intercepted).map(|slot| object.cell(slot))
                else {
                    return Ok(false);
                };
                if has_getter && Vacancy::Unset.describes(unsafe { &*cell }) {
                    return Ok(false);
                }
                self.move_to(cell, object.into(), Some(property));
                if self.is_undefined() && property.hint.is_none() && mode != ReadMode::Unset {
                    unsafe { cell.write(Value::NULL) };
                    if mode == ReadMode::ReadWrite {
                        engine.undefined_property(class, name)?;
                    }
                }
            }
            Lookup::Hidden(_) if has_getter => return Ok(false),
            Lookup::Hidden(property) => return Err(engine.hidden_property(class, property)),
            Lookup::Dynamic | Lookup::Static(_) => {
                if object.dynamic_properties(engine).is_none_or(|dynamic| dynamic.get(Key::String(name)).is_none()) {
                    if has_getter || is_intercepted {
                        return Ok(false);
                    }
                    engine.check_new_property(object, name)?;
                    if mode == ReadMode::ReadWrite {
                        engine.undefined_property(class, name)?;
                    }
                }
                let dynamic = object.dynamic_properties_mut(engine);
                let cell = std::ptr::from_mut(dynamic.entry(Key::String(name)));
                self.move_to(cell, dynamic.clone().into(), None);
            }
        }
        Ok(true)
    }

    fn require_initialised(&self, engine: &mut Engine) -> PhpResult<()> {
        self.property
            .filter(|_| self.is_undefined())
            .map_or(Ok(()), |property| Err(engine.uninitialised_property(property)))
    }

    /// Takes one step. `next` is the step after it, or `None` when a reference is wanted.
    pub fn step(
        &mut self,
        engine: &mut Engine,
        link: Link<'_>,
        mode: ReadMode,
        next: Option<Link<'_>>,
    ) -> PhpResult<()> {
        if mode == ReadMode::ReadWrite {
            self.require_initialised(engine)?;
        }
        // On the way to something else, PHP says nothing of a false that is behind a reference.
        let is_quiet = self.value().is_reference();
        self.follow_reference();
        match link {
            Link::Dim(_) if mode == ReadMode::Unset && self.value().kind() <= Type::False => {
                self.skip_unset(engine, is_quiet)
            }
            Link::Dim(key) if self.vivify(engine, is_quiet)? => self.enter_element(engine, key, mode),
            Link::Dim(key) => {
                let Some(object) = self.value().as_object().cloned() else {
                    let misuse = match next {
                        Some(Link::Dim(_)) => "Cannot use string offset as an array",
                        Some(Link::Property(_)) => "Cannot use string offset as an object",
                        None => "Cannot create references to/from string offsets",
                    };
                    return Err(self.not_a_container(engine, key, mode, misuse));
                };
                self.pin.take().unpin();
                self.move_to_temporary(engine.read_object_dimension(&object, key, mode)?);
                if !matches!(self.value().kind(), Type::Reference | Type::Object) {
                    engine.notice(text![
                        "Indirect modification of overloaded element of ",
                        object.class(),
                        " has no effect"
                    ])?;
                }
                Ok(())
            }
            Link::Property(_) if mode == ReadMode::Unset && self.value().as_object().is_none() => {
                self.move_to_temporary(Value::NULL);
                Ok(())
            }
            Link::Property(name) => {
                let (object, name) = self.object(engine, name, "modify")?;
                if !self.enter_property(engine, &object, &name, mode)? {
                    self.move_to_temporary(engine.read_property(&object, &name, self.scope, mode)?);
                }
                Ok(())
            }
        }
    }

    fn skip_unset(&mut self, engine: &mut Engine, is_quiet: bool) -> PhpResult<()> {
        let was_false = self.value().kind() == Type::False && !is_quiet;
        self.move_to_temporary(Value::NULL);
        if was_false { engine.deprecate("Automatic conversion of false to array is deprecated") } else { Ok(()) }
    }

    /// Assigns to the cell itself, and returns what was stored.
    #[inline]
    pub fn store(mut self, engine: &mut Engine, mut value: Value) -> PhpResult<Value> {
        if let Some(property) = self.property {
            value = engine.coerce_for_property(property, value)?;
        }
        self.follow_reference();
        if let Some(reference) = self.pin.as_reference().filter(|reference| reference.is_typed()) {
            value = engine.coerce_for_reference(reference, value)?;
        }
        unsafe { (*self.cell).replace(value.clone()) };
        Ok(value)
    }

    /// `place = value`, where `last` is the last step, if there is one. Returns the expression's value.
    pub fn assign(mut self, engine: &mut Engine, last: Option<Link<'_>>, value: Value) -> PhpResult<Value> {
        match last {
            None => self.store(engine, value),
            Some(Link::Property(name)) => {
                let (object, name) = self.object(engine, name, "assign")?;
                engine.write_property(&object, &name, self.scope, value)
            }
            Some(Link::Dim(key)) if self.vivify(engine, false)? => {
                self.enter_element(engine, key, ReadMode::Write)?;
                self.store(engine, value)
            }
            Some(Link::Dim(key)) => match (self.value().view(), key) {
                (View::Object(object), _) => {
                    let object = object.clone();
                    drop(self);
                    engine.write_object_dimension(&object, key, &value).map(|()| value)
                }
                (View::String(string), Some(key)) => {
                    let Some((index, byte)) = engine.plan_string_write(string.len(), key, &value)? else {
                        return Ok(Value::NULL);
                    };
                    let Some(string) = (unsafe { (*self.cell).as_string_mut() }) else { return Ok(Value::NULL) };
                    if index >= string.len() {
                        string.append(&vec![b' '; index + 1 - string.len()]);
                    }
                    string.make_mut()[index] = byte;
                    Ok(Str::byte_value(byte))
                }
                _ => Err(self.not_a_container(engine, key, ReadMode::Write, "")),
            },
        }
    }

    /// `place op= operand`, `++place` and their like. Returns the expression's value.
    pub fn change(mut self, engine: &mut Engine, last: Option<Link<'_>>, change: Change<'_>) -> PhpResult<Value> {
        let is_step = matches!(change, Change::Step(_));
        self.require_initialised(engine)?;
        match last {
            None => {}
            Some(Link::Property(name)) => {
                let (object, name) =
                    self.object(engine, name, if is_step { "increment/decrement" } else { "assign" })?;
                if !self.enter_property(engine, &object, &name, ReadMode::ReadWrite)? {
                    let old = engine.read_property(&object, &name, self.scope, ReadMode::Normal)?.into_dereferenced();
                    let new = match change.apply(engine, &old) {
                        // As in PHP, a value that cannot be stepped is still written back.
                        Err(_) if is_step => {
                            let refusal = engine.catch_exception()?;
                            let written = engine.write_property(&object, &name, self.scope, old);
                            let exception = written.err().map(|_| engine.catch_exception()).transpose()?;
                            let thrown = engine.throw_object(refusal);
                            return Err(exception.map_or(thrown, |exception| engine.throw_object(exception)));
                        }
                        new => new?,
                    };
                    return engine.write_property(&object, &name, self.scope, new).map(|new| change.outcome(old, new));
                }
                self.require_initialised(engine)?;
            }
            Some(Link::Dim(key)) if self.vivify(engine, is_step && self.value().is_reference())? => {
                self.enter_element(engine, key, ReadMode::ReadWrite)?
            }
            Some(link @ Link::Dim(key)) => match self.value().as_object().cloned() {
                Some(_) if is_step => self.step(engine, link, ReadMode::ReadWrite, None)?,
                Some(object) => {
                    drop(self);
                    let old = engine.read_object_dimension(&object, key, ReadMode::Normal)?.into_dereferenced();
                    let new = change.apply(engine, &old)?;
                    return engine.write_object_dimension(&object, key, &new).map(|()| new);
                }
                None => {
                    let misuse = if is_step {
                        "Cannot increment/decrement string offsets"
                    } else {
                        "Cannot use assign-op operators with string offsets"
                    };
                    return Err(self.not_a_container(engine, key, ReadMode::Write, misuse));
                }
            },
        }
        self.change_cell(engine, change)
    }

    fn change_cell(mut self, engine: &mut Engine, change: Change<'_>) -> PhpResult<Value> {
        self.follow_reference();
        // These two grow their target in place, so that a loop of them is linear. Neither changes its type.
        match (change, self.value().kind()) {
            (Change::Binary(BinaryOp::Concat, operand), Type::String) => {
                let tail = engine.to_string(operand)?;
                engine.reserve_memory(tail.len())?;
                if let Some(string) = unsafe { (*self.cell).as_string_mut() } {
                    string.append(&tail);
                    return Ok(self.value().clone());
                }
            }

            (Change::Binary(BinaryOp::Add, operand), Type::Array) => {
                if let (Some(array), Some(added)) = (unsafe { (*self.cell).as_array_mut() }, operand.as_array()) {
                    crate::operators::add_missing(array, added);
                    return Ok(self.value().clone());
                }
            }
            _ => {}
        }
        if self.is_undefined() {
            unsafe { self.cell.write(Value::NULL) };
        }
        let old = self.value().clone();
        let new = change.apply(engine, &old)?;
        if let (Change::Step(op), Type::Int, Type::Float) = (change, old.kind(), new.kind()) {
            let (verb, bound) = if Change::is_up(op) { ("increment ", "maximal") } else { ("decrement ", "minimal") };
            self.require_type(engine, TypeMask::FLOAT, |holder| {
                text!["Cannot ", verb, holder, " past its ", bound, " value"]
            })?;
        }
        self.store(engine, new).map(|new| change.outcome(old, new))
    }

    /// `&place`
    pub fn into_reference(mut self, engine: &mut Engine, last: Option<Link<'_>>) -> PhpResult<Reference> {
        if let Some(link) = last {
            self.step(engine, link, ReadMode::Write, None)?;
        }
        if let Some(reference) = self.value().as_reference() {
            return Ok(reference.clone());
        }
        if let Some(property) = self.property.filter(|_| self.is_undefined())
            && property.hint.as_ref().is_some_and(|hint| !hint.allows_null())
        {
            let kind = if property.is_static() { "static property " } else { "property " };
            return Err(engine.error(text![
                "Cannot access uninitialized non-nullable ",
                kind,
                property,
                " by reference"
            ]));
        }
        let reference = unsafe { (*self.cell).make_reference().clone() };
        self.property.inspect(|property| property.constrain(&reference, self.cell, self.pin.as_object()));
        Ok(reference)
    }

    /// `place = &reference`
    pub fn bind(mut self, engine: &mut Engine, last: Option<Link<'_>>, reference: &Reference) -> PhpResult<()> {
        match last {
            None => {}
            Some(Link::Property(name)) => {
                let (object, name) = self.object(engine, name, "modify")?;
                if !self.enter_property(engine, &object, &name, ReadMode::Write)? {
                    let is_hooked = matches!(object.class().lookup_property(&name, self.scope), Lookup::Declared(property) if property.has_hooks());
                    if !is_hooked {
                        engine.read_property(&object, &name, self.scope, ReadMode::Write)?;
                    }
                    return Err(engine.error("Cannot assign by reference to overloaded object"));
                }
            }
            Some(link) => {
                let is_object = self.value().plain().as_object().is_some();
                self.step(engine, link, ReadMode::Write, None)?;
                if is_object {
                    return Err(engine.error("Cannot assign by reference to an array dimension of an object"));
                }
            }
        }
        if let Some(property) = self.property {
            let (held, coerced) = (reference.get(), engine.coerce_for_property(property, reference.get())?);
            if let Some(holder) = typed_holders(reference).next().filter(|_| coerced.kind() != held.kind()) {
                let subject = text![
                    "Reference with value of type ",
                    crate::type_name(&held),
                    " held by property ",
                    holder.with_type()
                ];
                return Err(engine.type_error(text![
                    subject,
                    " is not compatible with property ",
                    property.with_type()
                ]));
            }
            reference.replace(coerced);
            self.value().as_reference().inspect(|old| old.remove_type_source(self.cell as usize));
            property.constrain(reference, self.cell, self.pin.as_object());
        }
        unsafe { (*self.cell).replace(reference.into()) };
        Ok(())
    }

    /// `unset(place)`
    pub fn unset(mut self, engine: &mut Engine, last: Option<Link<'_>>) -> PhpResult<()> {
        let Some(link) = last else {
            unsafe { (*self.cell).take() };
            return Ok(());
        };
        self.follow_reference();
        match (link, self.value().kind()) {
            (Link::Property(name), Type::Object) => {
                let (object, name) = self.object(engine, name, "unset")?;
                engine.unset_property(&object, &name, self.scope)
            }
            (Link::Property(_) | Link::Dim(None), _) => Ok(()),
            (Link::Dim(Some(key)), Type::Array) => engine.with_key(key, KeyUse::Unset, |_, key| {
                unsafe { (*self.cell).as_array_mut() }.and_then(|array| array.remove(key));
                Ok(())
            }),
            (Link::Dim(Some(key)), kind) => match self.value().as_object().cloned() {
                Some(object) => engine.unset_object_dimension(&object, key),
                None if kind <= Type::False => self.skip_unset(engine, false),
                None if kind == Type::String => Err(engine.error("Cannot unset string offsets")),
                None => Err(self.not_a_container(engine, Some(key), ReadMode::Unset, "")),
            },
        }
    }
}
