//! Compiles PHP source to the stored form of bytecode, in one walk of the syntax tree.
//!
//! - The output depends on the source and the [`Options`] alone: not on a path, a setting or what has been loaded.
//! - Effects happen in PHP's order, and each instruction has the line that PHP would report for it.
//! - Compilation goes on after an error, to find the others. What it emits from then on is thrown away, so no rule
//!   needs to keep the instructions consistent once it has reported one.
//! - Recursion follows the tree's depth, which the parser bounds. The caller's stack need not be large.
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

use opline_syntax::Tree;

use crate::compiler::Compiler;
use crate::report::Report;
pub use crate::report::notice;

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

/// Every error, warning and deprecation in one file, in source order. After an error, the unit is only a sketch.
pub fn check(source: &[u8], options: &Options) -> (Unit, Vec<Diagnostic>) {
    let (unit, report) = run(source, options);
    (unit, report.into_diagnostics())
}

/// Nearly all code nests less than this, and is compiled on the caller's stack, of which it takes under 200 KB.
const SHALLOW_LEVELS: u32 = 48;

/// Enough for the parser's nesting limit, in an unoptimised build too.
const DEEP_STACK_BYTES: usize = 64 << 20;

fn run(source: &[u8], options: &Options) -> (Unit, Report) {
    let &Options { short_open_tag, eval, skip_shebang } = options;
    let syntax_options = opline_syntax::Options { short_open_tag, start_in_code: eval, skip_shebang };
    let compile_tree = |tree: Tree<'_>| {
        let mut compiler = Compiler::new(&tree);
        compiler.script(eval);
        (compiler.unit, compiler.report)
    };
    if let Some(tree) = opline_syntax::parse_if_shallow(source, syntax_options, SHALLOW_LEVELS) {
        return compile_tree(tree);
    }
    // The caller may be on a fiber's small stack.
    on_deep_stack(|| compile_tree(opline_syntax::parse(source, syntax_options))).unwrap_or_else(|error| {
        let message = format!("Cannot get the stack that deeply nested source needs: {error}");
        (Unit::default(), Report::new(&[Diagnostic::new(Severity::Fatal, "limit", message.into(), 1, 0..0)]))
    })
}

/// Does work that recurses through a syntax tree of any depth.
pub fn on_deep_stack<R: Send>(work: impl FnOnce() -> R + Send) -> std::io::Result<R> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(DEEP_STACK_BYTES).spawn_scoped(scope, work)?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
