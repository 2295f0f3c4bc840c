//! PHP's PDO extension, and its SQLite driver.
//!
//! Invariants:
//! - PDO's own rules know a database only through the traits in `driver`.
//! - A driver may run PHP code in the middle of a statement, so no payload is borrowed across a call into it.

mod connection;
mod driver;
mod errors;
mod fetch;
mod generated;
mod sqlite;
mod statement;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension::new("PDO", generated::BUILTINS);
