//! The SQLite driver, and `Pdo\Sqlite`.

mod ffi;

use std::any::Any;
use std::rc::Rc;

use opline_runtime::{Array, Callee, Engine, Object, PhpResult, text};

use crate::connection::connection;
use crate::driver::{Connection, Outcome};
use ffi::{Database, Routine};

const OPEN_FLAGS: i64 = 1000;
const READ_WRITE_AND_CREATE: i64 = 6;

pub(crate) fn open(engine: &mut Engine, path: &[u8], options: &Array) -> Outcome<Rc<dyn Connection>> {
    let flags = options.get(OPEN_FLAGS).map_or(Ok(READ_WRITE_AND_CREATE), |flags| engine.to_int(flags))?;
    if let Some(allowed) = engine.changed_setting("open_basedir").filter(|_| !matches!(path, b"" | b":memory:")) {
        let (folder, name) = path.split_at(path.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1));
        let real = engine
            .real_path(path)
            .map(|real| real.to_vec())
            .or_else(|| Some(text![engine.real_path(&text![folder, "."])?, "/", name]));
        let holds = |root: &[u8]| {
            engine
                .real_path(root)
                .zip(real.as_ref())
                .is_some_and(|(root, real)| real.starts_with(&text![root, if root.len() > 1 { "/" } else { "" }]))
        };
        if path.starts_with(b"file:") || !allowed.split(|&byte| byte == b':').any(holds) {
            return Err(engine.throw("PDOException", text!["open_basedir prohibits opening ", path]).into());
        }
    }
    Ok(Rc::new(Database::open(path, flags as i32)?))
}

fn database(engine: &mut Engine, this: &Object) -> PhpResult<Rc<Database>> {
    let connection: Rc<dyn Any> = connection(engine, this)?;
    connection.downcast().map_err(|_| engine.error("This connection does not use SQLite"))
}

pub(crate) fn sqlite_create_function(
    engine: &mut Engine,
    this: &Object,
    name: &[u8],
    callback: Callee,
    count: i64,
    flags: i64,
) -> PhpResult<bool> {
    Ok(database(engine, this)?.register(name, Routine::Function(callback), count as i32, flags as i32))
}

pub(crate) fn sqlite_create_aggregate(
    engine: &mut Engine,
    this: &Object,
    name: &[u8],
    step: Callee,
    finish: Callee,
    count: i64,
) -> PhpResult<bool> {
    Ok(database(engine, this)?.register(name, Routine::Aggregate { step, finish }, count as i32, 0))
}

pub(crate) fn sqlite_create_collation(
    engine: &mut Engine,
    this: &Object,
    name: &[u8],
    callback: Callee,
) -> PhpResult<bool> {
    Ok(database(engine, this)?.register(name, Routine::Collation(callback), 0, 0))
}

pub(crate) fn set_authorizer(engine: &mut Engine, this: &Object, callback: Option<Callee>) -> PhpResult<()> {
    database(engine, this).map(|database| database.set_authorizer(callback))
}
