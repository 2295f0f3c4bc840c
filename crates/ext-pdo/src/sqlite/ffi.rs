//! SQLite's C interface, behind the driver's traits.
//!
//! A connection outlives its statements, which each hold a count of it. Callbacks reach the engine through a pointer
//! that is set only while SQLite runs on the engine's behalf.

#![expect(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::rc::Rc;

use libsqlite3_sys as sys;
use opline_runtime::{Array, Callee, Edges, Engine, PhpResult, Str, Thrown, Value, View, text};

use crate::driver::{Connection, Cursor, Failure, Outcome, Parameter};

const TIMEOUT: i64 = 2;
const SERVER_VERSION: i64 = 4;
const CLIENT_VERSION: i64 = 5;
const READ_ONLY_STATEMENT: i64 = 1001;
const EXTENDED_RESULT_CODES: i64 = 1002;
const BUSY_STATEMENT: i64 = 1003;
const TRANSACTION_MODE: i64 = 1005;

pub(super) enum Routine {
    Function(Callee),
    Aggregate { step: Callee, finish: Callee },
    Collation(Callee),
    Authorizer(Callee),
}

#[derive(Default)]
struct Caller {
    engine: Cell<*mut Engine>,
    has_thrown: Cell<bool>,
}

struct Callback {
    routine: Routine,
    caller: Rc<Caller>,
}

pub(super) struct Database {
    handle: *mut sys::sqlite3,
    caller: Rc<Caller>,
    /// SQLite points to these until the connection closes.
    callbacks: RefCell<Vec<Rc<Callback>>>,
    transaction_mode: Cell<i64>,
}

/// # Safety
/// The pointer is null, or that of a C string.
unsafe fn c_text(text: *const c_char) -> Option<Str> {
    // SAFETY: the caller vouches for it.
    (!text.is_null()).then(|| Str::new(unsafe { CStr::from_ptr(text) }.to_bytes()))
}

/// # Safety
/// The pointer is null, or that of `length` bytes.
unsafe fn bytes(start: *const c_void, length: c_int) -> Str {
    if start.is_null() {
        Str::empty()
    } else {
        // SAFETY: the caller vouches for it.
        Str::new(unsafe { std::slice::from_raw_parts(start.cast(), length as usize) })
    }
}

/// # Safety
/// The value is live, and this thread is the only one to use its connection.
unsafe fn read_value(value: *mut sys::sqlite3_value) -> Value {
    // SAFETY: the caller vouches for the value, and its bytes are copied at once.
    unsafe {
        match sys::sqlite3_value_type(value) {
            sys::SQLITE_NULL => Value::NULL,
            sys::SQLITE_INTEGER => sys::sqlite3_value_int64(value).into(),
            sys::SQLITE_FLOAT => sys::sqlite3_value_double(value).into(),
            sys::SQLITE_BLOB => bytes(sys::sqlite3_value_blob(value), sys::sqlite3_value_bytes(value)).into(),
            _ => bytes(sys::sqlite3_value_text(value).cast(), sys::sqlite3_value_bytes(value)).into(),
        }
    }
}

fn until_nul(text: &[u8]) -> CString {
    CString::new(text.split(|&byte| byte == 0).next().unwrap_or_default()).unwrap_or_default()
}

impl Callback {
    /// `None` if PHP code has thrown, now or earlier in this statement, or cannot run.
    fn run<R>(&self, step: impl FnOnce(&mut Engine) -> PhpResult<R>) -> Option<R> {
        // SAFETY: `lending` set the pointer from an exclusive borrow, which it does not use until SQLite returns.
        let engine = unsafe { self.caller.engine.take().as_mut() }?;
        let result = if self.caller.has_thrown.get() { None } else { engine.descend(step).ok() };
        self.caller.has_thrown.set(result.is_none());
        self.caller.engine.set(engine);
        result
    }

    /// # Safety
    /// The context is that of the running function.
    unsafe fn answer(&self, context: *mut sys::sqlite3_context, callee: &Callee, arguments: &mut [Value]) {
        let result = self.run(|engine| {
            let result = engine.call_with(callee, arguments)?;
            if result.is_null() || result.as_number().is_some() {
                Ok(result)
            } else {
                engine.to_string(&result).map(Value::from)
            }
        });
        // SAFETY: the caller vouches for the context, and SQLite copies the text.
        unsafe {
            match result.as_ref().map(Value::view) {
                Some(View::Int(int)) => sys::sqlite3_result_int64(context, int),
                Some(View::Float(float)) => sys::sqlite3_result_double(context, float),
                Some(View::String(text)) => sys::sqlite3_result_text64(
                    context,
                    text.as_ptr().cast(),
                    text.len() as u64,
                    sys::SQLITE_TRANSIENT(),
                    sys::SQLITE_UTF8 as u8,
                ),
                Some(_) => sys::sqlite3_result_null(context),
                None => sys::sqlite3_result_error(context, c"failed to invoke callback".as_ptr(), -1),
            }
        }
    }
}

/// An aggregate's value so far, and how many rows it has seen.
type Tally = (Value, i64);

unsafe extern "C" fn call_function(
    context: *mut sys::sqlite3_context,
    count: c_int,
    values: *mut *mut sys::sqlite3_value,
) {
    // SAFETY: SQLite passes `count` values, the callback that was registered, and zeroed room for a tally's pointer.
    unsafe {
        let callback = &*sys::sqlite3_user_data(context).cast::<Callback>();
        let arguments = (0..count as usize).map(|index| read_value(*values.add(index)));
        match &callback.routine {
            Routine::Function(callee) => callback.answer(context, callee, &mut arguments.collect::<Vec<_>>()),
            Routine::Aggregate { step, .. } => {
                let slot = sys::sqlite3_aggregate_context(context, size_of::<usize>() as c_int).cast::<*mut Tally>();
                let Some(slot) = slot.as_mut() else { return sys::sqlite3_result_error_nomem(context) };
                if slot.is_null() {
                    *slot = Box::into_raw(Box::new((Value::NULL, 0)));
                }
                let (value, rows) = &mut **slot;
                *rows += 1;
                let mut arguments: Vec<_> =
                    [value.replace(Value::NULL), (*rows).into()].into_iter().chain(arguments).collect();
                match callback.run(|engine| engine.call_with(step, &mut arguments)) {
                    Some(next) => *value = next,
                    None => sys::sqlite3_result_error(context, c"failed to invoke callback".as_ptr(), -1),
                }
            }
            _ => {}
        }
    }
}

unsafe extern "C" fn finish_aggregate(context: *mut sys::sqlite3_context) {
    // SAFETY: as in `call_function`. SQLite finishes each aggregate once, which frees its tally.
    unsafe {
        let callback = &*sys::sqlite3_user_data(context).cast::<Callback>();
        let tally =
            sys::sqlite3_aggregate_context(context, 0).cast::<*mut Tally>().as_ref().filter(|tally| !tally.is_null());
        let (value, rows) = tally.map_or((Value::NULL, 0), |&tally| *Box::from_raw(tally));
        if let Routine::Aggregate { finish, .. } = &callback.routine {
            callback.answer(context, finish, &mut [value, (rows + 1).into()]);
        }
    }
}

unsafe extern "C" fn collate(
    callback: *mut c_void,
    left_length: c_int,
    left: *const c_void,
    right_length: c_int,
    right: *const c_void,
) -> c_int {
    // SAFETY: SQLite passes the callback that was registered, and two texts with their lengths.
    let (callback, texts) =
        unsafe { (&*callback.cast::<Callback>(), [bytes(left, left_length), bytes(right, right_length)]) };
    let Routine::Collation(callee) = &callback.routine else { return 0 };
    callback.run(|engine| call_for_int(engine, callee, &mut texts.map(Value::from))).unwrap_or(0).signum() as c_int
}

unsafe extern "C" fn authorize(
    callback: *mut c_void,
    action: c_int,
    first: *const c_char,
    second: *const c_char,
    schema: *const c_char,
    trigger: *const c_char,
) -> c_int {
    // SAFETY: SQLite passes the callback that was registered, and C strings or nulls.
    let (callback, details) =
        unsafe { (&*callback.cast::<Callback>(), [first, second, schema, trigger].map(|text| c_text(text))) };
    let Routine::Authorizer(callee) = &callback.routine else { return sys::SQLITE_DENY };
    let mut arguments: Vec<Value> = [i64::from(action).into()].into_iter().chain(details.map(Value::from)).collect();
    callback
        .run(|engine| call_for_int(engine, callee, &mut arguments))
        .map_or(sys::SQLITE_DENY, |verdict| verdict as c_int)
}

fn call_for_int(engine: &mut Engine, callee: &Callee, arguments: &mut [Value]) -> PhpResult<i64> {
    let result = engine.call_with(callee, arguments)?;
    result.as_int().ok_or_else(|| {
        let name = engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default();
        engine.type_error(text![
            name,
            "(): Return value of the callback must be of type int, ",
            opline_runtime::value_name(&result),
            " returned"
        ])
    })
}

impl Database {
    pub fn open(path: &[u8], flags: c_int) -> Outcome<Self> {
        let mut database = Self {
            handle: null_mut(),
            caller: Rc::default(),
            callbacks: RefCell::default(),
            transaction_mode: Cell::new(0),
        };
        let flags = flags | sys::SQLITE_OPEN_URI | sys::SQLITE_OPEN_NOMUTEX;
        // SAFETY: the path is a C string. A handle that comes with an error is closed like any other.
        let code = unsafe { sys::sqlite3_open_v2(until_nul(path).as_ptr(), &raw mut database.handle, flags, null()) };
        database.check(code)?;
        database.set_attribute(TIMEOUT, 60);
        Ok(database)
    }

    fn check(&self, code: c_int) -> Outcome<c_int> {
        let state = match code {
            sys::SQLITE_OK | sys::SQLITE_ROW | sys::SQLITE_DONE => return Ok(code),
            sys::SQLITE_NOTFOUND => "42S02",
            sys::SQLITE_INTERRUPT => "01002",
            sys::SQLITE_NOLFS => "HYC00",
            sys::SQLITE_TOOBIG => "22001",
            sys::SQLITE_CONSTRAINT => "23000",
            _ => "HY000",
        };
        // SAFETY: the handle is open or null, and both messages are C strings.
        let message = unsafe {
            c_text(if self.handle.is_null() { sys::sqlite3_errstr(code) } else { sys::sqlite3_errmsg(self.handle) })
        };
        Err(Failure::Database { state, code: code.into(), message: message.unwrap_or_default().to_vec() })
    }

    /// Makes a call during which SQLite may run PHP code.
    fn lending(&self, engine: &mut Engine, call: impl FnOnce() -> c_int) -> Outcome<c_int> {
        let outer = self.caller.engine.replace(engine);
        let code = call();
        self.caller.engine.set(outer);
        if self.caller.has_thrown.take() { Err(Thrown.into()) } else { self.check(code) }
    }

    fn keep(&self, routine: Routine) -> *mut c_void {
        let callback = Rc::new(Callback { routine, caller: self.caller.clone() });
        self.callbacks.borrow_mut().push(callback.clone());
        Rc::as_ptr(&callback).cast_mut().cast()
    }

    pub fn register(&self, name: &[u8], routine: Routine, count: c_int, flags: c_int) -> bool {
        let (is_function, is_collation) =
            (matches!(routine, Routine::Function(_)), matches!(routine, Routine::Collation(_)));
        let (name, callback, flags) = (until_nul(name), self.keep(routine), flags | sys::SQLITE_UTF8);
        let (function, step) =
            if is_function { (Some(call_function as _), None) } else { (None, Some(call_function as _)) };
        // SAFETY: the handle is open, and the callback lives until it closes.
        sys::SQLITE_OK
            == unsafe {
                match is_collation {
                    true => sys::sqlite3_create_collation_v2(
                        self.handle,
                        name.as_ptr(),
                        flags,
                        callback,
                        Some(collate),
                        None,
                    ),
                    false => sys::sqlite3_create_function_v2(
                        self.handle,
                        name.as_ptr(),
                        count,
                        flags,
                        callback,
                        function,
                        step,
                        step.map(|_| finish_aggregate as _),
                        None,
                    ),
                }
            }
    }

    pub fn set_authorizer(&self, callee: Option<Callee>) {
        let callback = callee.map(|callee| self.keep(Routine::Authorizer(callee)));
        // SAFETY: the handle is open, and the callback lives until it closes.
        unsafe {
            sys::sqlite3_set_authorizer(self.handle, callback.map(|_| authorize as _), callback.unwrap_or(null_mut()))
        };
    }

    fn changes(&self) -> i64 {
        // SAFETY: the handle is open.
        unsafe { sys::sqlite3_changes(self.handle) }.into()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // SAFETY: no statement is left, and a null handle is allowed.
        unsafe { sys::sqlite3_close(self.handle) };
    }
}

impl Connection for Database {
    fn name(&self) -> &'static str {
        "sqlite"
    }

    fn prepare(self: Rc<Self>, engine: &mut Engine, sql: &[u8]) -> Outcome<Rc<dyn Cursor>> {
        let mut statement =
            Statement { handle: null_mut(), database: self.clone(), progress: Cell::new(Progress::Done) };
        let (sql, target) = (until_nul(sql), &raw mut statement.handle);
        // SAFETY: the handle is open, and the text is a C string.
        self.lending(engine, || unsafe { sys::sqlite3_prepare_v2(self.handle, sql.as_ptr(), -1, target, null_mut()) })?;
        Ok(Rc::new(statement))
    }

    fn execute(&self, engine: &mut Engine, sql: &[u8]) -> Outcome<i64> {
        let sql = until_nul(sql);
        // SAFETY: the handle is open, and the text is a C string.
        self.lending(engine, || unsafe { sys::sqlite3_exec(self.handle, sql.as_ptr(), None, null_mut(), null_mut()) })?;
        Ok(self.changes())
    }

    fn begin(&self, engine: &mut Engine) -> Outcome<()> {
        let mode = ["DEFERRED", "IMMEDIATE", "EXCLUSIVE"][self.transaction_mode.get() as usize];
        self.execute(engine, &text!["BEGIN ", mode]).map(drop)
    }

    fn is_in_transaction(&self) -> bool {
        // SAFETY: the handle is open.
        unsafe { sys::sqlite3_get_autocommit(self.handle) == 0 }
    }

    fn last_insert_id(&self) -> i64 {
        // SAFETY: the handle is open.
        unsafe { sys::sqlite3_last_insert_rowid(self.handle) }
    }

    fn quote(&self, text: &[u8]) -> Outcome<Vec<u8>> {
        if text.contains(&0) {
            return Err(Failure::Usage("HY000", "SQLite PDO::quote does not support null bytes"));
        }
        Ok(text!["'", text.split(|&byte| byte == b'\'').collect::<Vec<_>>().join(&b"''"[..]), "'"])
    }

    fn attribute(&self, attribute: i64) -> Option<Value> {
        match attribute {
            // SAFETY: the version is a C string.
            SERVER_VERSION | CLIENT_VERSION => unsafe { c_text(sys::sqlite3_libversion()) }.map(Value::from),
            TRANSACTION_MODE => Some(self.transaction_mode.get().into()),
            _ => None,
        }
    }

    fn set_attribute(&self, attribute: i64, value: i64) -> bool {
        let milliseconds = value.saturating_mul(1000).clamp(0, c_int::MAX.into()) as c_int;
        match attribute {
            // SAFETY: the handle is open.
            TIMEOUT => _ = unsafe { sys::sqlite3_busy_timeout(self.handle, milliseconds) },
            EXTENDED_RESULT_CODES => {
                // SAFETY: the handle is open.
                _ = unsafe { sys::sqlite3_extended_result_codes(self.handle, (value != 0).into()) }
            }
            TRANSACTION_MODE if (0..3).contains(&value) => self.transaction_mode.set(value),
            _ => return false,
        }
        true
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        for callback in self.callbacks.borrow().iter() {
            match &callback.routine {
                Routine::Function(callee) | Routine::Collation(callee) | Routine::Authorizer(callee) => {
                    callee.edges(edges)
                }
                Routine::Aggregate { step, finish } => [step, finish].iter().for_each(|callee| callee.edges(edges)),
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    /// Executing has read the first row, which nobody has fetched.
    FirstRow,
    Fetching,
    /// Inside SQLite. A callback must not use the statement now.
    Stepping,
    Done,
}

struct Statement {
    /// Null for SQL that holds only a comment, which SQLite's functions on statements accept.
    handle: *mut sys::sqlite3_stmt,
    database: Rc<Database>,
    progress: Cell<Progress>,
}

impl Statement {
    fn require_idle(&self) -> Outcome<()> {
        if self.progress.get() == Progress::Stepping {
            Err(Failure::Usage("HY000", "the statement is running"))
        } else {
            Ok(())
        }
    }

    fn step(&self, engine: &mut Engine, on_row: Progress) -> Outcome<bool> {
        self.require_idle()?;
        self.progress.set(Progress::Stepping);
        let has_row = self.database.lending(engine, || {
            // SAFETY: the statement is live, and not running.
            if self.handle.is_null() { sys::SQLITE_DONE } else { unsafe { sys::sqlite3_step(self.handle) } }
        });
        let has_row = has_row.map(|code| code == sys::SQLITE_ROW);
        self.progress.set(on_row);
        if matches!(has_row, Ok(true)) { has_row } else { self.close().and(has_row) }
    }
}

impl Drop for Statement {
    fn drop(&mut self) {
        // SAFETY: a running statement is held by its caller, so this one is idle.
        unsafe { sys::sqlite3_finalize(self.handle) };
    }
}

impl Cursor for Statement {
    fn bind(&self, key: &Value, parameter: Parameter) -> Outcome<()> {
        self.require_idle()?;
        // SAFETY: the statement is live and idle. SQLite checks the index, and copies the bytes.
        let code = unsafe {
            let index = match key.as_string() {
                Some(name) => sys::sqlite3_bind_parameter_index(self.handle, until_nul(name).as_ptr()),
                None => key.as_int().and_then(|position| c_int::try_from(position).ok()?.checked_add(1)).unwrap_or(0),
            };
            match parameter {
                Parameter::Null => sys::sqlite3_bind_null(self.handle, index),
                Parameter::Int(int) => sys::sqlite3_bind_int64(self.handle, index, int),
                Parameter::Text(text) => sys::sqlite3_bind_text64(
                    self.handle,
                    index,
                    text.as_ptr().cast(),
                    text.len() as u64,
                    sys::SQLITE_TRANSIENT(),
                    sys::SQLITE_UTF8 as u8,
                ),
                Parameter::Blob(blob) => sys::sqlite3_bind_blob64(
                    self.handle,
                    index,
                    blob.as_ptr().cast(),
                    blob.len() as u64,
                    sys::SQLITE_TRANSIENT(),
                ),
            }
        };
        self.database.check(code).map(drop)
    }

    fn execute(&self, engine: &mut Engine) -> Outcome<Option<i64>> {
        self.close()?;
        Ok((!self.step(engine, Progress::FirstRow)?).then(|| self.database.changes()))
    }

    fn advance(&self, engine: &mut Engine) -> Outcome<bool> {
        match self.progress.get() {
            Progress::FirstRow => self.progress.set(Progress::Fetching),
            Progress::Done => return Ok(false),
            _ => return self.step(engine, Progress::Fetching),
        }
        Ok(true)
    }

    fn close(&self) -> Outcome<()> {
        self.require_idle()?;
        self.progress.set(Progress::Done);
        // SAFETY: the statement is live and idle.
        unsafe { sys::sqlite3_reset(self.handle) };
        Ok(())
    }

    fn column_count(&self) -> usize {
        // SAFETY: the statement is live.
        unsafe { sys::sqlite3_column_count(self.handle) as usize }
    }

    fn column_name(&self, index: usize) -> Str {
        // SAFETY: the statement is live, and SQLite checks the index.
        unsafe { c_text(sys::sqlite3_column_name(self.handle, index as c_int)) }.unwrap_or_default()
    }

    fn column(&self, index: usize) -> Value {
        // SAFETY: the statement is live. With no such column or no row, SQLite gives a null value.
        unsafe { read_value(sys::sqlite3_column_value(self.handle, index as c_int)) }
    }

    fn describe_column(&self, index: usize) -> Array {
        let (mut meta, index) = (Array::new(), index as c_int);
        // SAFETY: the statement is live, and SQLite checks the index.
        let (kind, declared, table) = unsafe {
            let kind = sys::sqlite3_column_type(self.handle, index);
            (
                kind,
                c_text(sys::sqlite3_column_decltype(self.handle, index)),
                c_text(sys::sqlite3_column_table_name(self.handle, index)),
            )
        };
        let (native, pdo_type): (_, i64) = match kind {
            sys::SQLITE_NULL => ("null", 0),
            sys::SQLITE_INTEGER => ("integer", 1),
            sys::SQLITE_FLOAT => ("double", 2),
            _ => ("string", 2),
        };
        meta.set_named("native_type", native);
        meta.set_named("pdo_type", pdo_type);
        declared.inspect(|declared| meta.set_named("sqlite:decl_type", declared));
        table.inspect(|table| meta.set_named("table", table));
        meta.set_named("flags", (kind == sys::SQLITE_BLOB).then_some("blob").into_iter().collect::<Array>());
        meta
    }

    fn attribute(&self, attribute: i64) -> Option<Value> {
        match attribute {
            // SAFETY: the statement is live.
            READ_ONLY_STATEMENT => Some((unsafe { sys::sqlite3_stmt_readonly(self.handle) } != 0).into()),
            BUSY_STATEMENT => Some((self.progress.get() != Progress::Done).into()),
            _ => None,
        }
    }
}
