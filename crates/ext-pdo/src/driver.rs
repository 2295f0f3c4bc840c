//! What PDO asks of a database driver.

use std::any::Any;
use std::rc::Rc;

use opline_runtime::{Array, Edges, Engine, Str, Thrown, Value};

pub(crate) enum Failure {
    /// PHP code that the driver called has thrown.
    Thrown,
    Database {
        state: &'static str,
        code: i64,
        message: Vec<u8>,
    },
    /// PDO's own objection: a state, and details.
    Usage(&'static str, &'static str),
}

impl From<Thrown> for Failure {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

pub(crate) type Outcome<T> = Result<T, Failure>;

pub(crate) enum Parameter {
    Null,
    Int(i64),
    Text(Str),
    Blob(Str),
}

pub(crate) trait Connection: Any {
    fn name(&self) -> &'static str;
    fn prepare(self: Rc<Self>, engine: &mut Engine, sql: &[u8]) -> Outcome<Rc<dyn Cursor>>;
    /// Runs statements, and tells how many rows the last changed.
    fn execute(&self, engine: &mut Engine, sql: &[u8]) -> Outcome<i64>;
    fn begin(&self, engine: &mut Engine) -> Outcome<()>;
    fn is_in_transaction(&self) -> bool;
    fn last_insert_id(&self) -> i64;
    fn quote(&self, text: &[u8]) -> Outcome<Vec<u8>>;
    fn attribute(&self, attribute: i64) -> Option<Value>;
    fn set_attribute(&self, attribute: i64, value: i64) -> bool;
    fn edges(&self, edges: &mut Edges<'_>);
}

/// A prepared statement, and its place among the results.
pub(crate) trait Cursor {
    /// `key` is a position from 0, or a name with its colon.
    fn bind(&self, key: &Value, parameter: Parameter) -> Outcome<()>;
    /// Starts afresh. The count of changed rows is known if there are no results.
    fn execute(&self, engine: &mut Engine) -> Outcome<Option<i64>>;
    /// Moves to the next row, if there is one.
    fn advance(&self, engine: &mut Engine) -> Outcome<bool>;
    fn close(&self) -> Outcome<()>;
    fn column_count(&self) -> usize;
    fn column_name(&self, index: usize) -> Str;
    fn column(&self, index: usize) -> Value;
    fn describe_column(&self, index: usize) -> Array;
    fn attribute(&self, attribute: i64) -> Option<Value>;
}
