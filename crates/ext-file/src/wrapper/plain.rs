//! Opening plain files.

use opline_runtime::{Engine, text};
use rustix::fs::OFlags;

use super::{Opened, Request};
use crate::filesystem::{describe, locate};
use crate::stream::Stream;

pub(crate) fn without_scheme(url: &[u8]) -> &[u8] {
    let after = |prefix: &[u8]| {
        url.split_at_checked(prefix.len())
            .filter(|(start, rest)| start.eq_ignore_ascii_case(prefix) && rest.starts_with(b"/"))
    };
    after(b"file://").or_else(|| after(b"file://localhost")).map_or(url, |(_, path)| path)
}

fn open_flags(mode: &[u8]) -> Option<OFlags> {
    let creation = match mode.first()? {
        b'r' => OFlags::empty(),
        b'w' => OFlags::CREATE | OFlags::TRUNC,
        b'a' => OFlags::CREATE | OFlags::APPEND,
        b'x' => OFlags::CREATE | OFlags::EXCL,
        b'c' => OFlags::CREATE,
        _ => return None,
    };
    let access = if mode.contains(&b'+') {
        OFlags::RDWR
    } else if creation.is_empty() {
        OFlags::RDONLY
    } else {
        OFlags::WRONLY
    };
    Some(creation | access | if mode.contains(&b'n') { OFlags::NONBLOCK } else { OFlags::empty() })
}

pub(crate) fn open(engine: &mut Engine, Request { url, mode, .. }: Request<'_>) -> Opened {
    let Some(flags) = open_flags(mode) else { return Ok(Err(text!["`", mode, "' is not a valid mode for fopen"])) };
    Ok(match locate(engine, url, true).open(flags) {
        Ok(device) => Ok(Stream::new(device, mode).opened_by("plainfile", url).into_resource(engine)),
        Err(error) => Err(describe(&error).into()),
    })
}
