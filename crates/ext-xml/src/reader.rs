//! `XMLReader`. It builds the tree as it goes, and drops each node that it has passed.

use opline_runtime::{Engine, Handlers, Object, Payload, PhpResult, Resource, Str, Thrown, Value};

use crate::dom::properties::{Accessors, base_uri, handlers};
use crate::libxml::{self, Wording};
use crate::tree::build::{self, Builder};
use crate::tree::names::{XMLNS_NAMESPACE, is_blank};
use crate::tree::serialize::Writer;
use crate::tree::validate::{self, Schema};
use crate::tree::{Kind, Name, Node};
use crate::{require_not_empty, require_path};

const SIGNIFICANT_WHITESPACE: i64 = 14;
const END_ELEMENT: i64 = 15;

/// By parser property, from 1.
const PROPERTY_OPTIONS: [i64; 4] =
    [build::LOAD_DTD, build::DEFAULT_ATTRIBUTES, build::VALIDATE, build::SUBSTITUTE_ENTITIES];

pub(crate) const XML_READER_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Held(None))),
    is_cloneable: false,
    passes_this_to_static_methods: true,
    ..handlers::<Held>()
};

/// Empty before loading, and while the reader is at work.
struct Held(Option<Reader>);

impl Payload for Held {}

struct Reader {
    builder: Builder,
    /// Kept until reading starts, in case it must be validated.
    source: Option<Str>,
    schema: Option<Schema>,
    is_valid: bool,
    node: Option<Node>,
    is_at_end_tag: bool,
    /// Among the declarations, then the attributes.
    attribute: Option<usize>,
}

impl Reader {
    fn attributes(&self) -> Vec<(Name, Str)> {
        let Some(data) = self.node.as_ref().map(Node::data) else { return Vec::new() };
        let declared = data
            .bindings
            .iter()
            .map(|binding| (Name::split(&binding.attribute_name(), Some(XMLNS_NAMESPACE.into())), binding.uri.clone()));
        declared.chain(data.attributes.iter().map(|attribute| (attribute.name(), attribute.text()))).collect()
    }

    fn is_open(&self, node: &Node) -> bool {
        node.is(Kind::Element) && self.builder.current.lineage().any(|open| open == *node)
    }

    /// Parses until a node's child or sibling is there, or cannot come.
    fn await_node(
        &mut self,
        engine: &mut Engine,
        parent: &Node,
        find: impl Fn() -> Option<Node>,
    ) -> PhpResult<Option<Node>> {
        let is_pending = |found: Option<Node>| found.is_none_or(|found| found.is(Kind::Text) && found.next().is_none());
        while is_pending(find()) && (parent.is(Kind::Document) || self.is_open(parent)) && self.builder.step(engine)? {}
        Ok(find())
    }

    fn complete(&mut self, engine: &mut Engine) -> PhpResult<Option<Node>> {
        let Some(node) = self.node.clone() else { return Ok(None) };
        while self.is_open(&node) && self.builder.step(engine)? {}
        Ok(Some(node).filter(|node| !self.is_open(node)))
    }

    fn validate(&mut self, engine: &mut Engine, source: &[u8]) -> PhpResult<()> {
        if self.schema.is_none() && self.builder.options & build::VALIDATE == 0 {
            return Ok(());
        }
        let uri = self.builder.top.details().uri.clone();
        let Some(document) =
            build::load(engine, source, uri, self.builder.options & !build::VALIDATE, Wording::Silent)?
        else {
            return Ok(());
        };
        self.is_valid = match &self.schema {
            Some(schema) => schema.check(engine, &document, false)?,
            None => validate::against_dtd(engine, &document, Wording::Plain)?,
        };
        Ok(())
    }

    fn advance(&mut self, engine: &mut Engine, enters: bool) -> PhpResult<bool> {
        self.attribute = None;
        let top = self.builder.top.clone();
        if let Some(source) = self.source.take() {
            self.validate(engine, &source)?;
            self.node = self.await_node(engine, &top, || top.first())?;
            return Ok(self.node.is_some());
        }
        let Some(node) = self.node.clone() else { return Ok(false) };
        if enters && node.is(Kind::Element) && !self.is_at_end_tag && !node.data().is_written_empty {
            let first = self.await_node(engine, &node, || node.first())?;
            (self.is_at_end_tag, self.node) =
                (first.is_none(), first.or(Some(node.clone()).filter(|node| !self.is_open(node))));
            return Ok(self.node.is_some());
        }
        let parent = node.parent().unwrap_or(top);
        let next = self.await_node(engine, &parent, || node.next())?;
        node.detach();
        self.is_at_end_tag = next.is_none();
        self.node = next.or(Some(parent).filter(|parent| parent.is(Kind::Element) && !self.is_open(parent)));
        Ok(self.node.is_some())
    }

    fn move_to(&mut self, index: Option<usize>) -> bool {
        let index = index.filter(|&index| index < self.attributes().len());
        self.attribute = index.or(self.attribute);
        index.is_some()
    }
}

fn peek<'a>(engine: &'a mut Engine, this: &'a Object) -> Option<&'a mut Reader> {
    this.payload_mut::<Held>(engine)?.0.as_mut()
}

fn replace(engine: &mut Engine, this: &Object, reader: Option<Reader>) -> Option<Reader> {
    std::mem::replace(&mut this.payload_mut::<Held>(engine)?.0, reader)
}

fn work<R>(
    engine: &mut Engine,
    this: &Object,
    step: impl FnOnce(&mut Engine, &mut Reader) -> PhpResult<R>,
) -> PhpResult<Option<R>> {
    let Some(mut reader) = replace(engine, this, None) else { return Ok(None) };
    let result = step(engine, &mut reader);
    replace(engine, this, Some(reader));
    result.map(Some)
}

impl Accessors for Held {
    fn read(engine: &mut Engine, this: &Object, property: &[u8]) -> PhpResult<Value> {
        let reader = peek(engine, this);
        let (node, is_at_end_tag) =
            reader.as_ref().map_or((None, false), |reader| (reader.node.clone(), reader.is_at_end_tag));
        let attribute = reader.and_then(|reader| reader.attributes().into_iter().nth(reader.attribute?));
        let kind = attribute.as_ref().map(|_| Kind::Attribute).or(node.as_ref().map(Node::kind));
        let has_value =
            matches!(kind, Some(Kind::Attribute | Kind::Text | Kind::CData | Kind::Comment | Kind::Instruction));
        let (name, value) = attribute
            .or_else(|| {
                let node = node.as_ref()?;
                Some((
                    if node.is(Kind::Element) {
                        node.name()
                    } else {
                        Name::plain(crate::dom::properties::node_name(node))
                    },
                    node.content(),
                ))
            })
            .unwrap_or_default();
        let count = node
            .as_ref()
            .filter(|_| kind == Some(Kind::Element))
            .map_or(0, |node| node.data().attributes.len() + node.data().bindings.len());
        Ok(match property {
            b"attributeCount" => if is_at_end_tag { 0 } else { count }.into(),
            b"baseURI" => node.as_ref().and_then(base_uri).unwrap_or_default().into(),
            b"depth" => node
                .map_or(0, |node| node.lineage().count().saturating_sub(2) + usize::from(kind == Some(Kind::Attribute)))
                .into(),
            b"hasAttributes" => (count > 0).into(),
            b"hasValue" => has_value.into(),
            b"isDefault" => Value::FALSE,
            b"isEmptyElement" => {
                (kind == Some(Kind::Element) && node.is_some_and(|node| node.data().is_written_empty)).into()
            }
            b"localName" => name.local.into(),
            b"name" => name.qualified().into(),
            b"namespaceURI" => name.uri.unwrap_or_default().into(),
            b"prefix" => name.prefix.unwrap_or_default().into(),
            b"nodeType" => match kind {
                Some(Kind::Element) if is_at_end_tag => END_ELEMENT,
                Some(Kind::Text) if is_blank(&value) => SIGNIFICANT_WHITESPACE,
                _ => kind.map_or(0, |kind| kind as i64),
            }
            .into(),
            b"value" => if has_value { value } else { Str::empty() }.into(),
            _ => node
                .and_then(|node| node.lineage().find_map(|node| node.attribute(b"xml:lang")))
                .map(|language| language.text())
                .unwrap_or_default()
                .into(),
        })
    }
}

/// Gives true for an instance, and a new object for a static call.
fn start(engine: &mut Engine, source: Str, uri: Option<Str>, encoding: Option<&[u8]>, flags: i64) -> PhpResult<Value> {
    if encoding.is_some_and(|encoding| opline_ext_iconv::Charset::named(encoding).is_none()) {
        return Err(engine.argument_value_error(2, "must be a valid character encoding"));
    }
    let document = Node::document();
    document.details().uri = uri.clone();
    let builder = Builder::new(document, &source, encoding, uri.unwrap_or_default(), flags, Wording::Excerpt);
    let reader = Reader {
        builder,
        source: Some(source),
        schema: None,
        is_valid: false,
        node: None,
        is_at_end_tag: false,
        attribute: None,
    };
    if let Some(this) =
        engine.frame.filter(|frame| !frame.function().name.starts_with(b"from")).and_then(|frame| frame.this())
    {
        replace(engine, &this, Some(reader));
        return Ok(Value::TRUE);
    }
    let class = engine.static_class()?;
    let object = engine.instantiate(class)?;
    engine.construct(&object, Some(class), &Default::default())?;
    replace(engine, &object, Some(reader));
    Ok(object.into())
}

fn start_on_file(engine: &mut Engine, path: &Str, encoding: Option<&[u8]>, flags: i64) -> PhpResult<Option<Value>> {
    require_path(engine, path, 1)?;
    let uri = libxml::document_uri(engine, path);
    libxml::read_quietly(engine, path)?.map(|source| start(engine, source, Some(uri), encoding, flags)).transpose()
}

pub(crate) fn open(engine: &mut Engine, path: &Str, encoding: Option<&[u8]>, flags: i64) -> PhpResult<Value> {
    start_on_file(engine, path, encoding, flags)?
        .map_or_else(|| engine.function_warning("Unable to open source data").map(|()| Value::FALSE), Ok)
}

pub(crate) fn from_uri(engine: &mut Engine, path: &Str, encoding: Option<&[u8]>, flags: i64) -> PhpResult<Value> {
    start_on_file(engine, path, encoding, flags)?.ok_or_else(|| engine.error("Unable to open source data"))
}

pub(crate) fn from_stream(
    engine: &mut Engine,
    stream: &Resource,
    encoding: Option<&[u8]>,
    flags: i64,
    uri: Option<&Str>,
) -> PhpResult<Value> {
    let source =
        engine.call_builtin_named("stream_get_contents", &mut [stream.into()])?.into_string().unwrap_or_default();
    start(engine, source, uri.cloned(), encoding, flags)
}

pub(crate) fn from_string(engine: &mut Engine, source: &Str, encoding: Option<&[u8]>, flags: i64) -> PhpResult<Value> {
    require_not_empty(engine, source, 1)?;
    let folder = engine.real_path(b".").map(|folder| Str::concat(&[&folder, b"/"]));
    start(engine, source.clone(), folder, encoding, flags)
}

pub(crate) fn xml(engine: &mut Engine, source: &Str, encoding: Option<&[u8]>, flags: i64) -> PhpResult<Value> {
    from_string(engine, source, encoding, flags)
}

pub(crate) fn close(engine: &mut Engine, this: &Object) -> bool {
    replace(engine, this, None);
    true
}

fn attribute_index(engine: &mut Engine, this: &Object, name: &[u8], uri: Option<&[u8]>) -> PhpResult<Option<usize>> {
    require_not_empty(engine, name, 1)?;
    uri.map(|uri| require_not_empty(engine, uri, 2)).transpose()?;
    let is_wanted = |(found, _): &(Name, Str)| if uri.is_some() { found.is(uri, name) } else { found.is_spelled(name) };
    Ok(peek(engine, this).and_then(|reader| reader.attributes().iter().position(is_wanted)))
}

pub(crate) fn get_attribute(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Option<Str>> {
    Ok(attribute_index(engine, this, name, None)?.and_then(|index| get_attribute_no(engine, this, index as i64)))
}

pub(crate) fn get_attribute_no(engine: &mut Engine, this: &Object, index: i64) -> Option<Str> {
    let reader = peek(engine, this).filter(|reader| reader.attribute.is_none())?;
    reader.attributes().into_iter().nth(index as usize).map(|attribute| attribute.1)
}

pub(crate) fn get_attribute_ns(engine: &mut Engine, this: &Object, name: &[u8], uri: &[u8]) -> PhpResult<Option<Str>> {
    Ok(attribute_index(engine, this, name, Some(uri))?.and_then(|index| get_attribute_no(engine, this, index as i64)))
}

fn property_option(engine: &mut Engine, property: i64) -> PhpResult<i64> {
    PROPERTY_OPTIONS
        .get((property as usize).wrapping_sub(1))
        .copied()
        .ok_or_else(|| engine.argument_value_error(1, "must be a valid parser property"))
}

pub(crate) fn get_parser_property(engine: &mut Engine, this: &Object, property: i64) -> PhpResult<bool> {
    let options = peek(engine, this)
        .map(|reader| reader.builder.options)
        .ok_or_else(|| engine.error("Cannot access parser properties before loading data"))?;
    Ok(options & property_option(engine, property)? != 0)
}

pub(crate) fn set_parser_property(engine: &mut Engine, this: &Object, property: i64, is_on: bool) -> PhpResult<bool> {
    get_parser_property(engine, this, property)?;
    let option = property_option(engine, property)?;
    Ok(peek(engine, this)
        .map(|reader| reader.builder.options = reader.builder.options & !option | if is_on { option } else { 0 })
        .is_some())
}

pub(crate) fn is_valid(engine: &mut Engine, this: &Object) -> bool {
    peek(engine, this).is_some_and(|reader| reader.is_valid)
}

pub(crate) fn lookup_namespace(engine: &mut Engine, this: &Object, prefix: &[u8]) -> PhpResult<Option<Str>> {
    require_not_empty(engine, prefix, 1).map(|()| peek(engine, this)?.node.as_ref()?.namespace_of(Some(prefix)))
}

pub(crate) fn move_to_attribute(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<bool> {
    attribute_index(engine, this, name, None)
        .map(|index| peek(engine, this).is_some_and(|reader| reader.move_to(index)))
}

pub(crate) fn move_to_attribute_no(engine: &mut Engine, this: &Object, index: i64) -> bool {
    move_to_element(engine, this);
    peek(engine, this).is_some_and(|reader| reader.move_to(index.try_into().ok()))
}

pub(crate) fn move_to_attribute_ns(engine: &mut Engine, this: &Object, name: &[u8], uri: &[u8]) -> PhpResult<bool> {
    attribute_index(engine, this, name, Some(uri))
        .map(|index| peek(engine, this).is_some_and(|reader| reader.move_to(index)))
}

pub(crate) fn move_to_element(engine: &mut Engine, this: &Object) -> bool {
    peek(engine, this).and_then(|reader| reader.attribute.take()).is_some()
}

pub(crate) fn move_to_first_attribute(engine: &mut Engine, this: &Object) -> bool {
    move_to_attribute_no(engine, this, 0)
}

pub(crate) fn move_to_next_attribute(engine: &mut Engine, this: &Object) -> bool {
    peek(engine, this).is_some_and(|reader| reader.move_to(Some(reader.attribute.map_or(0, |index| index + 1))))
}

fn not_loaded(engine: &mut Engine, action: &str) -> Thrown {
    engine.error(format!("Data must be loaded before {action}"))
}

pub(crate) fn read(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    work(engine, this, |engine, reader| reader.advance(engine, true))?.ok_or_else(|| not_loaded(engine, "reading"))
}

pub(crate) fn next(engine: &mut Engine, this: &Object, name: Option<&[u8]>) -> PhpResult<bool> {
    let skip = |engine: &mut Engine, reader: &mut Reader| {
        while reader.advance(engine, false)?
            && name.zip(reader.node.as_ref()).is_some_and(|(name, node)| *node.name().local != *name)
        {}
        Ok(reader.node.is_some())
    };
    work(engine, this, skip)?.ok_or_else(|| not_loaded(engine, "reading"))
}

fn describe(engine: &mut Engine, this: &Object, describe: fn(Node) -> Vec<u8>) -> PhpResult<Vec<u8>> {
    Ok(work(engine, this, |engine, reader| reader.complete(engine))?.flatten().map(describe).unwrap_or_default())
}

fn markup(node: Node) -> Vec<u8> {
    Writer::default().node(&node.copy(true, None))
}

pub(crate) fn read_inner_xml(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    describe(engine, this, |node| node.children().flat_map(markup).collect())
}

pub(crate) fn read_outer_xml(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    describe(engine, this, markup)
}

pub(crate) fn read_string(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    describe(engine, this, |node| node.text().to_vec())
}

fn choose_schema(
    engine: &mut Engine,
    this: &Object,
    given: Option<&Str>,
    is_xsd: bool,
    is_path: bool,
) -> PhpResult<bool> {
    given.map(|given| require_not_empty(engine, given, 1)).transpose()?;
    let schema = given.map(|given| Schema::load(engine, is_xsd, given, is_path)).transpose()?.flatten();
    match peek(engine, this) {
        Some(reader) if given.is_none() || schema.is_some() && reader.source.is_some() => reader.schema = schema,
        None if is_xsd => return Err(engine.error("Schema must be set prior to reading")),
        _ => return engine.function_warning("Schema contains errors").map(|()| false),
    }
    Ok(true)
}

pub(crate) fn set_schema(engine: &mut Engine, this: &Object, path: Option<&Str>) -> PhpResult<bool> {
    choose_schema(engine, this, path, true, true)
}

pub(crate) fn set_relax_ng_schema(engine: &mut Engine, this: &Object, path: Option<&Str>) -> PhpResult<bool> {
    choose_schema(engine, this, path, false, true)
}

pub(crate) fn set_relax_ng_schema_source(engine: &mut Engine, this: &Object, source: Option<&Str>) -> PhpResult<bool> {
    choose_schema(engine, this, source, false, false)
}

pub(crate) fn expand(engine: &mut Engine, this: &Object, base: Option<&Object>) -> PhpResult<Value> {
    let owner = base.map(|base| crate::dom::node_of(engine, base)).transpose()?.and_then(|base| base.owner());
    match work(engine, this, |engine, reader| reader.complete(engine))?
        .ok_or_else(|| not_loaded(engine, "expanding"))?
    {
        Some(node) => crate::dom::wrap(engine, &node.copy(true, owner.as_ref())),
        None => engine.function_warning("An Error Occurred while expanding").map(|()| Value::FALSE),
    }
}
