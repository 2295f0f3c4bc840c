//! Calls, their arguments, `new` and `|>`.

use opline_bytecode::{Base, ClassRef, Instruction as I, Intrinsic, Name, ResultOnJump};
use opline_syntax::ast::{Argument, Expression as E, Operations, Suffix};
use opline_syntax::{Node, NodeKind as N, TokenKind as T};

use super::assignments::has_references;
use super::chains::{Chain, Purpose};
use super::places::{Root, Shape, shape};
use crate::compiler::Compiler;
use crate::emitter::Value;
use crate::export;
use crate::names::{SymbolKind, last_segment, lowercase};
use crate::report::Code;

/// What kinds of argument a list has had so far.
#[derive(Default)]
pub(crate) struct ArgumentOrder {
    has_named: bool,
    has_spread: bool,
}

impl<'a> Compiler<'a> {
    pub(super) fn function_call(&mut self, callee: Node<'a>, arguments: Node<'a>, purpose: Purpose) -> Root {
        let (resolved, fallback) = self.names.resolve(SymbolKind::Function, callee);
        let is_assertion = if fallback { last_segment(&resolved) } else { &resolved }.eq_ignore_ascii_case(b"assert");
        let name = self.code.name(&resolved);
        if is_assertion && !arguments.is_callable_conversion() {
            return self.assertion(callee, I::InitFunction { name, fallback }, arguments);
        }
        self.code.emit(I::InitFunction { name, fallback });
        let is_operator = purpose == Purpose::Refer && self.is_intrinsic_operator(callee, arguments);
        match self.finish_call(Some(arguments), if is_operator { Purpose::Read } else { purpose }, callee.line()) {
            Root::Result(value) if is_operator => Root::Intrinsic(value),
            root => root,
        }
    }

    pub(super) fn is_intrinsic_operator(&self, callee: Node<'a>, arguments: Node<'a>) -> bool {
        let (name, fallback) = self.names.resolve(SymbolKind::Function, callee);
        !fallback
            && Intrinsic::of(&lowercase(&name), arguments.operands().count()) == Some(Intrinsic::Operator)
            && arguments.operands().map(Node::argument).all(|argument| !argument.is_spread && argument.name.is_none())
    }

    /// `assert($a)` gets its own text as a description, and is skipped whole when assertions are off.
    fn assertion(&mut self, callee: Node<'a>, init: I, arguments: Node<'a>) -> Root {
        let end = self.code.label();
        let result = self.code.produce(|result| I::SkipAssertion { result: ResultOnJump(result), target: end });
        self.code.emit(init);
        let order = self.arguments(arguments);
        if arguments.operands().count() == 1 {
            if order.has_spread {
                self.error(Code::Call, arguments, "Cannot use positional argument after argument unpacking", &[]);
            }
            let value = self.code.name_operand(&export::assertion(arguments));
            let name = order.has_named.then(|| self.code.name(b"description"));
            self.code.emit(I::SendValue { value, name });
        }
        self.locate(callee);
        self.code.emit(I::Call { result: Some(result), keep_reference: false });
        self.code.bind(end);
        Root::Result(result.into())
    }

    /// Sends the arguments of the call that has just begun, and makes it on `line`.
    pub(super) fn finish_call(&mut self, arguments: Option<Node<'a>>, purpose: Purpose, line: u32) -> Root {
        match arguments {
            Some(arguments) if arguments.is_callable_conversion() => {
                match self.piped.take_if(|(place, _)| *place == arguments.start()) {
                    Some((_, value)) => self.send_value(value, None),
                    None => return Root::Value(self.code.produce(|result| I::CallToClosure { result }).into()),
                }
            }
            Some(arguments) => drop(self.arguments(arguments)),
            None => {}
        }
        let last_line = std::mem::replace(&mut self.code.line, line);
        let result = self.code.temporary_if(purpose != Purpose::Discard);
        self.code.emit(I::Call { result, keep_reference: purpose == Purpose::Refer });
        self.code.line = last_line;
        Root::Result(result.into())
    }

    pub(crate) fn check_argument_order(&mut self, order: &mut ArgumentOrder, node: Node<'a>, argument: Argument<'a>) {
        let is_positional = !argument.is_spread && argument.name.is_none();
        if argument.is_spread && order.has_named {
            self.error(Code::Call, node, "Cannot use argument unpacking after named arguments", &[]);
        } else if is_positional && order.has_spread {
            self.error(Code::Call, node, "Cannot use positional argument after argument unpacking", &[]);
        } else if is_positional && order.has_named {
            self.error(Code::Call, node, "Cannot use positional argument after named argument", &[]);
        }
        order.has_spread |= argument.is_spread;
        order.has_named |= argument.name.is_some();
    }

    fn arguments(&mut self, arguments: Node<'a>) -> ArgumentOrder {
        let mut order = ArgumentOrder::default();
        let mut first_line = None;
        for node in arguments.operands() {
            let list_line = *first_line.get_or_insert_with(|| node.line());
            let argument = node.argument();
            self.check_argument_order(&mut order, node, argument);
            if argument.is_spread {
                let source = self.operand(argument.value);
                self.code.emit(I::SendUnpack { source });
            } else {
                let name = argument.name.map(|name| self.code.name(name.text()));
                self.send(argument.value, name, list_line);
            }
        }
        order
    }

    fn send_value(&mut self, value: Value, name: Option<Name>) {
        let value = self.code.operand(value);
        self.code.emit(I::SendValue { value, name });
    }

    /// PHP sends every plain variable on `list_line`, where the arguments begin.
    fn send(&mut self, node: Node<'a>, name: Option<Name>, list_line: u32) {
        if node.token_kind() == T::ConstantString || node.token_kind() == T::Integer {
            let value = self.value(node);
            return self.send_value(value, name);
        }
        if let E::Assignment { target, by_reference: true, .. } = node.unparenthesized().expression()
            && target.token_kind() == T::Variable
        {
            self.effects(node);
            return self.send(target, name, list_line);
        }
        if let E::Assignment { target, value, .. } = node.unparenthesized().expression()
            && has_references(target)
        {
            let value = self.destructure_by_reference(target, value);
            return self.code.emit(I::SendResult { value, name });
        }
        let shape = shape(node);
        let is_nullsafe = matches!(shape, Shape::NullsafeVariable | Shape::NullsafeCall);
        let mut path = self.walk(node, if is_nullsafe { Purpose::Read } else { Purpose::Refer });
        if let Root::Fresh(value) = &path.root {
            path.root = Root::Result(value.clone());
        }
        let instruction = match path.root {
            Root::Variable(base @ Base::Cv(variable), _) if path.steps.is_empty() => {
                self.note_read(base);
                self.code.line = list_line;
                I::SendVariable { variable, name }
            }
            Root::Variable(..) | Root::Result(_) if shape == Shape::Variable => {
                I::SendPlace { place: Box::new(self.place(path)), name }
            }
            Root::Result(_) if shape != Shape::NullsafeVariable => {
                let value = self.fetch_for_reading(&mut path);
                I::SendResult { value: self.code.operand(value), name }
            }
            _ => {
                let value = self.fetch_for_reading(&mut path);
                return self.send_value(value, name);
            }
        };
        self.code.emit(instruction);
    }

    fn result_of(root: Root) -> Value {
        match root {
            Root::Result(value) | Root::Fresh(value) | Root::Intrinsic(value) | Root::Value(value) => value,
            Root::Variable(..) | Root::Globals => Value::NULL,
        }
    }

    pub(super) fn new_object(&mut self, class: Node<'a>, arguments: Option<Node<'a>>) -> Value {
        let line = if class.is(N::Class) { class.class().keyword.line() } else { class.line() };
        let class = if class.is(N::Class) {
            ClassRef::Anonymous(self.class_declaration(class, false))
        } else {
            self.class_reference(class)
        };
        if let Some(arguments) = arguments.filter(|arguments| arguments.is_callable_conversion()) {
            self.error(Code::Call, arguments, "Cannot create Closure for new expression", &[]);
        }
        self.code.line = line;
        self.code.emit(I::InitNew { class });
        Self::result_of(self.finish_call(arguments, Purpose::Read, line))
    }

    // exit(1)    clone($a, $b)
    pub(super) fn keyword_call(&mut self, keyword: T, arguments: Option<Node<'a>>) -> Value {
        let name = self.code.name(keyword.spelling().as_bytes());
        self.code.emit(I::InitFunction { name, fallback: false });
        Self::result_of(self.finish_call(arguments, Purpose::Read, self.code.line))
    }

    // $a |> f(...) |> $g
    pub(super) fn pipe(&mut self, first: Node<'a>, rest: Operations<'a>, is_used: bool) -> Value {
        let mut value = self.value(first);
        let mut stages = rest.peekable();
        while let Some((_, callee)) = stages.next() {
            let purpose = if is_used || stages.peek().is_some() { Purpose::Read } else { Purpose::Discard };
            let input = self.code.snapshot(value);
            if callee.is(N::Closure) && callee.token(T::Fn).is_some() {
                self.error(
                    Code::Expression,
                    callee,
                    "Arrow functions on the right hand side of |> must be parenthesized",
                    &[],
                );
            }
            value = if let Some(placeholder) = callable_placeholder(callee) {
                let outer = self.piped.replace((placeholder.start(), input));
                let result = self.read_chain(callee, purpose);
                self.piped = outer;
                result
            } else {
                let line = callee.line();
                let callee = self.operand(callee);
                self.code.emit(I::InitDynamic { callee });
                self.send_value(input, None);
                Self::result_of(self.finish_call(None, purpose, line))
            };
        }
        value
    }

    /// Begins `parent::$property::get(…)`, if that is what these are.
    pub(super) fn begin_parent_hook_call(&mut self, class: Node<'a>, property: Node<'a>, call: Node<'a>) -> bool {
        if !property.is(N::StaticProperty) {
            return false;
        }
        let (variable, Suffix::StaticCall { name, arguments }) = (property.inner(), call.suffix()) else {
            return false;
        };
        let set = name.text().eq_ignore_ascii_case(b"set");
        let is_hook_call = class.text().eq_ignore_ascii_case(b"parent")
            && variable.token_kind() == T::Variable
            && (set || name.text().eq_ignore_ascii_case(b"get"))
            // `(parent::$a)::get()` calls a method of the property's value.
            && !self.tree.root().text()[property.span().end..call.start()].contains(&b')');
        if !is_hook_call {
            return false;
        }
        let (property, hook) = (&variable.text()[1..], name.text());
        match self.function.hook {
            _ if self.class.is_none() => {
                self.error(Code::Name, class, "Cannot use \"parent\" when no class scope is active", &[])
            }
            _ if arguments.is_callable_conversion() => {
                self.error(Code::Call, call, "Cannot create Closure for parent property hook call", &[])
            }
            None => self.error(
                Code::Property,
                call,
                "Must not use parent::${}::{}() outside a property hook",
                &[property, hook],
            ),
            Some(current) if current.property != property => {
                self.error(
                    Code::Property,
                    call,
                    "Must not use parent::${}::{}() in a different property (${})",
                    &[property, hook, current.property],
                );
            }
            Some(current) if current.is_set != set => {
                let template = "Must not use parent::${}::{}() in a different property hook ({})";
                self.error(
                    Code::Property,
                    call,
                    template,
                    &[property, hook, if current.is_set { b"set" } else { b"get" }],
                );
            }
            Some(_) => {}
        }
        let property = self.code.name(property);
        self.code.emit(I::InitParentHook { property, set });
        true
    }
}

/// The `(...)` at the end of `f(...)` or `$a->m(...)`.
fn callable_placeholder(callee: Node<'_>) -> Option<Node<'_>> {
    let last = *Chain::of(callee).suffixes.last()?;
    let arguments = if last.is(N::Arguments) { last } else { last.child(N::Arguments)? };
    arguments.is_callable_conversion().then_some(arguments)
}
