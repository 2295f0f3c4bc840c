//! Chains of `[]`, `->`, `::` and calls.
//!
//! As in PHP, every key and name between two calls is evaluated before any of those elements or properties is fetched.
//! So a walk gives a [`Path`], which the caller then reads, tests or writes.

use opline_bytecode::{
    Base, ConsumedOnJump, Instruction as I, Literal, Operand, ResultOnJump, Step, Target, Tmp, UnaryOp,
};
use opline_syntax::ast::Suffix;
use opline_syntax::{Kind, Node, NodeKind as N, Operands, TokenKind as T};
use smallvec::SmallVec;

use super::places::{Path, Root, Shape, shape};
use super::static_members::Class;
use crate::compiler::Compiler;
use crate::emitter::Value;
use crate::report::Code;
use crate::{Severity, fold};

/// Why a chain is evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Read,
    Discard,
    /// For the left of `??`.
    ReadQuietly,
    Isset,
    Empty,
    /// To be written, referred to or passed, so that a reference which a call returns must be kept.
    Refer,
}

/// A chain, with the chains in parentheses at its head unfolded: they make no difference to PHP.
pub(crate) struct Chain<'a> {
    pub(crate) base: Node<'a>,
    pub(crate) suffixes: SmallVec<[Node<'a>; 4]>,
}

impl<'a> Chain<'a> {
    pub(crate) fn of(node: Node<'a>) -> Self {
        let mut chain = Self { base: node, suffixes: SmallVec::new() };
        chain.unfold(node);
        chain
    }

    fn unfold(&mut self, node: Node<'a>) {
        let inner = node.unparenthesized();
        if !inner.is(N::Chain) {
            self.base = node;
            return;
        }
        let mut operands = inner.operands();
        self.unfold(operands.next().unwrap_or(inner));
        self.suffixes.extend(operands);
    }
}

/// Where the `?->` operators of a chain jump to.
#[derive(Clone, Copy)]
pub(super) struct ShortCircuit {
    result: Tmp,
    end: Target,
}

fn is_step(suffix: &Node<'_>) -> bool {
    matches!(suffix.kind(), Kind::Node(N::Index | N::PropertyAccess))
}

impl<'a> Compiler<'a> {
    pub(crate) fn read_chain(&mut self, node: Node<'a>, purpose: Purpose) -> Value {
        let mut path = self.walk(node, purpose);
        let value = self.fetch(&mut path, purpose == Purpose::ReadQuietly);
        self.end_short_circuit(&mut path, value)
    }

    pub(super) fn read_quietly(&mut self, node: Node<'a>) -> Value {
        self.read_chain(node, Purpose::ReadQuietly)
    }

    /// Evaluates everything in a variable, chain or other expression but the fetches at its end.
    pub(super) fn walk(&mut self, node: Node<'a>, purpose: Purpose) -> Path<'a> {
        let chain = Chain::of(node);
        let mut path = Path::new(node);
        let first = self.chain_head(&chain, purpose, &mut path);
        // What is before the last call or class member is simply read.
        let last_barrier = chain.suffixes.iter().rposition(|suffix| !is_step(suffix));
        // These two end a short circuit early, with null.
        let last_stop =
            chain.suffixes.iter().rposition(|suffix| suffix.is(N::Arguments) || suffix.is(N::ClassConstant));
        for (index, &suffix) in chain.suffixes.iter().enumerate().skip(first) {
            let is_tested =
                matches!(purpose, Purpose::Isset | Purpose::Empty) && last_stop.is_none_or(|stop| index > stop);
            path.outcome = is_tested.then_some(purpose == Purpose::Empty);
            let purpose = match last_barrier {
                Some(barrier) if index < barrier => Purpose::Read,
                _ if purpose == Purpose::Discard && index + 1 < chain.suffixes.len() => Purpose::Read,
                _ => purpose,
            };
            let is_quiet =
                matches!(purpose, Purpose::ReadQuietly | Purpose::Isset | Purpose::Empty) && is_step(&suffix);
            self.suffix(&mut path, suffix, purpose, is_quiet);
        }
        path
    }

    /// Compiles the base, with the suffixes that must be read together with it, and gives their count.
    fn chain_head(&mut self, chain: &Chain<'a>, purpose: Purpose, path: &mut Path<'a>) -> usize {
        let base = chain.base;
        self.locate(base);
        let is_last_barrier = |used: usize| chain.suffixes[used..].iter().all(is_step);
        let purpose_after = |used: usize| match purpose {
            Purpose::Discard if used < chain.suffixes.len() => Purpose::Read,
            _ if is_last_barrier(used) => purpose,
            _ => Purpose::Read,
        };
        match chain.suffixes.first() {
            Some(&first) if base.token_kind().is_name() && !is_step(&first) && !first.is(N::MethodCall) => {
                if let [property, call, ..] = chain.suffixes[..]
                    && self.begin_parent_hook_call(base, property, call)
                {
                    path.root = self.finish_call(call.child(N::Arguments), purpose_after(2), call.line());
                    return 2;
                }
                path.root = if first.is(N::Arguments) {
                    self.function_call(base, first, purpose_after(1))
                } else {
                    let class = self.class_name(base);
                    self.static_member(Class::Name(class), first, purpose_after(1))
                };
                1
            }
            _ => {
                path.root = self.root(base.unparenthesized());
                0
            }
        }
    }

    fn suffix(&mut self, path: &mut Path<'a>, node: Node<'a>, purpose: Purpose, is_quiet: bool) {
        match node.suffix() {
            Suffix::Index(key) => self.index(path, node, key, purpose),
            Suffix::Property { is_nullsafe, name } => {
                if is_nullsafe {
                    let object = self.nullsafe_object(path, is_quiet);
                    path.root = Root::Value(Value::Operand(object));
                }
                let name = self.member_name(name);
                self.note_property_access(path, name);
                path.steps.push((Step::Property(name), self.code.line));
            }
            Suffix::MethodCall { is_nullsafe, name, arguments } => {
                let object = if is_nullsafe {
                    self.nullsafe_object(path, false)
                } else {
                    let object = self.fetch(path, false);
                    self.code.operand(object)
                };
                if path.short_circuit.is_some() && arguments.is_callable_conversion() {
                    self.error(Code::Call, node, "Cannot combine nullsafe operator with Closure creation", &[]);
                }
                let method = self.method_name(name);
                self.code.emit(I::InitMethod { object, name: method });
                path.root = self.finish_call(Some(arguments), purpose, name.line());
            }
            Suffix::Call { arguments } => {
                let callee = self.fetch(path, false);
                let callee = self.end_short_circuit(path, callee);
                let callee = self.code.operand(callee);
                self.code.emit(I::InitDynamic { callee });
                path.root = self.finish_call(Some(arguments), purpose, arguments.line());
            }
            Suffix::StaticProperty { .. } | Suffix::StaticCall { .. } | Suffix::ClassConstant { .. } => {
                let mut class = self.fetch(path, false);
                if node.is(N::ClassConstant) {
                    class = self.end_short_circuit(path, class);
                }
                let class = self.class_of_value(node, class);
                path.root = self.static_member(class, node, purpose);
            }
        }
    }

    fn index(&mut self, path: &mut Path<'a>, node: Node<'a>, key: Option<Node<'a>>, purpose: Purpose) {
        let key = key.map(|key| self.value(key));
        if matches!(path.root, Root::Globals) && path.steps.is_empty() && (key.is_some() || purpose == Purpose::Refer) {
            if key.is_none() {
                self.error(Code::WriteContext, node, "Cannot append to $GLOBALS", &[]);
            }
            let name = self.name_of(key.unwrap_or(Value::NULL));
            path.root = Root::Variable(Base::Global(name), self.code.line);
            return;
        }
        let step = key.map_or(Step::Append, |key| Step::Dim(self.code.operand(key)));
        path.steps.push((step, self.code.line));
    }

    fn nullsafe_object(&mut self, path: &mut Path<'a>, quiet: bool) -> Operand {
        let object = self.fetch(path, quiet);
        let object = self.code.operand(object);
        let ShortCircuit { result, end } = *path
            .short_circuit
            .get_or_insert_with(|| ShortCircuit { result: self.code.temporary(), end: self.code.label() });
        let outcome = self.code.literal(path.outcome.map_or(Literal::Null, Literal::Bool));
        self.code.emit(I::JumpIfNull {
            result: ResultOnJump(result),
            value: ConsumedOnJump(object),
            outcome,
            quiet,
            target: end,
        });
        object
    }

    pub(super) fn end_short_circuit(&mut self, path: &mut Path<'a>, value: Value) -> Value {
        let Some(ShortCircuit { result, end }) = path.short_circuit.take() else { return value };
        self.code.move_to(result, value);
        self.code.bind(end);
        result.into()
    }

    /// A name that is a string where it is a literal that prints without warning.
    pub(super) fn name_of(&mut self, value: Value) -> Operand {
        match value {
            Value::Literal(literal) if !matches!(literal, Literal::String(_)) => {
                let name = self.apply_unary(UnaryOp::ToString, Value::Literal(literal));
                self.code.operand(name)
            }
            _ => self.code.operand(value),
        }
    }

    pub(super) fn member_name(&mut self, name: Node<'a>) -> Operand {
        if name.token_kind() == T::Identifier {
            self.locate(name);
            return self.code.name_operand(name.text());
        }
        let value = self.value(name);
        if matches!(&value, Value::Literal(literal) if fold::is_array(literal)) {
            self.raise(Severity::Warning, Code::Expression, name, "Array to string conversion", &[]);
            return self.code.name_operand(b"Array");
        }
        self.name_of(value)
    }

    pub(super) fn method_name(&mut self, name: Node<'a>) -> Operand {
        if name.token_kind() == T::Identifier {
            return self.member_name(name);
        }
        let value = self.value(name);
        if matches!(&value, Value::Literal(literal) if !matches!(literal, Literal::String(_))) {
            self.error(Code::Call, name, "Method name must be a string", &[]);
        }
        self.code.operand(value)
    }

    // isset($a, $b)
    pub(super) fn isset_all(&mut self, mut variables: Operands<'a>) -> Value {
        let Some(mut last) = variables.next() else { return Value::NULL };
        let mut unset = None;
        for next in variables {
            let value = self.isset(std::mem::replace(&mut last, next), false);
            let unset = *unset.get_or_insert_with(|| self.code.label());
            self.branch_on_value(value, false, unset);
        }
        let value = self.isset(last, false);
        match unset {
            Some(unset) => self.join_with_bool(value, unset, false),
            None => value,
        }
    }

    pub(super) fn isset(&mut self, node: Node<'a>, empty: bool) -> Value {
        if !matches!(shape(node), Shape::Variable | Shape::NullsafeVariable) {
            if !empty {
                let message =
                    "Cannot use isset() on the result of an expression (you can use \"null !== expression\" instead)";
                self.error(Code::Expression, node, message, &[]);
            }
            let value = self.value(node);
            return self.apply_unary(UnaryOp::Not, value);
        }
        let mut path = self.walk(node, if empty { Purpose::Empty } else { Purpose::Isset });
        let value = match (path.steps.pop(), &path.root) {
            (None, &Root::Variable(variable, _)) => {
                self.code.produce(|result| I::IssetVariable { empty, result, variable }).into()
            }
            (None, _) => Value::Literal(Literal::Bool(!empty)),
            (Some((step, line)), _) => {
                let container = self.fetch(&mut path, true);
                let container = self.code.operand(container);
                self.code.line = line;
                let key = self.readable_key(node, step);
                self.code
                    .produce(|result| match step {
                        Step::Property(name) => I::IssetProperty { empty, result, object: container, name },
                        _ => I::IssetDim { empty, result, container, key },
                    })
                    .into()
            }
        };
        self.end_short_circuit(&mut path, value)
    }
}
