//! Resolves the names of classes, functions and constants against the namespace and its imports.

use std::borrow::Cow;

use foldhash::HashMap;
use opline_bytecode::{ClassKind, FunctionId, Literal};
use opline_syntax::{Node, TokenKind as T};
use smallvec::SmallVec;

use crate::compiler::Compiler;
use crate::report::Code;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SymbolKind {
    Class,
    Function,
    Constant,
}

impl SymbolKind {
    /// The form in which two names of this kind are equal: only constants are case-sensitive.
    pub(crate) fn key(self, name: &[u8]) -> SmallVec<[u8; 64]> {
        if self == Self::Constant { name.into() } else { lowercase(name) }
    }
}

pub(crate) fn lowercase(name: &[u8]) -> SmallVec<[u8; 64]> {
    let mut lowercase = SmallVec::from_slice(name);
    lowercase.make_ascii_lowercase();
    lowercase
}

#[derive(Default)]
pub(crate) struct Names {
    /// Empty in the global namespace.
    pub(crate) namespace: Vec<u8>,
    /// For each [`SymbolKind`], from an alias's key to the full name.
    pub(crate) imports: [HashMap<Vec<u8>, Vec<u8>>; 3],
    /// For each [`SymbolKind`], the keys of the unqualified names declared in this namespace block.
    pub(crate) declared: [foldhash::HashSet<Vec<u8>>; 3],
}

impl Names {
    pub(crate) fn import(&self, kind: SymbolKind, alias: &[u8]) -> Option<&[u8]> {
        let imports = &self.imports[kind as usize];
        if imports.is_empty() { None } else { imports.get(&kind.key(alias)[..]).map(Vec::as_slice) }
    }

    pub(crate) fn in_namespace<'a>(&self, name: &'a [u8]) -> Cow<'a, [u8]> {
        if self.namespace.is_empty() { name.into() } else { [&self.namespace, &b"\\"[..], name].concat().into() }
    }

    /// The full name, and whether its last segment is the fallback, as for an unqualified function in a namespace.
    pub(crate) fn resolve<'a>(&self, kind: SymbolKind, name: Node<'a>) -> (Cow<'a, [u8]>, bool) {
        let text = name.text();
        let (first, rest) = text.split_at(text.iter().position(|&byte| byte == b'\\').unwrap_or(text.len()));
        let import = match name.token_kind() {
            T::FullyQualifiedName => return (text[1..].into(), false),
            T::RelativeName => return (self.in_namespace(&rest[1..]), false),
            T::QualifiedName => self.import(SymbolKind::Class, first),
            _ => self.import(kind, first),
        };
        match import {
            Some(import) => ([import, rest].concat().into(), false),
            None => (self.in_namespace(text), rest.is_empty() && !self.namespace.is_empty()),
        }
    }
}

pub(crate) fn last_segment(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b'\\').next().unwrap_or(name)
}

pub(crate) fn is_superglobal(name: &[u8]) -> bool {
    matches!(
        name,
        b"GLOBALS" | b"_GET" | b"_POST" | b"_COOKIE" | b"_FILES" | b"_SERVER" | b"_ENV" | b"_REQUEST" | b"_SESSION"
    )
}

/// Whether no class may have this name, because it is a type or names a class by its relation.
pub(crate) fn is_reserved_class_name(name: &[u8]) -> bool {
    matches!(
        &lowercase(last_segment(name))[..],
        b"bool"
            | b"false"
            | b"float"
            | b"int"
            | b"null"
            | b"parent"
            | b"self"
            | b"static"
            | b"string"
            | b"true"
            | b"void"
            | b"never"
            | b"iterable"
            | b"object"
            | b"mixed"
            | b"array"
            | b"callable"
    )
}

/// The value of `true`, `false` or `null`, which no namespace can redefine.
pub(crate) fn special_constant(name: &[u8]) -> Option<Literal> {
    match &lowercase(name.get(..6).unwrap_or(name))[..] {
        b"true" => Some(Literal::Bool(true)),
        b"false" => Some(Literal::Bool(false)),
        b"null" => Some(Literal::Null),
        _ => None,
    }
}

pub(crate) enum ClassName<'a> {
    Named(Cow<'a, [u8]>),
    SelfClass,
    Parent,
    Static,
}

impl ClassName<'_> {
    pub(crate) fn relative(name: &[u8]) -> Option<Self> {
        match &lowercase(name.get(..7).unwrap_or(name))[..] {
            b"self" => Some(Self::SelfClass),
            b"parent" => Some(Self::Parent),
            b"static" => Some(Self::Static),
            _ => None,
        }
    }
}

impl<'a> Compiler<'a> {
    /// Whether the class that `self` means, or that there is none, is settled. A closure can be rebound, a trait is
    /// used by others, and a file's top level runs in the scope of whoever includes it.
    pub(crate) fn is_class_scope_known(&self) -> bool {
        match &self.class {
            _ if self.function.is_closure() => false,
            Some(class) => class.declaration.kind != ClassKind::Trait,
            None => self.function.id != FunctionId::SCRIPT,
        }
    }

    /// Resolves a name token that stands for a class.
    pub(crate) fn class_name(&mut self, name: Node<'a>) -> ClassName<'a> {
        if name.token_kind() == T::Identifier
            && let Some(relative) = ClassName::relative(name.text())
        {
            self.check_relative_class(name, &relative);
            return relative;
        }
        ClassName::Named(self.plain_class_name(name))
    }

    pub(crate) fn plain_class_name(&mut self, name: Node<'a>) -> Cow<'a, [u8]> {
        if matches!(name.token_kind(), T::FullyQualifiedName | T::RelativeName) {
            let after_qualifier = name.text().splitn(2, |&byte| byte == b'\\').last().unwrap_or_default();
            if ClassName::relative(after_qualifier).is_some() {
                self.error(Code::Name, name, "'{}' is an invalid class name", &[name.text()]);
            }
        }
        self.names.resolve(SymbolKind::Class, name).0
    }

    pub(crate) fn check_relative_class(&mut self, node: Node<'a>, relative: &ClassName<'_>) {
        let word: &[u8] = match relative {
            ClassName::SelfClass => b"self",
            ClassName::Parent => b"parent",
            _ => b"static",
        };
        match &self.class {
            _ if !self.is_class_scope_known() => {}
            None => self.error(Code::Name, node, "Cannot use \"{}\" when no class scope is active", &[word]),
            Some(class) if word == b"parent" && class.declaration.parent.is_none() => {
                self.error(Code::Name, node, "Cannot use \"parent\" when current class scope has no parent", &[]);
            }
            Some(_) => {}
        }
    }

    /// The name of a class, if it is certain now.
    pub(crate) fn known_class_name<'s>(&'s self, class: &'s ClassName<'_>) -> Option<&'s [u8]> {
        let current = || self.class.as_ref().filter(|_| self.is_class_scope_known()).map(|class| &class.declaration);
        match class {
            ClassName::Named(name) => Some(name),
            ClassName::SelfClass => Some(&current()?.name[..]).filter(|name| !name.is_empty()),
            ClassName::Parent => current()?.parent.as_deref(),
            ClassName::Static => None,
        }
    }
}
