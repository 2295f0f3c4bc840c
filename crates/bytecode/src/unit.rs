//! One compiled PHP file.

use serde::{Deserialize, Serialize};

use crate::{ClassDecl, ConstExpr, ConstantDecl, FunctionDecl, Instruction, Literal, Target, Text, Tmp};

/// An index into [`Outline::functions`] and [`Unit::bodies`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FunctionId(pub u32);

impl FunctionId {
    /// The file's top-level code.
    pub const SCRIPT: Self = Self(0);
}

/// An index into [`Outline::classes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ClassId(pub u32);

/// An index into [`Outline::constants`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ConstantId(pub u32);

/// An index into [`Body::statics`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StaticId(pub u32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub outline: Outline,
    /// One for each function. An abstract function's has no instructions.
    pub bodies: Vec<Body>,
}

/// What loading a unit needs. Bodies are apart, so that only those that run are read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub strict_types: bool,
    pub functions: Vec<FunctionDecl>,
    /// Declared unconditionally at the top level, and so when the unit loads.
    pub hoisted_functions: Vec<FunctionId>,
    pub classes: Vec<ClassDecl>,
    pub constants: Vec<ConstantDecl>,
    /// The compiler's warnings and deprecations, raised when the unit loads.
    pub notices: Vec<Notice>,
    /// `__COMPILER_HALT_OFFSET__`
    pub halt_offset: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    /// PHP's error level, such as 8192 for `E_DEPRECATED`.
    pub level: u32,
    /// A NUL byte after `{closure:` stands for the unit's path.
    pub message: Text,
    pub line: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// The names of the compiled variables, without `$`: parameters first, the rest in order of first appearance.
    pub variables: Vec<Text>,
    pub temporary_count: u32,
    pub literals: Vec<Literal>,
    pub instructions: Vec<Instruction>,
    /// The line of each instruction.
    pub lines: Vec<u32>,
    /// Where on its line the expression of each instruction is. Any may be missing from the end.
    pub spans: Vec<Span>,
    /// Inner regions come before the regions around them.
    pub regions: Vec<Region>,
    pub statics: Vec<StaticVariable>,
}

/// In bytes. The column starts at 1, and is 0 if the expression is on other lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub column: u32,
    pub length: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StaticVariable {
    pub name: Text,
    /// The initialiser if it is a constant expression, for Reflection.
    pub constant_value: Option<ConstExpr>,
}

/// The instructions `start..end`, and what an exception thrown there meets.
///
/// One construct may have several regions: the code that leaves it by `return`, `break`, `continue` or `goto` and frees
/// outer temporaries on the way lies outside them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    pub start: u32,
    pub end: u32,
    pub kind: RegionKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RegionKind {
    /// A `try` block with `catch` clauses. The handler receives the exception.
    Catch(Handler),
    /// A `try` block and its `catch` blocks, under a `finally`. The handler receives the `pending` temporary: the
    /// exception, or null when a generator is being destroyed.
    ///
    /// Ordinary code enters the same block with an int in `pending`, which tells the instructions after `EndFinally`
    /// where to go on. A value to return travels in a second temporary, which the other entries fill with null.
    Finally(Handler),
    /// A `finally` block. An exception that leaves it gets the exception in `pending`, if any, as its previous one.
    /// `pending` is live throughout.
    FinallyBody { pending: Tmp },
    /// The operand of `@`. An exception that leaves it restores the level, which is live throughout.
    Silence { level: Tmp },
}

/// Unwinding abandons every unfinished call, releases the live temporaries but `keep`, defines `receiver` and jumps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handler {
    pub target: Target,
    pub receiver: Tmp,
    /// Live before each instruction of the region, and consumed by none of them.
    pub keep: Vec<Tmp>,
}
