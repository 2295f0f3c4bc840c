//! Wrappers: what a URL's scheme leads to. A path without one is a plain file, unless a program has replaced `file`.

mod data;
pub(crate) mod http;
mod php;
pub(crate) mod plain;
mod user;

use std::rc::Rc;

use opline_runtime::{Array, Engine, Level, PhpResult, Resource, Str, Value, parse_switch, text};

use crate::including::warn;
use crate::status::Status;
use crate::stream::with_stream;

pub(crate) const USE_INCLUDE_PATH: i64 = 1;
pub(crate) const FOR_INCLUDE: i64 = 128;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub url: &'a [u8],
    pub mode: &'a [u8],
    /// PHP's `STREAM_*` flags.
    pub options: i64,
    pub context: Option<&'a Resource>,
}

/// The inner error is the reason for a warning.
pub type Opened = PhpResult<Result<Resource, Vec<u8>>>;

pub enum Change<'a> {
    Unlink,
    Rename {
        to: &'a [u8],
    },
    MakeFolder {
        mode: i64,
        recursive: bool,
    },
    RemoveFolder,
    /// One of PHP's `STREAM_META_*` options.
    Metadata {
        option: i64,
        value: Value,
    },
}

pub trait Wrapper {
    /// PHP's `wrapper_type`.
    fn label(&self) -> &'static str;

    fn is_remote(&self) -> bool {
        false
    }

    fn open(&self, _engine: &mut Engine, _request: Request<'_>) -> Opened {
        Ok(Err("wrapper does not support stream open".into()))
    }

    fn open_folder(&self, _engine: &mut Engine, _url: &[u8], _context: Option<&Resource>) -> Opened {
        Ok(Err("not implemented".into()))
    }

    /// `flags` are PHP's `STREAM_URL_STAT_*`.
    fn status(&self, _engine: &mut Engine, _url: &[u8], _flags: i64) -> PhpResult<Option<Status>> {
        Ok(None)
    }

    fn change(&self, engine: &mut Engine, _url: &[u8], change: Change<'_>, _context: &Resource) -> PhpResult<bool> {
        let function = engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default();
        let complaint = match change {
            Change::Unlink => text![self.label(), " does not allow unlinking"],
            Change::Rename { .. } => text![self.label(), " wrapper does not support renaming"],
            Change::Metadata { .. } => text!["Cannot call ", function, "() for a non-standard stream"],
            Change::MakeFolder { .. } | Change::RemoveFolder => return Ok(false),
        };
        engine.function_warning(complaint).map(|()| false)
    }
}

/// Stands for a wrapper that may not be used, with the reason.
struct Refusal(Vec<u8>);

impl Wrapper for Refusal {
    fn label(&self) -> &'static str {
        "Wrapper"
    }

    fn open(&self, engine: &mut Engine, _request: Request<'_>) -> Opened {
        warn(engine, &self.0).map(|()| Err("no suitable wrapper could be found".into()))
    }

    fn open_folder(&self, engine: &mut Engine, url: &[u8], context: Option<&Resource>) -> Opened {
        self.open(engine, Request { url, mode: b"r", options: 0, context })
    }

    fn change(&self, engine: &mut Engine, _url: &[u8], _change: Change<'_>, _context: &Resource) -> PhpResult<bool> {
        engine.function_warning("Unable to locate stream wrapper").map(|()| false)
    }
}

/// Stands for plain files outside `open_basedir`, after the warning.
struct OutOfBounds;

impl Wrapper for OutOfBounds {
    fn label(&self) -> &'static str {
        "plainfile"
    }

    fn open(&self, _engine: &mut Engine, _request: Request<'_>) -> Opened {
        Ok(Err("Operation not permitted".into()))
    }

    fn open_folder(&self, engine: &mut Engine, url: &[u8], context: Option<&Resource>) -> Opened {
        self.open(engine, Request { url, mode: b"r", options: 0, context })
    }

    fn change(&self, _engine: &mut Engine, _url: &[u8], _change: Change<'_>, _context: &Resource) -> PhpResult<bool> {
        Ok(false)
    }
}

/// `None` is the wrapper of plain files.
type Choice = Option<Rc<dyn Wrapper>>;

#[derive(Default)]
struct Registry {
    current: Vec<(Str, Choice)>,
    built_in: Vec<(Str, Choice)>,
}

fn registry(engine: &mut Engine) -> &mut Registry {
    if engine.state::<Registry>().built_in.is_empty() {
        let own: [(_, Choice); 6] = [
            ("https", Some(Rc::new(http::Http))),
            ("http", Some(Rc::new(http::Http))),
            ("php", Some(Rc::new(php::Php))),
            ("file", None),
            ("glob", Some(Rc::new(crate::glob::Glob))),
            ("data", Some(Rc::new(data::Data))),
        ];
        let added =
            crate::plugin::all(engine).flat_map(|plugin| plugin.wrappers).map(|(scheme, new)| (*scheme, Some(new())));
        let built_in: Vec<_> = added.chain(own).map(|(scheme, wrapper)| (scheme.into(), wrapper)).collect();
        *engine.state() = Registry { current: built_in.clone(), built_in };
    }
    engine.state()
}

fn find(table: &[(Str, Choice)], scheme: &[u8]) -> Option<Choice> {
    table.iter().find(|(name, _)| **name == *scheme).map(|(_, choice)| choice.clone())
}

pub(crate) fn are_same(left: &Choice, right: &Choice) -> bool {
    left.as_ref().map(|wrapper| Rc::as_ptr(wrapper).addr()) == right.as_ref().map(|wrapper| Rc::as_ptr(wrapper).addr())
}

fn is_scheme_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+-.".contains(byte)
}

pub(crate) fn scheme_of(url: &[u8]) -> Option<&[u8]> {
    let (scheme, rest) = url.split_at(url.iter().position(|byte| !is_scheme_byte(byte))?);
    (scheme.len() > 1 && rest.starts_with(b"://") || url.starts_with(b"data:")).then_some(scheme)
}

pub(crate) fn are_files_plain(engine: &mut Engine) -> bool {
    matches!(find(&registry(engine).current, b"file"), Some(None))
}

fn refusal(reason: Vec<u8>) -> PhpResult<Choice> {
    Ok(Some(Rc::new(Refusal(reason))))
}

pub(crate) fn for_url(engine: &mut Engine, url: &[u8]) -> PhpResult<Choice> {
    match registered_for(engine, url)? {
        None if !crate::confinement::check(engine, url)? => Ok(Some(Rc::new(OutOfBounds))),
        choice => Ok(choice),
    }
}

/// Like `for_url`, whatever `open_basedir` says.
pub(crate) fn registered_for(engine: &mut Engine, url: &[u8]) -> PhpResult<Choice> {
    let table = &registry(engine).current;
    let for_files = find(table, b"file");
    match scheme_of(url) {
        None => {}
        Some(scheme) if scheme.eq_ignore_ascii_case(b"file") && for_files.is_some() => {
            let is_local = url.len() == "file://".len() || plain::without_scheme(url).len() < url.len();
            return if is_local {
                Ok(for_files.flatten())
            } else {
                refusal(text!["Remote host file access not supported, ", url])
            };
        }
        Some(scheme) => match find(table, scheme).or_else(|| find(table, &scheme.to_ascii_lowercase())).flatten() {
            Some(wrapper) if wrapper.is_remote() => {
                let is_including = crate::including::is_including(engine);
                let needed = ["allow_url_fopen", "allow_url_include"].into_iter().take(1 + usize::from(is_including));
                let mut forbidding =
                    needed.filter(|name| !engine.setting(name).is_some_and(|value| parse_switch(&value)));
                return forbidding.next().map_or(Ok(Some(wrapper)), |name| {
                    refusal(text![scheme, ":// wrapper is disabled in the server configuration by ", name, "=0"])
                });
            }
            Some(wrapper) => return Ok(Some(wrapper)),
            None => {
                let hint = "\" - did you forget to enable it when you configured PHP?";
                warn(engine, text!["Unable to find the wrapper \"", &scheme[..scheme.len().min(31)], hint])?;
            }
        },
    }
    for_files.map_or_else(|| refusal("file:// wrapper is disabled in the server configuration".into()), Ok)
}

pub(crate) fn stream_get_wrappers(engine: &mut Engine) -> Array {
    registry(engine).current.iter().map(|(name, _)| name).collect()
}

pub(crate) fn stream_is_local(engine: &mut Engine, stream: &Value) -> PhpResult<bool> {
    let url = match stream.as_resource() {
        Some(stream) => {
            with_stream(engine, stream, |_, stream| Ok(stream.wrapper.map(|_| stream.uri.clone().unwrap_or_default())))?
        }
        None => Some(engine.to_string(stream)?),
    };
    let Some(url) = url else { return Ok(false) };
    let is_network = |scheme: &[u8]| [&b"ftp"[..], b"ftps"].iter().any(|name| scheme.eq_ignore_ascii_case(name));
    Ok(!scheme_of(&url).is_some_and(is_network)
        && registered_for(engine, &url)?.is_none_or(|wrapper| !wrapper.is_remote()))
}

pub(crate) fn stream_wrapper_register(engine: &mut Engine, scheme: &Str, class: &[u8], flags: i64) -> PhpResult<bool> {
    let Some(class) = engine.find_class(class)? else {
        return Err(engine.argument_type_error(2, text!["must be a valid class name, ", class, " given"]));
    };
    let table = &mut registry(engine).current;
    let complaint = if find(table, scheme).is_some() {
        text!["Protocol ", scheme, ":// is already defined."]
    } else if !scheme.iter().all(is_scheme_byte) {
        text!["Invalid protocol scheme specified. Unable to register wrapper class ", class, " to ", scheme, "://"]
    } else {
        table.push((scheme.clone(), Some(Rc::new(user::UserWrapper { class, is_remote: flags & 1 != 0 }))));
        return Ok(true);
    };
    engine.function_warning(complaint).map(|()| false)
}

pub(crate) fn stream_wrapper_unregister(engine: &mut Engine, scheme: &Str) -> PhpResult<bool> {
    let table = &mut registry(engine).current;
    if table.extract_if(.., |(name, _)| name == scheme).count() > 0 {
        return Ok(true);
    }
    engine.function_warning(text!["Unable to unregister protocol ", scheme, "://"]).map(|()| false)
}

pub(crate) fn stream_wrapper_restore(engine: &mut Engine, scheme: &Str) -> PhpResult<bool> {
    let Registry { current, built_in } = registry(engine);
    let Some(original) = find(built_in, scheme) else {
        return engine.function_warning(text![scheme, ":// never existed, nothing to restore"]).map(|()| false);
    };
    if find(current, scheme).is_some_and(|wrapper| are_same(&wrapper, &original)) {
        return engine
            .raise_in_function(Level::NOTICE, b"", &text![scheme, ":// was never changed, nothing to restore"])
            .map(|()| true);
    }
    current.retain(|(name, _)| name != scheme);
    current.push((scheme.clone(), original));
    Ok(true)
}
