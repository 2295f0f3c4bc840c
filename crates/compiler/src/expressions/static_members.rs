//! What follows `::`, and the class before it.

use opline_bytecode::{Base, ClassRef, Instruction as I, Literal, Operand};
use opline_syntax::ast::{Expression as E, Suffix};
use opline_syntax::{Node, NodeKind as N, TokenKind as T};

use super::chains::Purpose;
use super::places::Root;
use crate::compiler::Compiler;
use crate::emitter::Value;
use crate::fold;
use crate::names::ClassName;
use crate::report::Code;

pub(super) enum Class<'a> {
    Name(ClassName<'a>),
    Value(Operand),
}

impl<'a> Compiler<'a> {
    /// The class in `new` or `instanceof`.
    pub(crate) fn class_reference(&mut self, node: Node<'a>) -> ClassRef {
        let class = if node.token_kind().is_name() {
            Class::Name(self.class_name(node))
        } else {
            let value = self.value(node);
            self.class_of_value(node, value)
        };
        self.class_operand(class)
    }

    pub(super) fn class_of_value(&mut self, node: Node<'a>, value: Value) -> Class<'a> {
        match value {
            Value::Operand(operand) => Class::Value(operand),
            Value::Literal(Literal::String(name)) => Class::Name(match ClassName::relative(&name) {
                Some(relative) => {
                    self.check_relative_class(node, &relative);
                    relative
                }
                None => ClassName::Named(name.strip_prefix(b"\\").unwrap_or(&name).to_vec().into()),
            }),
            Value::Literal(literal) => {
                if fold::is_array(&literal)
                    && node.is(N::ClassConstant)
                    && node.inner().text().eq_ignore_ascii_case(b"class")
                {
                    self.error(Code::Name, node, "Cannot use \"::class\" on array", &[]);
                }
                self.error(Code::Name, node, "Illegal class name", &[]);
                Class::Name(ClassName::Static)
            }
        }
    }

    fn class_operand(&mut self, class: Class<'a>) -> ClassRef {
        match class {
            Class::Value(operand) => ClassRef::Dynamic(operand),
            Class::Name(ClassName::Named(name)) => ClassRef::Named(self.code.name(&name)),
            Class::Name(ClassName::SelfClass) => ClassRef::SelfClass,
            Class::Name(ClassName::Parent) => ClassRef::Parent,
            Class::Name(ClassName::Static) => ClassRef::Static,
        }
    }

    pub(super) fn static_member(&mut self, class: Class<'a>, node: Node<'a>, purpose: Purpose) -> Root {
        match node.suffix() {
            Suffix::StaticProperty { variable } => {
                let class = self.class_operand(class);
                let name = match variable.expression() {
                    E::Variable(name) => self.code.name_operand(name),
                    _ => {
                        let name = self.value(variable.inner());
                        self.name_of(name)
                    }
                };
                Root::Variable(Base::Static { class, name }, self.code.line)
            }
            Suffix::StaticCall { name, arguments } => {
                let (class, method) = (self.class_operand(class), self.method_name(name));
                self.code.emit(I::InitStaticMethod { class, name: method });
                self.finish_call(Some(arguments), purpose, name.line())
            }
            _ => Root::Value(self.class_constant(class, node.inner())),
        }
    }

    fn class_constant(&mut self, class: Class<'a>, name: Node<'a>) -> Value {
        let is_identifier = name.token_kind() == T::Identifier;
        if is_identifier && name.text().eq_ignore_ascii_case(b"class") {
            if let Class::Name(class) = &class
                && let Some(known) = self.known_class_name(class)
            {
                return Value::string(known);
            }
            let class = self.class_operand(class);
            return self.code.produce(|result| I::FetchClassName { result, class }).into();
        }
        if is_identifier
            && matches!(class, Class::Name(ClassName::SelfClass))
            && let Some(literal) = self.own_constant(name.text())
        {
            return Value::Literal(literal);
        }
        let class = self.class_operand(class);
        let name = if is_identifier { self.member_name(name) } else { self.operand(name) };
        self.code.produce(|result| I::FetchClassConstant { result, class, name }).into()
    }
}
