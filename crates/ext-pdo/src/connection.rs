//! `PDO`.

use std::rc::Rc;

use opline_runtime::{Array, Callee, Class, Edges, Engine, Handlers, Modifiers, Object, ObjectExt, Payload, PhpResult};
use opline_runtime::{Str, Thrown, Value, View, text, value_name};

use crate::driver::{Connection, Failure, Outcome};
use crate::errors::{EXCEPTION, SILENT, Status, report, throw_with_info};
use crate::{fetch, sqlite, statement};

const ERROR_MODE: i64 = 3;
const CASE: i64 = 8;
const CURSOR: i64 = 10;
const NULLS: i64 = 11;
const PERSISTENT: i64 = 12;
const STATEMENT_CLASS: i64 = 13;
const DRIVER_NAME: i64 = 16;
const STRINGIFY_FETCHES: i64 = 17;
const DEFAULT_FETCH_MODE: i64 = 19;

pub(crate) const PDO_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Database::default())),
    is_cloneable: false,
    is_serializable: false,
    ..Handlers::ORDINARY
};

#[derive(Clone, Copy, Default)]
pub(crate) struct Preferences {
    pub error_mode: i64,
    pub case: i64,
    pub nulls: i64,
    pub stringifies: bool,
    pub fetch_mode: i64,
}

#[derive(Default)]
struct Database {
    connection: Option<Rc<dyn Connection>>,
    preferences: Preferences,
    status: Status,
    is_persistent: bool,
    /// With its constructor's arguments.
    statement_class: Option<(&'static Class, Option<Array>)>,
}

impl Payload for Database {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.connection.iter().filter(|_| !self.is_persistent).for_each(|connection| connection.edges(edges));
        self.statement_class.iter().flat_map(|chosen| &chosen.1).for_each(|arguments| edges.array(arguments));
    }
}

/// By data source and key.
#[derive(Default)]
struct PersistentConnections(std::collections::HashMap<Vec<u8>, Rc<dyn Connection>>);

fn database<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Database {
    this.payload_mut(engine).expect("every PDO is made by its `create` handler")
}

pub(crate) fn preferences(engine: &Engine, this: &Object) -> Preferences {
    this.payload::<Database>(engine).map(|database| database.preferences).unwrap_or_default()
}

pub(crate) fn connection(engine: &mut Engine, this: &Object) -> PhpResult<Rc<dyn Connection>> {
    database(engine, this)
        .connection
        .clone()
        .ok_or_else(|| engine.error(text![this.class(), " object is uninitialized"]))
}

fn conclude<T>(engine: &mut Engine, this: &Object, outcome: Outcome<T>) -> PhpResult<Option<T>> {
    database(engine, this).status = Status::of(&outcome);
    report(engine, preferences(engine, this).error_mode, outcome)
}

fn refuse(engine: &mut Engine, message: &str) -> Thrown {
    engine.throw("PDOException", message)
}

pub(crate) fn pdo_drivers() -> Array {
    ["sqlite"].into_iter().collect()
}

fn open(engine: &mut Engine, source: &[u8], options: &Array) -> PhpResult<Rc<dyn Connection>> {
    let Some(colon) = source.iter().position(|&byte| byte == b':') else {
        return Err(engine.argument_error("PDOException", 1, "must be a valid data source name"));
    };
    let opened = match &source[..colon] {
        b"sqlite" => sqlite::open(engine, &source[colon + 1..], options),
        _ => return Err(refuse(engine, "could not find driver")),
    };
    let info = Status::of(&opened).info();
    opened.map_err(|failure| match failure {
        Failure::Database { state, code, message } => {
            throw_with_info(engine, text!["SQLSTATE[", state, "] [", code, "] ", message], code.into(), info)
        }
        _ => Thrown,
    })
}

pub(crate) fn construct(
    engine: &mut Engine,
    this: &Object,
    source: &Str,
    _user: &Value,
    _password: &Value,
    options: Option<&Array>,
) -> PhpResult<()> {
    let options = options.cloned().unwrap_or_default();
    let source = engine.configured_setting(&text!["pdo.dsn.", source]).unwrap_or_else(|| source.clone());
    let key = options
        .get(PERSISTENT)
        .filter(|key| opline_runtime::is_true(key))
        .map(|key| engine.to_string(key))
        .transpose()?;
    let key = key.map(|key| text![source, "\0", key]);
    let connection = match key.as_ref().and_then(|key| engine.state::<PersistentConnections>().0.get(key).cloned()) {
        Some(connection) => connection,
        None => open(engine, &source, &options)?,
    };
    let is_persistent =
        key.map(|key| engine.state::<PersistentConnections>().0.insert(key, connection.clone())).is_some();
    let preferences = Preferences { error_mode: EXCEPTION, fetch_mode: fetch::BOTH, ..Preferences::default() };
    *database(engine, this) =
        Database { connection: Some(connection), preferences, is_persistent, ..Database::default() };
    for (attribute, value) in &options {
        if let opline_runtime::Key::Int(attribute) = attribute {
            apply_attribute(engine, this, attribute, &value.plain(), 4)?;
        }
    }
    Ok(())
}

pub(crate) fn connect(
    engine: &mut Engine,
    source: &Str,
    user: &Value,
    password: &Value,
    options: Option<&Array>,
) -> PhpResult<Object> {
    let class = engine.static_class()?;
    let class = if class.parent.is_none() { engine.builtin_class("Pdo\\Sqlite")? } else { class };
    let object = engine.instantiate(class)?;
    construct(engine, &object, source, user, password, options).map(|()| object)
}

pub(crate) fn begin_transaction(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    if in_transaction(engine, this)? {
        return Err(refuse(engine, "There is already an active transaction"));
    }
    let begun = connection(engine, this)?.begin(engine);
    Ok(conclude(engine, this, begun)?.is_some())
}

fn end_transaction(engine: &mut Engine, this: &Object, sql: &[u8]) -> PhpResult<bool> {
    if !in_transaction(engine, this)? {
        return Err(refuse(engine, "There is no active transaction"));
    }
    Ok(exec(engine, this, sql)?.is_some())
}

pub(crate) fn commit(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    end_transaction(engine, this, b"COMMIT")
}

pub(crate) fn roll_back(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    end_transaction(engine, this, b"ROLLBACK")
}

pub(crate) fn in_transaction(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(connection(engine, this)?.is_in_transaction())
}

pub(crate) fn error_code(engine: &mut Engine, this: &Object) -> PhpResult<Option<&'static str>> {
    connection(engine, this).map(|_| Some(database(engine, this).status.state).filter(|state| !state.is_empty()))
}

pub(crate) fn error_info(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    connection(engine, this).map(|_| database(engine, this).status.info())
}

fn require_sql(engine: &mut Engine, this: &Object, sql: &[u8]) -> PhpResult<Rc<dyn Connection>> {
    if sql.is_empty() { Err(engine.argument_value_error(1, "must not be empty")) } else { connection(engine, this) }
}

pub(crate) fn exec(engine: &mut Engine, this: &Object, sql: &[u8]) -> PhpResult<Option<i64>> {
    let changes = require_sql(engine, this, sql)?.execute(engine, sql);
    conclude(engine, this, changes)
}

pub(crate) fn last_insert_id(engine: &mut Engine, this: &Object, _name: &Value) -> PhpResult<Str> {
    Ok(Str::from_int(connection(engine, this)?.last_insert_id()))
}

pub(crate) fn quote(engine: &mut Engine, this: &Object, text: &[u8], _type: i64) -> PhpResult<Option<Vec<u8>>> {
    match connection(engine, this)?.quote(text) {
        Err(Failure::Usage(_, message)) if preferences(engine, this).error_mode == EXCEPTION => {
            Err(refuse(engine, message))
        }
        quoted => conclude(engine, this, quoted),
    }
}

pub(crate) fn prepare(engine: &mut Engine, this: &Object, sql: &Str, options: &Array) -> PhpResult<Option<Object>> {
    let connection = require_sql(engine, this, sql)?;
    let chosen = match options.get(STATEMENT_CLASS) {
        Some(value) => Some(statement_class(engine, &value.plain(), 2)?),
        None => database(engine, this).statement_class.clone(),
    };
    let (class, arguments) =
        chosen.map_or_else(|| engine.builtin_class("PDOStatement").map(|class| (class, None)), Ok)?;
    if options.get(CURSOR).is_some_and(opline_runtime::is_true) {
        return Ok(None);
    }
    let cursor = connection.prepare(engine, sql);
    let Some(cursor) = conclude(engine, this, cursor)? else { return Ok(None) };
    let statement = statement::create(engine, class, this, sql, cursor)?;
    match (class.magic.construct, arguments) {
        (Some(constructor), arguments) => {
            drop(engine.call_with_array(&Callee::method(constructor, &statement), &arguments.unwrap_or_default())?)
        }
        (None, Some(_)) => return Err(engine.error("User-supplied statement does not accept constructor arguments")),
        (None, None) => {}
    }
    Ok(Some(statement))
}

pub(crate) fn query(
    engine: &mut Engine,
    this: &Object,
    sql: &Str,
    mode: Option<i64>,
    arguments: &[Value],
) -> PhpResult<Option<Object>> {
    let Some(prepared) = prepare(engine, this, sql, &Array::new())? else { return Ok(None) };
    if let Some(mode) = mode {
        statement::choose_style(engine, &prepared, mode, arguments, 2)?;
    }
    let executed = statement::run(engine, &prepared);
    Ok(conclude(engine, this, executed)?.map(|()| prepared))
}

pub(crate) fn get_attribute(engine: &mut Engine, this: &Object, attribute: i64) -> PhpResult<Value> {
    let (connection, database) = (connection(engine, this)?, database(engine, this));
    let value = match attribute {
        ERROR_MODE => Some(database.preferences.error_mode.into()),
        CASE => Some(database.preferences.case.into()),
        NULLS => Some(database.preferences.nulls.into()),
        PERSISTENT => Some(database.is_persistent.into()),
        DRIVER_NAME => Some(connection.name().into()),
        STRINGIFY_FETCHES => Some(database.preferences.stringifies.into()),
        DEFAULT_FETCH_MODE => Some(database.preferences.fetch_mode.into()),
        STATEMENT_CLASS => {
            let (name, arguments) = database
                .statement_class
                .clone()
                .map_or(("PDOStatement".into(), None), |(class, arguments)| (class.name.clone(), arguments));
            Some([Value::from(name)].into_iter().chain(arguments.map(Value::from)).collect::<Array>().into())
        }
        _ => connection.attribute(attribute),
    };
    let value = value.ok_or(Failure::Usage("IM001", "driver does not support that attribute"));
    Ok(conclude(engine, this, value)?.unwrap_or(Value::FALSE))
}

fn statement_class(engine: &mut Engine, value: &Value, number: u32) -> PhpResult<(&'static Class, Option<Array>)> {
    let complain = |engine: &mut Engine, complaint: &[u8]| {
        engine.argument_type_error(number, text!["PDO::ATTR_STATEMENT_CLASS ", complaint])
    };
    let parts = value
        .as_array()
        .ok_or_else(|| complain(engine, &text!["value must be of type array, ", value_name(value), " given"]))?;
    let Some(name) = parts.get(0).map(Value::dereferenced) else {
        return Err(engine.argument_value_error(
            number,
            "PDO::ATTR_STATEMENT_CLASS value must be an array with the format array(classname, constructor_args)",
        ));
    };
    let class = name.as_string().map(|name| engine.find_class(name)).transpose()?.flatten();
    let class = class.ok_or_else(|| complain(engine, b"class must be a valid class"))?;
    if !class.is_a(engine.builtin_class("PDOStatement")?) {
        return Err(complain(engine, b"class must be derived from PDOStatement"));
    }
    if class.magic.construct.is_some_and(|constructor| constructor.modifiers.contains(Modifiers::PUBLIC)) {
        return Err(
            engine.argument_type_error(number, "User-supplied statement class cannot have a public constructor")
        );
    }
    let arguments = parts.get(1).map(|arguments| arguments.dereferenced().into_array()).transpose();
    Ok((
        class,
        arguments.map_err(|other| {
            complain(engine, &text!["constructor_args must be of type ?array, ", value_name(&other), " given"])
        })?,
    ))
}

fn apply_attribute(engine: &mut Engine, this: &Object, attribute: i64, value: &Value, number: u32) -> PhpResult<bool> {
    if attribute == STATEMENT_CLASS {
        database(engine, this).statement_class = Some(statement_class(engine, value, number)?);
        return Ok(true);
    }
    let int = match value.view() {
        View::Int(_) | View::Bool(_) => Some(engine.to_int(value)?),
        View::String(digits) => str::from_utf8(digits).ok().and_then(|digits| digits.trim().parse().ok()),
        _ => None,
    };
    let Some(int) = int else {
        if !matches!(attribute, 2 | ERROR_MODE | CASE | NULLS | STRINGIFY_FETCHES | DEFAULT_FETCH_MODE | 1002) {
            return Ok(false);
        }
        let expected = if attribute == STRINGIFY_FETCHES { "bool" } else { "int" };
        return Err(engine.type_error(text![
            "Attribute value must be of type ",
            expected,
            " for selected attribute, ",
            value_name(value),
            " given"
        ]));
    };
    let (connection, preferences) = (connection(engine, this)?, &mut database(engine, this).preferences);
    match attribute {
        ERROR_MODE if !(SILENT..=EXCEPTION).contains(&int) => {
            return Err(engine.argument_value_error(number, "Error mode must be one of the PDO::ERRMODE_* constants"));
        }
        CASE if !(0..=2).contains(&int) => {
            return Err(
                engine.argument_value_error(number, "Case folding mode must be one of the PDO::CASE_* constants")
            );
        }
        DEFAULT_FETCH_MODE if int == 0 => {
            return Err(engine.argument_value_error(number, "Fetch mode must be a bitmask of PDO::FETCH_* constants"));
        }
        ERROR_MODE => preferences.error_mode = int,
        CASE => preferences.case = int,
        NULLS => preferences.nulls = int,
        STRINGIFY_FETCHES => preferences.stringifies = int != 0,
        DEFAULT_FETCH_MODE => preferences.fetch_mode = int,
        _ => return Ok(connection.set_attribute(attribute, int)),
    }
    Ok(true)
}

pub(crate) fn set_attribute(engine: &mut Engine, this: &Object, attribute: i64, value: &Value) -> PhpResult<bool> {
    connection(engine, this)?;
    database(engine, this).status = Status::CLEAR;
    apply_attribute(engine, this, attribute, value, 2)
}
