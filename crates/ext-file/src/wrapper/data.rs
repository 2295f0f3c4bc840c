//! `data:` URLs, as in RFC 2397.

use opline_runtime::{Array, Engine, text};

use super::{Opened, Request, Wrapper};
use crate::stream::device::Temporary;
use crate::stream::{Memory, Stream};

pub(super) struct Data;

fn parse(url: &[u8]) -> Result<(Array, Vec<u8>), &'static str> {
    let rest = url["data:".len()..].strip_prefix(b"//").unwrap_or(&url["data:".len()..]);
    let comma = memchr::memchr(b',', rest).ok_or("no comma in URL")?;
    let (header, body) = (&rest[..comma], &rest[comma + 1..]);
    let (parameters, is_base64) = header.strip_suffix(b";base64").map_or((header, false), |rest| (rest, true));
    let (mut facts, mut parameters) = (Array::new(), parameters.split(|&byte| byte == b';').peekable());
    match parameters.next().unwrap_or_default() {
        media_type if media_type.contains(&b'/') => facts.set_named("mediatype", media_type),
        [] if parameters.peek().is_none() => {}
        _ => return Err("illegal media type"),
    }
    for parameter in parameters {
        let (name, value) = parameter.split_at(memchr::memchr(b'=', parameter).ok_or("illegal parameter")?);
        if name != b"mediatype" {
            facts.set_named(name, &value[1..]);
        }
    }
    facts.set_named("base64", is_base64);
    let contents = match is_base64 {
        true => opline_ext_string::base64_decode(body, true).ok_or("unable to decode")?,
        false => opline_ext_string::urldecode(body).to_vec(),
    };
    Ok((facts, contents))
}

impl Wrapper for Data {
    fn label(&self) -> &'static str {
        "RFC2397"
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn open(&self, engine: &mut Engine, Request { url, mode, .. }: Request<'_>) -> Opened {
        Ok(parse(url).map_err(|problem| text!["rfc2397: ", problem]).map(|(facts, contents)| {
            let mut device = Temporary::new(Memory::new(self.label(), contents, true), usize::MAX);
            device.facts = Some(facts);
            Stream::new(Box::new(device), mode).opened_by(self.label(), url).into_resource(engine)
        }))
    }
}
