//! The closure that joins a declared function to its typed body.

use anyhow::{Result, bail, ensure};
use opline_bytecode::{ConstExpr, FunctionDecl, Parameter, TypeMask};

use crate::bodies::Body;
use crate::stub::text;

pub fn is_unknown(expression: &ConstExpr) -> bool {
    matches!(expression, ConstExpr::Constant { name, .. } if name.ends_with(b"UNKNOWN"))
}

pub fn for_function(declared: &FunctionDecl, is_method: bool, body: &Body) -> Result<String> {
    let (mut checks, mut passed) = (String::new(), Vec::new());
    let mut parameters = declared.parameters.iter().enumerate();
    for (name, kind) in &body.parameters {
        passed.push(match kind.as_str() {
            "&mutEngine" | "&Engine" => "engine".to_owned(),
            "Arguments" => "arguments".to_owned(),
            "&Object" if is_method && name.trim_start_matches('_') == "this" => "this(&arguments)".to_owned(),
            _ => {
                let Some((position, parameter)) = parameters.next() else { bail!("the stub has nothing for `{name}`") };
                argument(parameter, position, kind, &mut checks)?
            }
        });
    }
    let takes_all = passed.iter().any(|passed| passed == "arguments");
    ensure!(takes_all || parameters.next().is_none(), "{} takes too few parameters", body.path());
    let returns = declared.return_type.as_ref().map_or(TypeMask::MIXED, |declared| declared.mask);
    let none_is_false = returns.contains(TypeMask::FALSE) && !returns.contains(TypeMask::NULL);
    let call = result(&format!("{}({})", body.path(), passed.join(", ")), body, none_is_false);
    let cells = if (call.clone() + &checks).contains("cells[") { "let cells = arguments.parameters(); " } else { "" };
    Ok(format!("Native::Function(|engine, arguments| {{ {cells}{checks}{call} }})"))
}

pub fn for_constant(body: &Body) -> String {
    let call = format!("{}({})", body.path(), if body.parameters.is_empty() { "" } else { "engine" });
    format!("Native::Constant(|engine| {})", result(&call, body, false))
}

fn result(call: &str, body: &Body, none_is_false: bool) -> String {
    let (value, call) = match body.result.strip_prefix("PhpResult<") {
        Some(value) => (value, format!("{call}?")),
        None => (body.result.as_str(), call.to_owned()),
    };
    match value {
        "Thrown" => format!("Err({call})"),
        _ if none_is_false && value.starts_with("Option<") => format!("Ok(OrFalse({call}).into())"),
        _ => format!("Ok({call}.into())"),
    }
}

/// The expression for one argument. What needs the engine is done beforehand, in `checks`.
fn argument(parameter: &Parameter, position: usize, kind: &str, checks: &mut String) -> Result<String> {
    let (name, cell) = (text(&parameter.name), format!("&cells[{position}]"));
    if parameter.variadic {
        ensure!(kind == "&[Value]", "...${name} needs a `&[Value]`");
        return Ok("arguments.rest()".to_owned());
    }
    let inner = kind.strip_prefix("Option<").and_then(|inner| inner.strip_suffix('>'));
    let mask = parameter.declared_type.as_ref().map_or(TypeMask::MIXED, |declared| {
        declared.mask | if declared.classes.is_empty() { TypeMask::empty() } else { TypeMask::OBJECT }
    });
    let may_be_omitted = parameter.default.as_ref().is_some_and(is_unknown);
    let held = match inner.unwrap_or(kind) {
        "&Value" if inner.is_none() => return Ok(cell),
        "&Value" if may_be_omitted && mask.contains(TypeMask::NULL) => return Ok(format!("given({cell})")),
        "&Value" => return Ok(format!("optional({cell})")),
        "&Reference" if parameter.by_reference => {
            ensure!(inner.is_some() || parameter.default.is_none(), "&${name} needs an `Option<&Reference>`");
            TypeMask::all()
        }
        _ if parameter.by_reference => bail!("&${name} needs a `&Reference` or a `&Value`"),
        checked @ ("Callee" | "&Callee" | "&Resource") => {
            let prefix = if inner.is_some() { "optional_" } else { "" };
            let noun = if checked == "&Resource" { "resource" } else { "callable" };
            *checks += &format!("let {noun}_{position} = engine.{prefix}{noun}_argument({cell}, {})?; ", position + 1);
            return Ok(match (checked, inner) {
                ("&Callee", None) => format!("&{noun}_{position}"),
                ("&Callee", _) => format!("{noun}_{position}.as_ref()"),
                _ => format!("{noun}_{position}"),
            });
        }
        "bool" => TypeMask::BOOL,
        "i64" => TypeMask::INT,
        "f64" | "Number" => TypeMask::INT | TypeMask::FLOAT,
        "&[u8]" | "&Str" => TypeMask::STRING,
        "&Array" => TypeMask::ARRAY,
        "&Object" => TypeMask::OBJECT,
        _ => bail!("${name}: `{kind}` is not a type for a parameter"),
    };
    let fits = match inner {
        Some(_) => (held | TypeMask::NULL).contains(mask),
        None => held.contains(mask) && !may_be_omitted,
    };
    ensure!(fits, "${name}: `{kind}` cannot hold all that the stub allows");
    Ok(format!("{}({cell})", if inner.is_some() { "optional" } else { "required" }))
}
