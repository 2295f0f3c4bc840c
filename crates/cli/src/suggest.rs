//! Finding what a misspelt name was meant to be.

use opline_bytecode::file::BuiltinKind;
use opline_runtime::Engine;

pub(crate) struct UnknownName {
    /// As it is likely to stand in the source.
    pub written: Vec<u8>,
    pub nearest: Option<Vec<u8>>,
}

fn last_segment(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b'\\').next().unwrap_or(name)
}

fn nearest(written: &[u8], candidates: Vec<Vec<u8>>) -> Option<Vec<u8>> {
    let lower = |name: &[u8]| last_segment(name).to_ascii_lowercase();
    let (wanted, tolerance) = (lower(written), last_segment(written).len().div_ceil(3).min(3));
    let close =
        candidates.into_iter().filter(|name| name != written && lower(name).len().abs_diff(wanted.len()) <= tolerance);
    let rated = close.map(|name| (strsim::generic_damerau_levenshtein(&wanted, &lower(&name)), name));
    rated.filter(|(distance, _)| *distance <= tolerance && *distance < wanted.len()).min().map(|(_, name)| name)
}

/// The name that one of PHP's messages says is undefined. Nothing is autoloaded.
pub(crate) fn unknown_name(engine: &mut Engine, message: &[u8]) -> Option<UnknownName> {
    let message = message.strip_prefix(b"Error: ").unwrap_or(message);
    let between = |start: &str, end: &str| message.strip_prefix(start.as_bytes())?.strip_suffix(end.as_bytes());
    let member = |start: &str, end: &str| {
        let name = between(start, end)?;
        memchr::memmem::rfind(name, b"::").map(|colons| (&name[..colons], &name[colons + 2..]))
    };
    let builtins = |engine: &Engine, kind| engine.builtin_names(kind).into_iter().map(|builtin| builtin.name.to_vec());
    let (name, candidates): (&[u8], Vec<Vec<u8>>) = if let Some(name) = between("Undefined variable ", "") {
        let variables = engine.user_frame()?.function().body()?.variables.iter();
        (name, variables.map(|variable| [b"$", variable.as_bytes()].concat()).collect())
    } else if let Some(name) = between("Call to undefined function ", "()") {
        let declared = engine.functions.values().map(|function| function.name.to_vec());
        (name, declared.chain(builtins(engine, BuiltinKind::Function)).collect())
    } else if let Some(name) = between("Class \"", "\" not found") {
        let declared = engine.classes.by_name.values().map(|class| class.name.to_vec());
        (name, declared.chain(builtins(engine, BuiltinKind::Class)).collect())
    } else if let Some(name) = between("Undefined constant \"", "\"") {
        let declared = engine.constants.values().map(|constant| constant.name.to_vec());
        (name, declared.chain(builtins(engine, BuiltinKind::Constant)).collect())
    } else if let Some((class, name)) = member("Call to undefined method ", "()") {
        (name, engine.declared_class(class)?.methods.values().map(|method| method.name.to_vec()).collect())
    } else if let Some((class, name)) = member("Undefined constant ", "") {
        (name, engine.declared_class(class)?.constants.keys().map(|constant| constant.to_vec()).collect())
    } else {
        let (class, name) = member("Undefined property: ", "")
            .or(member("Creation of dynamic property ", " is deprecated"))
            .or(member("Access to undeclared static property ", ""))?;
        (name.get(1..)?, engine.declared_class(class)?.properties.keys().map(|property| property.to_vec()).collect())
    };
    Some(UnknownName { written: last_segment(name).to_vec(), nearest: nearest(name, candidates) })
}
