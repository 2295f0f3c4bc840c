//! Literals and constant expressions.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::{BinaryOp, FunctionId, Magic, UnaryOp};

/// A PHP string: bytes in no particular encoding.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Text(#[serde(with = "serde_bytes")] pub Box<[u8]>);

impl Deref for Text {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<&[u8]> for Text {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }
}

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\"{}\"", self.escape_ascii())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(remote = "Self")] // `file::codec` wraps the derived code in a limit on nesting.
pub enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    /// The float's bits, so that equal literals are interchangeable.
    Float(u64),
    String(Text),
    /// An array with the keys 0, 1, 2 and so on.
    List(Box<[Literal]>),
    /// Any other array. Keys are distinct.
    Map(Box<[(LiteralKey, Literal)]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LiteralKey {
    Int(i64),
    /// Never an integer key.
    String(Text),
}

/// An initialiser or default value. It is a tree, because Reflection prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")] // `file::codec` wraps the derived code in a limit on nesting.
pub enum ConstExpr {
    Literal(Literal),
    Magic(Magic),
    /// With `fallback`, the name's last segment is tried when the whole is undefined.
    Constant {
        name: Text,
        fallback: bool,
    },
    ClassConstant {
        class: ConstClass,
        name: Box<ConstExpr>,
    },
    ClassName(ConstClass),
    Unary(UnaryOp, Box<ConstExpr>),
    /// Operators applied from left to right, so that a long chain is not a deep tree.
    Chain {
        first: Box<ConstExpr>,
        rest: Vec<(ConstOp, ConstExpr)>,
    },
    Conditional {
        condition: Box<ConstExpr>,
        then: Option<Box<ConstExpr>>,
        otherwise: Box<ConstExpr>,
    },
    Array(Vec<ConstItem>),
    Dim {
        container: Box<ConstExpr>,
        key: Box<ConstExpr>,
    },
    Property {
        object: Box<ConstExpr>,
        name: Box<ConstExpr>,
        nullsafe: bool,
    },
    New {
        class: ConstClass,
        arguments: Vec<ConstArgument>,
    },
    Closure(FunctionId),
    /// `name(...)`
    FunctionCallable {
        name: Text,
        fallback: bool,
    },
    /// `class::name(...)`
    MethodCallable {
        class: ConstClass,
        name: Text,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConstOp {
    Binary(BinaryOp),
    Greater,
    GreaterOrEqual,
    And,
    Or,
    Coalesce,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConstClass {
    Named(Text),
    SelfClass,
    Parent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ConstItem {
    Value(ConstExpr),
    Keyed(ConstExpr, ConstExpr),
    Spread(ConstExpr),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConstArgument {
    pub name: Option<Text>,
    pub value: ConstExpr,
}
