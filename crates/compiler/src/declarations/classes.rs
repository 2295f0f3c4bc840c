//! Classes, interfaces, traits and enums.

use foldhash::HashMap;
use opline_bytecode::{ClassDecl, ClassId, ClassKind, FunctionId, Modifiers, Text, TraitRule, TypeMask};
use opline_syntax::ast::{Class, Member};
use opline_syntax::{Node, NodeKind as N, Operands, TokenKind as T};

use super::AttributeTarget;
use super::modifiers::Modified;
use crate::compiler::Compiler;
use crate::names::{ClassName, SymbolKind, is_reserved_class_name};
use crate::report::Code;

/// The class whose members are being compiled.
pub(crate) struct ClassState<'a> {
    pub(crate) declaration: ClassDecl,
    pub(crate) declared_in: FunctionId,
    /// The property whose default or hooks are being compiled.
    pub(crate) property: Option<&'a [u8]>,
    anonymous_name: Vec<u8>,
    /// Each constant's name token and its index in the declaration.
    pub(super) constants: HashMap<&'a [u8], (Node<'a>, usize)>,
    pub(super) properties: HashMap<&'a [u8], Node<'a>>,
    /// By lower-case name.
    pub(super) methods: HashMap<Vec<u8>, Node<'a>>,
}

impl ClassState<'_> {
    pub(super) fn display_name(&self) -> &[u8] {
        if self.declaration.name.is_empty() { &self.anonymous_name } else { &self.declaration.name }
    }
}

impl<'a> Compiler<'a> {
    /// The class of the member being compiled.
    pub(super) fn current_class(&mut self) -> &mut ClassState<'a> {
        self.class.as_mut().expect("members are compiled inside their class")
    }

    /// An error whose first argument is the current class's name.
    pub(super) fn class_error(&mut self, code: Code, node: Node<'a>, template: &str, arguments: &[&[u8]]) {
        let class = self.current_class().display_name().to_vec();
        self.error(code, node, template, &[&[&class[..]], arguments].concat());
    }

    pub(super) fn duplicate_member(&mut self, name: Node<'a>, first: Node<'a>, template: &str) {
        let class = self.current_class().display_name().to_vec();
        self.duplicate(name, first, template, &[&class, name.text()]);
    }

    /// Leaves the class's first line current.
    pub(crate) fn class_declaration(&mut self, node: Node<'a>, top_level: bool) -> ClassId {
        let syntax = node.class();
        let id = ClassId(self.unit.outline.classes.len() as u32);
        self.unit.outline.classes.push(ClassDecl::default());
        let state = self.class_header(node, &syntax, top_level);
        let outer = self.class.replace(state);
        self.class_annotations(node, &syntax);
        for member in syntax.members.operands() {
            self.report.is_muted = false;
            match member.member() {
                Member::Method => self.method(member),
                Member::Constants(constants) => self.class_constants(member, constants),
                Member::Properties(properties) => self.properties(member, properties),
                Member::EnumCase { name, value } => self.enum_case(member, name, value),
                Member::TraitUse(items) => self.trait_use(items),
                Member::Error => {}
            }
        }
        self.locate(syntax.keyword);
        if let Some(state) = std::mem::replace(&mut self.class, outer) {
            self.unit.outline.classes[id.0 as usize] = state.declaration;
        }
        id
    }

    fn class_annotations(&mut self, node: Node<'a>, syntax: &Class<'a>) {
        let annotations = self.annotations(node, node, AttributeTarget::Class);
        if let Some(mut state) = self.class.take() {
            self.check_class_attributes(
                syntax.name.unwrap_or(syntax.keyword),
                &state.declaration,
                &annotations,
                state.display_name(),
            );
            state.declaration.annotations = annotations;
            self.class = Some(state);
        }
    }

    fn class_header(&mut self, node: Node<'a>, syntax: &Class<'a>, top_level: bool) -> Box<ClassState<'a>> {
        let modifiers =
            self.modifiers(node, if syntax.name.is_some() { Modified::Class } else { Modified::AnonymousClass });
        self.locate(syntax.keyword);
        let (kind, description) = match syntax.keyword.token_kind() {
            T::Interface => (ClassKind::Interface, "an interface"),
            T::Trait => (ClassKind::Trait, "a trait"),
            T::Enum => (ClassKind::Enum, "an enum"),
            _ => (ClassKind::Class, "a class"),
        };
        let name = syntax.name.map(|name| self.declared_class_name(name, description)).unwrap_or_default();
        let parent = syntax.parent.map(|parent| self.related_class(parent, "class"));
        let interfaces = syntax.interfaces.into_iter().flat_map(Node::operands);
        let interfaces: Vec<Text> = interfaces.map(|interface| self.related_class(interface, "interface")).collect();
        let anonymous_name = match parent.as_ref().or(interfaces.first()) {
            _ if syntax.name.is_some() => Vec::new(),
            ancestor => [ancestor.map_or(&b"class"[..], |name| name), b"@anonymous"].concat(),
        };
        let backing_type = syntax.backing_type.map(|node| {
            let declared = self.declared_type(node);
            if !declared.classes.is_empty() || !matches!(declared.mask, TypeMask::INT | TypeMask::STRING) {
                self.error(
                    Code::Type,
                    node,
                    "Enum backing type must be int or string, {} given",
                    &[&self.type_text(&declared)],
                );
            }
            declared.mask
        });
        let (start_line, end_line) = (self.code.line, node.end_line());
        let declaration = ClassDecl {
            name,
            kind,
            modifiers,
            top_level,
            parent,
            interfaces,
            backing_type,
            start_line,
            end_line,
            ..ClassDecl::default()
        };
        Box::new(ClassState {
            declaration,
            declared_in: self.function.id,
            property: None,
            anonymous_name,
            constants: HashMap::default(),
            properties: HashMap::default(),
            methods: HashMap::default(),
        })
    }

    fn declared_class_name(&mut self, name: Node<'a>, description: &str) -> Text {
        if self.class.is_some() {
            self.error(Code::Class, name, "Class declarations may not be nested", &[]);
        } else if is_reserved_class_name(name.text()) {
            self.error(
                Code::Name,
                name,
                "Cannot use \"{}\" as {} name as it is reserved",
                &[name.text(), description.as_bytes()],
            );
        } else if name.text() == b"_" {
            self.deprecated(
                Code::Name,
                name,
                "Using \"_\" as {} name is deprecated since 8.4",
                &[description.as_bytes()],
            );
        }
        self.declare_symbol(SymbolKind::Class, name).into()
    }

    /// A parent, an interface or a trait.
    fn related_class(&mut self, name: Node<'a>, role: &str) -> Text {
        if ClassName::relative(name.text()).is_some() {
            self.error(
                Code::Name,
                name,
                "Cannot use \"{}\" as {} name, as it is reserved",
                &[name.text(), role.as_bytes()],
            );
        }
        self.plain_class_name(name).into_owned().into()
    }

    fn trait_use(&mut self, items: Operands<'a>) {
        for item in items {
            if item.token_kind().is_name() {
                self.locate(item);
                if self.current_class().declaration.kind == ClassKind::Interface {
                    let interface = self.current_class().declaration.name.clone();
                    self.error(
                        Code::Class,
                        item,
                        "Cannot use traits inside of interfaces. {} is used in {}",
                        &[item.text(), &interface],
                    );
                }
                let name = self.related_class(item, "trait");
                self.current_class().declaration.traits.push(name);
            } else {
                let rule = self.trait_rule(item);
                self.current_class().declaration.trait_rules.push(rule);
            }
        }
    }

    fn trait_rule(&mut self, node: Node<'a>) -> TraitRule {
        let mut rule = node.trait_rule();
        let modifiers = self.modifiers(node, Modified::Method);
        for (refused, word) in [(Modifiers::STATIC, "static"), (Modifiers::ABSTRACT, "abstract")] {
            if modifiers.contains(refused) {
                self.error(
                    Code::Modifier,
                    node,
                    "Cannot use \"{}\" as method modifier in trait alias",
                    &[word.as_bytes()],
                );
            }
        }
        let (from, method) = (rule.trait_name.map(|name| self.related_class(name, "trait")), rule.method.text().into());
        if node.is(N::TraitAlias) {
            return TraitRule::Alias {
                from,
                method,
                modifiers,
                alias: rule.names.next().map(|alias| alias.text().into()),
            };
        }
        let instead_of = rule.names.map(|name| self.related_class(name, "trait")).collect();
        TraitRule::Precedence { from: from.unwrap_or_default(), method, instead_of }
    }
}
