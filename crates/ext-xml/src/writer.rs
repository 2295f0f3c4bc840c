//! `XMLWriter`. Each function is also the method of the same name.

mod output;

use opline_runtime::{Engine, Handlers, Object, Payload, PhpResult, Resource, Str, Value, text};

use crate::require_path;
use crate::tree::names::is_name;
use output::{Construct, Output};

/// A stream is written to once this much has gathered.
const BUFFER_BYTES: usize = 4000;

pub(crate) const XML_WRITER_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Held::default())),
    destroy: Some(|engine, this| {
        if let Some(destructor) = opline_runtime::ObjectExt::class(this).magic.destruct {
            engine.call_method(this, destructor, [])?;
        }
        if held(engine, this).stream.is_some() { xmlwriter_flush(engine, this, true).map(drop) } else { Ok(()) }
    }),
    is_cloneable: false,
    ..Handlers::ORDINARY
};

#[derive(Default)]
struct Held {
    output: Option<Output>,
    stream: Option<Value>,
}

impl Payload for Held {}

fn held<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Held {
    this.payload_mut(engine).expect("every XMLWriter is made by its `create` handler")
}

fn begin(engine: &mut Engine, this: &Object, stream: Option<Value>) {
    this.set_needs_destructor(this.needs_destructor() || stream.is_some());
    *held(engine, this) = Held { output: Some(Output::default()), stream };
}

fn create(engine: &mut Engine, stream: Option<Value>) -> PhpResult<Object> {
    let class =
        engine.frame.and_then(|frame| frame.called_class()).map_or_else(|| engine.builtin_class("XMLWriter"), Ok)?;
    let writer = engine.instantiate(class)?;
    engine.construct(&writer, Some(class), &Default::default())?;
    begin(engine, &writer, stream);
    Ok(writer)
}

fn open_stream(engine: &mut Engine, uri: &Str) -> PhpResult<Option<Value>> {
    require_path(engine, uri, 1)?;
    let stream = engine.capture_warning(|engine| engine.call_builtin_named("fopen", &mut [uri.into(), "wb".into()]))?.0;
    Ok(stream.as_resource().is_some().then_some(stream))
}

fn open_or_warn(engine: &mut Engine, uri: &Str) -> PhpResult<Option<Value>> {
    open_stream(engine, uri)?.map_or_else(
        || engine.function_warning("Unable to resolve file path").map(|()| None),
        |stream| Ok(Some(stream)),
    )
}

pub(crate) fn open_uri(engine: &mut Engine, this: &Object, uri: &Str) -> PhpResult<bool> {
    Ok(open_or_warn(engine, uri)?.map(|stream| begin(engine, this, Some(stream))).is_some())
}

pub(crate) fn open_memory(engine: &mut Engine, this: &Object) -> bool {
    begin(engine, this, None);
    true
}

pub(crate) fn xmlwriter_open_uri(engine: &mut Engine, uri: &Str) -> PhpResult<Option<Object>> {
    open_or_warn(engine, uri)?.map(|stream| create(engine, Some(stream))).transpose()
}

pub(crate) fn xmlwriter_open_memory(engine: &mut Engine) -> PhpResult<Object> {
    create(engine, None)
}

pub(crate) fn to_uri(engine: &mut Engine, uri: &Str) -> PhpResult<Object> {
    let stream =
        open_stream(engine, uri)?.ok_or_else(|| engine.argument_value_error(1, "must resolve to a valid file path"))?;
    create(engine, Some(stream))
}

pub(crate) fn to_memory(engine: &mut Engine) -> PhpResult<Object> {
    create(engine, None)
}

pub(crate) fn to_stream(engine: &mut Engine, stream: &Resource) -> PhpResult<Object> {
    create(engine, Some(stream.into()))
}

/// A step gives `None` where it is not allowed.
fn write(engine: &mut Engine, this: &Object, step: impl FnOnce(&mut Output) -> Option<()>) -> PhpResult<bool> {
    let Held { output: Some(output), stream } = held(engine, this) else {
        return Err(engine.error("Invalid or uninitialized XMLWriter object"));
    };
    let is_done = step(output).is_some();
    if stream.is_some() && output.bytes.len() >= BUFFER_BYTES {
        xmlwriter_flush(engine, this, true)?;
    }
    Ok(is_done)
}

/// `number` is the name's among the function's arguments, which PHP reports for the method too.
fn named<'a>(engine: &mut Engine, name: &'a [u8], number: u32, subject: &str) -> PhpResult<&'a [u8]> {
    if is_name(name) {
        Ok(name)
    } else {
        Err(engine.argument_value_error(number, text!["must be a valid ", subject, ", \"", name, "\" given"]))
    }
}

pub(crate) fn xmlwriter_set_indent(engine: &mut Engine, this: &Object, indents: bool) -> PhpResult<bool> {
    write(engine, this, |output| output.set_indent(indents))
}

pub(crate) fn xmlwriter_set_indent_string(engine: &mut Engine, this: &Object, indentation: &Str) -> PhpResult<bool> {
    write(engine, this, |output| output.indentation.replace(indentation.clone()).map(drop).or(Some(())))
}

pub(crate) fn xmlwriter_start_comment(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    write(engine, this, |output| output.start(Construct::Comment, b""))
}

pub(crate) fn xmlwriter_end_comment(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    write(engine, this, |output| output.end(Construct::Comment))
}

pub(crate) fn xmlwriter_write_comment(engine: &mut Engine, this: &Object, content: &[u8]) -> PhpResult<bool> {
    write(engine, this, |output| output.whole(Construct::Comment, b"", content))
}

pub(crate) fn xmlwriter_start_attribute(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<bool> {
    named(engine, name, 2, "attribute name")
        .and_then(|name| write(engine, this, |output| output.start_attribute(None, name, None)))
}

pub(crate) fn xmlwriter_end_attribute(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    write(engine, this, |output| output.end(Construct::Attribute))
}

pub(crate) fn xmlwriter_write_attribute(
    engine: &mut Engine,
    this: &Object,
    name: &[u8],
    value: &[u8],
) -> PhpResult<bool> {
    Ok(xmlwriter_start_attribute(engine, this, name)?
        && xmlwriter_text(engine, this, value)?
        && xmlwriter_end_attribute(engine, this)?)
}

pub(crate) fn xmlwriter_start_attribute_ns(
    engine: &mut Engine,
    this: &Object,
    prefix: Option<&[u8]>,
    name: &[u8],
    uri: Option<&[u8]>,
) -> PhpResult<bool> {
    named(engine, name, 3, "attribute name")
        .and_then(|name| write(engine, this, |output| output.start_attribute(prefix, name, uri)))
}

pub(crate) fn xmlwriter_write_attribute_ns(
    engine: &mut Engine,
    this: &Object,
    prefix: Option<&[u8]>,
    name: &[u8],
    uri: Option<&[u8]>,
    value: &[u8],
) -> PhpResult<bool> {
    Ok(xmlwriter_start_attribute_ns(engine, this, prefix, name, uri)?
        && xmlwriter_text(engine, this, value)?
        && xmlwriter_end_attribute(engine, this)?)
}

pub(crate) fn xmlwriter_start_element(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<bool> {
    named(engine, name, 2, "element name")
        .and_then(|name| write(engine, this, |output| output.start_element(None, name, None)))
}

pub(crate) fn xmlwriter_end_element(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    write(engine, this, |output| output.end_element(false))
}

pub(crate) fn xmlwriter_full_end_element(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    write(engine, this, |output| output.end_element(true))
}

pub(crate) fn xmlwriter_start_element_ns(
    engine: &mut Engine,
    this: &Object,
    prefix: Option<&[u8]>,
    name: &[u8],
    uri: Option<&[u8]>,
) -> PhpResult<bool> {
    named(engine, name, 3, "element name")
        .and_then(|name| write(engine, this, |output| output.start_element(prefix, name, uri)))
}

fn finish_element(engine: &mut Engine, this: &Object, content: Option<&[u8]>) -> PhpResult<bool> {
    write(engine, this, |output| {
        content.map_or(Some(()), |content| output.text(content)).and_then(|()| output.end_element(false))
    })
}

pub(crate) fn xmlwriter_write_element(
    engine: &mut Engine,
    this: &Object,
    name: &[u8],
    content: Option<&[u8]>,
) -> PhpResult<bool> {
    Ok(xmlwriter_start_element(engine, this, name)? && finish_element(engine, this, content)?)
}

pub(crate) fn xmlwriter_write_element_ns(
    engine: &mut Engine,
    this: &Object,
    prefix: Option<&[u8]>,
    name: &[u8],
    uri: Option<&[u8]>,
    content: Option<&[u8]>,
) -> PhpResult<bool> {
    Ok(xmlwriter_start_element_ns(engine, this, prefix, name, uri)? && finish_element(engine, this, content)?)
}

pub(crate) fn xmlwriter_start_pi(engine: &mut Engine, this: &Object, target: &[u8]) -> PhpResult<bool> {
    named(engine, target, 2, "PI target")
        .and_then(|target| write(engine, this, |output| output.start(Construct::Instruction, target)))
}

pub(crate) fn xmlwriter_end_pi(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    write(engine, this, |output| output.end(Construct::Instruction))
}

pub(crate) fn xmlwriter_write_pi(engine: &mut Engine, this: &Object, target: &[u8], content: &[u8]) -> PhpResult<bool> {
    named(engine, target, 2, "PI target")
        .and_then(|target| write(engine, this, |output| output.whole(Construct::Instruction, target, content)))
}

pub(crate) fn xmlwriter_start_cdata(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    write(engine, this, |output| output.start(Construct::CData, b""))
}

pub(crate) fn xmlwriter_end_cdata(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    write(engine, this, |output| output.end(Construct::CData))
}

pub(crate) fn xmlwriter_write_cdata(engine: &mut Engine, this: &Object, content: &[u8]) -> PhpResult<bool> {
    write(engine, this, |output| output.whole(Construct::CData, b"", content))
}

pub(crate) fn xmlwriter_text(engine: &mut Engine, this: &Object, content: &[u8]) -> PhpResult<bool> {
    write(engine, this, |output| output.text(content))
}

pub(crate) fn xmlwriter_write_raw(engine: &mut Engine, this: &Object, content: &[u8]) -> PhpResult<bool> {
    write(engine, this, |output| output.raw(content))
}

pub(crate) fn xmlwriter_start_document(
    engine: &mut Engine,
    this: &Object,
    version: Option<&[u8]>,
    encoding: Option<&Str>,
    standalone: Option<&[u8]>,
) -> PhpResult<bool> {
    write(engine, this, |output| output.start_document(version.unwrap_or(b"1.0"), encoding, standalone))
}

pub(crate) fn xmlwriter_end_document(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    let is_done = write(engine, this, Output::end_document)?;
    if held(engine, this).stream.is_some() { xmlwriter_flush(engine, this, true).map(|_| is_done) } else { Ok(is_done) }
}

pub(crate) fn xmlwriter_start_dtd(
    engine: &mut Engine,
    this: &Object,
    name: &[u8],
    public_id: Option<&[u8]>,
    system_id: Option<&[u8]>,
) -> PhpResult<bool> {
    write(engine, this, |output| output.start_doctype(name, public_id, system_id))
}

pub(crate) fn xmlwriter_end_dtd(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    write(engine, this, |output| output.end(Construct::Doctype))
}

pub(crate) fn xmlwriter_write_dtd(
    engine: &mut Engine,
    this: &Object,
    name: &[u8],
    public_id: Option<&[u8]>,
    system_id: Option<&[u8]>,
    content: Option<&[u8]>,
) -> PhpResult<bool> {
    write(engine, this, |output| {
        output.start_doctype(name, public_id, system_id)?;
        content.and_then(|content| output.raw(content));
        output.end(Construct::Doctype)
    })
}

pub(crate) fn xmlwriter_start_dtd_element(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<bool> {
    named(engine, name, 2, "element name")
        .and_then(|name| write(engine, this, |output| output.start(Construct::ElementRule, name)))
}

pub(crate) fn xmlwriter_end_dtd_element(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    write(engine, this, |output| output.end(Construct::ElementRule))
}

pub(crate) fn xmlwriter_write_dtd_element(
    engine: &mut Engine,
    this: &Object,
    name: &[u8],
    content: &[u8],
) -> PhpResult<bool> {
    named(engine, name, 2, "element name")
        .and_then(|name| write(engine, this, |output| output.whole(Construct::ElementRule, name, content)))
}

pub(crate) fn xmlwriter_start_dtd_attlist(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<bool> {
    named(engine, name, 2, "element name")
        .and_then(|name| write(engine, this, |output| output.start(Construct::AttributeRule, name)))
}

pub(crate) fn xmlwriter_end_dtd_attlist(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    write(engine, this, |output| output.end(Construct::AttributeRule))
}

pub(crate) fn xmlwriter_write_dtd_attlist(
    engine: &mut Engine,
    this: &Object,
    name: &[u8],
    content: &[u8],
) -> PhpResult<bool> {
    named(engine, name, 2, "element name")
        .and_then(|name| write(engine, this, |output| output.whole(Construct::AttributeRule, name, content)))
}

fn entity_heading(name: &[u8], is_parameter: bool) -> Vec<u8> {
    text![if is_parameter { "% " } else { "" }, name]
}

pub(crate) fn xmlwriter_start_dtd_entity(
    engine: &mut Engine,
    this: &Object,
    name: &[u8],
    is_parameter: bool,
) -> PhpResult<bool> {
    named(engine, name, 2, "attribute name").and_then(|name| {
        write(engine, this, |output| output.start(Construct::Entity, &entity_heading(name, is_parameter)))
    })
}

pub(crate) fn xmlwriter_end_dtd_entity(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    write(engine, this, |output| output.end(Construct::Entity))
}

pub(crate) fn xmlwriter_write_dtd_entity(
    engine: &mut Engine,
    this: &Object,
    arguments: opline_runtime::builtin::Arguments,
    name: &[u8],
    content: &[u8],
    is_parameter: bool,
) -> PhpResult<bool> {
    let heading = entity_heading(named(engine, name, 2, "element name")?, is_parameter);
    let [.., public_id, system_id, notation] = arguments.parameters() else { return Ok(false) };
    let [public_id, system_id, notation] =
        [public_id, system_id, notation].map(|value| value.as_string().map(Str::as_bytes));
    write(engine, this, |output| match system_id {
        Some(_) => {
            let notation = notation.map(|notation| text![" NDATA ", notation]).unwrap_or_default();
            output.start(
                Construct::Entity,
                &text![heading, output::external_id(public_id, system_id, false)?, notation],
            )?;
            output.end(Construct::Entity)
        }
        None => output.whole(Construct::Entity, &heading, content),
    })
}

pub(crate) fn xmlwriter_output_memory(engine: &mut Engine, this: &Object, empties: bool) -> PhpResult<Str> {
    Ok(xmlwriter_flush(engine, this, empties)?.into_string().unwrap_or_default())
}

pub(crate) fn xmlwriter_flush(engine: &mut Engine, this: &Object, empties: bool) -> PhpResult<Value> {
    let Held { output: Some(output), stream } = held(engine, this) else {
        return Err(engine.error("Invalid or uninitialized XMLWriter object"));
    };
    let bytes = if empties || stream.is_some() { std::mem::take(&mut output.bytes) } else { output.bytes.clone() };
    let bytes =
        crate::tree::serialize::encode(bytes, output.encoding.as_deref().unwrap_or(b"UTF-8")).unwrap_or_default();
    match stream.clone() {
        Some(stream) if stream.as_resource().is_some_and(|stream| stream.type_name().is_some()) => {
            engine.call_builtin_named("fwrite", &mut [stream, bytes.into()])
        }
        Some(_) => Ok((-1_i64).into()),
        None => Ok(bytes.into()),
    }
}
