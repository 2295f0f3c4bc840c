//! Shell wildcards.

use opline_runtime::{Array, Engine, PhpResult, Resource, text};

use crate::ffi::wildcard_matches;
use crate::filesystem::{locate, refuse_null_bytes};
use crate::status::FOLDER;
use crate::wrapper::{Opened, Wrapper};

const LONGEST_PATH: usize = 4096;
const MOST_ALTERNATIVES: usize = 1 << 16;

const BRACE: i64 = 0x80;
const MARK: i64 = 0x8;
const NOCHECK: i64 = 0x10;
const NOESCAPE: i64 = 0x1000;
const NOSORT: i64 = 0x20;
const ONLYDIR: i64 = 0x40000000;
const AVAILABLE_FLAGS: i64 = 0x400010BC;

pub(crate) fn fnmatch(engine: &mut Engine, pattern: &[u8], name: &[u8], flags: i64) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, pattern)?;
    refuse_null_bytes(engine, 2, name)?;
    Ok(fits(engine, "Filename", name)?
        && fits(engine, "Pattern", pattern)?
        && wildcard_matches(pattern, name, flags as i32))
}

fn fits(engine: &mut Engine, noun: &str, path: &[u8]) -> PhpResult<bool> {
    if path.len() >= LONGEST_PATH {
        engine.function_warning(text![noun, " exceeds the maximum allowed length of ", LONGEST_PATH, " characters"])?;
    }
    Ok(path.len() < LONGEST_PATH)
}

/// The patterns that the first `{a,b}` stands for.
fn expand_first_braces(pattern: &[u8]) -> Option<Vec<Vec<u8>>> {
    let (mut cuts, mut depth, mut position) = (Vec::new(), 0, 0);
    while depth > 0 || cuts.is_empty() {
        match (pattern.get(position)?, depth) {
            (b'\\', _) => position += 1,
            (b'{', 0) | (b',' | b'}', 1) => cuts.push(position),
            _ => {}
        }
        match pattern.get(position)? {
            _ if position > 0 && pattern[position - 1] == b'\\' => {}
            b'{' => depth += 1,
            b'}' if depth > 0 => depth -= 1,
            _ => {}
        }
        position += 1;
    }
    let (before, after) = (&pattern[..cuts[0]], &pattern[position..]);
    Some(cuts.windows(2).map(|cut| text![before, pattern[cut[0] + 1..cut[1]].to_vec(), after]).collect())
}

/// `glob://`, a folder of the names that match.
pub(crate) struct Glob;

impl Wrapper for Glob {
    fn label(&self) -> &'static str {
        "glob"
    }

    fn open_folder(&self, engine: &mut Engine, url: &[u8], _context: Option<&Resource>) -> Opened {
        let mut paths = paths_matching(engine, &url["glob://".len()..], 0);
        paths.sort_unstable();
        let names = paths.iter().map(|path| crate::path::basename(path, b"").to_vec()).collect();
        Ok(Ok(crate::directory::listing(engine, None, names)))
    }
}

fn is_dir(engine: &Engine, path: &[u8]) -> bool {
    locate(engine, path, true).status(true).is_ok_and(|status| status.kind() == FOLDER)
}

fn paths_matching(engine: &Engine, pattern: &[u8], flags: i64) -> Vec<Vec<u8>> {
    let escapes = flags & NOESCAPE == 0;
    let match_flags = libc::FNM_PERIOD | if escapes { 0 } else { libc::FNM_NOESCAPE };
    let mut paths = vec![Vec::new()];
    for (index, segment) in pattern.split(|&byte| byte == b'/').enumerate() {
        if index > 0 {
            paths.iter_mut().for_each(|path| path.push(b'/'));
        }
        if !segment.iter().any(|&byte| matches!(byte, b'*' | b'?' | b'[') || escapes && byte == b'\\') {
            paths.iter_mut().for_each(|path| path.extend_from_slice(segment));
            continue;
        }
        for folder in std::mem::take(&mut paths) {
            let names = locate(engine, if index == 0 { b"." } else { &folder }, true).list().unwrap_or_default();
            let names = names.iter().filter(|name| wildcard_matches(segment, name, match_flags));
            paths.extend(names.map(|name| text![folder, name]));
        }
    }
    paths.retain(|path| locate(engine, path, false).status(false).is_ok() && crate::confinement::allows(engine, path));
    paths
}

pub(crate) fn glob(engine: &mut Engine, pattern: &[u8], flags: i64) -> PhpResult<Option<Array>> {
    refuse_null_bytes(engine, 1, pattern)?;
    if !fits(engine, "Pattern", pattern)? {
        return Ok(None);
    }
    if flags & !AVAILABLE_FLAGS != 0 {
        engine.function_warning("At least one of the passed flags is invalid or not supported on this platform")?;
        return Ok(None);
    }
    let (mut found, mut patterns) = (Array::new(), vec![pattern.to_vec()]);
    for _ in 0..MOST_ALTERNATIVES {
        let Some(pattern) = patterns.pop() else { return Ok(Some(found)) };
        if let Some(alternatives) = expand_first_braces(&pattern).filter(|_| flags & BRACE != 0) {
            patterns.extend(alternatives.into_iter().rev());
            continue;
        }
        let mut paths = paths_matching(engine, &pattern, flags);
        if paths.is_empty() && flags & NOCHECK != 0 {
            paths.push(pattern);
        }
        paths.retain(|path| flags & ONLYDIR == 0 || is_dir(engine, path));
        for path in paths.iter_mut().filter(|path| flags & MARK != 0 && !path.ends_with(b"/") && is_dir(engine, path)) {
            path.push(b'/');
        }
        if flags & NOSORT == 0 {
            paths.sort_unstable();
        }
        for path in paths {
            found.push(path);
        }
    }
    engine.function_warning(text!["Pattern has more than ", MOST_ALTERNATIVES, " alternatives"]).map(|()| None)
}
