//! A method's signature, as inheritance errors show it.

use opline_bytecode::{ConstClass, ConstExpr, Literal, Parameter};

use crate::{Class, Function, TypeHint, text};

pub(super) fn describe_method(method: &Function, scope: &'static Class) -> Vec<u8> {
    let describe_parameter = |parameter: &'static Parameter| {
        let hint = parameter.declared_type.as_ref().map(|declared| text![TypeHint::new(declared, Some(scope)), " "]);
        let default = parameter.default.as_ref().map(|default| text![" = ", describe_default(default, method)]);
        let (reference, dots) =
            (if parameter.by_reference { "&" } else { "" }, if parameter.variadic { "..." } else { "" });
        text![hint.unwrap_or_default(), reference, dots, "$", parameter.name, default.unwrap_or_default()]
    };
    let parameters = method.declared.parameters.iter().map(describe_parameter).collect::<Vec<_>>().join(&b", "[..]);
    let result = method.declared.return_type.as_ref().map(|declared| text![": ", TypeHint::new(declared, Some(scope))]);
    let reference = if method.returns_reference() { "& " } else { "" };
    text![reference, method.qualified_name(), "(", parameters, ")", result.unwrap_or_default()]
}

fn describe_default(default: &ConstExpr, method: &Function) -> Vec<u8> {
    match default {
        ConstExpr::Literal(literal) => match literal {
            Literal::Null => text!["null"],
            Literal::Bool(flag) => text![flag.to_string()],
            Literal::Int(int) => text![int],
            Literal::Float(bits) => {
                let mut digits = Vec::new();
                opline_scalar::write_float(&mut digits, f64::from_bits(*bits), 14);
                digits
            }
            Literal::String(string) if method.unit.extension().is_some() => text!["\"", string, "\""],
            Literal::String(string) if string.len() > 10 => text!["'", &string[..10], "...'"],
            Literal::String(string) => text!["'", string, "'"],
            Literal::List(items) if items.is_empty() => text!["[]"],
            Literal::List(_) | Literal::Map(_) => text!["[...]"],
        },
        ConstExpr::Constant { name, .. } if **name == *b"UNKNOWN" && method.unit.extension().is_some() => {
            text!["<default>"]
        }
        ConstExpr::Constant { name, .. } => name.to_vec(),
        ConstExpr::ClassConstant { class, name } => match (class, &**name) {
            (ConstClass::Named(class), ConstExpr::Literal(Literal::String(name))) => text![class, "::", name],
            (ConstClass::SelfClass, ConstExpr::Literal(Literal::String(name))) => text!["self::", name],
            (ConstClass::Parent, ConstExpr::Literal(Literal::String(name))) => text!["parent::", name],
            _ => text!["<expression>"],
        },
        _ => text!["<expression>"],
    }
}
