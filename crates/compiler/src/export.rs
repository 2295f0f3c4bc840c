//! Prints code as PHP does for the description of a failed assertion: comments gone, spacing and parentheses its own.

mod declarations;
mod statements;

use opline_syntax::ast::{Expression as E, Suffix};
use opline_syntax::{Node, NodeKind as N, Operands, Precedence, TokenKind as T, literal};

/// The text of `assert` called with `arguments`.
pub(crate) fn assertion(arguments: Node<'_>) -> Vec<u8> {
    let mut printer = Printer { text: b"assert".into(), indent: 0 };
    printer.arguments(arguments);
    printer.text
}

struct Printer {
    text: Vec<u8>,
    indent: usize,
}

/// How tightly PHP's printer takes an operator to bind. An operand in a context above that gets parentheses.
type Priority = u8;

const LIST_ITEM: Priority = 20;
const ARRAY_ITEM: Priority = 80;
const ASSIGNMENT: Priority = 90;
const TERNARY: Priority = 100;
const UNARY: Priority = 240;
const DEREFERENCED: Priority = 255;

fn priority(operator: T) -> Priority {
    match Precedence::of_infix(operator) {
        Precedence::Or => 120,
        Precedence::Xor => 40,
        Precedence::And => 130,
        Precedence::Coalesce => 110,
        Precedence::BooleanOr => 120,
        Precedence::BooleanAnd => 130,
        Precedence::BitwiseOr => 140,
        Precedence::BitwiseXor => 150,
        Precedence::BitwiseAnd => 160,
        Precedence::Equality if operator != T::Spaceship => 170,
        Precedence::Equality | Precedence::Comparison => 180,
        Precedence::Pipe => 183,
        Precedence::Concat => 185,
        Precedence::Shift => 190,
        Precedence::Sum => 200,
        Precedence::Product => 210,
        _ => 250,
    }
}

impl Printer {
    fn put(&mut self, text: impl AsRef<[u8]>) {
        self.text.extend_from_slice(text.as_ref());
    }

    fn separated<'a>(
        &mut self,
        nodes: impl Iterator<Item = Node<'a>>,
        separator: &str,
        print: fn(&mut Self, Node<'a>),
    ) {
        for (index, node) in nodes.enumerate() {
            self.put(if index > 0 { separator } else { "" });
            print(self, node);
        }
    }

    fn list(&mut self, nodes: Operands<'_>) {
        self.separated(nodes, ", ", |printer, node| printer.expression(node, LIST_ITEM));
    }

    fn enclosed(&mut self, before: &str, node: Node<'_>, after: &str) {
        self.put(before);
        self.expression(node, 0);
        self.put(after);
    }

    fn expression(&mut self, node: Node<'_>, context: Priority) {
        let node = node.unparenthesized();
        let own = match node.expression() {
            E::Binary { operator, .. } => priority(operator),
            E::Assignment { .. } => ASSIGNMENT,
            E::Ternary { .. } => TERNARY,
            E::Yield { .. } => 70,
            E::Postfix { .. } => UNARY,
            E::Closure if node.token(T::Fn).is_some() => ASSIGNMENT,
            E::Prefix { operator, .. } => match operator.token_kind() {
                T::Print => 60,
                T::YieldFrom => 85,
                T::Throw => 85,
                T::Clone | T::Include | T::IncludeOnce | T::Require | T::RequireOnce => Priority::MAX,
                _ => UNARY,
            },
            _ => Priority::MAX,
        };
        self.put(if context > own { "(" } else { "" });
        self.bare_expression(node, own);
        self.put(if context > own { ")" } else { "" });
    }

    fn bare_expression(&mut self, node: Node<'_>, own: Priority) {
        match node.expression() {
            E::Variable(name) => self.put([b"$", name].concat()),
            E::DynamicVariable(name) => {
                self.put("$");
                self.member_name(name);
            }
            E::Integer | E::Float => match literal::integer_value(node.text()) {
                Ok(value) if node.token_kind() == T::Integer => opline_scalar::write_int(&mut self.text, value),
                _ => self.float(literal::float_value(node.text())),
            },
            E::String => self.string(&literal::constant_string(node.text()).unwrap_or_default().value),
            E::BareKey if opline_scalar::integer_key(node.text()).is_none() => self.string(node.text()),
            E::Name | E::BareKey | E::Error | E::Parenthesized(_) => self.put(node.text()),
            E::MagicConstant(kind) => self.put(kind.spelling()),
            E::Array { items, .. } => {
                self.put("[");
                self.separated(items, ", ", Self::array_item);
                self.put("]");
            }
            E::Template { opener, parts } => self.template(node, opener, parts),
            E::Interpolation { is_dynamic: true, inner, .. } => {
                self.put("$");
                self.member_name(inner);
            }
            E::Interpolation { inner, .. } => self.expression(inner, 0),
            E::Prefix { operator, operand } => self.prefix(operator.token_kind(), operand, own),
            E::Postfix { operator, operand } => {
                self.expression(operand, 0);
                self.put(operator.spelling());
            }
            E::Binary { operator, first, rest } => {
                let leans_left = !matches!(operator, T::Power | T::Coalesce) && !matches!(own, 170 | 180);
                self.expression(first, own + u8::from(!leans_left));
                for (operator, right) in rest {
                    let operator = match operator {
                        T::And => T::BooleanAnd,
                        T::Or => T::BooleanOr,
                        _ => operator,
                    };
                    self.put(format!(" {} ", operator.spelling()));
                    self.expression(right, own + u8::from(!matches!(operator, T::Power | T::Coalesce)));
                }
            }
            E::Instanceof { value, class } => {
                self.expression(value, 0);
                self.enclosed(" instanceof ", class, "");
            }
            E::Ternary { condition, then, otherwise } => {
                self.expression(condition, TERNARY);
                self.put(if then.is_some() { " ? " } else { " ?" });
                then.into_iter().for_each(|then| self.expression(then, TERNARY + 1));
                self.put(if then.is_some() { " : " } else { ": " });
                self.expression(otherwise, TERNARY + 1);
            }
            E::Assignment { target, operator, by_reference, value } => {
                self.expression(target, ASSIGNMENT + 1);
                self.put(format!(" {}{} ", operator.spelling(), if by_reference { "&" } else { "" }));
                self.expression(value, ASSIGNMENT);
            }
            E::New { class, .. } if class.is(N::Class) => {
                self.put("new ");
                self.class(class);
            }
            E::New { class, arguments } => {
                self.enclosed("new ", class, "");
                self.optional_arguments(arguments);
            }
            E::Closure => self.function(node),
            E::Match { subject, arms } => self.match_expression(subject, arms),
            E::Isset(variables) => {
                self.separated(variables, " && ", |printer, variable| printer.enclosed("isset(", variable, ")"))
            }
            E::Empty(value) => self.enclosed("empty(", value, ")"),
            E::Eval(source) => self.enclosed("eval(", source, ")"),
            E::KeywordCall { keyword, arguments } => {
                self.put(format!("\\{}", keyword.spelling()));
                self.optional_arguments(arguments);
            }
            E::Yield { key, value } => {
                self.put("yield ");
                self.separated(key.into_iter().chain(value), " => ", |printer, operand| {
                    printer.expression(operand, 70)
                });
            }
            E::Chain { base, suffixes } => {
                let is_indexed = suffixes.clone().next().is_some_and(|first| first.is(N::Index));
                if base.unparenthesized().is(N::Closure) {
                    self.enclosed("(", base, ")");
                } else {
                    self.expression(base, if is_indexed { DEREFERENCED } else { 0 });
                }
                suffixes.for_each(|suffix| self.suffix(suffix));
            }
        }
    }

    fn prefix(&mut self, operator: T, operand: Node<'_>, own: Priority) {
        match operator {
            T::Clone => return self.enclosed("\\clone(", operand, ")"),
            T::Include | T::IncludeOnce | T::Require | T::RequireOnce => {
                return self.enclosed(&format!("{}(", operator.spelling()), operand, ")");
            }
            T::Print | T::YieldFrom | T::Throw => self.put(format!("{} ", operator.spelling())),
            _ => self.put(operator.spelling()),
        }
        self.expression(operand, if matches!(operator, T::Throw | T::VoidCast) { 0 } else { own + 1 });
    }

    fn float(&mut self, value: f64) {
        let start = self.text.len();
        opline_scalar::write_float(&mut self.text, value, 14);
        if self.text[start..].iter().all(u8::is_ascii_digit) {
            self.put(".0");
        }
    }

    fn string(&mut self, value: &[u8]) {
        self.put("'");
        for &byte in value {
            self.put(if matches!(byte, b'\'' | b'\\') { "\\" } else { "" });
            self.put([byte]);
        }
        self.put("'");
    }

    fn template(&mut self, node: Node<'_>, opener: Node<'_>, parts: Operands<'_>) {
        let quote = if opener.token_kind() == T::Backtick { b'`' } else { b'"' };
        let value = |part| node.template_text(opener, part).value;
        if quote == b'"' && parts.clone().all(|part| part.token_kind() == T::StringContent) {
            return self.string(&parts.flat_map(|part| value(part).into_owned()).collect::<Vec<_>>());
        }
        self.put([quote]);
        let mut parts = parts.peekable();
        while let Some(part) = parts.next() {
            if part.token_kind() == T::StringContent {
                value(part).iter().for_each(|&byte| self.quoted_byte(byte, quote));
                continue;
            }
            let inner = if part.is(N::Interpolation) { part.inner() } else { part };
            let next_byte =
                parts.peek().filter(|next| next.token_kind() == T::StringContent).and_then(|next| next.text().first());
            let would_run_on =
                next_byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'[' | 0x7f..));
            let is_named = matches!(inner.expression(), E::Variable(_))
                || (part.is(N::Interpolation)
                    && (inner.token_kind() == T::ConstantString
                        || (inner.is(N::DynamicVariable) && inner.inner().token_kind() == T::ConstantString)));
            if is_named && !would_run_on { self.expression(part, 0) } else { self.enclosed("{", part, "}") }
        }
        self.put([quote]);
    }

    fn quoted_byte(&mut self, byte: u8, quote: u8) {
        match byte {
            b'\n' => self.put("\\n"),
            b'\r' => self.put("\\r"),
            b'\t' => self.put("\\t"),
            0x0b => self.put("\\v"),
            0x0c => self.put("\\f"),
            0x1b => self.put("\\e"),
            ..0x20 => self.put(format!("\\{byte:03o}")),
            _ if matches!(byte, b'$' | b'\\') || byte == quote => self.put([b'\\', byte]),
            _ => self.put([byte]),
        }
    }

    fn array_item(&mut self, node: Node<'_>) {
        let item = node.array_item();
        if let Some(key) = item.key {
            self.expression(key, ARRAY_ITEM);
            self.put(" => ");
        }
        self.put(if item.by_reference {
            "&"
        } else if item.is_spread {
            "..."
        } else {
            ""
        });
        item.value.into_iter().for_each(|value| self.expression(value, ARRAY_ITEM));
    }

    fn member_name(&mut self, name: Node<'_>) {
        let inner = name.unparenthesized();
        let text = if inner.token_kind() == T::ConstantString {
            literal::constant_string(inner.text()).unwrap_or_default().value
        } else {
            Default::default()
        };
        let is_word = text.first().is_some_and(|first| !first.is_ascii_digit())
            && text.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x7f);
        match inner.expression() {
            _ if is_word => self.put(text),
            E::Variable(_) | E::DynamicVariable(_) => self.expression(inner, 0),
            _ if name.token_kind() == T::Identifier => self.put(name.text()),
            E::String => self.put([b"{", &text[..], b"}"].concat()),
            _ => self.enclosed("{", inner, "}"),
        }
    }

    fn suffix(&mut self, node: Node<'_>) {
        let arrow = |is_nullsafe| if is_nullsafe { "?->" } else { "->" };
        let (operator, name, arguments) = match node.suffix() {
            Suffix::Index(Some(key)) => return self.enclosed("[", key, "]"),
            Suffix::Index(None) => return self.put("[]"),
            Suffix::Call { arguments } => return self.arguments(arguments),
            Suffix::Property { is_nullsafe, name } => (arrow(is_nullsafe), name, None),
            Suffix::MethodCall { is_nullsafe, name, arguments } => (arrow(is_nullsafe), name, Some(arguments)),
            Suffix::StaticProperty { variable: name } | Suffix::ClassConstant { name } => ("::", name, None),
            Suffix::StaticCall { name, arguments } => ("::", name, Some(arguments)),
        };
        self.put(operator);
        self.member_name(name);
        arguments.into_iter().for_each(|arguments| self.arguments(arguments));
    }

    fn optional_arguments(&mut self, arguments: Option<Node<'_>>) {
        match arguments {
            Some(arguments) => self.arguments(arguments),
            None => self.put("()"),
        }
    }

    fn arguments(&mut self, arguments: Node<'_>) {
        self.put(if arguments.is_callable_conversion() { "(..." } else { "(" });
        self.separated(arguments.operands(), ", ", |printer, node| {
            let argument = node.argument();
            printer.put(argument.name.map(|name| [name.text(), b": "].concat()).unwrap_or_default());
            printer.put(if argument.is_spread { "..." } else { "" });
            printer.expression(argument.value, LIST_ITEM);
        });
        self.put(")");
    }

    fn match_expression(&mut self, subject: Node<'_>, arms: Operands<'_>) {
        self.enclosed("match (", subject, ") {\n");
        self.indent += 1;
        for arm in arms.map(Node::match_arm) {
            self.start_line();
            match arm.conditions {
                Some(conditions) => self.list(conditions),
                None => self.put("default"),
            }
            self.enclosed(" => ", arm.result, ",\n");
        }
        self.indent -= 1;
        self.start_line();
        self.put("}");
    }

    fn start_line(&mut self) {
        self.put("    ".repeat(self.indent));
    }
}
