//! Variables, and the paths that start from them: reading them, and turning them into places to write.

use opline_bytecode::{Base, FunctionFlags, Instruction as I, Literal, Operand, Place, Step, Tmp};
use opline_syntax::ast::Expression as E;
use opline_syntax::{Kind, Node, NodeKind as N, TokenKind as T};
use smallvec::SmallVec;

use super::chains::{Chain, Purpose, ShortCircuit};
use crate::compiler::Compiler;
use crate::emitter::Value;
use crate::names::is_superglobal;
use crate::report::Code;

pub(super) const BUILT_IN_RESULT: &str = "Cannot use result of built-in function in write context";

pub(super) enum Root {
    /// Not fetched yet; with its line.
    Variable(Base, u32),
    Globals,
    /// The result of a call, which may be written through.
    Result(Value),
    /// The result of `new` or its like. It may be passed as a call's is, but not written through.
    Fresh(Value),
    /// The result of what PHP compiles to an instruction, though it looks like a call.
    Intrinsic(Value),
    /// Any other value.
    Value(Value),
}

/// A root and steps whose keys have been evaluated, with no fetch made yet.
pub(super) struct Path<'a> {
    pub(super) node: Node<'a>,
    pub(super) root: Root,
    /// Each with its line.
    pub(super) steps: SmallVec<[(Step, u32); 4]>,
    pub(super) short_circuit: Option<ShortCircuit>,
    /// What `?->` on null gives in place of null, inside `isset` or `empty`.
    pub(super) outcome: Option<bool>,
}

impl<'a> Path<'a> {
    pub(super) fn new(node: Node<'a>) -> Self {
        Self { node, root: Root::Value(Value::NULL), steps: SmallVec::new(), short_circuit: None, outcome: None }
    }
}

/// What an expression is, as far as writing to it and referring to it go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Variable,
    NullsafeVariable,
    FunctionCall,
    MethodCall,
    NullsafeCall,
    Other,
}

pub(crate) fn shape(node: Node<'_>) -> Shape {
    let node = node.unparenthesized();
    match node.kind() {
        Kind::Token(T::Variable) | Kind::Node(N::DynamicVariable) => return Shape::Variable,
        Kind::Node(N::Chain) => {}
        _ => return Shape::Other,
    }
    // Most chains are plain, and need not be unfolded.
    let mut operands = node.operands();
    if operands.next().is_some_and(|base| !base.is(N::Parenthesized)) {
        return shape_after(operands);
    }
    shape_after(Chain::of(node).suffixes.into_iter())
}

fn shape_after<'a>(suffixes: impl Iterator<Item = Node<'a>>) -> Shape {
    let (mut last, mut is_nullsafe) = (None, false);
    for suffix in suffixes {
        let ends_short_circuit = suffix.is(N::Arguments) || suffix.is(N::ClassConstant);
        is_nullsafe = !ends_short_circuit && (is_nullsafe || suffix.text().starts_with(b"?"));
        last = Some(suffix.kind());
    }
    match (last, is_nullsafe) {
        (Some(Kind::Node(N::ClassConstant)), _) => Shape::Other,
        (Some(Kind::Node(N::Arguments)), _) => Shape::FunctionCall,
        (Some(Kind::Node(N::MethodCall | N::StaticCall)), false) => Shape::MethodCall,
        (Some(Kind::Node(N::MethodCall | N::StaticCall)), true) => Shape::NullsafeCall,
        (_, false) => Shape::Variable,
        (_, true) => Shape::NullsafeVariable,
    }
}

pub(crate) fn bare_place(base: Base) -> Box<Place> {
    Box::new(Place { base, path: Vec::new() })
}

impl<'a> Compiler<'a> {
    pub(super) fn named_root(&mut self, node: Node<'a>, name: &[u8]) -> Root {
        let base = match name {
            b"this" => {
                self.function.flags |= FunctionFlags::USES_THIS;
                Base::This
            }
            b"GLOBALS" => return Root::Globals,
            _ if is_superglobal(name) => Base::Superglobal(self.code.name(name)),
            _ => {
                let known_count = self.code.variable_count();
                let variable = self.code.variable(name);
                let is_new = self.code.variable_count() > known_count;
                if name == b"http_response_header" && (is_new || self.function.response_header.is_some()) {
                    self.function.response_header = Some((Base::Cv(variable), node));
                }
                Base::Cv(variable)
            }
        };
        Root::Variable(base, self.code.line)
    }

    /// The start of a path.
    pub(super) fn root(&mut self, node: Node<'a>) -> Root {
        match node.expression() {
            E::Variable(name) => self.named_root(node, name),
            E::DynamicVariable(name) => self.dynamic_root(name),
            E::New { .. } | E::Eval(_) | E::Yield { .. } | E::Assignment { by_reference: true, .. } => {
                Root::Fresh(self.value(node))
            }
            E::Prefix { operator, .. }
                if matches!(operator.token_kind(), T::Include | T::IncludeOnce | T::Require | T::RequireOnce) =>
            {
                Root::Fresh(self.value(node))
            }
            E::Prefix { operator, .. } if operator.token_kind() == T::Clone => Root::Intrinsic(self.value(node)),
            _ => Root::Value(self.value(node)),
        }
    }

    fn dynamic_root(&mut self, node: Node<'a>) -> Root {
        match self.value(node) {
            Value::Literal(Literal::String(name)) => self.named_root(node, &name),
            name => Root::Variable(Base::Named(self.name_of(name)), self.code.line),
        }
    }

    /// Reads `$a`, or the variable whose name is inside `node`.
    pub(super) fn read_variable(&mut self, node: Node<'a>, quiet: bool) -> Value {
        let root = match node.expression() {
            E::Variable(name) => self.named_root(node, name),
            _ => self.dynamic_root(node.inner()),
        };
        self.fetch_root(root, quiet)
    }

    pub(super) fn note_read(&mut self, base: Base) {
        if let Some((_, node)) = self.function.response_header.filter(|(header, _)| *header == base) {
            let message = "The predefined locally scoped $http_response_header variable is deprecated, \
                call http_get_last_response_headers() instead";
            self.deprecated(Code::DeprecatedSyntax, node, message, &[]);
        }
    }

    fn fetch_root(&mut self, root: Root, quiet: bool) -> Value {
        match root {
            Root::Variable(base @ Base::Cv(variable), _) => {
                if !quiet {
                    self.note_read(base);
                }
                Value::Operand(Operand::Cv(variable))
            }
            Root::Variable(Base::This, _) if !quiet || self.function.has_this => Value::Operand(Operand::This),
            Root::Variable(variable, line) => {
                self.code.line = line;
                self.code.produce(|result| I::FetchVariable { quiet, result, variable }).into()
            }
            Root::Globals => self.code.produce(|result| I::FetchGlobals { result }).into(),
            Root::Result(value) | Root::Fresh(value) | Root::Intrinsic(value) | Root::Value(value) => value,
        }
    }

    /// Emits the fetches of a path, and leaves it empty.
    pub(super) fn fetch(&mut self, path: &mut Path<'a>, quiet: bool) -> Value {
        let line = self.code.line;
        let root = std::mem::replace(&mut path.root, Root::Value(Value::NULL));
        // `isset($this->a)` needs a `$this` all the same.
        let is_root_quiet = quiet && (path.steps.is_empty() || !matches!(root, Root::Variable(Base::This, _)));
        let mut value = self.fetch_root(root, is_root_quiet);
        for &(step, step_line) in &path.steps {
            let container = self.code.operand(value);
            let key = self.readable_key(path.node, step);
            self.code.line = step_line;
            value = self
                .code
                .produce(|result| match step {
                    Step::Property(name) => I::FetchProperty { quiet, result, object: container, name },
                    _ => I::FetchDim { quiet, result, container, key },
                })
                .into();
        }
        path.steps.clear();
        self.code.line = line;
        value
    }

    pub(super) fn readable_key(&mut self, node: Node<'a>, step: Step) -> Operand {
        match step {
            Step::Dim(key) | Step::Property(key) => key,
            Step::Append => {
                self.error(Code::WriteContext, node, "Cannot use [] for reading", &[]);
                Operand::This
            }
        }
    }

    /// A property that its own hooks use has storage.
    pub(super) fn note_property_access(&mut self, path: &Path<'a>, name: Operand) {
        if let Some(hook) = &mut self.function.hook
            && path.steps.is_empty()
            && matches!(path.root, Root::Variable(Base::This, _) | Root::Value(Value::Operand(Operand::This)))
        {
            hook.uses_storage |= self.code.is_name(name, hook.property);
        }
    }

    pub(crate) fn check_writable(&mut self, node: Node<'a>) {
        let message = match shape(node) {
            Shape::FunctionCall => "Can't use function return value in write context",
            Shape::MethodCall | Shape::NullsafeCall => "Can't use method return value in write context",
            Shape::NullsafeVariable => "Can't use nullsafe operator in write context",
            Shape::Other => "Assignments can only happen to writable values",
            Shape::Variable if is_variable(node, b"GLOBALS") => {
                "$GLOBALS can only be modified using the $GLOBALS[$name] = $value syntax"
            }
            Shape::Variable => return,
        };
        self.error(Code::WriteContext, node, message, &[]);
    }

    /// Checks that `node` can be written, and evaluates its keys.
    pub(super) fn writable_place(&mut self, node: Node<'a>) -> Place {
        self.check_writable(node);
        let path = self.walk(node, Purpose::Refer);
        self.place(path)
    }

    pub(super) fn place(&mut self, path: Path<'a>) -> Place {
        let base = match path.root {
            Root::Variable(base, _) => base,
            Root::Result(value) => Base::Tmp(self.code.in_temporary(value)),
            Root::Globals => Base::Tmp(self.code.produce(|result| I::FetchGlobals { result })),
            Root::Intrinsic(value) => {
                self.error(Code::WriteContext, path.node, BUILT_IN_RESULT, &[]);
                Base::Tmp(self.code.in_temporary(value))
            }
            Root::Fresh(value) | Root::Value(value) => {
                self.error(Code::WriteContext, path.node, "Cannot use temporary expression in write context", &[]);
                Base::Tmp(self.code.in_temporary(value))
            }
        };
        self.function.response_header.take_if(|(header, _)| *header == base);
        Place { base, path: path.steps.iter().map(|&(step, _)| step).collect() }
    }

    pub(super) fn make_reference(&mut self, place: Place) -> Tmp {
        self.code.produce(|result| I::MakeRef { result, place: Box::new(place) })
    }

    /// `&$a` in an array.
    pub(super) fn reference_to(&mut self, node: Node<'a>) -> Tmp {
        let place = self.writable_place(node);
        self.make_reference(place)
    }

    /// A reference to a variable, or whatever a call or another expression gives.
    pub(crate) fn returned_reference(&mut self, node: Node<'a>) -> Value {
        match shape(node) {
            Shape::Variable => {
                let path = self.walk(node, Purpose::Refer);
                let place = self.place(path);
                self.make_reference(place).into()
            }
            Shape::FunctionCall | Shape::MethodCall => self.read_chain(node, Purpose::Refer),
            Shape::NullsafeVariable | Shape::NullsafeCall => {
                self.error(Code::WriteContext, node, "Cannot take reference of a nullsafe chain", &[]);
                Value::NULL
            }
            Shape::Other => self.value(node),
        }
    }

    /// The subject of a `foreach` by reference: a variable's reference, or a new one around any other value.
    pub(crate) fn iterated_reference(&mut self, node: Node<'a>) -> Tmp {
        let is_nullsafe = matches!(shape(node), Shape::NullsafeVariable | Shape::NullsafeCall);
        let mut path = self.walk(node, if is_nullsafe { Purpose::Read } else { Purpose::Refer });
        let place = if is_nullsafe || matches!(path.root, Root::Fresh(_) | Root::Intrinsic(_) | Root::Value(_)) {
            let value = self.fetch_for_reading(&mut path);
            Place { base: Base::Tmp(self.code.in_temporary(value)), path: Vec::new() }
        } else {
            self.place(path)
        };
        self.make_reference(place)
    }

    /// Reads a path that was walked in case it could be referred to.
    pub(super) fn fetch_for_reading(&mut self, path: &mut Path<'a>) -> Value {
        let value = self.fetch(path, false);
        self.end_short_circuit(path, value)
    }
}

pub(crate) fn is_variable(node: Node<'_>, name: &[u8]) -> bool {
    let node = node.unparenthesized();
    node.token_kind() == T::Variable && &node.text()[1..] == name
}
