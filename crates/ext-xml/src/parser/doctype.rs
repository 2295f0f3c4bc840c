//! The document type, and what its declarations mean to the parser.

use std::cell::Cell;
use std::rc::Rc;

use opline_runtime::{NameMap, Str};
use xmloxide::validation::dtd::{AttributeDefault, AttributeType, DtdDeclaration, EntityKind, parse_dtd};

use super::{Parsed, Parser, character_reference};

pub(crate) struct Doctype {
    pub name: Str,
    pub public_id: Option<Str>,
    pub system_id: Option<Str>,
    pub subset: Str,
}

/// Also describes a notation.
#[derive(Clone, Default)]
pub(crate) struct Entity {
    /// `None` for an external one.
    pub replacement: Option<Str>,
    pub public_id: Option<Str>,
    pub system_id: Option<Str>,
    pub notation: Option<Str>,
}

#[derive(Clone)]
pub(crate) struct AttributeRule {
    pub name: Str,
    pub is_id: bool,
    pub default: Option<Str>,
}

#[derive(Clone, Default)]
pub(crate) struct Declarations {
    pub entities: NameMap<Entity>,
    pub notations: NameMap<Entity>,
    /// By element.
    pub attributes: NameMap<Vec<AttributeRule>>,
    /// There is an external subset, so an unknown entity is not fatal.
    pub is_partial: bool,
    /// How many more bytes entities may expand to.
    budget: Cell<usize>,
}

fn with_characters(value: &str) -> Str {
    let mut pieces = value.split("&#");
    let first = pieces.next().unwrap_or_default().to_owned();
    let expand = |piece: &str| {
        let (digits, rest) = piece.split_once(';')?;
        Some(format!("{}{rest}", char::from_u32(character_reference(format!("#{digits}").as_bytes())?)?))
    };
    pieces.fold(first, |out, piece| out + &expand(piece).unwrap_or_else(|| format!("&#{piece}"))).into()
}

/// The name after `NDATA` in an entity's declaration, which `xmloxide` does not keep.
fn notation_of(subset: &str, entity: &str) -> Option<Str> {
    let mut declarations = subset.split("<!ENTITY").map(|rest| rest.split('>').next().unwrap_or_default());
    let declaration = declarations.find(|declaration| declaration.split_whitespace().next() == Some(entity))?;
    declaration.split_whitespace().skip_while(|word| *word != "NDATA").nth(1).map(Str::from)
}

impl Declarations {
    pub fn entity(&self, name: &[u8]) -> Option<&Entity> {
        self.entities.get(name)
    }

    pub(super) fn spend(&self, bytes: usize) -> bool {
        self.budget.get().checked_sub(bytes + 20).map(|left| self.budget.set(left)).is_some()
    }

    /// Reads a subset. An earlier declaration of a name wins.
    pub fn add(&mut self, subset: &[u8]) -> Result<(), String> {
        let subset = String::from_utf8_lossy(subset);
        let id = |id: &Option<String>| id.as_deref().map(Str::from);
        for declaration in &parse_dtd(&subset).map_err(|error| error.message)?.declarations {
            match declaration {
                DtdDeclaration::Entity(entity) => {
                    let described = match &entity.kind {
                        EntityKind::Internal(value) => {
                            Entity { replacement: Some(with_characters(value)), ..Entity::default() }
                        }
                        EntityKind::External { system_id, public_id } => Entity {
                            replacement: None,
                            public_id: id(public_id),
                            system_id: Some(system_id.as_str().into()),
                            notation: notation_of(&subset, &entity.name),
                        },
                    };
                    self.entities.entry(entity.name.as_str().into()).or_insert(described);
                }
                DtdDeclaration::Notation(notation) => {
                    let described = Entity {
                        public_id: id(&notation.public_id),
                        system_id: id(&notation.system_id),
                        ..Entity::default()
                    };
                    self.notations.entry(notation.name.as_str().into()).or_insert(described);
                }
                DtdDeclaration::Attlist(attribute) => {
                    let default = match &attribute.default {
                        AttributeDefault::Fixed(value) | AttributeDefault::Default(value) => {
                            Some(with_characters(value))
                        }
                        _ => None,
                    };
                    let is_id = matches!(attribute.attribute_type, AttributeType::Id);
                    let rule = AttributeRule { name: attribute.attribute_name.as_str().into(), is_id, default };
                    self.attributes.entry(attribute.element_name.as_str().into()).or_default().push(rule);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Parser {
    fn internal_subset(&mut self) -> Parsed<Str> {
        let start = self.position;
        loop {
            self.take_while(|byte| !b"]<\"'".contains(&byte));
            if self.take("<!--") {
                self.until("-->", 45, "Comment not terminated")?;
            } else if self.take("<?") {
                self.until("?>", 47, "ParsePI: PI never end ...")?;
            } else if self.rest().starts_with(b"]") {
                let subset = Str::new(self.since(start));
                self.position += 1;
                return Ok(subset);
            } else if !self.take("<") {
                self.quoted(61, "DOCTYPE improperly terminated")?;
            }
        }
    }

    pub(super) fn doctype(&mut self) -> Parsed<Doctype> {
        self.skip_spaces();
        let Some(name) = self.name() else { return self.fail(68, "xmlParseDocTypeDecl : no DOCTYPE name !") };
        self.skip_spaces();
        let literal = |parser: &mut Self| {
            parser.skip_spaces();
            parser.quoted(43, "SystemLiteral \" or ' expected")
        };
        let public_id = self.take("PUBLIC").then(|| literal(self)).transpose()?;
        let system_id = (public_id.is_some() || self.take("SYSTEM")).then(|| literal(self)).transpose()?;
        self.skip_spaces();
        let subset = if self.take("[") { self.internal_subset()? } else { Str::empty() };
        self.skip_spaces();
        if !self.take(">") {
            return self.fail(61, "DOCTYPE improperly terminated");
        }
        let budget = Cell::new(1_000_000 + 5 * self.input.len());
        let mut declarations = Declarations { is_partial: system_id.is_some(), budget, ..Declarations::default() };
        declarations.add(&subset).or_else(|message| self.fail(118, message))?;
        self.declarations = Rc::new(declarations);
        Ok(Doctype { name, public_id, system_id, subset })
    }
}
