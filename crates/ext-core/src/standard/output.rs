//! Output buffers.

use opline_runtime::call::callable_name;
use opline_runtime::{Array, Buffer, Engine, Level, OutputHandler, OutputPhase, PhpResult, Str, Value, text};

const CLEANABLE: i64 = 0x10;
const FLUSHABLE: i64 = 0x20;
const REMOVABLE: i64 = 0x40;
const STARTED: i64 = 0x1000;
const DISABLED: i64 = 0x2000;
const PROCESSED: i64 = 0x4000;

fn notice(engine: &mut Engine, message: impl AsRef<[u8]>) -> PhpResult<bool> {
    engine.raise_in_function(Level::NOTICE, b"", message.as_ref()).map(|()| false)
}

fn name_of(buffer: &Buffer) -> Str {
    buffer.handler.as_ref().map_or_else(|| "default output handler".into(), |handler| handler.name.clone())
}

fn forbid_in_handler(engine: &mut Engine) -> PhpResult<()> {
    if engine.output.in_handler {
        engine.raise_in_function(
            Level::ERROR,
            b"",
            b"Cannot use output buffering in output buffering display handlers",
        )?;
    }
    Ok(())
}

/// The index of the top buffer if it has `permission`. Otherwise a notice says that `action` failed.
fn top_buffer(engine: &mut Engine, permission: i64, action: &str, if_none: &str) -> PhpResult<Option<usize>> {
    let top = engine.output.buffers.len().saturating_sub(1);
    let message = match engine.output.buffers.last() {
        Some(buffer) if buffer.flags & permission != 0 => return forbid_in_handler(engine).map(|()| Some(top)),
        Some(buffer) => text!["Failed to ", action, " buffer of ", name_of(buffer), " (", top, ")"],
        None => if_none.into(),
    };
    notice(engine, message).map(|_| None)
}

const NOTHING_TO_DELETE: &str = "Failed to delete buffer. No buffer to delete";
const NOTHING_TO_SEND: &str = "Failed to delete and flush buffer. No buffer to delete or flush";

pub(crate) fn ob_start(engine: &mut Engine, callback: &Value, chunk_size: i64, flags: i64) -> PhpResult<bool> {
    let handler = match (!callback.is_null()).then(|| engine.resolve_callable(callback)).transpose()?.transpose() {
        Ok(callee) => callee.map(|callee| OutputHandler { callee, name: callable_name(callback).into() }),
        Err(why) => {
            engine.function_warning(why)?;
            return notice(engine, "Failed to create buffer");
        }
    };
    forbid_in_handler(engine)?;
    let (chunk_size, flags) = (chunk_size.max(0) as usize, flags & !0xf00f);
    engine.output.buffers.push(Buffer { handler, chunk_size, flags, ..Buffer::default() });
    Ok(true)
}

pub(crate) fn ob_flush(engine: &mut Engine) -> PhpResult<bool> {
    let top = top_buffer(engine, FLUSHABLE, "flush", "Failed to flush buffer. No buffer to flush")?;
    top.map_or(Ok(false), |top| engine.flush_buffer(top, OutputPhase::FLUSH).map(|()| true))
}

pub(crate) fn ob_clean(engine: &mut Engine) -> PhpResult<bool> {
    let top = top_buffer(engine, CLEANABLE, "delete", NOTHING_TO_DELETE)?;
    top.map_or(Ok(false), |top| engine.drain_buffer(top, OutputPhase::CLEAN).map(|_| true))
}

pub(crate) fn ob_end_flush(engine: &mut Engine) -> PhpResult<bool> {
    let Some(top) = top_buffer(engine, REMOVABLE, "send", NOTHING_TO_SEND)? else { return Ok(false) };
    let flushed = engine.flush_buffer(top, OutputPhase::FINAL);
    engine.output.buffers.truncate(top);
    flushed.map(|()| true)
}

pub(crate) fn ob_end_clean(engine: &mut Engine) -> PhpResult<bool> {
    let Some(top) = top_buffer(engine, REMOVABLE, "discard", NOTHING_TO_DELETE)? else { return Ok(false) };
    let drained = engine.drain_buffer(top, OutputPhase::FINAL | OutputPhase::CLEAN);
    engine.output.buffers.truncate(top);
    drained.map(|_| true)
}

fn contents_then(engine: &mut Engine, end: fn(&mut Engine) -> PhpResult<bool>) -> PhpResult<Option<Str>> {
    let contents = ob_get_contents(engine);
    if !end(engine)? && contents.is_some() {
        top_buffer(engine, REMOVABLE, "delete", NOTHING_TO_DELETE)?;
    }
    Ok(contents)
}

pub(crate) fn ob_get_flush(engine: &mut Engine) -> PhpResult<Option<Str>> {
    contents_then(engine, ob_end_flush)
}

pub(crate) fn ob_get_clean(engine: &mut Engine) -> PhpResult<Option<Str>> {
    if engine.output.buffers.is_empty() { Ok(None) } else { contents_then(engine, ob_end_clean) }
}

pub(crate) fn ob_get_contents(engine: &Engine) -> Option<Str> {
    engine.output.buffers.last().map(|buffer| Str::new(&buffer.contents))
}

pub(crate) fn ob_get_level(engine: &Engine) -> usize {
    engine.output.buffers.len()
}

pub(crate) fn ob_get_length(engine: &Engine) -> Option<usize> {
    engine.output.buffers.last().map(|buffer| buffer.contents.len())
}

pub(crate) fn ob_list_handlers(engine: &Engine) -> Array {
    engine.output.buffers.iter().map(name_of).collect()
}

pub(crate) fn ob_get_status(engine: &Engine, full_status: bool) -> Array {
    let mut statuses = engine.output.buffers.iter().enumerate().map(|(level, buffer)| {
        let kind = i64::from(buffer.handler.is_some());
        let state = match buffer {
            Buffer { disabled: true, .. } => STARTED | DISABLED,
            Buffer { started: true, .. } => STARTED | PROCESSED,
            _ => 0,
        };
        let least = if buffer.chunk_size > 1 { buffer.chunk_size } else { 16 << 10 };
        crate::record([
            ("name", name_of(buffer).into()),
            ("type", kind.into()),
            ("flags", (buffer.flags | kind | state).into()),
            ("level", level.into()),
            ("chunk_size", buffer.chunk_size.into()),
            ("buffer_size", least.max(buffer.contents.len()).next_multiple_of(4096).into()),
            ("buffer_used", buffer.contents.len().into()),
        ])
    });
    if full_status { statuses.collect() } else { statuses.next_back().unwrap_or_default() }
}

pub(crate) fn ob_implicit_flush(engine: &mut Engine, enable: bool) {
    engine.output.set_implicit_flush(enable);
}

pub(crate) fn flush(engine: &mut Engine) {
    engine.flush_output();
}
