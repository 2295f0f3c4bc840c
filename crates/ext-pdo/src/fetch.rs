//! The fetch modes, which turn a row into a PHP value.

use std::rc::Rc;

use opline_runtime::access::KeyUse;
use opline_runtime::{
    Array, Callee, Class, Edges, Engine, Handlers, Key, Object, ObjectExt, Payload, PhpResult, Str, Value, text,
};

use crate::connection::{Preferences, preferences};
use crate::driver::{Cursor, Failure, Outcome};
use crate::statement::{self, Binding, statement};

const LAZY: i64 = 1;
const ASSOCIATIVE: i64 = 2;
const NUMBERED: i64 = 3;
pub(crate) const BOTH: i64 = 4;
const OBJECT: i64 = 5;
const BOUND: i64 = 6;
const COLUMN: i64 = 7;
pub(crate) const CLASS: i64 = 8;
const INTO: i64 = 9;
const FUNCTION: i64 = 10;
const NAMED: i64 = 11;
const KEY_PAIR: i64 = 12;

const MODE: i64 = 0x1f;
const GROUP: i64 = 32;
const UNIQUE: i64 = 64;
const CLASS_FROM_ROW: i64 = 128;
const PROPERTIES_LATE: i64 = 256;

pub(crate) const ROW_HANDLERS: Handlers = Handlers {
    read_property: Some(|engine, this, name, _| Ok(Some(lazy_field(engine, this, &name.into()).into()))),
    read_dimension: Some(|engine, this, key, _| Ok(Some(key.and_then(|key| lazy_field(engine, this, key)).into()))),
    has_property: Some(|engine, this, name, presence| {
        lazy_field(engine, this, &name.into()).map(|value| presence.holds_for(engine, &value)).transpose()
    }),
    has_dimension: Some(|engine, this, key, presence| {
        lazy_field(engine, this, key).map_or(Ok(false), |value| presence.holds_for(engine, &value)).map(Some)
    }),
    write_property: Some(|engine, _, _, _| Err(engine.error("Cannot write to PDORow property"))),
    write_dimension: Some(|engine, _, _, _| Err(engine.error("Cannot write to PDORow offset"))),
    properties: Some(|engine, this, _| Ok(this.payload::<LazyRow>(engine).map(|row| row.named.clone()))),
    refuses_new: Some("You may not create a PDORow manually"),
    ..Handlers::OPAQUE
};

struct LazyRow {
    named: Array,
    numbered: Array,
}

impl Payload for LazyRow {}

fn lazy_field(engine: &Engine, this: &Object, key: &Value) -> Option<Value> {
    let (row, key) = (this.payload::<LazyRow>(engine)?, Key::from_value(key)?);
    row.numbered.get(key).or(row.named.get(key)).cloned()
}

/// A fetch mode, with its arguments.
#[derive(Clone, Default)]
pub(crate) struct Style {
    mode: i64,
    column: Option<i64>,
    class: Option<&'static Class>,
    arguments: Array,
    target: Option<Object>,
    callee: Option<Callee>,
}

fn check_mode(engine: &mut Engine, mode: i64, number: u32, is_for_all: bool) -> PhpResult<()> {
    let complaint = match mode & MODE {
        _ if mode & MODE > KEY_PAIR || mode & !0x3ff != 0 => "must be a bitmask of PDO::FETCH_* constants",
        FUNCTION if !is_for_all => "PDO::FETCH_FUNC can only be used with PDOStatement::fetchAll()",
        LAZY if is_for_all => "PDO::FETCH_LAZY cannot be used with PDOStatement::fetchAll()",
        INTO if is_for_all => "PDO::FETCH_INTO cannot be used with PDOStatement::fetchAll()",
        _ => return Ok(()),
    };
    Err(engine.argument_value_error(number, complaint))
}

impl Style {
    pub fn plain(mode: i64) -> Self {
        Self { mode, ..Self::default() }
    }

    pub fn column(column: i64) -> Self {
        Self { column: Some(column), ..Self::plain(COLUMN) }
    }

    pub fn instances(
        engine: &mut Engine,
        mode: i64,
        class: Option<&'static Class>,
        arguments: &Array,
        number: u32,
    ) -> PhpResult<Self> {
        if !arguments.is_empty() && class.is_some_and(|class| class.magic.construct.is_none()) {
            return Err(engine.argument_value_error(
                number,
                "must be empty when class provided in argument #1 ($class) does not have a constructor",
            ));
        }
        Ok(Self { class, arguments: arguments.clone(), ..Self::plain(mode) })
    }

    pub fn edges(&self, edges: &mut Edges<'_>) {
        edges.array(&self.arguments);
        self.target.iter().for_each(|target| edges.object(target));
    }

    pub fn in_mode(self, engine: &mut Engine, mode: i64) -> PhpResult<Self> {
        check_mode(engine, mode, 1, false).map(|()| if mode == 0 { self } else { Self { mode, ..self } })
    }

    pub fn chosen(engine: &mut Engine, mode: i64, arguments: &[Value], number: u32) -> PhpResult<Self> {
        check_mode(engine, mode, number, false)?;
        let least = usize::from(matches!(mode & MODE, COLUMN | CLASS | INTO) && mode & CLASS_FROM_ROW == 0);
        Self::with_arguments(engine, mode, arguments, number, least)
    }

    pub fn for_all(self, engine: &mut Engine, mode: i64, arguments: &[Value]) -> PhpResult<Self> {
        check_mode(engine, mode, 1, true)?;
        let chosen = Self::with_arguments(engine, mode, arguments, 1, usize::from(mode & MODE == FUNCTION))?;
        Ok(if mode & MODE == 0 { Self { mode: self.mode | mode, ..self } } else { chosen })
    }

    fn with_arguments(
        engine: &mut Engine,
        mode: i64,
        arguments: &[Value],
        number: u32,
        least: usize,
    ) -> PhpResult<Self> {
        let most =
            usize::from(matches!(mode & MODE, COLUMN | CLASS | INTO | FUNCTION)) + usize::from(mode & MODE == CLASS);
        if !(least..=most).contains(&arguments.len()) {
            let (bound, count) = if arguments.len() < least { ("at least", least) } else { ("at most", most) };
            let (name, count) = (
                engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default(),
                count + number as usize,
            );
            let expected = text![
                if least == most { "exactly" } else { bound },
                " ",
                count,
                if count == 1 { " argument" } else { " arguments" }
            ];
            let given = arguments.len() + number as usize;
            return Err(engine.throw(
                "ArgumentCountError",
                text![name, "() expects ", expected, " for the fetch mode provided, ", given, " given"],
            ));
        }
        let (plain, number) = (Self::plain(mode), number + 1);
        let Some(first) = arguments.first() else { return Ok(plain) };
        match mode & MODE {
            COLUMN => match first.as_int() {
                Some(column @ 0..) => Ok(Self { column: Some(column), ..plain }),
                Some(_) => Err(engine.argument_value_error(number, "must be greater than or equal to 0")),
                None => Err(engine.argument_type_mismatch(number, "int", first)),
            },
            INTO => Ok(Self {
                target: Some(
                    first.as_object().ok_or_else(|| engine.argument_type_mismatch(number, "object", first))?.clone(),
                ),
                ..plain
            }),
            FUNCTION if first.is_null() => Err(engine.argument_type_error(number, "must be a callable, null given")),
            FUNCTION => match engine.resolve_callable(first)? {
                Ok(callee) => Ok(Self { callee: Some(callee), ..plain }),
                Err(reason) => Err(engine.type_error(reason)),
            },
            _ => {
                let name = first.as_string().ok_or_else(|| engine.argument_type_mismatch(number, "string", first))?;
                let class = engine
                    .find_class(name)?
                    .ok_or_else(|| engine.argument_type_error(number, "must be a valid class"))?;
                let given = arguments.get(1).filter(|given| !given.is_null());
                let given = given
                    .map(|given| {
                        given.as_array().ok_or_else(|| engine.argument_type_mismatch(number + 1, "?array", given))
                    })
                    .transpose()?;
                Self::instances(engine, mode, Some(class), &given.cloned().unwrap_or_default(), number + 1)
            }
        }
    }
}

/// The results of a statement.
pub(crate) struct Rows {
    cursor: Rc<dyn Cursor>,
    names: Option<Rc<[Str]>>,
    bound: Vec<Binding>,
    preferences: Preferences,
    sql: Value,
}

impl Rows {
    pub fn of(engine: &mut Engine, this: &Object) -> PhpResult<Self> {
        let prepared = statement(engine, this)?;
        let (cursor, names, bound) =
            (prepared.cursor.clone(), prepared.columns.clone(), prepared.bound_columns.clone());
        let database = prepared.database.clone();
        Ok(Self { cursor, names, bound, preferences: preferences(engine, &database), sql: this.slot(0) })
    }

    fn names(&self) -> &[Str] {
        self.names.as_deref().unwrap_or_default()
    }

    fn value(&self, engine: &mut Engine, index: usize) -> PhpResult<Value> {
        let value = self.cursor.column(index);
        Ok(match self.preferences.nulls {
            1 if value.as_string().is_some_and(|text| text.is_empty()) => Value::NULL,
            2 if value.is_null() => "".into(),
            _ if self.preferences.stringifies && !value.is_null() => engine.to_string(&value)?.into(),
            _ => value,
        })
    }

    fn advance(&self, engine: &mut Engine) -> Outcome<bool> {
        if self.names.is_none() || !self.cursor.advance(engine)? {
            return Ok(false);
        }
        for Binding { key, value: variable, kind } in &self.bound {
            let index = key
                .as_int()
                .map(|index| index as usize)
                .or_else(|| self.names().iter().position(|name| Some(name) == key.as_string()));
            let Some((index, variable)) = index.zip(variable.as_reference()) else { continue };
            let value = self.checked_value(engine, index as i64)?;
            let value = match *kind {
                _ if value.is_null() => value,
                statement::NULL => Value::NULL,
                statement::INT => engine.to_int(&value)?.into(),
                statement::BOOL => engine.to_bool(&value)?.into(),
                statement::LARGE_OBJECT if !self.preferences.stringifies => {
                    let stream = engine.call_builtin_named("fopen", &mut ["php://memory".into(), "r+".into()])?;
                    engine.call_builtin_named("fwrite", &mut [stream.clone(), value])?;
                    engine.call_builtin_named("rewind", &mut [stream.clone()]).map(|_| stream)?
                }
                _ => engine.to_string(&value)?.into(),
            };
            engine.assign_reference(variable, value)?;
        }
        Ok(true)
    }

    fn checked_value(&self, engine: &mut Engine, column: i64) -> PhpResult<Value> {
        match usize::try_from(column) {
            Ok(index) if index < self.names().len() => self.value(engine, index),
            Ok(_) => Err(engine.throw("ValueError", "Invalid column index")),
            Err(_) => Err(engine.throw("ValueError", "Column index must be greater than or equal to 0")),
        }
    }

    pub fn next(&self, engine: &mut Engine, style: &Style) -> Outcome<Option<Value>> {
        self.advance(engine)?.then(|| self.shape(engine, style, 0)).transpose()
    }

    pub fn gather(&self, engine: &mut Engine, style: &Style, all: &mut Array) -> Outcome<()> {
        let is_keyed = style.mode & (GROUP | UNIQUE) != 0;
        while self.advance(engine)? {
            if style.mode & MODE == KEY_PAIR {
                self.add_pair(engine, all)?;
            } else if is_keyed {
                let key = self.checked_value(engine, 0).and_then(|key| engine.to_string(&key))?;
                let (row, cell) = (self.shape(engine, style, 1)?, all.entry(Key::normalized(&key)));
                match cell.as_array_mut() {
                    _ if style.mode & UNIQUE != 0 => *cell = row,
                    Some(group) => drop(group.push(row)),
                    None => *cell = Array::from_iter([row]).into(),
                }
            } else {
                all.push(self.shape(engine, style, 0)?);
            }
            engine.reserve_memory(0)?;
        }
        Ok(())
    }

    fn add_pair(&self, engine: &mut Engine, pairs: &mut Array) -> Outcome<()> {
        if self.names().len() != 2 {
            return Err(Failure::Usage(
                "HY000",
                "PDO::FETCH_KEY_PAIR fetch mode requires the result set to contain exactly 2 columns.",
            ));
        }
        let (key, value) = (self.value(engine, 0)?, self.value(engine, 1)?);
        let key = if key.as_int().is_some() { key } else { engine.to_string(&key)?.into() };
        Ok(engine.with_key(&key, KeyUse::Access, |_, key| {
            pairs.set(key, value);
            Ok(())
        })?)
    }

    fn array(&self, engine: &mut Engine, mode: i64, first: usize) -> PhpResult<Array> {
        let count = self.names().len();
        let mut row = if mode == NUMBERED { Array::with_capacity(count) } else { Array::table_with_capacity(count) };
        for (index, name) in self.names().iter().enumerate().skip(first) {
            let value = self.value(engine, index)?;
            match mode {
                NUMBERED => drop(row.push(value)),
                NAMED if let Some(earlier) = row.get_mut(name) => match earlier.as_array_mut() {
                    Some(values) => drop(values.push(value)),
                    None => *earlier = Array::from_iter([earlier.take(), value]).into(),
                },
                BOTH => {
                    row.set(Key::normalized(name), &value);
                    if row.get(index as i64).is_none() {
                        row.set(index as i64, value);
                    }
                }
                _ => row.set(Key::normalized(name), value),
            }
        }
        Ok(row)
    }

    fn fill(&self, engine: &mut Engine, object: &Object, first: usize) -> PhpResult<()> {
        for (name, value) in &self.array(engine, ASSOCIATIVE, first)? {
            engine.write_property(object, &name.to_str(), Some(object.class()), value.clone())?;
        }
        Ok(())
    }

    fn instance(&self, engine: &mut Engine, style: &Style, mut first: usize) -> PhpResult<Object> {
        let mut class = style.class.filter(|_| style.mode & MODE == CLASS);
        if style.mode & CLASS_FROM_ROW != 0 {
            let name = self.checked_value(engine, first as i64).and_then(|name| engine.to_string(&name))?;
            (class, first) = (engine.find_class(&name)?, first + 1);
        }
        let class = class.map_or_else(|| engine.builtin_class("stdClass"), Ok)?;
        let (object, is_late) = (engine.instantiate(class)?, style.mode & PROPERTIES_LATE != 0);
        if !is_late {
            self.fill(engine, &object, first)?;
        }
        if let Some(constructor) = class.magic.construct {
            engine.call_with_array(&Callee::method(constructor, &object), &style.arguments)?;
        }
        if is_late { self.fill(engine, &object, first).map(|()| object) } else { Ok(object) }
    }

    /// The current row, from column `first` on.
    fn shape(&self, engine: &mut Engine, style: &Style, first: usize) -> Outcome<Value> {
        Ok(match (style.mode & MODE, &style.target, &style.callee) {
            (BOUND, ..) => Value::TRUE,
            (COLUMN, ..) => self.checked_value(engine, style.column.unwrap_or(first as i64))?,
            (OBJECT | CLASS, ..) => self.instance(engine, style, first)?.into(),
            (INTO, Some(target), _) => self.fill(engine, target, first).map(|()| target.into())?,
            (INTO, None, _) => return Err(Failure::Usage("HY000", "No fetch-into object specified.")),
            (FUNCTION, _, Some(callee)) => {
                self.array(engine, NUMBERED, first).and_then(|row| engine.call_with_array(callee, &row))?
            }
            (KEY_PAIR, ..) => {
                let mut pair = Array::new();
                self.add_pair(engine, &mut pair).map(|()| pair.into())?
            }
            (LAZY, ..) => {
                let mut named = Array::new();
                named.set_named("queryString", &self.sql);
                self.array(engine, ASSOCIATIVE, 0)?.iter().for_each(|(name, value)| named.set(name, value));
                let (class, numbered) = (engine.builtin_class("PDORow")?, self.array(engine, NUMBERED, 0)?);
                engine.allocate_object_with(class, LazyRow { named, numbered })?.into()
            }
            (mode, ..) => self.array(engine, mode, first)?.into(),
        })
    }
}
