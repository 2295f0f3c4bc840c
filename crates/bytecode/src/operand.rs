//! What instructions read and write.
//!
//! On every path a temporary is defined, then consumed exactly once, by an instruction or by unwinding. The compiler
//! reuses the numbers of dead temporaries, so their count is the frame's need. An instruction's result may reuse a
//! temporary that it consumes. An instruction that throws has consumed its operands and defined no result.

use serde::{Deserialize, Serialize};

use crate::ClassId;

/// A compiled variable: an index into [`crate::Body::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cv(pub u32);

/// A temporary, counted from 0. Its frame slot follows the compiled variables. As a field, it is the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tmp(pub u32);

/// An index into [`crate::Body::literals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Const(pub u32);

/// An index into [`crate::Body::literals`], where a string must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Name(pub u32);

/// The index of an instruction to jump to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target(pub u32);

/// A value that is read when the instruction runs. A temporary is consumed. An undefined variable warns and reads as
/// null, and a variable's reference is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operand {
    Cv(Cv),
    Tmp(Tmp),
    Const(Const),
    /// Throws when there is no `$this`, which is never a compiled variable.
    This,
}

/// Like [`Operand`], but a temporary stays live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Borrowed(pub Operand);

/// A live temporary that the instruction updates in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Updated(pub Tmp);

/// Like [`Operand`], but a temporary is consumed only when the instruction jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConsumedOnJump(pub Operand);

/// A result that is defined only when the instruction jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResultOnJump(pub Tmp);

/// Where an iteration step puts a key or value, only when it jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Destination {
    /// Assigned as by `Assign`, or bound as by `AssignRef` for the value of an iteration by reference.
    Cv(Cv),
    /// Defined. It holds a reference for the value of an iteration by reference.
    Tmp(Tmp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClassRef {
    Named(Name),
    SelfClass,
    Parent,
    Static,
    /// An object or a class name.
    Dynamic(Operand),
    /// An anonymous class, declared on first use.
    Anonymous(ClassId),
}

/// A variable: the start of a [`Place`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Base {
    Cv(Cv),
    This,
    /// A consumed temporary, such as a call's result. It may hold a reference, which writes go through.
    Tmp(Tmp),
    /// `$$name`
    Named(Operand),
    /// `$GLOBALS[name]`
    Global(Operand),
    /// `$_SERVER` and its like, named without the `$`.
    Superglobal(Name),
    /// `class::$name`
    Static {
        class: ClassRef,
        name: Operand,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    /// `[key]`
    Dim(Operand),
    /// `[]`
    Append,
    /// `->name`
    Property(Operand),
}

/// Something to write, unset or refer to: a base and a path of keys that are already evaluated.
/// One instruction walks it all, so no temporary ever points into a container.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub base: Base,
    pub path: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrayItem {
    /// An int, or a string that is not an integer key.
    pub key: Option<Const>,
    pub value: Operand,
}

/// The labels are all ints or all strings, and distinct. For `switch`, no string label is numeric.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JumpTable {
    pub cases: Vec<(Const, Target)>,
    pub default: Target,
}

/// `a > b` and `a >= b` are `Less` and `LessOrEqual` with the operands swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Concat,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    LogicalXor,
    Identical,
    NotIdentical,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Spaceship,
}

/// `-a` and `+a` are multiplications by -1 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnaryOp {
    Not,
    BitNot,
    ToBool,
    ToInt,
    ToFloat,
    ToString,
    ToArray,
    ToObject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IncDecOp {
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IncludeKind {
    Include,
    IncludeOnce,
    Require,
    RequireOnce,
    Eval,
}

/// A magic constant whose value is known only at load or run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Magic {
    File,
    Dir,
    /// `__CLASS__` in a trait, a closure or an anonymous class.
    Class,
    /// `__FUNCTION__` and `__METHOD__` in a closure.
    Function,
    /// `__METHOD__` in an anonymous class.
    Method,
}
