//! Compiles PHP source to the stored form of bytecode, in one walk of the syntax tree.
//!
//! - The output depends on the source and the [`Options`] alone: not on a path, a setting or what has been loaded.
//! - Effects happen in PHP's order, and each instruction has the line that PHP would report for it.
//! - Compilation goes on after an error, to find the others. What it emits from then on is thrown away, so no rule
//!   needs to keep the instructions consistent once it has reported one.
//! - Recursion follows the tree's depth, which the parser bounds.
//! - This crate knows neither the heap nor the VM.

mod compiler;
mod constant_expression;
mod declarations;
mod emitter;
mod export;
mod expressions;
mod fold;
mod names;
mod report;
mod statements;

use opline_bytecode::Unit;
pub use opline_diagnostics::{Diagnostic, Severity};

use crate::compiler::Compiler;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// `<?` alone opens PHP code.
    pub short_open_tag: bool,
    /// The source is an argument of `eval`: it begins as code, and its end returns null.
    pub eval: bool,
    /// A first line that begins with `#!` is not output.
    pub skip_shebang: bool,
}

/// Compiles one file. On failure, the first diagnostic is the error that PHP reports. The other errors follow, and then
/// the warnings that PHP raises before it meets that first error.
pub fn compile(source: &[u8], options: &Options) -> Result<Unit, Vec<Diagnostic>> {
    let (mut unit, report) = run(source, options);
    unit.outline.notices = report.into_notices()?;
    Ok(unit)
}

/// Every error, warning and deprecation in one file, in source order.
pub fn check(source: &[u8], options: &Options) -> Vec<Diagnostic> {
    run(source, options).1.into_diagnostics()
}

fn run(source: &[u8], options: &Options) -> (Unit, report::Report) {
    let &Options { short_open_tag, eval, skip_shebang } = options;
    let tree =
        opline_syntax::parse(source, opline_syntax::Options { short_open_tag, start_in_code: eval, skip_shebang });
    let mut compiler = Compiler::new(&tree);
    compiler.script(eval);
    (compiler.unit, compiler.report)
}
