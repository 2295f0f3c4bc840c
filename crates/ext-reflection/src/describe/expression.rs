//! Constant expressions, printed as source.

use opline_bytecode::{BinaryOp, ConstClass, ConstExpr, ConstItem, ConstOp, Literal, LiteralKey, UnaryOp};
use opline_runtime::errors::escape_byte;
use opline_runtime::{Context, Engine, text};

const CONDITIONAL: u8 = 1;
const UNARY: u8 = 16;
const ACCESS: u8 = 18;

/// A parameter's default. A built-in's is spelled as in the manual.
pub(super) fn default_value(engine: &mut Engine, default: &ConstExpr, context: Context) -> Vec<u8> {
    if context.unit.extension().is_none() {
        return export(engine, default, context);
    }
    match default {
        ConstExpr::Literal(Literal::Null) => text!["null"],
        ConstExpr::Literal(Literal::String(string)) => {
            let escape = |&byte: &u8| if matches!(byte, b'"' | b'$') { vec![b'\\', byte] } else { escape_byte(byte) };
            text!["\"", string.iter().flat_map(escape).collect::<Vec<_>>(), "\""]
        }
        _ => export(engine, default, context).into_iter().skip_while(|&byte| byte == b'\\').collect(),
    }
}

pub(super) fn export(engine: &mut Engine, expression: &ConstExpr, context: Context) -> Vec<u8> {
    let mut printer = Printer { engine, context };
    match expression {
        ConstExpr::Literal(literal) => printer.literal(literal, false),
        ConstExpr::Magic(magic) => printer.literal(&Literal::String((*context.magic(*magic)).into()), false),
        ConstExpr::Closure(id) => {
            let closure = printer.engine.closure_function(context.unit, *id, context.scope, context.function);
            text!["Closure(", closure.name, ")"]
        }
        _ => printer.expression(expression, 0),
    }
}

/// An operator's symbol and precedence, and whether it groups to the right.
fn operator(op: ConstOp) -> (&'static str, u8, bool) {
    let (symbol, precedence) = match op {
        ConstOp::Coalesce => return ("??", 2, true),
        ConstOp::Binary(BinaryOp::Power) => return ("**", 17, true),
        ConstOp::Or => ("||", 3),
        ConstOp::And => ("&&", 4),
        ConstOp::Greater => (">", 9),
        ConstOp::GreaterOrEqual => (">=", 9),
        ConstOp::Binary(BinaryOp::LogicalXor) => ("xor", 0),
        ConstOp::Binary(BinaryOp::BitOr) => ("|", 5),
        ConstOp::Binary(BinaryOp::BitXor) => ("^", 6),
        ConstOp::Binary(BinaryOp::BitAnd) => ("&", 7),
        ConstOp::Binary(BinaryOp::Identical) => ("===", 8),
        ConstOp::Binary(BinaryOp::NotIdentical) => ("!==", 8),
        ConstOp::Binary(BinaryOp::Equal) => ("==", 8),
        ConstOp::Binary(BinaryOp::NotEqual) => ("!=", 8),
        ConstOp::Binary(BinaryOp::Less) => ("<", 9),
        ConstOp::Binary(BinaryOp::LessOrEqual) => ("<=", 9),
        ConstOp::Binary(BinaryOp::Spaceship) => ("<=>", 9),
        ConstOp::Binary(BinaryOp::Concat) => (".", 10),
        ConstOp::Binary(BinaryOp::ShiftLeft) => ("<<", 11),
        ConstOp::Binary(BinaryOp::ShiftRight) => (">>", 11),
        ConstOp::Binary(BinaryOp::Add) => ("+", 12),
        ConstOp::Binary(BinaryOp::Subtract) => ("-", 12),
        ConstOp::Binary(BinaryOp::Multiply) => ("*", 13),
        ConstOp::Binary(BinaryOp::Divide) => ("/", 13),
        ConstOp::Binary(BinaryOp::Modulo) => ("%", 13),
    };
    (symbol, precedence, false)
}

fn class_name(class: &ConstClass) -> Vec<u8> {
    match class {
        ConstClass::Named(name) if name.contains(&b'\\') => text!["\\", name],
        ConstClass::Named(name) => text![name],
        ConstClass::SelfClass => text!["self"],
        ConstClass::Parent => text!["parent"],
    }
}

fn list(items: impl Iterator<Item = Vec<u8>>) -> Vec<u8> {
    items.collect::<Vec<_>>().join(&b", "[..])
}

struct Printer<'a> {
    engine: &'a mut Engine,
    context: Context,
}

impl Printer<'_> {
    /// Inside an expression a literal is valid source; alone it is shown as traces show it.
    fn literal(&mut self, literal: &Literal, as_source: bool) -> Vec<u8> {
        let quote = |string: &[u8]| {
            let escape = |&byte: &u8| match byte {
                _ if !as_source => escape_byte(byte),
                b'\'' | b'\\' => vec![b'\\', byte],
                _ => vec![byte],
            };
            text!["'", string.iter().flat_map(escape).collect::<Vec<_>>(), "'"]
        };
        match literal {
            Literal::Null if as_source => text!["null"],
            Literal::String(string) => quote(string),
            Literal::List(items) => text!["[", list(items.iter().map(|item| self.literal(item, as_source))), "]"],
            Literal::Map(entries) => {
                let entries = entries.iter().map(|(key, item)| match key {
                    LiteralKey::Int(int) => text![int, " => ", self.literal(item, as_source)],
                    LiteralKey::String(key) => text![quote(key), " => ", self.literal(item, as_source)],
                });
                text!["[", list(entries), "]"]
            }
            _ => {
                let value = self.engine.literal(literal);
                self.engine.describe_value(&value)
            }
        }
    }

    fn member(&mut self, name: &ConstExpr) -> Vec<u8> {
        match name {
            ConstExpr::Literal(Literal::String(name)) => name.to_vec(),
            _ => text!["{", self.expression(name, 0), "}"],
        }
    }

    /// In parentheses if it binds less tightly than `least`.
    fn expression(&mut self, expression: &ConstExpr, least: u8) -> Vec<u8> {
        let (source, precedence) = self.with_precedence(expression);
        if precedence < least { text!["(", source, ")"] } else { source }
    }

    fn chain(&mut self, first: &ConstExpr, rest: &[(ConstOp, ConstExpr)]) -> (Vec<u8>, u8) {
        let (mut left, mut left_precedence) = self.with_precedence(first);
        for (op, right) in rest {
            // The compiler writes a sign as a multiplication.
            let (symbol, precedence, groups_right) = match (op, right) {
                (ConstOp::Binary(BinaryOp::Multiply), ConstExpr::Literal(Literal::Int(-1))) => ("", UNARY, false),
                _ => operator(*op),
            };
            if left_precedence < precedence + u8::from(groups_right) {
                left = text!["(", left, ")"];
            }
            if symbol.is_empty() {
                left.insert(0, b'-');
            } else {
                left.extend(text![" ", symbol, " ", self.expression(right, precedence + u8::from(!groups_right))]);
            }
            left_precedence = precedence;
        }
        (left, left_precedence)
    }

    fn with_precedence(&mut self, expression: &ConstExpr) -> (Vec<u8>, u8) {
        let source = match expression {
            ConstExpr::Chain { first, rest } => return self.chain(first, rest),
            ConstExpr::Unary(op, operand) => {
                let symbol = match op {
                    UnaryOp::Not => "!",
                    UnaryOp::BitNot => "~",
                    UnaryOp::ToBool => "(bool)",
                    UnaryOp::ToInt => "(int)",
                    UnaryOp::ToFloat => "(float)",
                    UnaryOp::ToString => "(string)",
                    UnaryOp::ToArray => "(array)",
                    UnaryOp::ToObject => "(object)",
                };
                return (text![symbol, self.expression(operand, UNARY)], UNARY);
            }
            ConstExpr::Conditional { condition, then, otherwise } => {
                let then = then.as_ref().map(|then| text![" ", self.expression(then, CONDITIONAL + 1), " "]);
                let (condition, otherwise) =
                    (self.expression(condition, CONDITIONAL), self.expression(otherwise, CONDITIONAL + 1));
                return (text![condition, " ?", then.unwrap_or_default(), ": ", otherwise], CONDITIONAL);
            }
            ConstExpr::Literal(literal) => self.literal(literal, true),
            ConstExpr::Magic(magic) => self.literal(&Literal::String((*self.context.magic(*magic)).into()), true),
            ConstExpr::Constant { name, .. } => name.to_vec(),
            ConstExpr::ClassConstant { class, name } => text![class_name(class), "::", self.member(name)],
            ConstExpr::ClassName(class) => text![class_name(class), "::class"],
            ConstExpr::Array(items) => {
                let items = items.iter().map(|item| match item {
                    ConstItem::Value(value) => self.expression(value, 0),
                    ConstItem::Keyed(key, value) => text![self.expression(key, 0), " => ", self.expression(value, 0)],
                    ConstItem::Spread(source) => text!["...", self.expression(source, 0)],
                });
                text!["[", list(items), "]"]
            }
            ConstExpr::Dim { container, key } => {
                text![self.expression(container, ACCESS), "[", self.expression(key, 0), "]"]
            }
            ConstExpr::Property { object, name, nullsafe } => {
                text![self.expression(object, ACCESS), if *nullsafe { "?->" } else { "->" }, self.member(name)]
            }
            ConstExpr::New { class, arguments } => {
                let arguments = arguments.iter().map(|argument| {
                    let name = argument.name.as_ref().map(|name| text![name, ": "]);
                    text![name.unwrap_or_default(), self.expression(&argument.value, 0)]
                });
                text![
                    "new ",
                    if matches!(class, ConstClass::Named(name) if !name.contains(&b'\\')) { "\\" } else { "" },
                    class_name(class),
                    "(",
                    list(arguments),
                    ")"
                ]
            }
            ConstExpr::Closure(_) => export(self.engine, expression, self.context),
            ConstExpr::FunctionCallable { name, fallback } => text![if *fallback { "" } else { "\\" }, name, "(...)"],
            ConstExpr::MethodCallable { class, name } => text![class_name(class), "::", name, "(...)"],
        };
        (source, ACCESS)
    }
}
