//! Wrappers that a program defines as a class.

use std::io::SeekFrom;
use std::os::fd::RawFd;

use opline_runtime::{
    Array, Class, ClassKind, Engine, Modifiers, Object, ObjectExt, PhpResult, Reference, Resource, Str, Value, is_true,
    text,
};

use super::{Change, Opened, Request, Wrapper};
use crate::including::{note_opened_path, warn};
use crate::status::Status;
use crate::stream::device::{Tuning, usual_facts};
use crate::stream::handle::{close_with_engine, slot_of};
use crate::stream::{CHUNK, Device, Failure, Outcome, Stream, quietly, with_stream};

const REPORT_ERRORS: i64 = 8;
const CAST_FOR_SELECT: i64 = 3;

pub(super) struct UserWrapper {
    pub class: &'static Class,
    pub is_remote: bool,
}

/// The URL that a wrapper's own code is opening.
#[derive(Default)]
struct Opening(Option<Str>);

struct Instance {
    object: Object,
    is_folder: bool,
    is_seekable: bool,
}

impl Instance {
    /// `None` if there is no such method.
    fn call(&self, engine: &mut Engine, method: &str, arguments: &mut [Value]) -> PhpResult<Option<Value>> {
        let class = self.object.class();
        if class.method(method.as_bytes()).is_none() && class.magic.call.is_none() {
            return Ok(None);
        }
        let callee = engine.method_callee(&self.object, &method.into(), Some(class))?;
        engine.call_with(&callee, arguments).map(Some)
    }

    fn complain(&self, engine: &mut Engine, method: &str, complaint: impl AsRef<[u8]>) -> PhpResult<()> {
        warn(engine, text![self.object.class(), "::", method, " ", complaint.as_ref()])
    }

    /// Like `call`, with a warning for a missing method.
    fn require(&self, engine: &mut Engine, method: &str, arguments: &mut [Value]) -> Outcome<Value> {
        let result = self.call(engine, method, arguments)?;
        if result.is_none() {
            self.complain(engine, method, "is not implemented!")?;
        }
        result.ok_or(Failure::Refused)
    }

    fn read_status(&self, engine: &mut Engine, method: &str, arguments: &mut [Value]) -> Outcome<Status> {
        let fields = self.require(engine, method, arguments)?.into_array().map_err(|_| Failure::Refused)?;
        Ok(Status::from_array(engine, &fields)?)
    }
}

fn verdict(has_worked: bool) -> Outcome<()> {
    has_worked.then_some(()).ok_or(Failure::Refused)
}

impl UserWrapper {
    fn instantiate(&self, engine: &mut Engine, context: Option<&Resource>) -> PhpResult<Option<Instance>> {
        let class = self.class;
        if class.kind != ClassKind::Class || class.modifiers.contains(Modifiers::ABSTRACT) {
            return Ok(None);
        }
        let object = engine.instantiate(class)?;
        engine.write_property(&object, &"context".into(), Some(class), context.into())?;
        class.magic.construct.map(|constructor| engine.call_method(&object, constructor, [])).transpose()?;
        Ok(Some(Instance { object, is_folder: false, is_seekable: true }))
    }

    fn open_with(&self, engine: &mut Engine, request: Request<'_>, method: &str, arguments: &mut [Value]) -> Opened {
        let Request { url, mode, context, .. } = request;
        if engine.state::<Opening>().0.as_deref() == Some(url) {
            return Ok(Err("infinite recursion prevented".into()));
        }
        let Some(instance) = self.instantiate(engine, context)? else { return Ok(Err("operation failed".into())) };
        let outer = engine.state::<Opening>().0.replace(url.into());
        let result = instance.call(engine, method, arguments);
        engine.state::<Opening>().0 = outer;
        match result? {
            Some(result) if is_true(&result) => {}
            Some(_) => return Ok(Err(text!["\"", self.class, "::", method, "\" call failed"])),
            None => return Ok(Err(text!["\"", self.class, "::", method, "\" is not implemented"])),
        }
        let is_folder = method == "dir_opendir";
        let mut stream = Stream::new(Box::new(Instance { is_folder, ..instance }), mode).opened_by(self.label(), url);
        (stream.context, stream.is_pinned) = (context.cloned(), is_folder);
        if mode.contains(&b'a') {
            stream.position = quietly(stream.device.seek(engine, SeekFrom::Current(0)))?.unwrap_or(0);
        }
        let stream = stream.into_resource(engine);
        close_with_engine(engine, &stream).map(|()| Ok(stream))
    }
}

impl Wrapper for UserWrapper {
    fn label(&self) -> &'static str {
        "user-space"
    }

    fn is_remote(&self) -> bool {
        self.is_remote
    }

    fn open(&self, engine: &mut Engine, request: Request<'_>) -> Opened {
        let opened_path = Reference::new(Value::NULL);
        let is_by_reference = self.class.method(b"stream_open").is_some_and(|method| method.takes_reference(3));
        let last = if is_by_reference { (&opened_path).into() } else { Value::NULL };
        let mut arguments = [request.url.into(), request.mode.into(), request.options.into(), last];
        let opened = self.open_with(engine, request, "stream_open", &mut arguments)?;
        note_opened_path(engine, opened_path.get().into_string().ok());
        Ok(opened)
    }

    fn open_folder(&self, engine: &mut Engine, url: &[u8], context: Option<&Resource>) -> Opened {
        self.open_with(
            engine,
            Request { url, mode: b"rb", options: 0, context },
            "dir_opendir",
            &mut [url.into(), 0i64.into()],
        )
    }

    fn status(&self, engine: &mut Engine, url: &[u8], flags: i64) -> PhpResult<Option<Status>> {
        let Some(instance) = self.instantiate(engine, None)? else { return Ok(None) };
        quietly(instance.read_status(engine, "url_stat", &mut [url.into(), flags.into()]))
    }

    fn change(&self, engine: &mut Engine, url: &[u8], change: Change<'_>, context: &Resource) -> PhpResult<bool> {
        let context = Some(context).filter(|_| !matches!(change, Change::Metadata { .. }));
        let Some(instance) = self.instantiate(engine, context)? else { return Ok(false) };
        let (method, mut arguments): (_, Vec<Value>) = match change {
            Change::Unlink => ("unlink", vec![]),
            Change::Rename { to } => ("rename", vec![to.into()]),
            Change::MakeFolder { mode, recursive } => {
                ("mkdir", vec![mode.into(), (REPORT_ERRORS | i64::from(recursive)).into()])
            }
            Change::RemoveFolder => ("rmdir", vec![REPORT_ERRORS.into()]),
            Change::Metadata { option, value } => ("stream_metadata", vec![option.into(), value]),
        };
        arguments.insert(0, url.into());
        Ok(quietly(instance.require(engine, method, &mut arguments))?
            .is_some_and(|result| result.as_bool() == Some(true)))
    }
}

impl Device for Instance {
    fn kind(&self) -> &'static str {
        if self.is_folder { "user-space-dir" } else { "user-space" }
    }

    fn read(&mut self, engine: &mut Engine, buffer: &mut Vec<u8>, size: usize, has_ended: &mut bool) -> Outcome<usize> {
        let result = self.call(engine, "stream_read", &mut [size.into()])?;
        let bytes =
            engine.to_string(&result.filter(|result| result.as_bool() != Some(false)).ok_or(Failure::Refused)?)?;
        if bytes.len() > size {
            let amounts = text![bytes.len() - size, " bytes more data than requested (", bytes.len(), " read, ", size];
            self.complain(engine, "stream_read", text!["- read ", amounts, " max) - excess data will be lost"])?;
        }
        buffer.extend_from_slice(&bytes[..bytes.len().min(size)]);
        let answer = self.call(engine, "stream_eof", &mut []).inspect_err(|_| *has_ended = true)?;
        if answer.is_none() {
            self.complain(engine, "stream_eof", "is not implemented! Assuming EOF")?;
        }
        *has_ended |= answer.is_none_or(|answer| is_true(&answer));
        Ok(bytes.len().min(size))
    }

    fn writes_in_chunks(&self) -> bool {
        true
    }

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        let result = self.require(engine, "stream_write", &mut [bytes.into()])?;
        verdict(result.as_bool() != Some(false))?;
        let count = usize::try_from(engine.to_int(&result)?).map_err(|_| Failure::Refused)?;
        if count > bytes.len() {
            let excess = text!["wrote ", count - bytes.len(), " bytes more data than requested"];
            self.complain(engine, "stream_write", text![excess, " (", count, " written, ", bytes.len(), " max)"])?;
        }
        Ok(count.min(bytes.len()))
    }

    fn is_finished(&mut self, engine: &mut Engine) -> PhpResult<bool> {
        let complaint = match self.call(engine, "stream_eof", &mut [])?.map(|answer| (answer.as_bool(), answer)) {
            Some((Some(answer), _)) => return Ok(answer),
            Some((None, answer)) => {
                text!["value must be of type bool, ", opline_runtime::value_name(&answer), " given"]
            }
            None => "is not implemented! Assuming EOF".into(),
        };
        self.complain(engine, "stream_eof", complaint).map(|()| true)
    }

    fn is_seekable(&self) -> bool {
        self.is_seekable
    }

    fn seek(&mut self, engine: &mut Engine, target: SeekFrom) -> Outcome<u64> {
        if self.is_folder {
            self.call(engine, "dir_rewinddir", &mut [])?;
            return Ok(0);
        }
        let arguments = match target {
            SeekFrom::Start(offset) => [offset as i64, 0],
            SeekFrom::Current(offset) => [offset, 1],
            SeekFrom::End(offset) => [offset, 2],
        };
        let result = self.call(engine, "stream_seek", &mut arguments.map(Value::from))?;
        self.is_seekable = result.is_some();
        verdict(result.is_some_and(|result| is_true(&result)))?;
        Ok(self.require(engine, "stream_tell", &mut [])?.as_int().ok_or(Failure::Refused)? as u64)
    }

    fn truncate(&mut self, engine: &mut Engine, size: u64) -> Outcome<()> {
        let result = self.call(engine, "stream_truncate", &mut [(size as i64).into()])?.ok_or(Failure::Unsupported)?;
        if result.as_bool().is_none() {
            let complaint = text!["value must be of type bool, ", opline_runtime::value_name(&result), " given"];
            self.complain(engine, "stream_truncate", complaint)?;
        }
        verdict(result.as_bool() == Some(true))
    }

    fn status(&mut self, engine: &mut Engine) -> Outcome<Status> {
        self.read_status(engine, "stream_stat", &mut [])
    }

    fn flush(&mut self, engine: &mut Engine) -> PhpResult<bool> {
        Ok(self.call(engine, "stream_flush", &mut [])?.is_some_and(|result| is_true(&result)))
    }

    fn lock(&mut self, engine: &mut Engine, operation: i64) -> Outcome<()> {
        if operation == 0 {
            return verdict(
                self.call(engine, "stream_lock", &mut [operation.into()])?.is_none_or(|result| is_true(&result)),
            );
        }
        verdict(self.require(engine, "stream_lock", &mut [operation.into()])?.as_bool() == Some(true))
    }

    fn tune(&mut self, engine: &mut Engine, tuning: Tuning) -> Outcome<()> {
        let buffer = |option, size| if size == 0 { (option, 0, Some(CHUNK as i64)) } else { (option, 2, Some(size)) };
        let (option, first, second): (i64, i64, _) = match tuning {
            Tuning::Blocking(blocks) => (1, blocks.into(), None),
            Tuning::ReadBuffer(size) => buffer(2, size),
            Tuning::WriteBuffer(size) => buffer(3, size),
            Tuning::Timeout { seconds, microseconds } => (4, seconds, Some(microseconds)),
        };
        verdict(is_true(&self.require(
            engine,
            "stream_set_option",
            &mut [option.into(), first.into(), second.into()],
        )?))
    }

    fn describe(&mut self, _engine: &mut Engine, has_ended: bool) -> PhpResult<Array> {
        let mut facts = usual_facts(false, true, has_ended);
        facts.set_named("wrapper_data", &self.object);
        Ok(facts)
    }

    fn pollable(&mut self, engine: &mut Engine) -> PhpResult<Option<RawFd>> {
        let result = quietly(self.require(engine, "stream_cast", &mut [CAST_FOR_SELECT.into()]))?;
        let Some(result) = result.filter(is_true) else { return Ok(None) };
        let complaint = match result.as_resource().and_then(|inner| Some((inner, slot_of(engine, inner)?))) {
            Some((_, slot)) if slot.is_lent() => "must not return itself",
            Some((inner, _)) => return with_stream(engine, inner, |engine, inner| inner.device.pollable(engine)),
            None => "must return a stream resource",
        };
        self.complain(engine, "stream_cast", complaint).map(|()| None)
    }

    fn is_folder(&self) -> bool {
        self.is_folder
    }

    fn next_name(&mut self, engine: &mut Engine) -> PhpResult<Option<Str>> {
        let name = quietly(self.require(engine, "dir_readdir", &mut []))?;
        name.filter(|name| name.as_bool().is_none()).map(|name| engine.to_string(&name)).transpose()
    }

    fn close(&mut self, engine: &mut Engine) -> PhpResult<i64> {
        self.call(engine, if self.is_folder { "dir_closedir" } else { "stream_close" }, &mut []).map(|_| 0)
    }
}
