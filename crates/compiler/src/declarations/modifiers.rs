//! Modifiers, and which declarations may have which.

use opline_bytecode::Modifiers as M;
use opline_diagnostics::Severity;
use opline_syntax::{Node, TokenKind as T};

use crate::compiler::Compiler;
use crate::report::Code;

pub(super) const VISIBILITY: M = M::PUBLIC.union(M::PROTECTED).union(M::PRIVATE);
pub(super) const SET_VISIBILITY: M = M::PUBLIC_SET.union(M::PROTECTED_SET).union(M::PRIVATE_SET);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Modified {
    Class,
    AnonymousClass,
    Method,
    Property,
    Constant,
    Parameter,
    Hook,
}

impl Modified {
    fn allowed(self) -> (M, &'static str) {
        match self {
            Self::Class => (M::ABSTRACT | M::FINAL | M::READONLY, "a class"),
            Self::AnonymousClass => (M::READONLY, "an anonymous class"),
            Self::Method => (VISIBILITY | M::STATIC | M::ABSTRACT | M::FINAL, "a method"),
            Self::Property => (M::all(), "a property"),
            Self::Constant => (VISIBILITY | M::FINAL, "a class constant"),
            Self::Parameter => (VISIBILITY | SET_VISIBILITY | M::READONLY | M::FINAL, "a parameter"),
            Self::Hook => (M::FINAL, "a property hook"),
        }
    }
}

/// Members are public unless they say otherwise.
pub(super) fn with_visibility(modifiers: M) -> M {
    if modifiers.intersects(VISIBILITY) { modifiers } else { modifiers | M::PUBLIC }
}

impl<'a> Compiler<'a> {
    /// The modifiers as written.
    pub(super) fn modifiers(&mut self, node: Node<'a>, modified: Modified) -> M {
        let (allowed, description) = modified.allowed();
        let mut modifiers = M::empty();
        for token in node.modifiers() {
            let (modifier, group) = match token.token_kind() {
                T::Public => (M::PUBLIC, VISIBILITY),
                T::Protected => (M::PROTECTED, VISIBILITY),
                T::Private => (M::PRIVATE, VISIBILITY),
                T::PublicSet => (M::PUBLIC_SET, SET_VISIBILITY),
                T::ProtectedSet => (M::PROTECTED_SET, SET_VISIBILITY),
                T::PrivateSet => (M::PRIVATE_SET, SET_VISIBILITY),
                T::Static => (M::STATIC, M::empty()),
                T::Abstract => (M::ABSTRACT, M::empty()),
                T::Final => (M::FINAL, M::empty()),
                _ => (M::READONLY, M::empty()),
            };
            let word = token.token_kind().spelling();
            let problem = if !allowed.contains(modifier) {
                Some(format!("Cannot use the {word} modifier on {description}"))
            } else if modifiers.intersects(group) {
                Some("Multiple access type modifiers are not allowed".into())
            } else if modifiers.contains(modifier) {
                Some(format!("Multiple {word} modifiers are not allowed"))
            } else if (modifiers | modifier).contains(M::ABSTRACT | M::FINAL) {
                Some(format!("Cannot use the final modifier on an abstract {}", &description[2..]))
            } else {
                None
            };
            if let Some(message) = problem {
                self.locate(token);
                self.raise(Severity::CompileError, Code::Modifier, token, &message, &[]);
            }
            modifiers |= modifier;
        }
        modifiers
    }
}
