//! Filters, which change what passes through a stream.

mod base64;
pub(crate) mod bucket;
mod built_in;
mod quoted_printable;
pub(crate) mod user;

use std::rc::{Rc, Weak};

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Array, Engine, PhpResult, Resource, Str, Value, text};

use crate::including::warn;
use crate::stream::handle::{Slot, close_with_engine, slot_of};
use crate::stream::{Stream, with_stream};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Read,
    Write,
}

impl Side {
    pub fn of_mode(mode: &[u8]) -> Vec<Self> {
        let sides = [(Self::Read, &b"r+"[..]), (Self::Write, b"wa+")].into_iter();
        sides.filter(|(_, letters)| mode.iter().any(|letter| letters.contains(letter))).map(|(side, _)| side).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flush {
    No,
    Now,
    /// Nothing more will come.
    Close,
}

pub enum Verdict {
    Pass(Vec<Str>),
    /// It needs more input first.
    Hold,
    Fail,
}

pub trait Filter {
    /// `consumed` starts as the input's length, and is what `fwrite` returns.
    fn run(
        &mut self,
        engine: &mut Engine,
        stream: &mut Stream,
        input: Vec<Str>,
        flush: Flush,
        consumed: Option<&mut usize>,
    ) -> PhpResult<Verdict>;

    fn close(&mut self, _engine: &mut Engine) -> PhpResult<()> {
        Ok(())
    }
}

pub struct Link {
    id: usize,
    pub filter: Box<dyn Filter>,
}

pub type Chain = Vec<Link>;

#[derive(Default)]
struct LastId(usize);

/// What a filter's resource holds.
struct Attachment {
    stream: Weak<Slot>,
    side: Side,
    id: usize,
}

impl Stream {
    /// Passes bytes along a chain from its filter `first`, to the read buffer or the device. Tells how many the first
    /// filter took, unless one failed.
    pub fn run_filters(
        &mut self,
        engine: &mut Engine,
        side: Side,
        first: usize,
        bytes: &[u8],
        flush: Flush,
    ) -> PhpResult<Option<usize>> {
        let mut chain = std::mem::take(&mut self.filters[side as usize]);
        let mut consumed = bytes.len();
        let mut verdict =
            Ok(Verdict::Pass(Some(Str::new(bytes)).into_iter().filter(|bytes| !bytes.is_empty()).collect()));
        for (index, link) in chain.iter_mut().skip(first).enumerate() {
            let Ok(Verdict::Pass(input)) = verdict else { break };
            verdict = link.filter.run(
                engine,
                self,
                input,
                flush,
                (index == 0 && side == Side::Write).then_some(&mut consumed),
            );
        }
        self.filters[side as usize].splice(..0, chain);
        match verdict? {
            Verdict::Fail => return Ok(None),
            Verdict::Hold => {}
            Verdict::Pass(output) if side == Side::Read => output.iter().for_each(|bytes| self.add_unread(bytes)),
            Verdict::Pass(output) => {
                for bytes in output {
                    if self.write_device(engine, &bytes)?.is_none() {
                        return Ok(None);
                    }
                }
            }
        }
        Ok(Some(consumed))
    }
}

/// A name, and then the wildcards that cover it: `a.b.c`, `a.b.*`, `a.*`.
fn patterns_for(name: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    std::iter::once(name.to_vec()).chain(memchr::memrchr_iter(b'.', name).map(|dot| text![&name[..dot], ".*"]))
}

fn create(engine: &mut Engine, name: &Str, parameters: Option<&Value>) -> PhpResult<Option<Box<dyn Filter>>> {
    for pattern in patterns_for(name) {
        let filter = match user::class_for(engine, &pattern) {
            Some(class) => user::create(engine, name, &class, parameters)?,
            None if built_in::NAMES.iter().any(|known| known.as_bytes() == pattern) => {
                built_in::create(engine, name, parameters)?
            }
            None => match crate::plugin::all(engine)
                .flat_map(|plugin| plugin.filters)
                .find(|(known, _)| known.as_bytes() == pattern)
            {
                Some((_, new)) => new(engine, name, parameters)?,
                None => continue,
            },
        };
        if filter.is_none() {
            warn(engine, text!["Unable to create or locate filter \"", name, "\""])?;
        }
        return Ok(filter);
    }
    warn(engine, text!["Unable to locate filter \"", name, "\""]).map(|()| None)
}

/// Returns the filter's number. `None` follows a warning.
pub(crate) fn attach(
    engine: &mut Engine,
    resource: &Resource,
    name: &Str,
    parameters: Option<&Value>,
    side: Side,
    is_last: bool,
) -> PhpResult<Option<usize>> {
    let Some(filter) = create(engine, name, parameters)? else { return Ok(None) };
    let LastId(id) = engine.state();
    *id += 1;
    let id = *id;
    close_with_engine(engine, resource)?;
    let is_attached = with_stream(engine, resource, |engine, stream| {
        let place = if is_last { stream.filters[side as usize].len() } else { 0 };
        stream.filters[side as usize].insert(place, Link { id, filter });
        if side == Side::Write || !is_last || stream.unread().is_empty() {
            return Ok(true);
        }
        stream.resource = Some(resource.clone());
        let unread = stream.take_unread();
        let has_passed = stream.run_filters(engine, side, place, &unread, Flush::No)?.is_some();
        if !has_passed {
            stream.add_unread(&unread);
            stream.filters[side as usize].retain(|link| link.id != id);
        }
        Ok(has_passed)
    })?;
    if !is_attached {
        warn(engine, "Filter failed to process pre-buffered data")?;
    }
    Ok(is_attached.then_some(id))
}

fn add(
    engine: &mut Engine,
    stream: &Resource,
    name: &Str,
    mode: i64,
    parameters: Option<&Value>,
    is_last: bool,
) -> PhpResult<Option<Resource>> {
    let stream_mode = with_stream(engine, stream, |_, stream| Ok(stream.mode.clone()))?;
    let mut last = None;
    for side in Side::of_mode([&stream_mode[..], b"r", b"w", b"+"][mode as usize & 3]) {
        let Some(id) = attach(engine, stream, name, parameters, side, is_last)? else { return Ok(None) };
        last = slot_of(engine, stream).map(|slot| Attachment { stream: Rc::downgrade(&slot), side, id });
    }
    Ok(last.map(|attachment| engine.new_resource("stream filter", Box::new(attachment))))
}

pub(crate) fn stream_filter_append(
    engine: &mut Engine,
    stream: &Resource,
    name: &Str,
    mode: i64,
    parameters: Option<&Value>,
) -> PhpResult<OrFalse<Resource>> {
    add(engine, stream, name, mode, parameters, true).map(OrFalse)
}

pub(crate) fn stream_filter_prepend(
    engine: &mut Engine,
    stream: &Resource,
    name: &Str,
    mode: i64,
    parameters: Option<&Value>,
) -> PhpResult<OrFalse<Resource>> {
    add(engine, stream, name, mode, parameters, false).map(OrFalse)
}

pub(crate) fn stream_filter_remove(engine: &mut Engine, filter: &Resource) -> PhpResult<bool> {
    let found =
        filter.contents::<Attachment>(engine).and_then(|found| Some((found.stream.upgrade()?, found.side, found.id)));
    let Some((slot, side, id)) = found else {
        return Err(
            engine.type_error("stream_filter_remove(): supplied resource is not a valid stream filter resource")
        );
    };
    let removed = with_stream(engine, &slot.resource(), |engine, stream| {
        let place = |stream: &Stream| stream.filters[side as usize].iter().position(|link| link.id == id);
        let Some(first) = place(stream) else { return Ok(None) };
        let later = stream.filters[side as usize].split_off(first + 1);
        let Some(mut link) = stream.filters[side as usize].pop() else { return Ok(None) };
        let verdict = link.filter.run(engine, stream, Vec::new(), Flush::Close, None);
        stream.filters[side as usize].extend(later);
        match verdict? {
            Verdict::Pass(output) if !output.is_empty() => {
                _ = stream.run_filters(engine, side, first, &output.concat(), Flush::No)?
            }
            Verdict::Fail => {
                stream.filters[side as usize].insert(first, link);
                return Ok(None);
            }
            _ => {}
        }
        Ok(Some(link))
    })?;
    let Some(mut link) = removed else {
        return engine.function_warning("Unable to flush filter, not removing").map(|()| false);
    };
    filter.close(engine);
    link.filter.close(engine).map(|()| true)
}

pub(crate) fn stream_get_filters(engine: &mut Engine) -> Array {
    let added = crate::plugin::all(engine).flat_map(|plugin| plugin.filters).map(|(name, _)| *name);
    added.chain(built_in::NAMES).map(Str::from).chain(user::names(engine)).collect()
}
