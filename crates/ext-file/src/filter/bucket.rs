//! The pieces in which a program's filter receives and gives data.

use std::collections::VecDeque;

use opline_runtime::{Engine, Handlers, Object, PhpResult, Resource, Str, Thrown, Value, text};

use crate::stream::handle::{close_abandoned, not_a_stream, slot_of};

/// No bucket needs a destructor, so streams borrow the class for theirs.
pub(crate) const STREAM_BUCKET_HANDLERS: Handlers = Handlers { destroy: Some(close_abandoned), ..Handlers::ORDINARY };

/// Each piece has the number of the bucket that it came from.
pub(super) struct Brigade(VecDeque<(Option<i64>, Str)>);

impl Brigade {
    pub fn resource(engine: &mut Engine, pieces: Vec<Str>) -> Resource {
        engine.new_resource(
            "userfilter.bucket brigade",
            Box::new(Self(pieces.into_iter().map(|piece| (None, piece)).collect())),
        )
    }

    pub fn drain(engine: &mut Engine, brigade: &Resource) -> Vec<Str> {
        brigade
            .contents_mut::<Self>(engine)
            .into_iter()
            .flat_map(|brigade| brigade.0.drain(..))
            .map(|(_, piece)| piece)
            .collect()
    }
}

fn invalid(engine: &mut Engine, kind: &str) -> Thrown {
    let function = engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default();
    engine.type_error(text![function, "(): supplied resource is not a valid ", kind, " resource"])
}

fn new_bucket(engine: &mut Engine, data: &Str) -> PhpResult<Object> {
    let bucket = engine.new_builtin_object("StreamBucket")?;
    let fields: [Value; 4] = [
        engine.new_resource("userfilter.bucket", Box::new(())).into(),
        data.into(),
        data.len().into(),
        data.len().into(),
    ];
    (0..).zip(fields).for_each(|(slot, value)| drop(bucket.replace_slot(slot, value)));
    Ok(bucket)
}

pub(crate) fn stream_bucket_make_writeable(engine: &mut Engine, brigade: &Resource) -> PhpResult<Option<Object>> {
    let first = brigade.contents_mut::<Brigade>(engine).map(|brigade| brigade.0.pop_front());
    first
        .ok_or_else(|| invalid(engine, "userfilter.bucket brigade"))?
        .map(|(_, data)| new_bucket(engine, &data))
        .transpose()
}

pub(crate) fn stream_bucket_new(engine: &mut Engine, stream: &Resource, data: &Str) -> PhpResult<Object> {
    slot_of(engine, stream).ok_or_else(|| not_a_stream(engine, stream, 1))?;
    new_bucket(engine, data)
}

fn add(engine: &mut Engine, brigade: &Resource, bucket: &Object, is_last: bool) -> PhpResult<()> {
    let Ok(handle) = bucket.slot(0).into_dereferenced().into_resource() else {
        return Err(engine.argument_value_error(2, "must have a \"bucket\" property"));
    };
    let piece = (Some(handle.id()), bucket.slot(1).into_dereferenced().into_string().unwrap_or_default());
    let Some(Brigade(pieces)) = brigade.contents_mut(engine) else {
        return Err(invalid(engine, "userfilter.bucket brigade"));
    };
    pieces.retain(|(id, _)| *id != piece.0);
    pieces.insert(if is_last { pieces.len() } else { 0 }, piece);
    Ok(())
}

pub(crate) fn stream_bucket_append(engine: &mut Engine, brigade: &Resource, bucket: &Object) -> PhpResult<()> {
    add(engine, brigade, bucket, true)
}

pub(crate) fn stream_bucket_prepend(engine: &mut Engine, brigade: &Resource, bucket: &Object) -> PhpResult<()> {
    add(engine, brigade, bucket, false)
}
