//! `php://` URLs.

use std::fs::File;

use opline_runtime::{Engine, text};
use rustix::process::Resource::Nofile;

use super::{FOR_INCLUDE, Opened, Request, Wrapper};
use crate::filesystem::describe;
use crate::filter::{self, Side};
use crate::including::warn;
use crate::stream::device::{Echo, Standard, Temporary};
use crate::stream::open::try_open;
use crate::stream::{Device, Memory, Stream, with_stream};

const MOST_TEMPORARY_MEMORY: i64 = 2 << 20;
const FAILED: &str = "operation failed";

pub(super) struct Php;

fn duplicate(number: &[u8]) -> Result<File, String> {
    let number: i64 = str::from_utf8(number)
        .ok()
        .and_then(|number| number.parse().ok())
        .ok_or("php://fd/ stream must be specified in the form php://fd/<orig fd>")?;
    let limit = rustix::process::getrlimit(Nofile).current.unwrap_or(u64::MAX).min(i32::MAX as u64);
    if number as u64 >= limit {
        return Err(format!("The file descriptors must be non-negative numbers smaller than {limit}"));
    }
    crate::ffi::duplicate(number as i32).map(File::from).map_err(|error| {
        let (code, reason) = (error.raw_os_error().unwrap_or(0), describe(&error));
        format!("Error duping file descriptor {number}; possibly it doesn't exist: [{code}]: {reason}")
    })
}

/// `php://filter/read=a|b/resource=URL`
fn open_filtered(engine: &mut Engine, request: Request<'_>, path: &[u8]) -> Opened {
    let Some(end) = memchr::memmem::find(path, b"/resource=") else {
        return Err(engine.error("No URL resource specified"));
    };
    let inner = Request { url: &path[end + "/resource=".len()..], ..request };
    let Ok(stream) = engine.descend(|engine| try_open(engine, inner))? else { return Ok(Err(FAILED.into())) };
    for part in path[..end].split(|&byte| byte == b'/') {
        let part = opline_ext_string::urldecode(part);
        let after =
            |prefix: &[u8]| part.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix));
        let (sides, names) = match (after(b"read="), after(b"write=")) {
            (Some((_, names)), _) => (vec![Side::Read], names),
            (_, Some((_, names))) => (vec![Side::Write], names),
            _ => (Side::of_mode(request.mode), &part[..]),
        };
        for name in names.split(|&byte| byte == b'|').filter(|name| !name.is_empty()) {
            let name = opline_ext_string::urldecode(name);
            for &side in &sides {
                if filter::attach(engine, &stream, &name, None, side, true)?.is_none() {
                    warn(engine, text!["Unable to create filter (", name, ")"])?;
                }
            }
        }
    }
    with_stream(engine, &stream, |_, stream| {
        (stream.wrapper, stream.uri) = (Some("PHP"), Some(request.url.into()));
        Ok(())
    })?;
    Ok(Ok(stream))
}

impl Wrapper for Php {
    fn label(&self) -> &'static str {
        "PHP"
    }

    fn open(&self, engine: &mut Engine, request: Request<'_>) -> Opened {
        let Request { url, mode, options, .. } = request;
        let memory_mode: &[u8] = match mode {
            _ if mode.contains(&b'a') => b"a+b",
            _ if mode.iter().any(|letter| b"wxc+".contains(letter)) => b"w+b",
            _ => b"rb",
        };
        let memory = |kind| Memory::new(kind, Vec::new(), memory_mode == b"rb");
        let name = url["php://".len()..].to_ascii_lowercase();
        let is_forbidden = options & FOR_INCLUDE != 0 && !engine.setting_is_on("allow_url_include");
        let (device, mode): (Box<dyn Device>, &[u8]) = match name.as_slice() {
            name if name.starts_with(b"filter/") => {
                return open_filtered(engine, request, &url["php://filter".len()..]);
            }
            _ if is_forbidden => return Ok(Err(FAILED.into())),
            b"stdin" => (Box::new(Standard::Input), mode),
            b"stdout" => (Box::new(Standard::Output), mode),
            b"stderr" => (Box::new(Standard::Error), mode),
            b"output" => (Box::new(Echo), b"wb"),
            // The command line has no request body.
            b"input" => (Box::new(Memory::new("Input", Vec::new(), true)), b"rb"),
            b"memory" => (Box::new(memory("MEMORY")), memory_mode),
            name if name.starts_with(b"temp") => {
                let limit =
                    name.strip_prefix(b"temp/maxmemory:").map_or(MOST_TEMPORARY_MEMORY, opline_scalar::string_to_int);
                let limit = usize::try_from(limit)
                    .map_err(|_| engine.argument_value_error(2, "must be greater than or equal to 0"))?;
                (Box::new(Temporary::new(memory("TEMP"), limit)), memory_mode)
            }
            name if name.starts_with(b"fd/") => match duplicate(&name[3..]) {
                Ok(file) => (Box::new(file), mode),
                Err(reason) => return Ok(Err(reason.into())),
            },
            _ => return warn(engine, "Invalid php:// URL specified").map(|()| Err(FAILED.into())),
        };
        let mut stream = Stream::new(device, mode).opened_by(self.label(), url);
        stream.appends = mode == b"a+b" && stream.device.is_memory();
        stream.position = stream.descriptor().and_then(|file| rustix::fs::tell(file).ok()).unwrap_or(0);
        Ok(Ok(stream.into_resource(engine)))
    }
}
