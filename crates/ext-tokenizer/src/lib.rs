//! PHP's `tokenizer` extension: the lexer's tokens as PHP values.
//!
//! Invariant: this crate uses the lexer alone. `TOKEN_PARSE` reaches a parser only through the engine's compiler.

mod generated;
mod names;
mod php_token;
mod tokens;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension::new("tokenizer", generated::BUILTINS);
