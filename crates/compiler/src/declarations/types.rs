//! Declared types: compiling them, checking them for redundancy, and printing them in messages.

use opline_bytecode::{ConstExpr, Literal, Text, TypeDecl, TypeMask as Mask};
use opline_syntax::ast::Type;
use opline_syntax::{Node, Operands, TokenKind as T};

use crate::compiler::Compiler;
use crate::fold;
use crate::names::{ClassName, SymbolKind, is_reserved_class_name, lowercase};
use crate::report::Code;

/// The members of a union are compared in pairs, so their number is bounded.
const MOST_MEMBERS: usize = 1000;

pub(crate) fn literal_type(literal: &Literal) -> Mask {
    match literal {
        Literal::Null => Mask::NULL,
        Literal::Bool(false) => Mask::FALSE,
        Literal::Bool(true) => Mask::TRUE,
        Literal::Int(_) => Mask::INT,
        Literal::Float(_) => Mask::FLOAT,
        Literal::String(_) => Mask::STRING,
        Literal::List(_) | Literal::Map(_) => Mask::ARRAY,
    }
}

pub(super) fn builtin(mask: Mask) -> TypeDecl {
    TypeDecl { mask, classes: Vec::new() }
}

fn builtin_named(name: &[u8]) -> Option<Mask> {
    Some(match &lowercase(name.get(..9).unwrap_or(name))[..] {
        b"null" => Mask::NULL,
        b"false" => Mask::FALSE,
        b"true" => Mask::TRUE,
        b"bool" => Mask::BOOL,
        b"int" => Mask::INT,
        b"float" => Mask::FLOAT,
        b"string" => Mask::STRING,
        b"array" => Mask::ARRAY,
        b"object" => Mask::OBJECT,
        b"callable" => Mask::CALLABLE,
        b"iterable" => Mask::ITERABLE,
        b"void" => Mask::VOID,
        b"never" => Mask::NEVER,
        b"mixed" => Mask::MIXED,
        _ => return None,
    })
}

/// Makes an int default a float where the type asks for one. Gives the name of a literal's type if it does not fit.
pub(super) fn fit_default(declared: &TypeDecl, default: &mut ConstExpr) -> Result<(), &'static str> {
    let ConstExpr::Literal(literal) = default else { return Ok(()) };
    match *literal {
        _ if expanded_mask(declared.mask).intersects(literal_type(literal)) => {}
        Literal::Int(value) if declared.mask.contains(Mask::FLOAT) => *literal = fold::float(value as f64),
        _ => return Err(fold::type_name(literal)),
    }
    Ok(())
}

/// `iterable` is `Traversable|array`.
pub(super) fn expanded_mask(mask: Mask) -> Mask {
    if mask.contains(Mask::ITERABLE) { (mask - Mask::ITERABLE) | Mask::ARRAY } else { mask }
}

impl<'a> Compiler<'a> {
    pub(super) fn declared_type(&mut self, node: Node<'a>) -> TypeDecl {
        let declared = match node.declared_type() {
            Type::Named(name) => return self.named_type(name),
            Type::Intersection(members) => {
                return TypeDecl { mask: Mask::empty(), classes: vec![self.intersection(members)] };
            }
            Type::Union(members) => self.union(node, members),
            Type::Nullable(inner) => {
                let mut declared = self.declared_type(inner);
                if declared.mask == Mask::MIXED {
                    self.error(
                        Code::Type,
                        node,
                        "Type mixed cannot be marked as nullable since mixed already includes null",
                        &[],
                    );
                } else if declared.mask == Mask::NULL {
                    self.error(Code::Type, node, "null cannot be marked as nullable", &[]);
                }
                declared.mask |= Mask::NULL;
                declared
            }
        };
        if declared.mask.contains(Mask::VOID) {
            self.error(Code::Type, node, "Void can only be used as a standalone type", &[]);
        } else if declared.mask.contains(Mask::NEVER) {
            self.error(Code::Type, node, "never can only be used as a standalone type", &[]);
        }
        declared
    }

    fn named_type(&mut self, name: Node<'a>) -> TypeDecl {
        let text = name.text();
        let unqualified = match name.token_kind() {
            T::FullyQualifiedName => &text[1..],
            T::RelativeName => &text["namespace\\".len()..],
            _ => text,
        };
        if let Some(mask) = builtin_named(unqualified) {
            if name.token_kind() != T::Identifier {
                self.error(Code::Type, name, "Type declaration '{}' must be unqualified", &[&lowercase(unqualified)]);
            }
            return builtin(mask);
        }
        let class = match self.class_name(name) {
            ClassName::Static => return builtin(Mask::STATIC),
            ClassName::SelfClass => "self".into(),
            ClassName::Parent => "parent".into(),
            ClassName::Named(class) => {
                if is_reserved_class_name(&class) {
                    self.error(Code::Name, name, "Cannot use \"{}\" as a type name as it is reserved", &[&class]);
                }
                self.warn_of_confusable_type(name, &class);
                class.into_owned().into()
            }
        };
        TypeDecl { mask: Mask::empty(), classes: vec![vec![class]] }
    }

    fn warn_of_confusable_type(&mut self, name: Node<'a>, class: &[u8]) {
        let explanation = match name.text() {
            b"boolean" => "will be interpreted as a class name. Did you mean \"bool\"?",
            b"integer" => "will be interpreted as a class name. Did you mean \"int\"?",
            b"double" => "will be interpreted as a class name. Did you mean \"float\"?",
            b"resource" => "is not a supported builtin type and will be interpreted as a class name.",
            _ => return,
        };
        if self.names.import(SymbolKind::Class, name.text()).is_none() {
            let import: &[u8] =
                if self.names.namespace.is_empty() { b"" } else { b" or import the class with \"use\"" };
            let template = "\"{}\" {} Write \"\\{}\"{} to suppress this warning";
            self.warning(Code::Type, name, template, &[name.text(), explanation.as_bytes(), class, import]);
        }
    }

    fn limit_members(&mut self, members: Operands<'a>) -> std::iter::Take<Operands<'a>> {
        if let Some(excess) = members.clone().nth(MOST_MEMBERS) {
            self.error(Code::Type, excess, &format!("A type may have at most {MOST_MEMBERS} members"), &[]);
        }
        members.take(MOST_MEMBERS)
    }

    fn intersection(&mut self, members: Operands<'a>) -> Vec<Text> {
        let mut classes: Vec<Text> = Vec::new();
        for node in self.limit_members(members) {
            let member = self.declared_type(node);
            let class = member.classes.first().and_then(|classes| classes.first());
            match class.filter(|class| ClassName::relative(self.shown_class(class)).is_none()) {
                Some(class) if classes.iter().any(|earlier| self.is_same_class(earlier, class)) => {
                    self.type_error(node, "Duplicate type {} is redundant", &[&member])
                }
                Some(class) => classes.push(class.clone()),
                None => self.type_error(node, "Type {} cannot be part of an intersection type", &[&member]),
            }
        }
        classes
    }

    fn union(&mut self, node: Node<'a>, members: Operands<'a>) -> TypeDecl {
        let mut union = TypeDecl::default();
        for node in self.limit_members(members) {
            let mut member = self.declared_type(node);
            let overlap = expanded_mask(union.mask) & expanded_mask(member.mask);
            let names_traversable = |declared: &TypeDecl| {
                declared
                    .classes
                    .iter()
                    .any(|classes| matches!(&classes[..], [class] if class.eq_ignore_ascii_case(b"Traversable")))
            };
            if member.mask == Mask::MIXED {
                self.error(Code::Type, node, "Type mixed can only be used as a standalone type", &[]);
            } else if !overlap.is_empty() {
                self.type_error(node, "Duplicate type {} is redundant", &[&builtin(overlap)]);
            } else if matches!(member.mask, Mask::TRUE | Mask::FALSE) && (union.mask | member.mask).contains(Mask::BOOL)
            {
                self.error(Code::Type, node, "Type contains both true and false, bool must be used instead", &[]);
            } else if (union.mask | member.mask).contains(Mask::ITERABLE)
                && (names_traversable(&union) || names_traversable(&member))
            {
                self.error(Code::Type, node, "Duplicate type Traversable is redundant", &[]);
            }
            if let Some(classes) = member.classes.first() {
                self.check_redundant_classes(node, &union.classes, classes);
            }
            union.mask |= member.mask;
            union.classes.append(&mut member.classes);
        }
        if union.mask.contains(Mask::OBJECT) && (!union.classes.is_empty() || union.mask.contains(Mask::STATIC)) {
            self.type_error(node, "Type {} contains both object and a class type, which is redundant", &[&union]);
        }
        union
    }

    fn check_redundant_classes(&mut self, node: Node<'a>, earlier: &[Vec<Text>], new: &[Text]) {
        for old in earlier {
            let (larger, smaller) = if new.len() >= old.len() { (new, &old[..]) } else { (&old[..], new) };
            if smaller.iter().all(|class| larger.iter().any(|other| self.is_same_class(class, other))) {
                let template = match (larger.len(), smaller.len()) {
                    (1, _) => "Duplicate type {} is redundant",
                    (larger, smaller) if larger == smaller => "Type {} is redundant with type {}",
                    _ => "Type {} is redundant as it is more restrictive than type {}",
                };
                let [larger, smaller] =
                    [larger, smaller].map(|classes| TypeDecl { mask: Mask::empty(), classes: vec![classes.to_vec()] });
                let shown = [&larger, &smaller];
                return self.type_error(node, template, &shown[..template.matches("{}").count()]);
            }
        }
    }

    fn is_same_class(&self, first: &[u8], second: &[u8]) -> bool {
        self.shown_class(first).eq_ignore_ascii_case(self.shown_class(second))
    }

    /// PHP resolves `self` and `parent` where it can.
    fn shown_class<'s>(&'s self, class: &'s [u8]) -> &'s [u8] {
        match class {
            b"self" => self.known_class_name(&ClassName::SelfClass),
            b"parent" => self.known_class_name(&ClassName::Parent),
            _ => None,
        }
        .unwrap_or(class)
    }

    fn type_error(&mut self, node: Node<'a>, template: &str, types: &[&TypeDecl]) {
        let texts: Vec<Vec<u8>> = types.iter().map(|declared| self.type_text(declared)).collect();
        self.error(Code::Type, node, template, &texts.iter().map(Vec::as_slice).collect::<Vec<_>>());
    }

    pub(super) fn type_text(&self, declared: &TypeDecl) -> Vec<u8> {
        const NAMES: [(Mask, &str); 13] = [
            (Mask::MIXED, "mixed"),
            (Mask::STATIC, "static"),
            (Mask::CALLABLE, "callable"),
            (Mask::OBJECT, "object"),
            (Mask::ARRAY, "array"),
            (Mask::STRING, "string"),
            (Mask::INT, "int"),
            (Mask::FLOAT, "float"),
            (Mask::BOOL, "bool"),
            (Mask::FALSE, "false"),
            (Mask::TRUE, "true"),
            (Mask::VOID, "void"),
            (Mask::NEVER, "never"),
        ];
        let is_union = declared.classes.len() > 1 || !declared.mask.is_empty();
        let classes = declared.classes.iter().map(|classes| {
            let text = classes.iter().map(|class| self.shown_class(class)).collect::<Vec<_>>().join(&b'&');
            if is_union && classes.len() > 1 { [b"(", &text[..], b")"].concat() } else { text }
        });
        let mut members: Vec<Vec<u8>> = classes.collect();
        members.extend(declared.mask.contains(Mask::ITERABLE).then(|| "Traversable".into()));
        let mut mask = expanded_mask(declared.mask);
        for (bits, name) in NAMES {
            if mask.contains(bits) {
                members.push(name.into());
                mask -= bits;
            }
        }
        match &mut members[..] {
            _ if !mask.contains(Mask::NULL) => {}
            [only] if !only.contains(&b'&') => only.insert(0, b'?'),
            _ => members.push("null".into()),
        }
        members.join(&b'|')
    }
}
