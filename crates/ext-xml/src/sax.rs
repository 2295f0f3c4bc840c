//! The `xml` extension: a parser that calls handlers.

mod events;

use opline_runtime::builtin::Arguments;
use opline_runtime::{
    Array, Callee, Edges, Engine, Handlers, Object, ObjectExt, Payload, PhpResult, Reference, Str, Value, text,
};

use crate::parser::Parser;
use events::{Outline, Run};

const CASE_FOLDING: i64 = 1;
const TARGET_ENCODING: i64 = 2;
const SKIP_TAG_START: i64 = 3;
const SKIP_WHITE: i64 = 4;
const PARSE_HUGE: i64 = 5;

pub(crate) const XML_PARSER_HANDLERS: Handlers = Handlers {
    refuses_new: Some("Cannot directly construct XMLParser, use xml_parser_create() or xml_parser_create_ns() instead"),
    ..Handlers::OPAQUE
};

#[derive(Clone, Copy)]
enum Handler {
    Start,
    End,
    Characters,
    Instruction,
    Default,
    UnparsedEntity,
    Notation,
    ExternalEntity,
    NamespaceStart,
    NamespaceEnd,
}

#[derive(Default)]
struct State {
    /// Taken while it runs.
    parser: Option<Parser>,
    /// Input that has not been decoded: the start, until its encoding is known, or all of it if that is not UTF-8.
    undecoded: Option<Vec<u8>>,
    handlers: [Option<Callee>; 10],
    object: Option<Object>,
    /// Between a namespace and a name, if namespaces are resolved.
    separator: Option<Str>,
    target: &'static str,
    folds_case: bool,
    skipped_bytes: usize,
    skips_white: bool,
    allows_huge: bool,
    error: i64,
    /// The line, column and byte.
    place: (u32, u32, usize),
}

impl Payload for State {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.handlers.iter().flatten().for_each(|handler| handler.edges(edges));
        self.object.iter().for_each(|object| edges.object(object));
    }
}

fn state<'a>(engine: &'a mut Engine, parser: &'a Object) -> &'a mut State {
    parser.payload_mut(engine).expect("only `xml_parser_create` makes an XMLParser")
}

fn supported(encoding: &[u8]) -> Option<&'static str> {
    ["ISO-8859-1", "UTF-8", "US-ASCII"].into_iter().find(|known| encoding.eq_ignore_ascii_case(known.as_bytes()))
}

fn create(engine: &mut Engine, encoding: Option<&[u8]>, separator: Option<Str>) -> PhpResult<Object> {
    let target = encoding.filter(|encoding| !encoding.is_empty()).map_or(Some("UTF-8"), supported);
    let target = target.ok_or_else(|| engine.argument_value_error(1, "is not a supported source encoding"))?;
    let mut parser = Parser::default();
    (parser.ignores_namespaces, parser.adds_defaults) = (separator.is_none(), true);
    let state = State {
        parser: Some(parser),
        undecoded: Some(Vec::new()),
        separator,
        target,
        folds_case: true,
        place: (1, 1, 0),
        ..State::default()
    };
    engine.builtin_class("XMLParser").and_then(|class| engine.allocate_object_with(class, state))
}

pub(crate) fn xml_parser_create(engine: &mut Engine, encoding: Option<&[u8]>) -> PhpResult<Object> {
    create(engine, encoding, None)
}

pub(crate) fn xml_parser_create_ns(engine: &mut Engine, encoding: Option<&[u8]>, separator: &Str) -> PhpResult<Object> {
    create(engine, encoding, Some(separator.slice(0..separator.len().min(1))))
}

pub(crate) fn xml_set_object(engine: &mut Engine, parser: &Object, object: &Object) -> bool {
    state(engine, parser).object = Some(object.clone());
    true
}

fn resolve_handler(
    engine: &mut Engine,
    parser: &Object,
    value: &Value,
    number: u32,
    has_warned: &mut bool,
) -> PhpResult<Option<Callee>> {
    let Some(name) = value.as_string() else { return engine.optional_callable_argument(value, number) };
    if let Ok(callee) = engine.resolve_callable(value)? {
        return Ok(Some(callee));
    }
    if !std::mem::replace(has_warned, true) {
        engine.raise_in_function(
            opline_runtime::Level::DEPRECATED,
            b"",
            b"Passing non-callable strings is deprecated since 8.4",
        )?;
    }
    match state(engine, parser).object.clone() {
        _ if name.is_empty() => Ok(None),
        Some(object) => {
            match object.class().method(name) {
                Some(method) => Ok(Some(Callee::method(method, &object))),
                None => Err(engine
                    .argument_value_error(number, text!["method ", object.class(), "::", name, "() does not exist"])),
            }
        }
        None => Err(engine
            .argument_value_error(number, "an object must be set via xml_set_object() to be able to lookup method")),
    }
}

/// Sets the handlers that the running function is named for.
pub(crate) fn set_handlers(engine: &mut Engine, arguments: Arguments, parser: &Object) -> PhpResult<bool> {
    let first = match &arguments.frame().function().name[b"xml_set_".len()..] {
        b"element_handler" => Handler::Start,
        b"character_data_handler" => Handler::Characters,
        b"processing_instruction_handler" => Handler::Instruction,
        b"default_handler" => Handler::Default,
        b"unparsed_entity_decl_handler" => Handler::UnparsedEntity,
        b"notation_decl_handler" => Handler::Notation,
        b"external_entity_ref_handler" => Handler::ExternalEntity,
        b"start_namespace_decl_handler" => Handler::NamespaceStart,
        _ => Handler::NamespaceEnd,
    };
    let mut has_warned = false;
    for (index, value) in arguments.parameters()[1..].iter().enumerate() {
        state(engine, parser).handlers[first as usize + index] =
            resolve_handler(engine, parser, value, index as u32 + 2, &mut has_warned)?;
    }
    Ok(true)
}

pub(crate) fn xml_parse(engine: &mut Engine, parser: &Object, data: &[u8], is_final: bool) -> PhpResult<i64> {
    Run { engine, this: parser, outline: None }.feed(data, is_final)
}

pub(crate) fn xml_parse_into_struct(
    engine: &mut Engine,
    parser: &Object,
    data: &[u8],
    values: &Reference,
    index: Option<&Reference>,
) -> PhpResult<i64> {
    let mut run = Run { engine, this: parser, outline: Some(Outline::default()) };
    let status = run.feed(data, true)?;
    let outline = run.outline.unwrap_or_default();
    engine.assign_reference(values, outline.entries.into_iter().collect::<Array>())?;
    index.map(|index| engine.assign_reference(index, outline.index)).transpose().map(|_| status)
}

pub(crate) fn xml_get_error_code(engine: &mut Engine, parser: &Object) -> i64 {
    state(engine, parser).error
}

pub(crate) fn xml_error_string(code: i64) -> &'static str {
    include_str!("../data/errors.txt").lines().nth(code as usize).unwrap_or("Unknown")
}

pub(crate) fn xml_get_current_line_number(engine: &mut Engine, parser: &Object) -> u32 {
    state(engine, parser).place.0
}

pub(crate) fn xml_get_current_column_number(engine: &mut Engine, parser: &Object) -> u32 {
    state(engine, parser).place.1
}

pub(crate) fn xml_get_current_byte_index(engine: &mut Engine, parser: &Object) -> usize {
    state(engine, parser).place.2
}

pub(crate) fn xml_parser_free(engine: &mut Engine, parser: &Object) -> PhpResult<bool> {
    if state(engine, parser).parser.is_some() {
        Ok(true)
    } else {
        engine.function_warning("Parser cannot be freed while it is parsing").map(|()| false)
    }
}

pub(crate) fn xml_parser_set_option(
    engine: &mut Engine,
    parser: &Object,
    option: i64,
    value: &Value,
) -> PhpResult<bool> {
    if value.as_bool().is_none() && value.as_int().is_none() && value.as_string().is_none() {
        engine.function_warning(text![
            "Argument #3 ($value) must be of type string|int|bool, ",
            opline_runtime::type_name(value),
            " given"
        ])?;
    }
    match option {
        CASE_FOLDING => state(engine, parser).folds_case = engine.to_bool(value)?,
        SKIP_WHITE => state(engine, parser).skips_white = engine.to_bool(value)?,
        PARSE_HUGE => state(engine, parser).allows_huge = engine.to_bool(value)?,
        SKIP_TAG_START => match engine.to_int(value)? {
            count @ 0..=0x7fff_ffff => state(engine, parser).skipped_bytes = count as usize,
            _ => {
                return engine
                    .function_warning(
                        "Argument #3 ($value) must be between 0 and 2147483647 for option XML_OPTION_SKIP_TAGSTART",
                    )
                    .map(|()| false);
            }
        },
        TARGET_ENCODING => {
            state(engine, parser).target = supported(&engine.to_string(value)?)
                .ok_or_else(|| engine.argument_value_error(3, "is not a supported target encoding"))?
        }
        _ => return Err(engine.argument_value_error(2, "must be a XML_OPTION_* constant")),
    }
    Ok(true)
}

pub(crate) fn xml_parser_get_option(engine: &mut Engine, parser: &Object, option: i64) -> PhpResult<Value> {
    let state = state(engine, parser);
    Ok(match option {
        CASE_FOLDING => state.folds_case.into(),
        TARGET_ENCODING => state.target.into(),
        SKIP_TAG_START => state.skipped_bytes.into(),
        SKIP_WHITE => state.skips_white.into(),
        PARSE_HUGE => state.allows_huge.into(),
        _ => return Err(engine.argument_value_error(2, "must be a XML_OPTION_* constant")),
    })
}
