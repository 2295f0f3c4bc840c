//! Views of functions, classes and their members.

use crate::{Kind, Node, NodeKind as N, Operands, TokenKind as T};

/// A function, method, closure or property hook.
#[derive(Clone, Copy, Default)]
pub struct Function<'a> {
    /// `function` or `fn`; a hook has none.
    pub keyword: Option<Node<'a>>,
    pub returns_reference: bool,
    pub name: Option<Node<'a>>,
    /// Its operands are parameters: see [`Node::parameter`].
    pub parameters: Option<Node<'a>>,
    /// Its operands are captures: see [`Node::capture`].
    pub captures: Option<Node<'a>>,
    pub return_type: Option<Node<'a>>,
    /// A `Block`, or the expression after `=>`.
    pub body: Option<Node<'a>>,
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub declared_type: Option<Node<'a>>,
    pub by_reference: bool,
    pub is_variadic: bool,
    pub variable: Node<'a>,
    pub default: Option<Node<'a>>,
    pub hooks: Option<Node<'a>>,
}

#[derive(Clone, Copy)]
pub struct Class<'a> {
    /// `class`, `interface`, `trait` or `enum`.
    pub keyword: Node<'a>,
    pub name: Option<Node<'a>>,
    pub backing_type: Option<Node<'a>>,
    pub parent: Option<Node<'a>>,
    /// Its operands are names.
    pub interfaces: Option<Node<'a>>,
    /// Its operands are members: see [`Node::member`].
    pub members: Node<'a>,
}

/// Constants or properties that share modifiers, attributes and a type.
#[derive(Clone)]
pub struct Declaration<'a> {
    pub declared_type: Option<Node<'a>>,
    /// See [`Node::initializer`]. A property may also have a `Hooks` child.
    pub items: Operands<'a>,
}

#[derive(Clone)]
pub enum Member<'a> {
    /// See [`Node::function`].
    Method,
    Constants(Declaration<'a>),
    Properties(Declaration<'a>),
    EnumCase {
        name: Node<'a>,
        value: Option<Node<'a>>,
    },
    /// Names of traits, then rules: see [`Node::trait_rule`].
    TraitUse(Operands<'a>),
    /// A member with a syntax error.
    Error,
}

#[derive(Clone)]
pub struct TraitRule<'a> {
    pub trait_name: Option<Node<'a>>,
    pub method: Node<'a>,
    /// The traits after `insteadof`, or the new name after `as`.
    pub names: Operands<'a>,
}

#[derive(Clone)]
pub enum Type<'a> {
    Named(Node<'a>),
    Nullable(Node<'a>),
    Union(Operands<'a>),
    Intersection(Operands<'a>),
}

#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    pub name: Node<'a>,
    pub arguments: Option<Node<'a>>,
}

impl<'a> Node<'a> {
    /// The attributes of a declaration.
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        let attributes = self.children().take_while(|child| child.is(N::AttributeGroup)).flat_map(Node::operands);
        attributes.map(|attribute| Attribute { name: attribute.inner(), arguments: attribute.child(N::Arguments) })
    }

    /// The modifier tokens of a declaration.
    pub fn modifiers(self) -> impl Iterator<Item = Node<'a>> {
        self.children().filter(|child| child.token_kind().is_modifier())
    }

    fn is_type(self) -> bool {
        matches!(self.kind(), Kind::Node(N::NamedType | N::NullableType | N::UnionType | N::IntersectionType))
    }

    pub fn declared_type(self) -> Type<'a> {
        match self.kind() {
            Kind::Node(N::NullableType) => Type::Nullable(self.inner()),
            Kind::Node(N::UnionType) => Type::Union(self.operands()),
            Kind::Node(N::IntersectionType) => Type::Intersection(self.operands()),
            _ => Type::Named(self.inner()),
        }
    }

    pub fn function(self) -> Function<'a> {
        let mut function = Function::default();
        let mut children = self.children();
        while let Some(child) = children.next() {
            match child.kind() {
                Kind::Token(T::Function | T::Fn) => function.keyword = Some(child),
                Kind::Token(T::Ampersand | T::AmpersandBeforeVariable) => function.returns_reference = true,
                Kind::Token(T::Identifier) => function.name = Some(child),
                Kind::Token(T::DoubleArrow) => function.body = children.next(),
                Kind::Node(N::Parameters) => function.parameters = Some(child),
                Kind::Node(N::Captures) => function.captures = Some(child),
                Kind::Node(N::ReturnType) => function.return_type = Some(child.inner()),
                Kind::Node(N::Block) => function.body = Some(child),
                _ => {}
            }
        }
        function
    }

    pub fn parameter(self) -> Parameter<'a> {
        let variable = self.or_error(None);
        let mut parameter = Parameter {
            declared_type: None,
            by_reference: false,
            is_variadic: false,
            variable,
            default: None,
            hooks: None,
        };
        let mut children = self.children();
        while let Some(child) = children.next() {
            match child.kind() {
                Kind::Token(T::AmpersandBeforeVariable) => parameter.by_reference = true,
                Kind::Token(T::Ellipsis) => parameter.is_variadic = true,
                Kind::Token(T::Variable) => parameter.variable = child,
                Kind::Token(T::Equal) => parameter.default = children.next(),
                Kind::Node(N::Hooks) => parameter.hooks = Some(child),
                _ if child.is_type() => parameter.declared_type = Some(child),
                _ => {}
            }
        }
        parameter
    }

    /// A captured variable's token, and whether it is taken by reference.
    pub fn capture(self) -> (Node<'a>, bool) {
        (self.inner(), self.children().next().is_some_and(super::is_ampersand))
    }

    pub fn class(self) -> Class<'a> {
        let missing = self.or_error(None);
        let mut class = Class {
            keyword: missing,
            name: None,
            backing_type: None,
            parent: None,
            interfaces: None,
            members: missing,
        };
        for child in self.children() {
            match child.kind() {
                Kind::Token(T::Class | T::Interface | T::Trait | T::Enum) => class.keyword = child,
                Kind::Token(T::Identifier) => class.name = Some(child),
                Kind::Node(N::ReturnType) => class.backing_type = Some(child.inner()),
                Kind::Node(N::Extends) => class.parent = Some(child.inner()),
                Kind::Node(N::Implements) => class.interfaces = Some(child),
                Kind::Node(N::Members) => class.members = child,
                _ => {}
            }
        }
        class
    }

    pub fn declaration(self) -> Declaration<'a> {
        let mut declaration = Declaration { declared_type: None, items: self.operands() };
        while let Some(child) =
            declaration.items.clone().next().filter(|child| child.is(N::AttributeGroup) || child.is_type())
        {
            declaration.declared_type = Some(child).filter(|child| child.is_type());
            declaration.items.next();
        }
        declaration
    }

    pub fn member(self) -> Member<'a> {
        match self.kind() {
            Kind::Node(N::Function) => Member::Method,
            Kind::Node(N::Constants) => Member::Constants(self.declaration()),
            Kind::Node(N::Properties) => Member::Properties(self.declaration()),
            Kind::Node(N::EnumCase) => {
                let mut operands = self.operands().filter(|child| !child.is(N::AttributeGroup));
                Member::EnumCase { name: self.or_error(operands.next()), value: operands.next() }
            }
            Kind::Node(N::TraitUse) => Member::TraitUse(self.operands()),
            _ => Member::Error,
        }
    }

    /// Decodes a `TraitAlias` or a `TraitPrecedence`.
    pub fn trait_rule(self) -> TraitRule<'a> {
        let mut names = self.operands();
        let mut reference = self.or_error(names.next()).operands();
        let (first, second) = (reference.next(), reference.next());
        TraitRule { trait_name: second.and(first), method: self.or_error(second.or(first)), names }
    }
}
