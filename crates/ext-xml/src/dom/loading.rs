//! Loading, saving and validating a `DOMDocument`.

use opline_runtime::builtin::Arguments;
use opline_runtime::{Engine, Object, PhpResult, Str, Value, text};

use super::properties::{Switch, base_uri};
use super::{Refusal, attach, node_of, peek};
use crate::libxml::{self, Wording};
use crate::tree::build::{self, NO_ERRORS};
use crate::tree::serialize::Writer;
use crate::tree::validate::{self, Schema};
use crate::tree::{Kind, Node, html};
use crate::{require_not_empty, require_path};

const CREATE_DEFAULTS: i64 = 1;
const NO_DECLARATION: i64 = 2;
const NO_EMPTY_TAG: i64 = 4;
const LONGEST_PATH: usize = 4096;
const XINCLUDE_NAMESPACE: &[u8] = b"http://www.w3.org/2001/XInclude";

fn replace_document(engine: &mut Engine, this: &Object, document: &Node) {
    peek(engine, this).inspect(|earlier| document.details().settings = earlier.details().settings.clone());
    attach(engine, this, document);
}

fn load_xml(engine: &mut Engine, this: &Object, source: &[u8], file: Option<Str>, mut options: i64) -> PhpResult<bool> {
    if let Some(earlier) = peek(engine, this) {
        let implied = [
            (Switch::ValidateOnParse, true, build::VALIDATE),
            (Switch::ResolveExternals, true, build::DEFAULT_ATTRIBUTES),
            (Switch::SubstituteEntities, true, build::SUBSTITUTE_ENTITIES),
            (Switch::PreserveWhiteSpace, false, build::NO_BLANKS),
            (Switch::Recover, true, build::RECOVER),
        ];
        implied
            .iter()
            .filter(|(switch, when, _)| switch.is_on(&earlier) == *when)
            .for_each(|implied| options |= implied.2);
    }
    Ok(build::load(engine, source, file, options, Wording::Located)?
        .inspect(|document| replace_document(engine, this, document))
        .is_some())
}

pub(crate) fn dom_document_load(engine: &mut Engine, this: &Object, path: &Str, options: i64) -> PhpResult<bool> {
    require_path(engine, path, 1)?;
    if path.len() >= LONGEST_PATH {
        return Ok(false);
    }
    let uri = libxml::document_uri(engine, path);
    libxml::read_file(engine, path)?.map_or(Ok(false), |source| load_xml(engine, this, &source, Some(uri), options))
}

pub(crate) fn dom_document_load_xml(
    engine: &mut Engine,
    this: &Object,
    source: &[u8],
    options: i64,
) -> PhpResult<bool> {
    require_not_empty(engine, source, 1).and_then(|()| load_xml(engine, this, source, None, options))
}

fn load_html(engine: &mut Engine, this: &Object, source: &[u8], file: Option<&Str>, options: i64) -> PhpResult<bool> {
    let (document, problems) = html::parse(source, options);
    document.details().uri = file.cloned();
    replace_document(engine, this, &document);
    let wording = if options & NO_ERRORS == 0 { Wording::Located } else { Wording::Silent };
    problems.into_iter().try_for_each(|problem| libxml::report(engine, problem, wording)).map(|()| true)
}

pub(crate) fn dom_document_load_html(
    engine: &mut Engine,
    this: &Object,
    source: &[u8],
    options: i64,
) -> PhpResult<bool> {
    require_not_empty(engine, source, 1).and_then(|()| load_html(engine, this, source, None, options))
}

pub(crate) fn dom_document_load_html_file(
    engine: &mut Engine,
    this: &Object,
    path: &Str,
    options: i64,
) -> PhpResult<bool> {
    require_path(engine, path, 1)?;
    libxml::read_file(engine, path)?.map_or(Ok(false), |source| load_html(engine, this, &source, Some(path), options))
}

/// The node to save, or `None` after a refusal.
pub(super) fn subject(engine: &mut Engine, this: &Object, node: Option<&Object>) -> PhpResult<Option<Node>> {
    let (document, node) = (node_of(engine, this)?, node_of(engine, node.unwrap_or(this))?);
    if node.owner().as_ref() == Some(&document) {
        Ok(Some(node))
    } else {
        Refusal::WrongDocument.raise(engine, &document).map(|_| None)
    }
}

pub(super) fn writer(indents: bool, options: i64) -> Writer {
    let mut writer = Writer::default();
    (writer.indents, writer.expands_empty, writer.omits_declaration) =
        (indents, options & NO_EMPTY_TAG != 0, options & NO_DECLARATION != 0);
    writer
}

pub(crate) fn dom_document_save_xml(
    engine: &mut Engine,
    this: &Object,
    node: Option<&Object>,
    options: i64,
) -> PhpResult<Option<Vec<u8>>> {
    let Some(node) = subject(engine, this, node)? else { return Ok(None) };
    let writer = writer(Switch::FormatOutput.is_on(&node), options);
    let saved = if node.is(Kind::Document) { writer.document(&node) } else { Some(writer.node(&node)) };
    if saved.is_none() {
        engine.function_warning("Could not save document")?;
    }
    Ok(saved)
}

pub(crate) fn dom_document_save(engine: &mut Engine, this: &Object, path: &Str, options: i64) -> PhpResult<Value> {
    require_path(engine, path, 1)?;
    dom_document_save_xml(engine, this, None, options)?
        .map_or(Ok(Value::FALSE), |saved| libxml::write_file(engine, path, saved))
}

pub(crate) fn dom_document_save_html(
    engine: &mut Engine,
    this: &Object,
    node: Option<&Object>,
) -> PhpResult<Option<Vec<u8>>> {
    let serialize = if node.is_some() { html::serialize } else { html::serialize_document };
    Ok(subject(engine, this, node)?.map(|node| serialize(&node, Switch::FormatOutput.is_on(&node))))
}

pub(crate) fn dom_document_save_html_file(engine: &mut Engine, this: &Object, path: &Str) -> PhpResult<Value> {
    require_path(engine, path, 1)?;
    dom_document_save_html(engine, this, None)?
        .map_or(Ok(Value::FALSE), |saved| libxml::write_file(engine, path, saved))
}

/// The running method's name tells the kind of schema, and whether it is in a file.
pub(crate) fn validate_by_schema(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    given: &Str,
) -> PhpResult<bool> {
    let method = &arguments.frame().function().name;
    let flags = arguments.parameters().get(1).and_then(Value::as_int).unwrap_or(0);
    let (is_xsd, file) = (method.starts_with(b"schema"), Some(given).filter(|_| !method.ends_with(b"Source")));
    if file.is_some() { require_path(engine, given, 1) } else { require_not_empty(engine, given, 1) }?;
    match Schema::load(engine, is_xsd, given, file.is_some())? {
        Some(schema) => {
            node_of(engine, this).and_then(|document| schema.check(engine, &document, flags & CREATE_DEFAULTS != 0))
        }
        None => engine.function_warning(if is_xsd { "Invalid Schema" } else { "Invalid RelaxNG" }).map(|()| false),
    }
}

pub(crate) fn dom_document_validate(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    node_of(engine, this).and_then(|document| validate::against_dtd(engine, &document, Wording::Plain))
}

fn is_xinclude(node: &Node, local: &[u8]) -> bool {
    node.data().name.is(Some(XINCLUDE_NAMESPACE), local)
}

/// What an `xi:include` stands for; `None` if that cannot be had.
fn included(engine: &mut Engine, include: &Node, options: i64, depth: usize) -> PhpResult<Option<Vec<Node>>> {
    let attribute = |name: &[u8]| include.attribute(name).map(|attribute| attribute.text());
    let (href, base) = (attribute(b"href").unwrap_or_default(), base_uri(include).unwrap_or_default());
    let (href, fragment) = href.split_at(memchr::memchr(b'#', &href).unwrap_or(href.len()));
    let (href, path) = (Str::new(href), libxml::resolve_path(href, &base));
    let Some(source) = libxml::read_quietly(engine, &path)?.filter(|_| depth < 8) else { return Ok(None) };
    if attribute(b"parse").as_deref() == Some(b"text") {
        return Ok(Some(vec![include.create(Kind::Text, source)]));
    }
    let Some(document) = build::load(engine, &source, Some(path), options, Wording::Located)? else { return Ok(None) };
    expand_includes(engine, &document, options, depth + 1)?;
    let pointer = attribute(b"xpointer").or(fragment.get(1..).map(Str::new));
    let nodes = match pointer
        .as_deref()
        .map(|pointer| (pointer, pointer.strip_prefix(b"xpointer(").and_then(|rest| rest.strip_suffix(b")"))))
    {
        None => document.children().filter(|child| !child.is(Kind::Doctype)).collect(),
        Some((id, None)) => super::document::element_by_id(&document, id).into_iter().collect(),
        Some((_, Some(query))) => {
            match crate::xpath::evaluate(engine, query, &document, &[], &|_, _, _, _| Ok(None))? {
                Some(crate::xpath::Outcome::Nodes(nodes)) => nodes,
                _ => return Ok(None),
            }
        }
    };
    let copies: Vec<_> =
        nodes.iter().filter(|node| !node.is(Kind::Document)).map(|node| node.copy(true, None)).collect();
    for element in copies.iter().filter(|node| node.is(Kind::Element) && href.contains(&b'/')) {
        element.set_attribute(
            crate::tree::Name::split(&"xml:base".into(), Some(crate::tree::names::XML_NAMESPACE.into())),
            &href,
        );
    }
    Ok(Some(copies))
}

/// How many were replaced, or -1 if one failed.
fn expand_includes(engine: &mut Engine, document: &Node, options: i64, depth: usize) -> PhpResult<i64> {
    let mut count = 0;
    for include in document.subtree().filter(|node| is_xinclude(node, b"include")).collect::<Vec<_>>() {
        let Some(parent) = include.parent().filter(|parent| parent.root() == *document) else { continue };
        let fallback = || Some(include.children().find(|child| is_xinclude(child, b"fallback"))?.children().collect());
        let Some(nodes) = included(engine, &include, options, depth)?.or_else(fallback) else {
            let href = include.attribute(b"href").map(|href| href.text()).unwrap_or_default();
            return libxml::report_plain(engine, 1604, text!["could not load ", href, ", and no fallback was found"])
                .map(|()| -1);
        };
        nodes.iter().for_each(|node| drop(super::mutation::place(&parent, node, Some(&include))));
        include.detach();
        count += 1;
    }
    Ok(count)
}

pub(crate) fn dom_document_xinclude(engine: &mut Engine, this: &Object, options: i64) -> PhpResult<Option<i64>> {
    let document = node_of(engine, this)?;
    Ok(Some(expand_includes(engine, &document, options, 0)?).filter(|&count| count != 0))
}
