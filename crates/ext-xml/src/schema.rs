//! Validation against an XML Schema, which is interpreted straight from its own tree.

mod content;
mod identity;
mod values;

use std::collections::HashMap;

use opline_runtime::{Engine, PhpResult, Str, text};

use crate::libxml::{self, Wording};
use crate::parser::{ERROR, Problem};
use crate::tree::names::is_blank;
use crate::tree::{Kind, Name, Node, build};
use content::Matcher;

const SCHEMA_NAMESPACE: &[u8] = b"http://www.w3.org/2001/XMLSchema";
const INSTANCE_NAMESPACE: &[u8] = b"http://www.w3.org/2001/XMLSchema-instance";

/// Definitions that refer to each other deeper than this are circular.
const MOST_DERIVATIONS: usize = 64;

#[derive(Default)]
pub(crate) struct Schema {
    documents: Vec<Node>,
    /// By their kind (one for both kinds of type), namespace and name.
    globals: HashMap<(Str, Str, Str), Node>,
}

#[derive(Clone)]
enum Type {
    Builtin(Str),
    Defined(Node),
}

/// A complex type, with what it inherits.
#[derive(Default)]
struct Model {
    /// A type's own come before those of its base.
    attributes: Vec<Node>,
    wildcard: Option<Node>,
    particles: Vec<Node>,
    is_mixed: bool,
    text_type: Option<Type>,
}

fn attribute(node: &Node, name: &str) -> Option<Str> {
    node.attribute(name.as_bytes()).map(|attribute| attribute.text())
}

fn has(node: &Node, name: &str, value: &str) -> bool {
    attribute(node, name).is_some_and(|found| *found == *value.as_bytes() || value == "true" && *found == *b"1")
}

fn is(node: &Node, tags: &str) -> bool {
    tags.split(' ').any(|tag| *node.data().name.local == *tag.as_bytes())
}

fn parts<'a>(node: &Node, tags: &'a str) -> impl Iterator<Item = Node> + use<'a> {
    node.children().filter(move |child| child.is(Kind::Element) && is(child, tags))
}

/// The `schema` element that a definition is in.
fn home(node: &Node) -> Node {
    node.root().child_of_kind(Kind::Element).unwrap_or_else(|| node.clone())
}

fn target_namespace(node: &Node) -> Str {
    attribute(&home(node), "targetNamespace").unwrap_or_default()
}

fn expanded(name: &Name) -> Vec<u8> {
    name.uri.as_ref().map_or_else(|| name.local.to_vec(), |uri| text!["{", uri, "}", name.local])
}

/// The name that an element or attribute declaration gives.
fn declared_name(declaration: &Node) -> Name {
    let default = if is(declaration, "element") { "elementFormDefault" } else { "attributeFormDefault" };
    let form = attribute(declaration, "form").or_else(|| attribute(&home(declaration), default));
    let is_qualified =
        declaration.parent().is_some_and(|parent| is(&parent, "schema")) || form.as_deref() == Some(b"qualified");
    let uri = Some(target_namespace(declaration)).filter(|uri| is_qualified && !uri.is_empty());
    Name { prefix: None, local: attribute(declaration, "name").unwrap_or_default(), uri }
}

fn allows(wildcard: &Node, name: &Name) -> bool {
    let (uri, target) = (name.uri.clone().unwrap_or_default(), target_namespace(wildcard));
    attribute(wildcard, "namespace").is_none_or(|list| {
        list.split(u8::is_ascii_whitespace).any(|item| match item {
            b"##any" => true,
            b"##other" => !uri.is_empty() && uri != target,
            b"##local" => uri.is_empty(),
            b"##targetNamespace" => uri == target,
            _ => !item.is_empty() && *uri == *item,
        })
    })
}

impl Schema {
    /// Takes in a schema document, and those that it includes or imports. `None` if one is unusable.
    pub fn new(engine: &mut Engine, document: Node) -> PhpResult<Option<Self>> {
        let (mut schema, mut pending) = (Self::default(), vec![document]);
        while let Some(document) = pending.pop() {
            let (root, uri) = (home(&document), document.details().uri.clone().unwrap_or_default());
            if !root.data().name.is(Some(SCHEMA_NAMESPACE), b"schema") {
                return libxml::report_plain(
                    engine,
                    1772,
                    text!["The XML document '", uri, "' is not a schema document."],
                )
                .map(|()| None);
            }
            for global in root.children().filter(|child| child.is(Kind::Element)) {
                let kind = if is(&global, "simpleType complexType") { "type".into() } else { global.name().local };
                schema.globals.insert(
                    (kind, target_namespace(&root), attribute(&global, "name").unwrap_or_default()),
                    global.clone(),
                );
                let Some(location) = attribute(&global, "schemaLocation") else { continue };
                let path = libxml::document_uri(engine, &libxml::resolve_path(&location, &uri));
                let is_known = |other: &Node| other.details().uri.as_ref() == Some(&path);
                if path == uri || pending.iter().chain(&schema.documents).any(is_known) {
                    continue;
                }
                let Some(source) = libxml::read_entity(engine, None, &path, &document, 0)? else { continue };
                let Some(other) =
                    build::load(engine, build::without_declaration(&source), Some(path), 0, Wording::Excerpt)?
                else {
                    return Ok(None);
                };
                if !is(&global, "import") && target_namespace(&other).is_empty() {
                    home(&other).set_attribute(Name::plain("targetNamespace"), &target_namespace(&root));
                }
                pending.push(other);
            }
            schema.documents.push(document);
        }
        Ok(Some(schema))
    }

    fn global(&self, kind: &str, name: &Name) -> Option<Node> {
        self.globals.get(&(kind.into(), name.uri.clone().unwrap_or_default(), name.local.clone())).cloned()
    }

    fn resolve_name(place: &Node, qualified: &[u8]) -> Name {
        let name = Name::split(&qualified.trim_ascii().into(), None);
        Name { uri: place.namespace_of(name.prefix.as_deref()).or_else(|| Some(target_namespace(place))), ..name }
    }

    /// What a `ref` leads to, or else the definition itself.
    fn referent(&self, node: &Node) -> Option<Node> {
        attribute(node, "ref").map_or(Some(node.clone()), |name| {
            self.global(&String::from_utf8_lossy(&node.name().local), &Self::resolve_name(node, &name))
        })
    }

    fn type_named(&self, place: &Node, qualified: &[u8]) -> Option<Type> {
        let name = Self::resolve_name(place, qualified);
        if name.uri.as_deref() == Some(SCHEMA_NAMESPACE) {
            Some(Type::Builtin(name.local))
        } else {
            self.global("type", &name).map(Type::Defined)
        }
    }

    /// The type that a definition names in one of its attributes, or holds. `None` if the name is unknown.
    fn type_in(&self, node: &Node, naming: &str) -> Option<Type> {
        match (parts(node, "simpleType complexType").next(), attribute(node, naming)) {
            (Some(inline), _) => Some(Type::Defined(inline)),
            (None, Some(name)) => self.type_named(node, &name),
            (None, None) => Some(Type::Builtin("anyType".into())),
        }
    }

    /// An element's declaration, then each that it can stand in for.
    fn heads(&self, declaration: Node) -> impl Iterator<Item = Node> {
        let head = |member: &Node| {
            self.global("element", &Self::resolve_name(member, &attribute(member, "substitutionGroup")?))
        };
        std::iter::successors(Some(declaration), head).take(MOST_DERIVATIONS)
    }

    fn add_attributes(&self, holder: &Node, model: &mut Model, depth: usize) {
        model.attributes.extend(parts(holder, "attribute"));
        model.wildcard = model.wildcard.take().or_else(|| parts(holder, "anyAttribute").next());
        for group in parts(holder, "attributeGroup")
            .filter_map(|group| self.referent(&group))
            .filter(|_| depth < MOST_DERIVATIONS)
        {
            self.add_attributes(&group, model, depth + 1);
        }
    }

    fn model(&self, mut definition: Type) -> Model {
        let (mut model, mut inherits_content) = (Model::default(), true);
        for _ in 0..MOST_DERIVATIONS {
            let complex = match definition {
                Type::Defined(node) if is(&node, "complexType") => node,
                Type::Builtin(name) if *name == *b"anyType" => break,
                simple => return Model { text_type: model.text_type.take().or(Some(simple)), ..model },
            };
            let content = parts(&complex, "simpleContent complexContent").next();
            let derivation = content.as_ref().and_then(|content| parts(content, "extension restriction").next());
            let holder = derivation.as_ref().unwrap_or(&complex);
            self.add_attributes(holder, &mut model, 0);
            if inherits_content {
                model.is_mixed |= has(&complex, "mixed", "true")
                    || content.as_ref().is_some_and(|content| has(content, "mixed", "true"));
                model.particles.splice(..0, parts(holder, "sequence choice all group"));
            }
            if is(holder, "restriction") && content.is_some_and(|content| is(&content, "simpleContent")) {
                model.text_type.get_or_insert(Type::Defined(holder.clone()));
            }
            inherits_content &= is(holder, "extension");
            match attribute(holder, "base").and_then(|base| self.type_named(holder, &base)) {
                Some(base) => definition = base,
                None => break,
            }
        }
        model
    }

    /// With `adds_defaults`, attributes that are left out get their default values.
    pub fn check(&self, engine: &mut Engine, document: &Node, adds_defaults: bool) -> PhpResult<bool> {
        let Some(root) = document.child_of_kind(Kind::Element) else {
            return libxml::report_plain(engine, 1872, "The document has no document element.").map(|()| false);
        };
        let mut run = Run { schema: self, adds_defaults, is_valid: true };
        match self.global("element", &root.name()) {
            Some(declaration) => run.element(engine, &root, &declaration)?,
            None => {
                run.complain(engine, &root, 1845, b"No matching global declaration available for the validation root.")?
            }
        }
        Ok(run.is_valid)
    }
}

struct Run<'a> {
    schema: &'a Schema,
    adds_defaults: bool,
    is_valid: bool,
}

impl Run<'_> {
    fn complain(&mut self, engine: &mut Engine, node: &Node, code: i64, complaint: &[u8]) -> PhpResult<()> {
        self.is_valid = false;
        let element = node.parent().filter(|_| node.is(Kind::Attribute)).unwrap_or_else(|| node.clone());
        let detail = if element == *node { Vec::new() } else { text![", attribute '", expanded(&node.name()), "'"] };
        let (message, line) =
            (text!["Element '", expanded(&element.name()), "'", detail, ": ", complaint], element.data().line);
        let file = element.owner().and_then(|owner| owner.details().uri.clone()).unwrap_or_default();
        libxml::report(
            engine,
            Problem { level: ERROR, code, message, line, file, ..Problem::default() },
            Wording::Plain,
        )
    }

    fn value(&mut self, engine: &mut Engine, node: &Node, declaration: &Node, definition: &Type) -> PhpResult<()> {
        let (fixed, text) = (attribute(declaration, "fixed"), node.text());
        let text = fixed
            .clone()
            .or_else(|| attribute(declaration, "default"))
            .filter(|_| text.is_empty() && node.is(Kind::Element))
            .unwrap_or(text);
        match (self.schema.check_value(engine, definition, &text, 0)?, fixed) {
            (Some((code, complaint)), _) => self.complain(engine, node, code, &complaint),
            (None, Some(fixed)) if fixed.trim_ascii() != text.trim_ascii() => self.complain(
                engine,
                node,
                1874,
                &text!["The value '", text, "' does not match the fixed value constraint '", fixed, "'."],
            ),
            _ => Ok(()),
        }
    }

    fn attributes(&mut self, engine: &mut Engine, element: &Node, model: &Model) -> PhpResult<()> {
        let mut uses: Vec<(Name, Node, Node)> = Vec::new();
        for (usage, declaration) in
            model.attributes.iter().filter_map(|usage| Some((usage, self.schema.referent(usage)?)))
        {
            let name = declared_name(&declaration);
            if uses.iter().all(|earlier| earlier.0 != name) {
                uses.push((name, usage.clone(), declaration));
            }
        }
        uses.retain(|(_, usage, _)| !has(usage, "use", "prohibited"));
        for given in element.attributes() {
            let name = Name { prefix: None, ..given.name() };
            let wildcard = model.wildcard.as_ref().filter(|wildcard| allows(wildcard, &name));
            let global = wildcard
                .filter(|wildcard| !has(wildcard, "processContents", "skip"))
                .and_then(|_| self.schema.global("attribute", &name));
            match uses.iter().find(|usage| usage.0 == name).map(|usage| usage.2.clone()).or(global) {
                Some(declaration) => self
                    .schema
                    .type_in(&declaration, "type")
                    .map_or(Ok(()), |definition| self.value(engine, &given, &declaration, &definition))?,
                None if wildcard.is_some() || name.uri.as_deref() == Some(INSTANCE_NAMESPACE) => {}
                None => self.complain(
                    engine,
                    &given,
                    1866,
                    &text!["The attribute '", expanded(&name), "' is not allowed."],
                )?,
            }
        }
        for (name, usage, declaration) in
            uses.iter().filter(|usage| element.attribute_in(usage.0.uri.as_deref(), &usage.0.local).is_none())
        {
            if has(usage, "use", "required") {
                self.complain(
                    engine,
                    element,
                    1868,
                    &text!["The attribute '", expanded(name), "' is required but missing."],
                )?;
            } else if self.adds_defaults
                && let Some(value) = [usage, declaration]
                    .iter()
                    .find_map(|node| attribute(node, "default").or_else(|| attribute(node, "fixed")))
            {
                element.set_attribute(element.name_in_scope(name.clone(), true, element), &value);
            }
        }
        Ok(())
    }

    fn element(&mut self, engine: &mut Engine, element: &Node, declaration: &Node) -> PhpResult<()> {
        let instance =
            |name: &[u8]| element.attribute_in(Some(INSTANCE_NAMESPACE), name).map(|attribute| attribute.text());
        let is_typed =
            |head: &Node| attribute(head, "type").is_some() || parts(head, "simpleType complexType").next().is_some();
        let definition = match instance(b"type") {
            Some(name) => self.schema.type_named(element, &name),
            None => self.schema.type_in(
                &self.schema.heads(declaration.clone()).find(is_typed).unwrap_or_else(|| declaration.clone()),
                "type",
            ),
        };
        let model = match definition {
            _ if has(declaration, "abstract", "true") => {
                return self.complain(engine, element, 1846, b"The element declaration is abstract.");
            }
            None => return self.complain(engine, element, 1875, b"The type definition is absent."),
            Some(Type::Builtin(name)) if *name == *b"anyType" => return Ok(()),
            Some(definition) => self.schema.model(definition),
        };
        self.attributes(engine, element, &model)?;
        if matches!(instance(b"nil").as_deref(), Some(b"true" | b"1")) {
            return if has(declaration, "nillable", "true") {
                Ok(())
            } else {
                self.complain(engine, element, 1847, b"The element is not 'nillable'.")
            };
        }
        let children: Vec<_> = element.children().filter(|child| child.is(Kind::Element)).collect();
        let mut texts = element.children().filter(|child| !model.is_mixed && child.is_text());
        match &model.text_type {
            Some(definition) if children.is_empty() => self.value(engine, element, declaration, definition)?,
            Some(_) => self.complain(
                engine,
                element,
                1842,
                b"Element content is not allowed, because the type definition is simple.",
            )?,
            None if model.particles.is_empty() && !model.is_mixed => {
                for (kind, _) in [("Character", texts.next().is_some()), ("Element", !children.is_empty())]
                    .iter()
                    .filter(|found| found.1)
                {
                    self.complain(
                        engine,
                        element,
                        1841,
                        &text![kind, " content is not allowed, because the content type is empty."],
                    )?;
                }
            }
            None => {
                if texts.any(|text| !is_blank(&text.content())) {
                    self.complain(engine, element, 1843, b"Character content other than whitespace is not allowed because the content type is 'element-only'.")?;
                }
                self.children(engine, element, &children, &model)?;
            }
        }
        self.identities(engine, element, declaration)
    }

    fn children(&mut self, engine: &mut Engine, element: &Node, children: &[Node], model: &Model) -> PhpResult<()> {
        let mut matcher = Matcher::new(self.schema, children);
        let is_match = matcher.matches(&model.particles);
        for (child, rule) in children.iter().zip(&matcher.rules) {
            let declaration =
                if is(rule, "any") { self.schema.global("element", &child.name()) } else { Some(rule.clone()) };
            match declaration {
                _ if has(rule, "processContents", "skip") => {}
                Some(declaration) => engine.descend(|engine| self.element(engine, child, &declaration))?,
                None if has(rule, "processContents", "lax") => {}
                None => self.complain(
                    engine,
                    child,
                    1845,
                    b"No matching global element declaration available, but demanded by the strict wildcard.",
                )?,
            }
        }
        match children.get(matcher.rules.len()) {
            _ if is_match => Ok(()),
            Some(child) => {
                self.complain(engine, child, 1871, &text!["This element is not expected.", matcher.expectation()])
            }
            None => self.complain(engine, element, 1871, &text!["Missing child element(s).", matcher.expectation()]),
        }
    }
}
