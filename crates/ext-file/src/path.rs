//! Taking paths apart and resolving them.

use opline_runtime::{Array, Engine, PhpResult, Str, Value};

use crate::filesystem::refuse_null_bytes;

const PATHINFO_ALL: i64 = 15;

fn without_final_slashes(path: &[u8]) -> &[u8] {
    &path[..path.iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1)]
}

pub(crate) fn basename<'a>(path: &'a [u8], suffix: &[u8]) -> &'a [u8] {
    let path = without_final_slashes(path);
    let name = &path[memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1)..];
    name.strip_suffix(suffix).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

fn parent(path: &[u8]) -> &[u8] {
    let trimmed = without_final_slashes(path);
    match memchr::memrchr(b'/', trimmed).map(|slash| without_final_slashes(&trimmed[..slash])) {
        _ if path.is_empty() => b"",
        None if !trimmed.is_empty() => b".",
        None | Some([]) => b"/",
        Some(parent) => parent,
    }
}

pub(crate) fn dirname<'a>(engine: &mut Engine, path: &'a [u8], levels: i64) -> PhpResult<&'a [u8]> {
    if levels < 1 {
        return Err(engine.argument_value_error(2, "must be greater than or equal to 1"));
    }
    Ok((0..levels.min(path.len() as i64)).fold(path, |path, _| parent(path)))
}

pub(crate) fn pathinfo(path: &[u8], flags: i64) -> Value {
    let name = basename(path, b"");
    let dot = memchr::memrchr(b'.', name);
    let parts = [
        (1, "dirname", Some(parent(path)).filter(|parent| !parent.is_empty())),
        (2, "basename", Some(name)),
        (4, "extension", dot.map(|dot| &name[dot + 1..])),
        (8, "filename", Some(&name[..dot.unwrap_or(name.len())])),
    ];
    let mut wanted = parts.into_iter().filter(|part| flags & part.0 != 0).filter_map(|part| Some((part.1, part.2?)));
    if flags != PATHINFO_ALL {
        return wanted.next().unwrap_or_default().1.into();
    }
    let mut all = Array::new();
    wanted.for_each(|(key, part)| all.set_named(key, part));
    all.into()
}

pub(crate) fn realpath(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<Str>> {
    refuse_null_bytes(engine, 1, path)?;
    let Some(real) = engine.real_path(if path.is_empty() { b"." } else { path }) else { return Ok(None) };
    Ok(crate::confinement::check(engine, &real)?.then_some(real))
}

pub(crate) fn stream_resolve_include_path(engine: &mut Engine, name: &[u8]) -> PhpResult<Option<Str>> {
    refuse_null_bytes(engine, 1, name)?;
    crate::including::search(engine, name)
}
