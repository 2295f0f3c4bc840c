//! `return`, `break`, `continue` and `goto`: leaving the constructs around them.
//!
//! On its way out, an exit frees what each loop holds and runs each `finally` block. It enters such a block with a
//! number, and the block's end takes the exit on from there.

use std::ops::Range;

use foldhash::HashMap;
use opline_bytecode::{FunctionFlags, Instruction as I, Literal, Operand, Region, RegionKind, Target, Tmp, TypeMask};
use opline_syntax::{Kind, Node, NodeKind as N, TokenKind as T};

use crate::compiler::Compiler;
use crate::declarations::literal_type;
use crate::emitter::Value;
use crate::report::Code;
use opline_diagnostics::Severity;

#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub(super) on_break: Target,
    pub(super) on_continue: Target,
    /// An iterator, or the subject of a `switch`. The code at `on_break` frees it.
    pub(super) held: Option<Tmp>,
    pub(super) is_switch: bool,
}

/// A `finally` block, seen from the code that it guards.
pub(super) struct Finally {
    pub(super) pending: Tmp,
    pub(super) returned: Tmp,
    pub(super) entry: Target,
    /// The entry for a `return`, which has filled `returned`.
    pub(super) entry_with_value: Target,
    /// The exits that pass through, numbered from 1.
    pub(super) exits: Vec<Exit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    /// `depth` is how many scopes stay open at the target.
    Jump {
        target: Target,
        depth: usize,
    },
    Return,
}

pub(super) enum Construct {
    Loop(Loop),
    TryBlock,
    Guarded(Finally),
    FinallyBlock { pending: Tmp, returned: Option<Tmp> },
}

pub(super) struct Scope {
    pub(super) construct: Construct,
    span: Range<usize>,
    /// What the construct's instructions are to an exception, and the runs of them. The last run is still open.
    region: Option<(RegionKind, Vec<Range<u32>>)>,
}

struct Label<'a> {
    node: Node<'a>,
    target: Target,
    /// The innermost loop and `finally` block around it, which no `goto` may enter.
    in_loop: Option<Node<'a>>,
    in_finally: Option<Node<'a>>,
}

/// What one function's exits need to know.
#[derive(Default)]
pub(crate) struct Jumps<'a> {
    scopes: Vec<Scope>,
    /// Found when the first `goto` or label is met.
    labels: Option<HashMap<&'a [u8], Label<'a>>>,
}

impl<'a> Compiler<'a> {
    pub(super) fn enter_loop(&mut self, node: Node<'a>, looped: Loop) {
        self.open_scope(node.span(), Construct::Loop(looped), None);
    }

    pub(super) fn open_scope(&mut self, span: Range<usize>, construct: Construct, region: Option<RegionKind>) {
        let position = self.code.position();
        let region = region.map(|kind| (kind, std::iter::once(position..u32::MAX).collect()));
        self.function.jumps.scopes.push(Scope { construct, span, region });
    }

    pub(super) fn close_scope(&mut self) -> Option<Construct> {
        let scope = self.function.jumps.scopes.pop()?;
        if let Some((kind, runs)) = scope.region {
            let position = self.code.position();
            let regions =
                runs.into_iter().map(|run| Region { start: run.start, end: run.end.min(position), kind: kind.clone() });
            self.code.regions.extend(regions.filter(|region| region.start < region.end));
        }
        Some(scope.construct)
    }

    /// The temporaries that are live between statements.
    pub(super) fn held_temporaries(&self) -> Vec<Tmp> {
        self.function.jumps.scopes.iter().flat_map(|scope| scope.held()).flatten().collect()
    }

    /// Leaves scopes until `exit` is reached or a `finally` block takes over. `value` is what a `return` gives.
    pub(super) fn take_exit(&mut self, exit: Exit, mut value: Option<Operand>) {
        let depth = if let Exit::Jump { depth, .. } = exit { depth } else { 0 };
        let mut scopes = std::mem::take(&mut self.function.jumps.scopes);
        // Regions are cut only where they must be: before code that frees an outer temporary.
        let outermost_with_work =
            scopes[depth..].iter().position(Scope::needs_code_to_leave).map_or(scopes.len(), |index| depth + index);
        let mut left = scopes.len();
        let mut is_taken_over = false;
        while left > outermost_with_work && !is_taken_over {
            left -= 1;
            let scope = &mut scopes[left];
            if let Some(run) = scope.region.as_mut().and_then(|(_, runs)| runs.last_mut()) {
                run.end = self.code.position();
            }
            for held in scope.held().into_iter().flatten() {
                self.code.emit_on_side_path(I::Free { value: Operand::Tmp(held) });
            }
            if let Construct::Guarded(finally) = &mut scope.construct {
                self.enter_finally(finally, exit, value.take());
                is_taken_over = true;
            }
        }
        match (exit, value) {
            _ if is_taken_over => {}
            (Exit::Jump { target, .. }, _) => self.code.jump(target),
            (Exit::Return, value) => self.emit_return(value),
        }
        for (_, runs) in scopes[left..].iter_mut().filter_map(|scope| scope.region.as_mut()) {
            runs.push(self.code.position()..u32::MAX);
        }
        self.function.jumps.scopes = scopes;
    }

    fn enter_finally(&mut self, finally: &mut Finally, exit: Exit, value: Option<Operand>) {
        // Sharing a number only saves code, so the search is kept short.
        let recent = finally.exits.iter().enumerate().rev().take(8).find(|&(_, &known)| known == exit);
        let index = recent.map(|(index, _)| index).unwrap_or_else(|| {
            finally.exits.push(exit);
            finally.exits.len() - 1
        });
        match value {
            // A reference must stay one, which `Copy` would not let it.
            Some(value @ Operand::Tmp(_)) if self.function.returns_reference() => {
                self.code.emit(I::Duplicate { result: finally.returned, value: opline_bytecode::Borrowed(value) });
                self.code.emit_on_side_path(I::Free { value });
            }
            Some(value) => self.code.emit_on_side_path(I::Copy { result: finally.returned, value }),
            None => {}
        }
        let number = self.code.constant(Literal::Int(index as i64 + 1));
        self.code.emit(I::Copy { result: finally.pending, value: number });
        self.code.jump(if value.is_some() { finally.entry_with_value } else { finally.entry });
    }

    fn emit_return(&mut self, value: Option<Operand>) {
        let value = value.unwrap_or_else(|| self.code.constant(Literal::Null));
        let by_reference = self.function.returns_reference() && !self.function.flags.contains(FunctionFlags::GENERATOR);
        self.code.emit_on_side_path(if by_reference { I::ReturnRef { value } } else { I::Return { value } });
    }

    /// The return at the end of a function's body.
    pub(crate) fn implicit_return(&mut self) {
        let needs_value = self.function.checked_return_type().is_some_and(|mask| mask != TypeMask::VOID);
        if !self.code.is_reachable() {
        } else if needs_value {
            self.code.emit(I::MissingReturn {});
        } else {
            self.emit_return(None);
        }
    }

    pub(crate) fn return_statement(&mut self, node: Node<'a>, expression: Option<Node<'a>>) {
        let by_reference = self.function.returns_reference() && !self.function.flags.contains(FunctionFlags::GENERATOR);
        let mut value = match expression {
            Some(expression) if by_reference => self.returned_reference(expression),
            Some(expression) => self.value(expression),
            None => Value::NULL,
        };
        if let Some(mask) = self.function.checked_return_type() {
            self.check_return(node, mask, expression.map(|_| &value));
            let is_certain = mask == TypeMask::MIXED
                || matches!(&value, Value::Literal(literal) if mask.intersects(literal_type(literal)));
            if expression.is_some() && !is_certain {
                let unchecked = self.code.operand(value);
                value = self.code.produce(|result| I::VerifyReturn { result, value: unchecked }).into();
            }
        }
        let (temporary, value) = (value.tmp(), self.code.operand(value));
        self.take_exit(Exit::Return, Some(value));
        temporary.into_iter().for_each(|temporary| self.code.release(temporary));
    }

    fn check_return(&mut self, node: Node<'a>, mask: TypeMask, value: Option<&Value>) {
        let template = match value {
            _ if mask == TypeMask::NEVER => "A never-returning {} must not return",
            Some(Value::Literal(Literal::Null)) if mask == TypeMask::VOID => {
                "A void {} must not return a value (did you mean \"return;\" instead of \"return null;\"?)"
            }
            Some(_) if mask == TypeMask::VOID => "A void {} must not return a value",
            None if mask.contains(TypeMask::NULL) => {
                "A {} with return type must return a value (did you mean \"return null;\" instead of \"return;\"?)"
            }
            None if mask != TypeMask::VOID => "A {} with return type must return a value",
            _ => return,
        };
        self.error(Code::Return, node, template, &[if self.class.is_some() { b"method" } else { b"function" }]);
    }

    // break 2;    continue;
    pub(super) fn leave_loop(&mut self, node: Node<'a>, levels: Option<Node<'a>>, is_continue: bool) {
        let keyword: &[u8] = if is_continue { b"continue" } else { b"break" };
        let levels = match levels.map(Node::unparenthesized) {
            None => 1,
            Some(levels) if matches!(levels.token_kind(), T::Integer | T::Float | T::ConstantString) => match self
                .scalar(levels)
            {
                Literal::Int(levels @ 1..) => levels,
                _ => return self.error(Code::Jump, levels, "'{}' operator accepts only positive integers", &[keyword]),
            },
            Some(levels) => {
                return self.error(
                    Code::Jump,
                    levels,
                    "'{}' operator with non-integer operand is no longer supported",
                    &[keyword],
                );
            }
        };
        let scopes = self.function.jumps.scopes.iter().enumerate().rev();
        let mut loops =
            scopes.filter_map(
                |(index, scope)| {
                    if let Construct::Loop(looped) = scope.construct { Some((index, looped)) } else { None }
                },
            );
        if loops.clone().next().is_none() {
            return self.error(Code::Jump, node, "'{}' not in the 'loop' or 'switch' context", &[keyword]);
        }
        let Some((index, looped)) = loops.nth(levels as usize - 1) else {
            return self.error(Code::Jump, node, "Cannot '{}' {} levels", &[keyword, levels.to_string().as_bytes()]);
        };
        if is_continue && looped.is_switch {
            let number = if levels == 1 { String::new() } else { format!(" {levels}") };
            let mut message = format!("\"continue{number}\" targeting switch is equivalent to \"break{number}\"");
            if loops.next().is_some() {
                message += &format!(". Did you mean to use \"continue {}\"?", levels + 1);
            }
            self.raise(Severity::CompileWarning, Code::Jump, node, &message, &[]);
        }
        self.jump_out(node, if is_continue { looped.on_continue } else { looped.on_break }, index + 1);
    }

    fn jump_out(&mut self, node: Node<'a>, target: Target, depth: usize) {
        if self.function.jumps.scopes[depth..]
            .iter()
            .any(|scope| matches!(scope.construct, Construct::FinallyBlock { .. }))
        {
            self.error(Code::Jump, node, "jump out of a finally block is disallowed", &[]);
        }
        self.take_exit(Exit::Jump { target, depth }, None);
    }

    fn label(&mut self, name: Node<'a>) -> Option<&Label<'a>> {
        if self.function.jumps.labels.is_none() {
            let mut labels = HashMap::default();
            self.find_labels(self.function.body?, None, None, &mut labels);
            self.function.jumps.labels = Some(labels);
        }
        self.function.jumps.labels.as_ref()?.get(name.text())
    }

    fn find_labels(
        &mut self,
        node: Node<'a>,
        in_loop: Option<Node<'a>>,
        in_finally: Option<Node<'a>>,
        labels: &mut HashMap<&'a [u8], Label<'a>>,
    ) {
        let (in_loop, in_finally) = match node.kind() {
            Kind::Node(N::Label) => {
                let name = node.inner();
                labels.entry(name.text()).or_insert(Label {
                    node: name,
                    target: self.code.label(),
                    in_loop,
                    in_finally,
                });
                return;
            }
            Kind::Node(N::While | N::DoWhile | N::For | N::Foreach | N::Switch) => (Some(node), in_finally),
            Kind::Node(N::Finally) => (in_loop, Some(node)),
            Kind::Node(
                N::File
                | N::Namespace
                | N::Declare
                | N::Block
                | N::If
                | N::Branch
                | N::Else
                | N::Case
                | N::Try
                | N::Catch,
            ) => (in_loop, in_finally),
            _ => return,
        };
        node.operands().for_each(|child| self.find_labels(child, in_loop, in_finally, labels));
    }

    pub(super) fn goto_label(&mut self, name: Node<'a>) {
        match self.label(name) {
            Some(&Label { node, target, .. }) if node.start() == name.start() => self.code.bind(target),
            Some(&Label { node, .. }) => self.duplicate(name, node, "Label '{}' already defined", &[name.text()]),
            None => {}
        }
    }

    pub(super) fn goto(&mut self, name: Node<'a>) {
        let Some(&Label { node, target, in_loop, in_finally }) = self.label(name) else {
            return self.error(Code::Jump, name, "'goto' to undefined label '{}'", &[name.text()]);
        };
        let is_entered =
            |construct: Option<Node<'a>>| construct.is_some_and(|construct| !construct.span().contains(&name.start()));
        if is_entered(in_loop) {
            self.error(Code::Jump, name, "'goto' into loop or switch statement is disallowed", &[]);
        } else if is_entered(in_finally) {
            self.error(Code::Jump, name, "jump into a finally block is disallowed", &[]);
        }
        let depth = self.function.jumps.scopes.iter().take_while(|scope| scope.span.contains(&node.start())).count();
        self.jump_out(name, target, depth);
    }
}

impl Scope {
    fn held(&self) -> [Option<Tmp>; 2] {
        match self.construct {
            Construct::Loop(looped) => [looped.held, None],
            Construct::FinallyBlock { pending, returned } => [Some(pending), returned],
            Construct::TryBlock | Construct::Guarded(_) => [None, None],
        }
    }

    fn needs_code_to_leave(&self) -> bool {
        matches!(self.construct, Construct::Guarded(_)) || self.held()[0].is_some()
    }
}
