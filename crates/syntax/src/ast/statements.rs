//! Views of statements.

use super::is_ampersand;
use crate::{Kind, Node, NodeKind as N, Operands, TokenKind as T};

#[derive(Clone)]
pub enum Statement<'a> {
    /// Text outside the PHP tags.
    InlineHtml,
    Block(Operands<'a>),
    Empty,
    Expression(Node<'a>),
    Echo(Operands<'a>),
    /// See [`Node::branch`].
    If(Operands<'a>),
    While {
        condition: Node<'a>,
        body: Node<'a>,
    },
    DoWhile {
        body: Node<'a>,
        condition: Node<'a>,
    },
    For {
        setup: Operands<'a>,
        conditions: Operands<'a>,
        steps: Operands<'a>,
        body: Node<'a>,
    },
    Foreach(Foreach<'a>),
    /// See [`Node::branch`].
    Switch {
        subject: Node<'a>,
        cases: Operands<'a>,
    },
    Break(Option<Node<'a>>),
    Continue(Option<Node<'a>>),
    Return(Option<Node<'a>>),
    Global(Operands<'a>),
    /// See [`Node::initializer`].
    Static(Operands<'a>),
    Unset(Operands<'a>),
    /// The directives are the `Initializer` operands of the statement.
    Declare {
        body: Option<Node<'a>>,
    },
    /// The clauses are `Catch` nodes and perhaps one `Finally`. See [`Node::catch`].
    Try {
        body: Node<'a>,
        clauses: Operands<'a>,
    },
    Goto(Node<'a>),
    Label(Node<'a>),
    /// With the offset of the data that follows.
    HaltCompiler(usize),
    Namespace {
        name: Option<Node<'a>>,
        body: Option<Node<'a>>,
    },
    /// The items are the `UseItem` operands of the statement. See [`Node::import`].
    Use {
        keyword: Option<T>,
        group_prefix: Option<Node<'a>>,
    },
    /// See [`Node::declaration`].
    Constants,
    /// See [`Node::function`].
    Function,
    /// See [`Node::class`].
    Class,
    /// A statement with a syntax error.
    Error,
}

#[derive(Clone, Copy)]
pub struct Foreach<'a> {
    pub subject: Node<'a>,
    pub key: Option<Node<'a>>,
    pub key_by_reference: bool,
    pub value: Node<'a>,
    pub by_reference: bool,
    pub body: Node<'a>,
}

/// A branch of an `if` or a case of a `switch`.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    /// Absent for `else` and `default`.
    pub condition: Option<Node<'a>>,
    pub body: Node<'a>,
}

#[derive(Clone, Copy)]
pub struct Catch<'a> {
    node: Node<'a>,
    pub variable: Option<Node<'a>>,
    pub body: Node<'a>,
}

impl<'a> Catch<'a> {
    pub fn classes(self) -> impl Iterator<Item = Node<'a>> {
        self.node.operands().filter(|child| child.token_kind().is_name())
    }
}

#[derive(Clone, Copy)]
pub struct Import<'a> {
    /// `function` or `const`, inside a mixed group.
    pub keyword: Option<T>,
    pub name: Node<'a>,
    pub alias: Option<Node<'a>>,
}

/// A constant, static variable, property or directive, with its value.
#[derive(Clone, Copy)]
pub struct Initializer<'a> {
    pub name: Node<'a>,
    pub value: Option<Node<'a>>,
}

impl<'a> Node<'a> {
    pub fn statement(self) -> Statement<'a> {
        let Kind::Node(kind) = self.kind() else { return Statement::InlineHtml };
        let mut operands = self.operands();
        let mut next = || self.or_error(operands.next());
        match kind {
            N::ExpressionStatement => Statement::Expression(next()),
            N::Block => Statement::Block(operands),
            N::EmptyStatement => Statement::Empty,
            N::Echo => Statement::Echo(operands),
            N::If => Statement::If(operands),
            N::While => Statement::While { condition: next(), body: next() },
            N::DoWhile => Statement::DoWhile { body: next(), condition: next() },
            N::For => Statement::For {
                setup: next().operands(),
                conditions: next().operands(),
                steps: next().operands(),
                body: next(),
            },
            N::Foreach => Statement::Foreach(self.foreach()),
            N::Switch => Statement::Switch { subject: next(), cases: operands },
            N::Break => Statement::Break(operands.next()),
            N::Continue => Statement::Continue(operands.next()),
            N::Return => Statement::Return(operands.next()),
            N::Global => Statement::Global(operands),
            N::Static => Statement::Static(operands),
            N::Unset => Statement::Unset(operands),
            N::Declare => Statement::Declare { body: operands.last().filter(|body| !body.is(N::EmptyStatement)) },
            N::Try => Statement::Try { body: next(), clauses: operands },
            N::Goto => Statement::Goto(next()),
            N::Label => Statement::Label(next()),
            N::HaltCompiler => Statement::HaltCompiler(operands.next().map_or(self.span().end, Node::start)),
            N::Namespace => {
                Statement::Namespace { name: operands.find(|name| !name.is(N::Block)), body: self.child(N::Block) }
            }
            N::Use => Statement::Use {
                keyword: import_keyword(self.children().nth(1)),
                group_prefix: operands.next().filter(|first| !first.is(N::UseItem)),
            },
            N::Constants => Statement::Constants,
            N::Function => Statement::Function,
            N::Class => Statement::Class,
            _ => Statement::Error,
        }
    }

    fn foreach(self) -> Foreach<'a> {
        let mut children = self.children().skip(2);
        let mut next = || self.or_error(children.next());
        let (subject, _as) = (next(), next());
        let mut target = || {
            let first = next();
            let variable = if is_ampersand(first) { next() } else { first };
            (variable, is_ampersand(first), next().token_kind() == T::DoubleArrow)
        };
        let (first, first_by_reference, has_key) = target();
        let (value, by_reference, _) = if has_key { target() } else { (first, first_by_reference, false) };
        let key_by_reference = has_key && first_by_reference;
        Foreach { subject, key: has_key.then_some(first), key_by_reference, value, by_reference, body: next() }
    }

    pub fn branch(self) -> Branch<'a> {
        let mut operands = self.operands();
        let (first, second) = (operands.next(), operands.next());
        Branch { condition: second.and(first), body: self.or_error(second.or(first)) }
    }

    pub fn catch(self) -> Catch<'a> {
        Catch { node: self, variable: self.token(T::Variable), body: self.or_error(self.child(N::Block)) }
    }

    pub fn import(self) -> Import<'a> {
        let mut names = self.operands();
        Import {
            keyword: import_keyword(self.children().next()),
            name: self.or_error(names.next()),
            alias: names.next(),
        }
    }

    pub fn initializer(self) -> Initializer<'a> {
        let mut operands = self.operands();
        Initializer { name: self.or_error(operands.next()), value: operands.next().filter(|value| !value.is(N::Hooks)) }
    }
}

fn import_keyword(node: Option<Node<'_>>) -> Option<T> {
    node.map(Node::token_kind).filter(|kind| matches!(kind, T::Function | T::Const))
}
