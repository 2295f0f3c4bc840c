//! Scalar literals, named constants and magic constants.

use std::borrow::Cow;

use opline_bytecode::{ClassKind, Instruction as I, Literal, Magic};
use opline_syntax::{Node, TokenKind as T, literal};

use crate::compiler::Compiler;
use crate::emitter::Value;
use crate::fold;
use crate::names::{SymbolKind, last_segment, special_constant};

pub(crate) enum Constant<'a> {
    Known(Literal),
    Magic(Magic),
    Named { name: Cow<'a, [u8]>, fallback: bool },
}

fn text(bytes: &[u8]) -> Constant<'static> {
    Constant::Known(Literal::String(bytes.into()))
}

impl<'a> Compiler<'a> {
    /// The value of a number, a constant string or a bare key.
    pub(crate) fn scalar(&mut self, node: Node<'a>) -> Literal {
        let text = node.text();
        match node.token_kind() {
            T::Integer => literal::integer_value(text).map_or_else(fold::float, Literal::Int),
            T::Float => fold::float(literal::float_value(text)),
            T::ConstantString => {
                Literal::String(self.checked_string(node, literal::constant_string(text).unwrap_or_default()))
            }
            _ => opline_scalar::integer_key(text).map_or_else(|| Literal::String(text.into()), Literal::Int),
        }
    }

    pub(super) fn fetch_constant(&mut self, node: Node<'a>) -> Value {
        match self.constant(node) {
            Constant::Known(literal) => Value::Literal(literal),
            Constant::Magic(magic) => self.code.produce(|result| I::FetchMagic { result, magic }).into(),
            Constant::Named { name, fallback } => {
                let name = self.code.name(&name);
                self.code.produce(|result| I::FetchConstant { result, name, fallback }).into()
            }
        }
    }

    /// What a name or a magic constant stands for.
    pub(crate) fn constant(&mut self, node: Node<'a>) -> Constant<'a> {
        if node.token_kind().is_magic_constant() {
            return self.magic_constant(node);
        }
        if let Some(literal) =
            special_constant(node.text()).filter(|_| self.names.import(SymbolKind::Constant, node.text()).is_none())
        {
            return Constant::Known(literal);
        }
        let (name, fallback) = self.names.resolve(SymbolKind::Constant, node);
        let global_name = if fallback { last_segment(&name) } else { &name };
        match (special_constant(global_name), self.unit.outline.halt_offset) {
            (Some(literal), _) => Constant::Known(literal),
            (_, Some(offset)) if global_name == b"__COMPILER_HALT_OFFSET__" => {
                Constant::Known(Literal::Int(offset as i64))
            }
            _ => Constant::Named { name, fallback },
        }
    }

    fn magic_constant(&self, node: Node<'a>) -> Constant<'a> {
        let class = self.class.as_ref().map(|class| &class.declaration);
        let is_trait = class.is_some_and(|class| class.kind == ClassKind::Trait);
        // The initialisers of a class's members are in no function, even if the class is.
        let function = Some(&self.function)
            .filter(|function| self.class.as_ref().is_none_or(|class| class.declared_in != function.id));
        match (node.token_kind(), class, function) {
            (T::MagicLine, ..) => Constant::Known(Literal::Int(node.line().into())),
            (T::MagicFile, ..) => Constant::Magic(Magic::File),
            (T::MagicDir, ..) => Constant::Magic(Magic::Dir),
            (T::MagicNamespace, ..) => text(&self.names.namespace),
            (T::MagicTrait, Some(class), _) if is_trait => text(&class.name),
            (T::MagicClass, Some(class), _) if is_trait || class.name.is_empty() => Constant::Magic(Magic::Class),
            (T::MagicClass, Some(class), _) => text(&class.name),
            (T::MagicFunction | T::MagicMethod, _, Some(function)) if function.is_closure() => {
                Constant::Magic(Magic::Function)
            }
            (T::MagicMethod, Some(class), Some(_)) if class.name.is_empty() => Constant::Magic(Magic::Method),
            (T::MagicMethod, Some(class), Some(function)) => text(&[&class.name[..], b"::", &function.name].concat()),
            (T::MagicFunction | T::MagicMethod, _, Some(function)) => text(&function.name),
            (T::MagicProperty, ..) if !self.function.is_closure() => {
                text(self.class.as_ref().and_then(|class| class.property).unwrap_or_default())
            }
            _ => text(b""),
        }
    }
}
