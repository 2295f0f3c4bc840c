//! `PDOStatement`: its parameters, its execution and its walk.

use std::cell::Cell;
use std::rc::Rc;

use opline_runtime::{Array, Class, Edges, Engine, Handlers, Iteration, Key, Object, ObjectExt, Payload, PhpResult};
use opline_runtime::{Reference, Str, Thrown, Value, ValueCell, text};

use crate::connection::preferences;
use crate::driver::{Cursor, Failure, Outcome, Parameter};
use crate::errors::{Status, report};
use crate::fetch::{self, Rows, Style};

pub(crate) const NULL: i64 = 0;
pub(crate) const INT: i64 = 1;
pub(crate) const STRING: i64 = 2;
pub(crate) const LARGE_OBJECT: i64 = 3;
pub(crate) const BOOL: i64 = 5;

pub(crate) const PDO_STATEMENT_HANDLERS: Handlers =
    Handlers { is_cloneable: false, is_serializable: false, ..Handlers::ORDINARY };
pub(crate) const PDO_ROW_HANDLERS: Handlers = fetch::ROW_HANDLERS;

#[derive(Clone)]
pub(crate) struct Binding {
    /// A position from 0, or a name.
    pub key: Value,
    /// A reference, if a variable was bound.
    pub value: Value,
    pub kind: i64,
}

pub(crate) struct Statement {
    pub cursor: Rc<dyn Cursor>,
    pub database: Object,
    pub style: Style,
    /// The columns' names, once it has been executed.
    pub columns: Option<Rc<[Str]>>,
    pub bound_columns: Vec<Binding>,
    parameters: Vec<Binding>,
    row_count: i64,
    status: Status,
}

impl Payload for Statement {
    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.database);
        self.style.edges(edges);
        self.parameters.iter().chain(&self.bound_columns).for_each(|binding| edges.value(&binding.value));
    }
}

pub(crate) fn create(
    engine: &mut Engine,
    class: &'static Class,
    database: &Object,
    sql: &Str,
    cursor: Rc<dyn Cursor>,
) -> PhpResult<Object> {
    let statement = Statement {
        cursor,
        database: database.clone(),
        style: Style::plain(preferences(engine, database).fetch_mode),
        columns: None,
        bound_columns: Vec::new(),
        parameters: Vec::new(),
        row_count: 0,
        status: Status::default(),
    };
    let object = engine.allocate_object_with(class, statement)?;
    object.replace_slot(0, sql.into());
    Ok(object)
}

pub(crate) fn statement<'a>(engine: &'a mut Engine, this: &'a Object) -> PhpResult<&'a mut Statement> {
    if this.payload::<Statement>(engine).is_none() {
        return Err(engine.error(text![this.class(), " object is uninitialized"]));
    }
    this.payload_mut(engine).ok_or(Thrown)
}

fn conclude<T>(engine: &mut Engine, this: &Object, outcome: Outcome<T>) -> PhpResult<Option<T>> {
    let statement = statement(engine, this)?;
    statement.status = Status::of(&outcome);
    let database = statement.database.clone();
    report(engine, preferences(engine, &database).error_mode, outcome)
}

fn binding(engine: &mut Engine, key: &Value, value: Value, kind: i64) -> PhpResult<Binding> {
    let key = match (key.as_int(), key.as_string()) {
        (Some(..1), _) => return Err(engine.argument_value_error(1, "must be greater than or equal to 1")),
        (Some(number), _) => (number - 1).into(),
        (_, Some(name)) if name.is_empty() => return Err(engine.argument_value_error(1, "must not be empty")),
        _ => key.clone(),
    };
    Ok(Binding { key, value, kind: kind & 0xffff })
}

fn with_colon(key: Value) -> Value {
    key.as_string().filter(|name| !name.starts_with(b":")).map(|name| Str::concat(&[b":", name]).into()).unwrap_or(key)
}

fn replace_binding(bindings: &mut Vec<Binding>, binding: Binding) {
    // Positional parameters usually arrive in order, where a search would be quadratic.
    let position = binding.key.as_int().map(|position| position as usize);
    let is_same =
        |other: &Binding| opline_runtime::operators::identical_quickly(&other.key, &binding.key) == Some(true);
    let found =
        position.filter(|&at| bindings.get(at).is_some_and(is_same)).or_else(|| bindings.iter().position(is_same));
    match found {
        Some(at) => bindings[at] = binding,
        None => bindings.push(binding),
    }
}

fn bind(engine: &mut Engine, this: &Object, key: &Value, value: Value, kind: i64) -> PhpResult<bool> {
    let binding = binding(engine, key, value, kind)?;
    replace_binding(&mut statement(engine, this)?.parameters, Binding { key: with_colon(binding.key), ..binding });
    Ok(true)
}

pub(crate) fn bind_value(engine: &mut Engine, this: &Object, key: &Value, value: &Value, kind: i64) -> PhpResult<bool> {
    let value =
        if kind & 0xffff == STRING && !value.is_null() { engine.to_string(value)?.into() } else { value.clone() };
    bind(engine, this, key, value, kind)
}

pub(crate) fn bind_param(
    engine: &mut Engine,
    this: &Object,
    key: &Value,
    variable: &Reference,
    kind: i64,
    _length: i64,
    _options: &Value,
) -> PhpResult<bool> {
    bind(engine, this, key, variable.into(), kind)
}

pub(crate) fn bind_column(
    engine: &mut Engine,
    this: &Object,
    key: &Value,
    variable: &Reference,
    kind: i64,
    _length: i64,
    _options: &Value,
) -> PhpResult<bool> {
    let binding = binding(engine, key, variable.into(), kind)?;
    replace_binding(&mut statement(engine, this)?.bound_columns, binding);
    Ok(true)
}

fn parameter(engine: &mut Engine, binding: &Binding) -> PhpResult<Parameter> {
    let value = binding.value.dereferenced();
    Ok(match binding.kind {
        _ if value.is_null() => Parameter::Null,
        NULL => Parameter::Null,
        INT | BOOL => Parameter::Int(engine.to_int(&value)?),
        LARGE_OBJECT if value.as_resource().is_some() => {
            let contents = engine.call_builtin_named("stream_get_contents", &mut [value])?;
            Parameter::Blob(engine.to_string(&contents)?)
        }
        LARGE_OBJECT => Parameter::Blob(engine.to_string(&value)?),
        _ => Parameter::Text(engine.to_string(&value)?),
    })
}

pub(crate) fn run(engine: &mut Engine, this: &Object) -> Outcome<()> {
    let prepared = statement(engine, this)?;
    let (cursor, database, bindings) =
        (prepared.cursor.clone(), prepared.database.clone(), prepared.parameters.clone());
    cursor.close()?;
    for binding in &bindings {
        cursor.bind(&binding.key, parameter(engine, binding)?)?;
    }
    let (changes, case) = (cursor.execute(engine)?, preferences(engine, &database).case);
    let name = |index| match case {
        1 => cursor.column_name(index).to_ascii_uppercase().into(),
        2 => cursor.column_name(index).to_lowercase(),
        _ => cursor.column_name(index),
    };
    let prepared = statement(engine, this)?;
    prepared.row_count = changes.unwrap_or(prepared.row_count);
    if prepared.columns.as_ref().is_none_or(|columns| columns.len() != cursor.column_count()) {
        prepared.columns = Some((0..cursor.column_count()).map(name).collect());
    }
    Ok(())
}

pub(crate) fn execute(engine: &mut Engine, this: &Object, parameters: Option<&Array>) -> PhpResult<bool> {
    if let Some(parameters) = parameters {
        let bind = |(key, value): (Key<'_>, &Value)| Binding {
            key: with_colon(key.to_value()),
            value: value.dereferenced(),
            kind: STRING,
        };
        statement(engine, this)?.parameters = parameters.iter().map(bind).collect();
    }
    let executed = run(engine, this);
    Ok(conclude(engine, this, executed)?.is_some())
}

pub(crate) fn close_cursor(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    let closed = statement(engine, this)?.cursor.close();
    Ok(conclude(engine, this, closed)?.is_some())
}

pub(crate) fn column_count(engine: &mut Engine, this: &Object) -> PhpResult<usize> {
    Ok(statement(engine, this)?.columns.as_ref().map_or(0, |columns| columns.len()))
}

pub(crate) fn debug_dump_params(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    let (parameters, sql) = (&statement(engine, this)?.parameters, this.slot(0).into_string().unwrap_or_default());
    let mut dump = text!["SQL: [", sql.len(), "] ", sql, "\nParams:  ", parameters.len(), "\n"];
    for Binding { key, kind, .. } in parameters {
        let (name, position) = (key.as_string().cloned().unwrap_or_default(), key.as_int());
        let heading = position
            .map_or_else(|| text!["Name: [", name.len(), "] ", name], |position| text!["Position #", position, ":"]);
        let details = text![
            "\nparamno=",
            position.unwrap_or(-1),
            "\nname=[",
            name.len(),
            "] \"",
            name,
            "\"\nis_param=1\nparam_type=",
            kind
        ];
        dump.extend(text!["Key: ", heading, details, "\n"]);
    }
    engine.echo(&dump)
}

pub(crate) fn error_code(engine: &mut Engine, this: &Object) -> PhpResult<Option<&'static str>> {
    Ok(Some(statement(engine, this)?.status.state).filter(|state| !state.is_empty()))
}

pub(crate) fn error_info(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    Ok(statement(engine, this)?.status.info())
}

fn next_row(engine: &mut Engine, this: &Object, style: &Style) -> PhpResult<Option<Value>> {
    let row = Rows::of(engine, this)?.next(engine, style);
    Ok(conclude(engine, this, row)?.flatten())
}

pub(crate) fn fetch(
    engine: &mut Engine,
    this: &Object,
    mode: i64,
    _orientation: i64,
    _offset: i64,
) -> PhpResult<Value> {
    let style = statement(engine, this)?.style.clone().in_mode(engine, mode)?;
    Ok(next_row(engine, this, &style)?.unwrap_or(Value::FALSE))
}

pub(crate) fn fetch_all(engine: &mut Engine, this: &Object, mode: i64, arguments: &[Value]) -> PhpResult<Array> {
    let current = statement(engine, this)?.style.clone();
    let (style, mut all) = (current.for_all(engine, mode, arguments)?, Array::new());
    let fetched = Rows::of(engine, this)?.gather(engine, &style, &mut all);
    conclude(engine, this, fetched).map(|_| all)
}

pub(crate) fn fetch_column(engine: &mut Engine, this: &Object, column: i64) -> PhpResult<Value> {
    Ok(next_row(engine, this, &Style::column(column))?.unwrap_or(Value::FALSE))
}

pub(crate) fn fetch_object(
    engine: &mut Engine,
    this: &Object,
    class: Option<&[u8]>,
    arguments: &Array,
) -> PhpResult<Option<Value>> {
    let name = class.unwrap_or(b"stdClass");
    let class = engine
        .find_class(name)?
        .ok_or_else(|| engine.argument_type_error(1, text!["must be a valid class name, ", name, " given"]))?;
    let style = Style::instances(engine, fetch::CLASS, Some(class), arguments, 2)?;
    next_row(engine, this, &style)
}

pub(crate) fn get_attribute(engine: &mut Engine, this: &Object, attribute: i64) -> PhpResult<Value> {
    const EMULATE_PREPARES: i64 = 20;
    let value = statement(engine, this)?
        .cursor
        .attribute(attribute)
        .or((attribute == EMULATE_PREPARES).then_some(Value::FALSE));
    let value = value.ok_or(Failure::Usage("IM001", "driver doesn't support getting that attribute"));
    Ok(conclude(engine, this, value)?.unwrap_or(Value::FALSE))
}

pub(crate) fn set_attribute(engine: &mut Engine, this: &Object, _attribute: i64, _value: &Value) -> PhpResult<bool> {
    statement(engine, this).map(|_| false)
}

pub(crate) fn get_column_meta(engine: &mut Engine, this: &Object, column: i64) -> PhpResult<Option<Array>> {
    let index =
        usize::try_from(column).map_err(|_| engine.argument_value_error(1, "must be greater than or equal to 0"))?;
    let statement = statement(engine, this)?;
    let Some(name) = statement.columns.as_ref().and_then(|columns| columns.get(index)) else { return Ok(None) };
    let mut meta = statement.cursor.describe_column(index);
    [("name", Value::from(name)), ("len", (-1_i64).into()), ("precision", 0_i64.into())]
        .into_iter()
        .for_each(|(key, value)| meta.set_named(key, value));
    Ok(Some(meta))
}

pub(crate) fn next_rowset(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    conclude::<()>(engine, this, Err(Failure::Usage("IM001", "driver does not support multiple rowsets")))
        .map(|_| false)
}

pub(crate) fn row_count(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(statement(engine, this)?.row_count)
}

/// `number` is that of the mode among the caller's arguments.
pub(crate) fn choose_style(
    engine: &mut Engine,
    this: &Object,
    mode: i64,
    arguments: &[Value],
    number: u32,
) -> PhpResult<()> {
    let database = statement(engine, this)?.database.clone();
    let mode = if mode == 0 { preferences(engine, &database).fetch_mode } else { mode };
    statement(engine, this)?.style = Style::chosen(engine, mode, arguments, number)?;
    Ok(())
}

pub(crate) fn set_fetch_mode(engine: &mut Engine, this: &Object, mode: i64, arguments: &[Value]) -> PhpResult<bool> {
    choose_style(engine, this, mode, arguments, 1).map(|()| true)
}

pub(crate) fn get_iterator(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let walk = Walk { statement: this.clone(), row: ValueCell::default(), index: Cell::new(-1) };
    walk.next(engine)?;
    opline_ext_core::new_internal_iterator(engine, Box::new(walk))
}

struct Walk {
    statement: Object,
    row: ValueCell,
    index: Cell<i64>,
}

impl Iteration for Walk {
    fn rewind(&self, _: &mut Engine) -> PhpResult<()> {
        Ok(())
    }

    fn valid(&self, _: &mut Engine) -> PhpResult<bool> {
        Ok(!self.row.get().is_undefined())
    }

    fn current(&self, engine: &mut Engine) -> PhpResult<Value> {
        Ok(self.valid(engine)?.then(|| self.row.get()).into())
    }

    fn key(&self, engine: &mut Engine) -> PhpResult<Value> {
        Ok(self.valid(engine)?.then(|| self.index.get()).into())
    }

    fn next(&self, engine: &mut Engine) -> PhpResult<()> {
        let style = statement(engine, &self.statement)?.style.clone();
        self.row.set(next_row(engine, &self.statement, &style)?.unwrap_or(Value::UNDEFINED));
        self.index.set(self.index.get() + 1);
        Ok(())
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.statement);
    }
}
