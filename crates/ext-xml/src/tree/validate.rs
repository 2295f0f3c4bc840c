//! Validation and canonical form, which `xmloxide` works out on its own copy of a tree.

use opline_runtime::{Engine, PhpResult, Str, text};
use xmloxide::serial::c14n::{C14nOptions, canonicalize};
use xmloxide::validation::{ValidationResult, dtd, relaxng};

use super::build::without_declaration;
use super::serialize::Writer;
use super::{Kind, Node};
use crate::libxml::{self, Wording};
use crate::parser::{ERROR, Problem};

fn flattened(node: &Node) -> Option<xmloxide::Document> {
    let mut writer = Writer::default();
    writer.flattens = true;
    xmloxide::Document::parse_bytes(&writer.node(node)).ok()
}

fn conclude(engine: &mut Engine, result: Option<ValidationResult>, code: i64, wording: Wording) -> PhpResult<bool> {
    let Some(result) = result else {
        return libxml::report_plain(engine, 1872, "The document has no document element.").map(|()| false);
    };
    for error in result.errors {
        let (line, message) = (error.line.unwrap_or(0) as u32, error.message.into_bytes());
        libxml::report(engine, Problem { level: ERROR, code, message, line, ..Problem::default() }, wording)?;
    }
    Ok(result.is_valid)
}

pub(crate) fn against_dtd(engine: &mut Engine, document: &Node, wording: Wording) -> PhpResult<bool> {
    let Some(doctype) = document.child_of_kind(Kind::Doctype) else {
        return libxml::report_plain(engine, 522, "no DTD found!").map(|()| false);
    };
    let details = doctype.details().clone();
    let external = details
        .system_id
        .map(|id| libxml::read_entity(engine, details.public_id.as_ref(), &id, document, 0))
        .transpose()?;
    let source = text![doctype.content(), without_declaration(&external.flatten().unwrap_or_default())];
    match dtd::parse_dtd(&String::from_utf8_lossy(&source)) {
        Ok(rules) => {
            conclude(engine, flattened(document).map(|mut copy| dtd::validate(&mut copy, &rules)), 504, wording)
        }
        Err(error) => libxml::report_plain(engine, 517, error.message).map(|()| false),
    }
}

pub(crate) enum Schema {
    Xsd(crate::schema::Schema),
    RelaxNg(relaxng::RelaxNgSchema),
}

impl Schema {
    /// `given` is a path, or the schema itself. `None` after a problem has been reported.
    pub fn load(engine: &mut Engine, is_xsd: bool, given: &Str, is_path: bool) -> PhpResult<Option<Self>> {
        let file = is_path.then_some(given);
        let Some(source) = file.map_or(Ok(Some(given.clone())), |file| libxml::read_file(engine, file))? else {
            let complaint = if is_xsd {
                text!["Failed to locate the main schema resource at '", given, "'."]
            } else {
                text!["xmlRelaxNGParse: could not load ", given]
            };
            return libxml::report_plain(engine, 1757, complaint).map(|()| None);
        };
        let Some(tree) = super::build::load(engine, &source, file.cloned(), 0, Wording::Excerpt)? else {
            let name = file.cloned().unwrap_or_else(|| "in_memory_buffer".into());
            return libxml::report_plain(engine, 3067, text!["Failed to parse the XML resource '", name, "'."])
                .map(|()| None);
        };
        if is_xsd {
            return Ok(crate::schema::Schema::new(engine, tree)?.map(Self::Xsd));
        }
        match relaxng::parse_relaxng(&String::from_utf8_lossy(&Writer::default().node(&tree))) {
            Ok(schema) => Ok(Some(Self::RelaxNg(schema))),
            Err(error) => libxml::report_plain(engine, 1757, error.to_string()).map(|()| None),
        }
    }

    pub fn check(&self, engine: &mut Engine, document: &Node, adds_defaults: bool) -> PhpResult<bool> {
        match self {
            Self::Xsd(schema) => schema.check(engine, document, adds_defaults),
            Self::RelaxNg(schema) => {
                conclude(engine, flattened(document).map(|copy| relaxng::validate(&copy, schema)), 38, Wording::Plain)
            }
        }
    }
}

pub(crate) fn canonical_form(node: &Node, options: &C14nOptions) -> Vec<u8> {
    let copy = node.copy(true, None);
    if !matches!(node.kind(), Kind::Element | Kind::Document) {
        return if node.is(Kind::Comment) && !options.with_comments {
            Vec::new()
        } else {
            Writer::default().node(&copy)
        };
    }
    node.bindings_in_scope().into_iter().for_each(|binding| copy.declare(binding));
    flattened(&copy).map(|copy| canonicalize(&copy, options).into_bytes()).unwrap_or_default()
}
