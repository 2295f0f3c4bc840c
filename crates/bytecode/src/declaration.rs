//! Functions, classes and constants as declared: everything but the instructions.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::{ConstArgument, ConstExpr, Cv, FunctionId, Text};

bitflags! {
    /// The modifiers of a class or member. The bits are those that Reflection's `getModifiers` gives for members.
    /// A member has exactly one of the first three, and a set visibility only if it was written.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Modifiers: u32 {
        const PUBLIC = 1;
        const PROTECTED = 2;
        const PRIVATE = 4;
        const STATIC = 16;
        const FINAL = 32;
        /// Also on the methods and properties of interfaces, and on hooks without a body.
        const ABSTRACT = 64;
        /// Also on each property of a readonly class.
        const READONLY = 128;
        /// A hooked property that has no storage, because no hook of this declaration uses it.
        const VIRTUAL = 512;
        const PUBLIC_SET = 1024;
        const PROTECTED_SET = 2048;
        const PRIVATE_SET = 4096;
        const PROMOTED = 1 << 16;
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct FunctionFlags: u32 {
        const RETURNS_REFERENCE = 1;
        const GENERATOR = 2;
        /// An anonymous function or an arrow function.
        const CLOSURE = 4;
        /// The body mentions `$this`.
        const USES_THIS = 8;
        /// Only on built-in methods: an override that breaks the return type is merely deprecated.
        const TENTATIVE_RETURN_TYPE = 16;
    }

    /// The built-in members of a type. Up to `RESOURCE`, a bit's position is the heap's tag for that type.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct TypeMask: u32 {
        const NULL = 1 << 2;
        const FALSE = 1 << 3;
        const TRUE = 1 << 4;
        const INT = 1 << 5;
        const FLOAT = 1 << 6;
        const STRING = 1 << 7;
        const ARRAY = 1 << 8;
        const OBJECT = 1 << 9;
        /// Only as a part of `mixed`.
        const RESOURCE = 1 << 10;
        const CALLABLE = 1 << 12;
        const ITERABLE = 1 << 13;
        const VOID = 1 << 14;
        const NEVER = 1 << 15;
        const STATIC = 1 << 16;
        const BOOL = Self::FALSE.bits() | Self::TRUE.bits();
        const MIXED = 0x7fc;
    }
}

/// A union of built-in types and of intersections of classes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypeDecl {
    /// Includes `NULL` for a parameter that its default makes nullable.
    pub mask: TypeMask,
    /// A lone class is an intersection of one. `self` and `parent` stand in lower case, unresolved.
    pub classes: Vec<Vec<Text>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    pub name: Text,
    pub arguments: Vec<ConstArgument>,
    pub line: u32,
}

/// What Reflection shows about a declaration besides its signature.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Annotations {
    pub doc_comment: Option<Text>,
    pub attributes: Vec<Attribute>,
}

impl Annotations {
    #[inline]
    pub fn has_attribute(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.name.eq_ignore_ascii_case(name.as_bytes()))
    }
}

/// A script, function, closure, method or property hook.
///
/// The VM binds parameters and captures from this declaration, before the first instruction. Parameter `n` is compiled
/// variable `n`. The body itself assigns promoted properties.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FunctionDecl {
    /// Empty for the script and for closures; `$property::get` or `$property::set` for a hook.
    pub name: Text,
    /// `STATIC` applies to closures too.
    pub modifiers: Modifiers,
    pub flags: FunctionFlags,
    /// A `set` hook always has one, with the property's type if none was written.
    pub parameters: Vec<Parameter>,
    /// A `get` hook has its property's type, `set` has `void`, and `__toString` always has `string`.
    pub return_type: Option<TypeDecl>,
    pub captures: Vec<Capture>,
    /// For a closure, what it is written in, for its name. None at the top level and in constant expressions there.
    pub enclosing: Option<FunctionId>,
    pub start_line: u32,
    pub end_line: u32,
    pub annotations: Annotations,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: Text,
    pub declared_type: Option<TypeDecl>,
    /// None where a required parameter follows. An int literal for a float type is already a float.
    pub default: Option<ConstExpr>,
    pub by_reference: bool,
    pub variadic: bool,
    pub promoted: bool,
    pub line: u32,
    pub annotations: Annotations,
}

/// A variable that a closure takes from the function that creates it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capture {
    pub name: Text,
    /// In the body that holds the `MakeClosure`.
    pub outer: Cv,
    pub inner: Cv,
    pub mode: CaptureMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CaptureMode {
    Value,
    Reference,
    /// By an arrow function: by value, and silently left undefined if it is.
    Implicit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClassKind {
    #[default]
    Class,
    Interface,
    Trait,
    Enum,
}

impl ClassKind {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Interface => "interface",
            Self::Trait => "trait",
            Self::Enum => "enum",
        }
    }
}

/// A class as written. Linking adds `Stringable`, and an enum's interfaces, methods and properties.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClassDecl {
    /// Empty for an anonymous class.
    pub name: Text,
    pub kind: ClassKind,
    pub modifiers: Modifiers,
    /// Declared unconditionally at the top level, so loading the unit may hoist it.
    pub top_level: bool,
    pub parent: Option<Text>,
    /// What a class implements, or an interface extends.
    pub interfaces: Vec<Text>,
    pub traits: Vec<Text>,
    pub trait_rules: Vec<TraitRule>,
    /// `INT` or `STRING`, for a backed enum.
    pub backing_type: Option<TypeMask>,
    pub constants: Vec<ClassConstantDecl>,
    /// Promoted properties included, where their constructor stands.
    pub properties: Vec<PropertyDecl>,
    pub methods: Vec<FunctionId>,
    pub start_line: u32,
    pub end_line: u32,
    pub annotations: Annotations,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TraitRule {
    /// `from::method insteadof others`
    Precedence { from: Text, method: Text, instead_of: Vec<Text> },
    /// `from::method as modifiers alias`
    Alias { from: Option<Text>, method: Text, modifiers: Modifiers, alias: Option<Text> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassConstantDecl {
    pub name: Text,
    pub modifiers: Modifiers,
    pub declared_type: Option<TypeDecl>,
    pub is_enum_case: bool,
    /// For an enum's case, its backing value; None only for a case that has none.
    pub value: Option<ConstExpr>,
    pub line: u32,
    pub annotations: Annotations,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PropertyDecl {
    pub name: Text,
    pub modifiers: Modifiers,
    pub declared_type: Option<TypeDecl>,
    /// As written. An int literal for a float type is already a float.
    pub default: Option<ConstExpr>,
    pub get_hook: Option<FunctionId>,
    pub set_hook: Option<FunctionId>,
    pub line: u32,
    pub annotations: Annotations,
}

/// `const NAME = value;`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConstantDecl {
    pub name: Text,
    pub value: ConstExpr,
    pub annotations: Annotations,
}
