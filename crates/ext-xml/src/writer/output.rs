//! What an `XMLWriter` has open, and where it breaks lines.

use opline_runtime::{Str, text};

use crate::tree::serialize::{Place, escape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Construct {
    Element,
    Attribute,
    Comment,
    Instruction,
    CData,
    Doctype,
    ElementRule,
    AttributeRule,
    Entity,
}

use Construct::{Attribute, AttributeRule, CData, Comment, Doctype, Element, ElementRule, Entity, Instruction};

struct Open {
    construct: Construct,
    name: Vec<u8>,
    has_content: bool,
}

#[derive(Default)]
pub(super) struct Output {
    /// In UTF-8.
    pub bytes: Vec<u8>,
    pub encoding: Option<Str>,
    pub indentation: Option<Str>,
    indents: bool,
    /// Text has just been written, so an end tag stays on its line.
    follows_text: bool,
    open: Vec<Open>,
    /// Declarations for the start tag that is being written.
    bindings: Vec<(Vec<u8>, Vec<u8>)>,
}

fn qualified(prefix: Option<&[u8]>, name: &[u8]) -> Vec<u8> {
    prefix.map_or_else(|| name.to_vec(), |prefix| text![prefix, ":", name])
}

pub(super) fn external_id(public_id: Option<&[u8]>, system_id: Option<&[u8]>, indents: bool) -> Option<Vec<u8>> {
    let (gap, continuation) = if indents { ("\n", "\n       ") } else { (" ", " ") };
    match (public_id, system_id) {
        (Some(public_id), Some(system_id)) => {
            Some(text![gap, "PUBLIC \"", public_id, "\"", continuation, "\"", system_id, "\""])
        }
        (None, Some(system_id)) => Some(text![gap, "SYSTEM \"", system_id, "\""]),
        (Some(_), None) => None,
        (None, None) => Some(Vec::new()),
    }
}

impl Output {
    pub fn set_indent(&mut self, indents: bool) -> Option<()> {
        (self.indents, self.follows_text) = (indents, false);
        Some(())
    }

    fn innermost(&self) -> Option<Construct> {
        self.open.last().map(|open| open.construct)
    }

    fn break_line(&mut self) {
        self.bytes.extend(self.indents.then_some(b'\n'));
    }

    fn indent(&mut self) {
        if self.indents {
            self.bytes.extend(self.indentation.as_deref().unwrap_or(b" ").repeat(self.open.len()));
        }
    }

    fn write_bindings(&mut self) {
        for (name, uri) in std::mem::take(&mut self.bindings).into_iter().rev() {
            self.bytes.extend(text![" ", name, "=\""]);
            escape(&mut self.bytes, &uri, Place::Attribute);
            self.bytes.push(b'"');
        }
    }

    /// Ends the innermost construct's opening, and tells whether it was still open.
    fn begin_content(&mut self) -> bool {
        let Some(open) = self.open.last_mut().filter(|open| !open.has_content) else { return false };
        open.has_content = true;
        let opening = match open.construct {
            Element => ">",
            Doctype => " [",
            Entity => " \"",
            Instruction | ElementRule | AttributeRule => " ",
            _ => return true,
        };
        self.write_bindings();
        self.bytes.extend(opening.bytes());
        true
    }

    pub fn start(&mut self, construct: Construct, name: &[u8]) -> Option<()> {
        self.end(Attribute);
        let is_rule = matches!(construct, ElementRule | AttributeRule | Entity);
        if self.innermost().is_some_and(|outer| {
            if is_rule { outer != Doctype } else { outer != Element && (outer != Doctype || construct == Element) }
        }) {
            return None;
        }
        let is_on_own_line = !matches!(construct, Instruction | CData);
        if self.begin_content() && is_on_own_line {
            self.break_line();
        }
        if is_on_own_line {
            self.indent();
        }
        let opening = match construct {
            Comment => "<!--",
            Instruction => "<?",
            CData => "<![CDATA[",
            Doctype => "<!DOCTYPE ",
            ElementRule => "<!ELEMENT ",
            AttributeRule => "<!ATTLIST ",
            Entity => "<!ENTITY ",
            Element | Attribute => "<",
        };
        self.bytes.extend(text![opening, name]);
        self.open.push(Open { construct, name: name.to_vec(), has_content: false });
        Some(())
    }

    pub fn end(&mut self, construct: Construct) -> Option<()> {
        let open = self.open.pop_if(|open| open.construct == construct)?;
        let closing = match construct {
            Attribute => "\"",
            Comment => "-->",
            Instruction => "?>",
            CData => "]]>",
            Doctype if open.has_content => "]>",
            Entity if open.has_content => "\">",
            _ => ">",
        };
        self.bytes.extend(closing.bytes());
        if !matches!(construct, Attribute | CData) {
            self.break_line();
        }
        Some(())
    }

    pub fn whole(&mut self, construct: Construct, name: &[u8], content: &[u8]) -> Option<()> {
        self.start(construct, name)?;
        self.raw(content)?;
        self.end(construct)
    }

    fn bind(&mut self, prefix: Option<&[u8]>, uri: Option<&[u8]>) -> Option<()> {
        let (name, Some(uri)) = (prefix.map_or_else(|| text!["xmlns"], |prefix| text!["xmlns:", prefix]), uri) else {
            return Some(());
        };
        match self.bindings.iter().find(|binding| binding.0 == name) {
            Some(binding) => return (binding.1 == uri).then_some(()),
            None => self.bindings.push((name, uri.to_vec())),
        }
        Some(())
    }

    pub fn start_element(&mut self, prefix: Option<&[u8]>, name: &[u8], uri: Option<&[u8]>) -> Option<()> {
        self.start(Element, &qualified(prefix, name)).and_then(|()| self.bind(prefix, uri))
    }

    pub fn end_element(&mut self, is_full: bool) -> Option<()> {
        self.end(Attribute);
        let open = self.open.pop_if(|open| open.construct == Element)?;
        self.write_bindings();
        if !std::mem::take(&mut self.follows_text) && open.has_content {
            self.indent();
        }
        self.bytes.extend(if open.has_content || is_full {
            text![if open.has_content { "</" } else { "></" }, open.name, ">"]
        } else {
            text!["/>"]
        });
        self.break_line();
        Some(())
    }

    pub fn start_attribute(&mut self, prefix: Option<&[u8]>, name: &[u8], uri: Option<&[u8]>) -> Option<()> {
        self.end(Attribute);
        self.open.last().filter(|open| open.construct == Element && !open.has_content)?;
        self.bind(prefix, uri)?;
        self.bytes.extend(text![" ", qualified(prefix, name), "=\""]);
        self.open.push(Open { construct: Attribute, name: Vec::new(), has_content: true });
        Some(())
    }

    pub fn raw(&mut self, content: &[u8]) -> Option<()> {
        self.begin_content();
        self.follows_text |= self.innermost() != Some(Attribute);
        self.bytes.extend(content);
        Some(())
    }

    pub fn text(&mut self, content: &[u8]) -> Option<()> {
        let place = match self.innermost() {
            Some(Element) => Place::QuotedText,
            Some(Attribute) => Place::Attribute,
            _ => return self.raw(content),
        };
        self.raw(b"").map(|()| escape(&mut self.bytes, content, place))
    }

    pub fn start_document(&mut self, version: &[u8], encoding: Option<&Str>, standalone: Option<&[u8]>) -> Option<()> {
        if !self.open.is_empty()
            || encoding.is_some_and(|encoding| opline_ext_iconv::Charset::named(encoding).is_none())
        {
            return None;
        }
        self.encoding =
            encoding.filter(|encoding| !encoding.is_empty()).map(|encoding| encoding.to_ascii_uppercase().into());
        let field = |name: &str, value: Option<&[u8]>| {
            value.map(|value| text![" ", name, "=\"", value, "\""]).unwrap_or_default()
        };
        self.bytes.extend(text![
            "<?xml",
            field("version", Some(version)),
            field("encoding", self.encoding.as_deref()),
            field("standalone", standalone),
            "?>\n"
        ]);
        Some(())
    }

    pub fn end_document(&mut self) -> Option<()> {
        while let Some(construct) = self.innermost() {
            if construct == Element { self.end_element(false) } else { self.end(construct) }?;
        }
        self.bytes.extend((!self.indents).then_some(b'\n'));
        Some(())
    }

    pub fn start_doctype(&mut self, name: &[u8], public_id: Option<&[u8]>, system_id: Option<&[u8]>) -> Option<()> {
        let heading = text![name, external_id(public_id, system_id, self.indents)?];
        (self.open.is_empty() && !name.is_empty()).then(|| self.start(Doctype, &heading))?
    }
}
