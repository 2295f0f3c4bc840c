//! Initialisers, defaults and attribute arguments, which are stored as trees and evaluated on demand.

use opline_bytecode::{BinaryOp, ConstArgument, ConstClass, ConstExpr, ConstItem, ConstOp, Literal, UnaryOp};
use opline_syntax::ast::{Expression as E, Operations, Suffix};
use opline_syntax::{Node, NodeKind as N, Operands, TokenKind as T};

use crate::compiler::Compiler;
use crate::expressions::{ArgumentOrder, Chain, Constant, binary_operator, unary_operator};
use crate::fold;
use crate::names::{ClassName, SymbolKind};
use crate::report::Code;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    /// A class constant, an enum's case or a property's default.
    ClassMember,
    AllowsObjects,
    /// An attempt on an expression that is also compiled as code, and so must declare no closure here.
    Probe,
}

const NULL: ConstExpr = ConstExpr::Literal(Literal::Null);
const INVALID: &str = "Constant expression contains invalid operations";

/// The steps of a chain nest in the stored tree, so unlike in code their number is bounded.
const MOST_STEPS: usize = 256;

fn string(text: &[u8]) -> ConstExpr {
    ConstExpr::Literal(Literal::String(text.into()))
}

/// Applies one more operator to `left`.
fn apply(left: ConstExpr, op: ConstOp, right: ConstExpr) -> ConstExpr {
    match (left, right) {
        (ConstExpr::Literal(mut left), ConstExpr::Literal(right)) => {
            let folded = match op {
                ConstOp::Binary(BinaryOp::Concat) if fold::concatenate(&mut left, &right) => {
                    return ConstExpr::Literal(left);
                }
                ConstOp::Binary(op) => fold::binary(op, &left, &right),
                ConstOp::Greater => fold::binary(BinaryOp::Less, &right, &left),
                ConstOp::GreaterOrEqual => fold::binary(BinaryOp::LessOrEqual, &right, &left),
                ConstOp::And => Some(Literal::Bool(fold::is_true(&left) && fold::is_true(&right))),
                ConstOp::Or => Some(Literal::Bool(fold::is_true(&left) || fold::is_true(&right))),
                ConstOp::Coalesce => return ConstExpr::Literal(if left == Literal::Null { right } else { left }),
            };
            folded.map_or_else(
                || ConstExpr::Chain {
                    first: Box::new(ConstExpr::Literal(left)),
                    rest: vec![(op, ConstExpr::Literal(right))],
                },
                ConstExpr::Literal,
            )
        }
        (ConstExpr::Chain { first, mut rest }, right) => {
            rest.push((op, right));
            ConstExpr::Chain { first, rest }
        }
        (left, right) => ConstExpr::Chain { first: Box::new(left), rest: vec![(op, right)] },
    }
}

impl<'a> Compiler<'a> {
    fn refuse(&mut self, node: Node<'a>, message: &str) -> ConstExpr {
        self.error(Code::ConstantExpression, node, message, &[]);
        NULL
    }

    pub(crate) fn constant_expression(&mut self, node: Node<'a>, context: Context) -> ConstExpr {
        match node.expression() {
            E::Integer | E::Float | E::String => ConstExpr::Literal(self.scalar(node)),
            E::Name | E::MagicConstant(_) => match self.constant(node) {
                Constant::Known(literal) => ConstExpr::Literal(literal),
                Constant::Magic(magic) => ConstExpr::Magic(magic),
                Constant::Named { name, fallback } => ConstExpr::Constant { name: name.into_owned().into(), fallback },
            },
            E::Parenthesized(inner) => self.constant_expression(inner, context),
            E::Array { items, .. } => self.constant_array(node, items, context),
            E::Template { opener, mut parts } if opener.token_kind() == T::HeredocStart => {
                match (parts.next(), parts.next()) {
                    (None, _) => string(b""),
                    (Some(text), None) if text.token_kind() == T::StringContent => {
                        ConstExpr::Literal(Literal::String(self.checked_string(text, node.template_text(opener, text))))
                    }
                    _ => self.refuse(node, INVALID),
                }
            }
            E::Prefix { operator, operand } => self.constant_prefix(node, operator, operand, context),
            E::Binary { operator, first, rest } if operator != T::Pipe => self.constant_binary(first, rest, context),
            E::Ternary { condition, then, otherwise } => self.constant_ternary(condition, then, otherwise, context),
            E::Chain { .. } => self.constant_chain(node, context),
            E::New { class, arguments } => self.constant_new(node, class, arguments, context),
            E::Closure if context != Context::Probe && node.token(T::Fn).is_none() => {
                if node.token(T::Static).is_none() {
                    return self.refuse(node, "Closures in constant expressions must be static");
                }
                if let Some(captures) = node.child(N::Captures) {
                    return self.refuse(captures, "Cannot use(...) variables in constant expression");
                }
                let line = self.code.line;
                let function = self.closure_declaration(node);
                self.code.line = line;
                ConstExpr::Closure(function)
            }
            _ => self.refuse(node, INVALID),
        }
    }

    fn constant_prefix(
        &mut self,
        node: Node<'a>,
        operator: Node<'a>,
        operand: Node<'a>,
        context: Context,
    ) -> ConstExpr {
        self.check_cast(operator);
        let kind = operator.token_kind();
        if matches!(kind, T::Plus | T::Minus) {
            let sign = ConstExpr::Literal(Literal::Int(if kind == T::Minus { -1 } else { 1 }));
            return apply(self.constant_expression(operand, context), ConstOp::Binary(BinaryOp::Multiply), sign);
        }
        let op = match unary_operator(kind) {
            Some(UnaryOp::ToObject) if context == Context::ClassMember => {
                return self.refuse(node, "Object casts are not supported in this context");
            }
            Some(op) => op,
            None => return self.refuse(node, INVALID),
        };
        let value = self.constant_expression(operand, context);
        let folded = if let ConstExpr::Literal(literal) = &value { fold::unary(op, literal) } else { None };
        folded.map_or_else(|| ConstExpr::Unary(op, Box::new(value)), ConstExpr::Literal)
    }

    fn constant_binary(&mut self, first: Node<'a>, rest: Operations<'a>, context: Context) -> ConstExpr {
        let mut left = self.constant_expression(first, context);
        for (operator, right) in rest {
            let op = match operator {
                T::Greater => ConstOp::Greater,
                T::GreaterOrEqual => ConstOp::GreaterOrEqual,
                T::BooleanAnd | T::And => ConstOp::And,
                T::BooleanOr | T::Or => ConstOp::Or,
                T::Coalesce => ConstOp::Coalesce,
                _ => ConstOp::Binary(binary_operator(operator)),
            };
            // What a literal short-circuits is dropped unseen, as in PHP.
            match (&left, op) {
                (ConstExpr::Literal(literal), ConstOp::And | ConstOp::Or)
                    if fold::is_true(literal) == (op == ConstOp::Or) =>
                {
                    return ConstExpr::Literal(Literal::Bool(op == ConstOp::Or));
                }
                (ConstExpr::Literal(literal), ConstOp::Coalesce) if *literal != Literal::Null => break,
                _ => left = apply(left, op, self.constant_expression(right, context)),
            }
        }
        left
    }

    fn constant_ternary(
        &mut self,
        condition: Node<'a>,
        then: Option<Node<'a>>,
        otherwise: Node<'a>,
        context: Context,
    ) -> ConstExpr {
        match (self.constant_expression(condition, context), then) {
            (ConstExpr::Literal(literal), _) if !fold::is_true(&literal) => {
                self.constant_expression(otherwise, context)
            }
            (ConstExpr::Literal(_), Some(then)) => self.constant_expression(then, context),
            (literal @ ConstExpr::Literal(_), None) => literal,
            (condition, _) => ConstExpr::Conditional {
                condition: Box::new(condition),
                then: then.map(|then| Box::new(self.constant_expression(then, context))),
                otherwise: Box::new(self.constant_expression(otherwise, context)),
            },
        }
    }

    fn constant_array(&mut self, array: Node<'a>, nodes: Operands<'a>, context: Context) -> ConstExpr {
        self.check_array(array);
        let mut items = Vec::new();
        for node in nodes {
            let item = node.array_item();
            let Some(value) = item.value else {
                self.refuse_hole(node);
                continue;
            };
            let key = item.key.map(|key| self.constant_expression(key, context));
            match (key, self.constant_expression(value, context)) {
                (_, ConstExpr::Literal(source)) if item.is_spread => match fold::spread(source) {
                    Ok(spread) => items.extend(spread.into_iter().map(|(key, value)| match key {
                        Some(key) => ConstItem::Keyed(ConstExpr::Literal(key), ConstExpr::Literal(value)),
                        None => ConstItem::Value(ConstExpr::Literal(value)),
                    })),
                    Err(source) => self.refuse_spread(node, &source),
                },
                (_, source) if item.is_spread => items.push(ConstItem::Spread(source)),
                (Some(key), value) => items.push(ConstItem::Keyed(key, value)),
                (None, value) => items.push(ConstItem::Value(value)),
            }
        }
        let is_literal = items.iter().all(|item| match item {
            ConstItem::Keyed(ConstExpr::Literal(key), ConstExpr::Literal(_)) => fold::is_plain_key(key),
            _ => matches!(item, ConstItem::Value(ConstExpr::Literal(_))),
        });
        let has_array_key = |item: &ConstItem| matches!(item, ConstItem::Keyed(ConstExpr::Literal(key), ConstExpr::Literal(_)) if fold::is_array(key));
        if !is_literal {
            if items.iter().all(has_array_key) {
                return self.refuse(array, "Illegal offset type");
            }
            return ConstExpr::Array(items);
        }
        let literals = items.into_iter().filter_map(|item| match item {
            ConstItem::Keyed(ConstExpr::Literal(key), ConstExpr::Literal(value)) => Some((Some(key), value)),
            ConstItem::Value(ConstExpr::Literal(value)) => Some((None, value)),
            _ => None,
        });
        ConstExpr::Literal(fold::array(literals.collect()))
    }

    /// The class before `::` or after `new`, or None if it is computed.
    fn constant_class(&mut self, node: Node<'a>) -> Option<ClassName<'a>> {
        if node.token_kind().is_name() {
            // Whether `self` and `parent` mean anything is found out on evaluation.
            let relative = ClassName::relative(node.text());
            return Some(relative.unwrap_or_else(|| ClassName::Named(self.plain_class_name(node))));
        }
        let ConstExpr::Literal(Literal::String(name)) =
            self.try_silently(|compiler| compiler.constant_expression(node, Context::Probe))?
        else {
            return None;
        };
        Some(
            ClassName::relative(&name)
                .unwrap_or_else(|| ClassName::Named(name.strip_prefix(b"\\").unwrap_or(&name).to_vec().into())),
        )
    }

    fn stored_class(&mut self, node: Node<'a>, class: ClassName<'a>, on_static: &str) -> ConstClass {
        match class {
            ClassName::Named(name) => ConstClass::Named(name.into_owned().into()),
            ClassName::Parent => ConstClass::Parent,
            ClassName::SelfClass => ConstClass::SelfClass,
            ClassName::Static => {
                self.refuse(node, on_static);
                ConstClass::SelfClass
            }
        }
    }

    fn constant_new(
        &mut self,
        node: Node<'a>,
        class: Node<'a>,
        arguments: Option<Node<'a>>,
        context: Context,
    ) -> ConstExpr {
        if context == Context::ClassMember {
            return self.refuse(node, "New expressions are not supported in this context");
        }
        if class.is(N::Class) {
            return self.refuse(node, "Cannot use anonymous class in constant expression");
        }
        let Some(name) = self.constant_class(class) else {
            return self.refuse(class, "Cannot use dynamic class name in constant expression");
        };
        let class = self.stored_class(class, name, "\"static\" is not allowed in compile-time constants");
        if arguments.is_some_and(Node::is_callable_conversion) {
            return self.refuse(node, "Cannot create Closure for new expression");
        }
        let arguments =
            self.constant_arguments(arguments, context, "Argument unpacking in constant expressions is not supported");
        ConstExpr::New { class, arguments }
    }

    pub(crate) fn constant_arguments(
        &mut self,
        arguments: Option<Node<'a>>,
        context: Context,
        on_spread: &str,
    ) -> Vec<ConstArgument> {
        let mut order = ArgumentOrder::default();
        let arguments = arguments.into_iter().flat_map(Node::operands).map(|node| {
            let argument = node.argument();
            if argument.is_spread {
                self.refuse(node, on_spread);
            }
            self.check_argument_order(&mut order, node, argument);
            ConstArgument {
                name: argument.name.map(|name| name.text().into()),
                value: self.constant_expression(argument.value, context),
            }
        });
        arguments.collect()
    }

    fn constant_chain(&mut self, node: Node<'a>, context: Context) -> ConstExpr {
        let chain = Chain::of(node);
        if chain.suffixes.len() > MOST_STEPS {
            return self.refuse(
                node,
                &format!("Nesting level too deep: a constant expression may chain {MOST_STEPS} accesses"),
            );
        }
        let last_head = chain.suffixes.iter().rposition(|suffix| !suffix.is(N::Index) && !suffix.is(N::PropertyAccess));
        let mut value = match last_head {
            None => self.constant_expression(chain.base, context),
            Some(index) => {
                self.constant_member(Some(chain.base).filter(|_| index == 0), chain.suffixes[index], context)
            }
        };
        for &suffix in &chain.suffixes[last_head.map_or(0, |index| index + 1)..] {
            let container = Box::new(value);
            value = match suffix.suffix() {
                Suffix::Index(Some(key)) => {
                    ConstExpr::Dim { container, key: Box::new(self.constant_expression(key, context)) }
                }
                Suffix::Property { is_nullsafe, name } => ConstExpr::Property {
                    object: container,
                    name: Box::new(self.constant_name(name, context)),
                    nullsafe: is_nullsafe,
                },
                _ => self.refuse(suffix, "Cannot use [] for reading"),
            };
        }
        value
    }

    fn constant_name(&mut self, name: Node<'a>, context: Context) -> ConstExpr {
        if name.token_kind() == T::Identifier { string(name.text()) } else { self.constant_expression(name, context) }
    }

    /// A class constant or a first-class callable. `base` is absent where more than one expression precedes `suffix`.
    fn constant_member(&mut self, base: Option<Node<'a>>, suffix: Node<'a>, context: Context) -> ConstExpr {
        match suffix.suffix() {
            Suffix::Call { arguments } if arguments.is_callable_conversion() => match base {
                Some(name) if name.token_kind().is_name() => {
                    let (name, fallback) = self.names.resolve(SymbolKind::Function, name);
                    ConstExpr::FunctionCallable { name: name.into_owned().into(), fallback }
                }
                _ => match base.and_then(|base| self.constant_class(base)) {
                    Some(ClassName::Named(name)) => {
                        ConstExpr::FunctionCallable { name: name.into_owned().into(), fallback: false }
                    }
                    _ => self.refuse(suffix, "Cannot use dynamic function name in constant expression"),
                },
            },
            Suffix::StaticCall { name, arguments } if arguments.is_callable_conversion() => {
                let Some(class) = base.and_then(|base| self.constant_class(base)) else {
                    return self.refuse(suffix, "Cannot use dynamic class name in constant expression");
                };
                let class = self.stored_class(suffix, class, "\"static\" is not allowed in compile-time constants");
                match self.try_silently(|compiler| compiler.constant_name(name, Context::Probe)) {
                    Some(ConstExpr::Literal(Literal::String(name))) => ConstExpr::MethodCallable { class, name },
                    _ => self.refuse(name, "Cannot use dynamic method name in constant expression"),
                }
            }
            Suffix::ClassConstant { name } => self.constant_class_constant(base, suffix, name, context),
            _ => self.refuse(suffix, INVALID),
        }
    }

    fn constant_class_constant(
        &mut self,
        base: Option<Node<'a>>,
        suffix: Node<'a>,
        name: Node<'a>,
        context: Context,
    ) -> ConstExpr {
        let is_class_name = name.text().eq_ignore_ascii_case(b"class");
        match base.and_then(|base| self.constant_class(base)) {
            None if is_class_name => self.refuse(suffix, "(expression)::class cannot be used in constant expressions"),
            None => {
                self.refuse(suffix, "Dynamic class names are not allowed in compile-time class constant references")
            }
            Some(class) if is_class_name => {
                if !matches!(class, ClassName::Named(_)) {
                    self.check_relative_class(suffix, &class);
                }
                match self.known_class_name(&class) {
                    Some(known) => string(known),
                    None => ConstExpr::ClassName(self.stored_class(
                        suffix,
                        class,
                        "static::class cannot be used for compile-time class name resolution",
                    )),
                }
            }
            Some(class) => {
                let class = self.stored_class(suffix, class, "\"static::\" is not allowed in compile-time constants");
                ConstExpr::ClassConstant { class, name: Box::new(self.constant_name(name, context)) }
            }
        }
    }
}
