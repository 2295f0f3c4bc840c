//! Waiting until streams are ready.

use std::os::fd::{AsRawFd, BorrowedFd};
use std::time::Duration;

use libc::{POLLERR, POLLHUP, POLLIN, POLLOUT, POLLPRI, pollfd};
use opline_runtime::{Array, Engine, PhpResult, Reference, Value, text};

use super::handle::slot_of;
use super::with_stream;
use crate::ffi::poll;
use crate::filesystem::describe;

/// Tells whether one of the events came in time.
pub(crate) fn wait_for(file: BorrowedFd<'_>, events: i16, timeout: Option<Duration>) -> std::io::Result<bool> {
    Ok(poll(&mut [pollfd { fd: file.as_raw_fd(), events, revents: 0 }], timeout)? > 0)
}

pub(crate) fn is_readable(file: BorrowedFd<'_>) -> bool {
    wait_for(file, POLLIN, Some(Duration::ZERO)).unwrap_or(false)
}

/// The descriptor to wait on, negative if there is none, and whether the stream has input in its buffer.
fn examine(engine: &mut Engine, element: &Value) -> PhpResult<(i32, bool)> {
    let element = element.dereferenced();
    let Some(stream) = element.as_resource().filter(|stream| slot_of(engine, stream).is_some()) else {
        let noun = if element.as_resource().is_some() { "resource" } else { "argument" };
        return Err(engine.type_error(text!["stream_select(): supplied ", noun, " is not a valid stream resource"]));
    };
    let (descriptor, kind, has_input) = with_stream(engine, stream, |engine, stream| {
        Ok((stream.device.pollable(engine)?, stream.device.kind(), !stream.unread().is_empty()))
    })?;
    if descriptor.is_none() {
        engine.function_warning(text!["Cannot represent a stream of type ", kind, " as a select()able descriptor"])?;
    }
    Ok((descriptor.unwrap_or(-1), has_input))
}

fn timeout(engine: &mut Engine, seconds: Option<i64>, microseconds: Option<i64>) -> PhpResult<Option<Duration>> {
    match (seconds, microseconds.unwrap_or(0)) {
        (None, 0) => Ok(None),
        (None, _) => Err(engine.argument_value_error(5, "must be null when argument #4 ($seconds) is null")),
        (Some(..0), _) => Err(engine.argument_value_error(4, "must be greater than or equal to 0")),
        (_, ..0) => Err(engine.argument_value_error(5, "must be greater than or equal to 0")),
        (Some(seconds), more) => Ok(Some(Duration::from_secs(seconds as u64) + Duration::from_micros(more as u64))),
    }
}

pub(crate) fn stream_select(
    engine: &mut Engine,
    read: &Reference,
    write: &Reference,
    except: &Reference,
    seconds: Option<i64>,
    microseconds: Option<i64>,
) -> PhpResult<Option<usize>> {
    let sets = [(read, POLLIN), (write, POLLOUT), (except, POLLPRI)].map(|(set, events)| (set, set.get(), events));
    let (mut watched, mut buffered) = (Vec::new(), Vec::new());
    for (_, streams, events) in &sets {
        for element in streams.as_array().into_iter().flat_map(Array::values) {
            let (fd, has_input) = examine(engine, element)?;
            watched.push(pollfd { fd, events: *events, revents: 0 });
            buffered.push(has_input && *events == POLLIN);
        }
    }
    if watched.iter().all(|entry| entry.fd < 0) {
        return Err(engine.value_error("No stream arrays were passed"));
    }
    let timeout = timeout(engine, seconds, microseconds)?;
    engine.flush_output();
    if !buffered.contains(&true)
        && let Err(error) = poll(&mut watched, timeout)
    {
        let (number, highest) =
            (error.raw_os_error().unwrap_or(0), watched.iter().fold(0, |highest, entry| entry.fd.max(highest)));
        let message = text!["Unable to select [", number, "]: ", describe(&error), " (max_fd=", highest, ")"];
        return engine.function_warning(message).map(|()| None);
    }
    let mut readiness = watched.iter().zip(buffered).map(|(entry, has_input)| {
        has_input
            || entry.revents & if entry.events == POLLPRI { POLLPRI } else { entry.events | POLLHUP | POLLERR } != 0
    });
    let mut total = 0;
    for (set, streams, _) in &sets {
        let Some(streams) = streams.as_array() else { continue };
        let mut ready = Array::new();
        streams
            .iter()
            .filter(|_| readiness.next() == Some(true))
            .for_each(|(key, stream)| ready.set(key, stream.dereferenced()));
        total += ready.len();
        engine.assign_reference(set, ready)?;
    }
    Ok(Some(total))
}

/// The error is the type of a stream that has none.
pub fn descriptor_of(engine: &mut Engine, stream: &opline_runtime::Resource) -> PhpResult<Result<i32, &'static str>> {
    with_stream(engine, stream, |_, stream| {
        Ok(stream.descriptor().map(|file| file.as_raw_fd()).ok_or(stream.device.kind()))
    })
}
