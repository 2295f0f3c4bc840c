//! Variables and places: reading them, and walking to them in order to write.

use opline_bytecode::{Base, Cv, Instruction, Operand, Place, StaticId, Step};
use opline_runtime::access::{Change, Cursor, Link, ReadMode};
use opline_runtime::{Engine, PhpResult, Reference, Str, Value, text};

use super::Executor;

impl Executor<'_> {
    fn cursor_at(&self, cell: *mut Value) -> Cursor {
        // SAFETY: callers pass cells of this frame or of a symbol table, which outlive the instruction.
        unsafe { Cursor::at(cell, self.code.function.scope) }
    }

    pub(super) fn assign_variable(&mut self, variable: Cv, value: Value) -> PhpResult<Value> {
        self.cursor_at(self.frame.cell(variable.0)).store(self.engine, value)
    }

    pub(super) fn read_base(&mut self, base: Base, quiet: bool) -> PhpResult<Value> {
        let mode = ReadMode::quiet_if(quiet);
        let (name, value) = match base {
            Base::Cv(variable) => return self.read_in(Operand::Cv(variable), mode),
            Base::Tmp(temporary) => return self.read(Operand::Tmp(temporary)),
            Base::This if quiet => return Ok(self.frame.this().into()),
            Base::This => return self.read(Operand::This),
            Base::Static { class, name } => {
                let (class, name) = (self.class(class)?, self.read_string(name)?);
                return self.engine.read_static_property(class, &name, self.code.function.scope, quiet);
            }
            Base::Named(name) => {
                let name = self.read_string(name)?;
                let this = self.frame.this().filter(|_| *name == *b"this").map(Value::from);
                let value = self.engine.symbols_of(self.frame).get(&name).or(this);
                (name, value)
            }
            Base::Global(_) | Base::Superglobal(_) => {
                let name = self.global_name(base)?;
                let value = self.engine.globals.get(&name);
                (name, value)
            }
        };
        if value.is_none() && !quiet {
            self.undefined_named(base, &name)?;
        }
        Ok(value.unwrap_or_default().into_dereferenced())
    }

    fn global_name(&mut self, base: Base) -> PhpResult<Str> {
        let name = match base {
            Base::Superglobal(name) => self.name(name).clone(),
            Base::Global(name) => self.read_string(name)?,
            _ => Str::empty(),
        };
        if name.starts_with(b"_") {
            self.engine.superglobal(&name);
        }
        Ok(name)
    }

    fn undefined_named(&mut self, base: Base, name: &Str) -> PhpResult<()> {
        let kind = if matches!(base, Base::Named(_)) { "variable $" } else { "global variable $" };
        self.engine.warn(text!["Undefined ", kind, name])
    }

    fn base_cursor(&mut self, place: &Place, mode: ReadMode) -> PhpResult<Cursor> {
        let scope = self.code.function.scope;
        let is_direct = place.path.is_empty();
        // Writing a property of nothing fails anyway, and unsetting something inside nothing still mentions it.
        let is_inside = matches!(place.path.first(), Some(Step::Dim(_))) || place.path.len() > 1;
        let warns =
            mode == ReadMode::ReadWrite || mode == ReadMode::Unset && is_inside && matches!(place.base, Base::Cv(_));
        let (name, cell) = match place.base {
            Base::Cv(variable) => {
                if warns && self.cell(variable.0).is_undefined() {
                    self.undefined_variable(variable)?;
                }
                return Ok(self.cursor_at(self.frame.cell(variable.0)));
            }
            Base::This => {
                self.this().map(|this| Value::from(this).unpin())?;
                // A path starts with the object itself, so nothing can overwrite the header.
                return Ok(if is_direct {
                    Cursor::on(self.frame.this().into(), scope)
                } else {
                    self.cursor_at(self.frame.address().cast())
                });
            }
            Base::Tmp(temporary) => return Ok(Cursor::on(self.take(temporary), scope)),
            Base::Static { class, name } => {
                let (class, name) = (self.class(class)?, self.read_string(name)?);
                if is_direct && mode == ReadMode::Unset {
                    return Err(self.engine.error(text!["Attempt to unset static property ", class, "::$", name]));
                }
                let property =
                    self.engine.static_property(class, &name, scope, false)?.ok_or(opline_runtime::Thrown)?;
                let is_assigned =
                    is_direct && matches!(self.code.instruction(self.index), Instruction::AssignPlace { .. });
                return Cursor::on_static(self.engine, property, scope, is_assigned, !is_direct);
            }
            Base::Named(name) => {
                let name = self.read_string(name)?;
                if *name == *b"this" && is_direct {
                    return Err(self.engine.error(if mode == ReadMode::Unset {
                        "Cannot unset $this"
                    } else {
                        "Cannot re-assign $this"
                    }));
                }
                let cell = self.engine.symbols_of(self.frame).cell(&name);
                (name, cell)
            }
            Base::Global(_) | Base::Superglobal(_) => {
                let name = self.global_name(place.base)?;
                let cell = self.engine.globals.cell(&name);
                (name, cell)
            }
        };
        let cursor = self.cursor_at(cell);
        if warns && cursor.is_undefined() {
            self.undefined_named(place.base, &name)?;
        }
        Ok(cursor)
    }

    fn key(&mut self, step: Step) -> PhpResult<Value> {
        match step {
            Step::Dim(key) | Step::Property(key) => self.read(key),
            Step::Append => Ok(Value::NULL),
        }
    }

    /// Walks all but the last step of a place, which `finish` receives.
    #[inline]
    pub(super) fn walk<R>(
        &mut self,
        place: &Place,
        mode: ReadMode,
        finish: impl FnOnce(&mut Engine, Cursor, Option<Link<'_>>) -> PhpResult<R>,
    ) -> PhpResult<R> {
        let (cursor, key) = self.walk_to_last(place, mode)?;
        finish(self.engine, cursor, place.path.last().map(|&step| link(step, &key)))
    }

    fn walk_to_last(&mut self, place: &Place, mode: ReadMode) -> PhpResult<(Cursor, Value)> {
        let mut cursor = self.base_cursor(place, mode)?;
        for pair in place.path.windows(2) {
            let key = self.key(pair[0])?;
            cursor.step(self.engine, link(pair[0], &key), mode, Some(link(pair[1], &key)))?;
        }
        Ok((cursor, place.path.last().map(|&step| self.key(step)).transpose()?.unwrap_or_default()))
    }

    pub(super) fn read_place(&mut self, place: &Place) -> PhpResult<Value> {
        let mut value = self.read_base(place.base, false)?;
        for &step in &place.path {
            let key = self.key(step)?;
            value = match step {
                Step::Dim(_) => self.engine.read_dimension(&value, &key, ReadMode::Normal)?,
                Step::Property(_) => {
                    self.engine.read_property_of(&value, &key, self.code.function.scope, ReadMode::Normal)?
                }
                Step::Append => return Err(self.engine.error("Cannot use [] for reading")),
            };
        }
        Ok(value)
    }

    pub(super) fn change(&mut self, place: &Place, change: Change<'_>) -> PhpResult<Value> {
        self.walk(place, ReadMode::ReadWrite, |engine, cursor, last| cursor.change(engine, last, change))
    }

    pub(super) fn reference_to(&mut self, place: &Place) -> PhpResult<Reference> {
        self.walk(place, ReadMode::Write, |engine, cursor, last| cursor.into_reference(engine, last))
    }

    pub(super) fn assign_reference(&mut self, place: &Place, source: Operand) -> PhpResult<Value> {
        match self.read_keeping_reference(source)?.into_reference() {
            Ok(reference) => {
                self.walk(place, ReadMode::Write, |engine, cursor, last| cursor.bind(engine, last, &reference))?;
                Ok(reference.get())
            }
            Err(value) => {
                self.walk(place, ReadMode::Write, |engine, mut cursor, last| {
                    // An element is made before the notice, and so its errors come first.
                    let element = last.filter(|link| matches!(link, Link::Dim(_)));
                    element.map_or(Ok(()), |link| cursor.step(engine, link, ReadMode::Write, None))?;
                    engine.notice("Only variables should be assigned by reference")?;
                    cursor.assign(engine, last.filter(|_| element.is_none()), value)
                })
            }
        }
    }

    /// An element of a destructuring by reference.
    pub(super) fn list_reference(&mut self, container: Operand, key: Operand) -> PhpResult<Reference> {
        let (container, key) = (self.peek_exactly(container)?, self.read(key)?);
        if container.is_reference() {
            return Cursor::on(container, self.code.function.scope)
                .into_reference(self.engine, Some(Link::Dim(Some(&key))));
        }
        self.engine.notice("Attempting to set reference to non referenceable value")?;
        self.engine.read_list_element(&container, &key).map(Reference::new)
    }

    /// Binds a static variable if it has a value or is given one, and tells whether it did.
    pub(super) fn bind_static(&mut self, variable: Cv, index: StaticId, initial: Option<Value>) -> bool {
        let function = self.code.function;
        let closure = self.frame.closure().filter(|_| function.is_closure());
        let own = closure.as_ref().and_then(|closure| self.engine.as_closure(closure));
        let mut statics = own.map_or(&function.statics, |closure| &closure.statics).borrow_mut();
        statics.resize(self.code.body.stored.statics.len(), Value::UNDEFINED);
        let held = &mut statics[index.0 as usize];
        match initial {
            Some(initial) if held.is_undefined() => *held = initial,
            None if held.is_undefined() => return false,
            _ => {}
        }
        let reference = Value::from(held.make_reference());
        drop(statics);
        self.cell(variable.0).replace(reference);
        true
    }
}

fn link(step: Step, key: &Value) -> Link<'_> {
    match step {
        Step::Dim(_) => Link::Dim(Some(key)),
        Step::Append => Link::Dim(None),
        Step::Property(_) => Link::Property(key),
    }
}
