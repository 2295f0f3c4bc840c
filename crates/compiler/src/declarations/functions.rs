//! Functions and closures, and what methods and hooks share with them.

use foldhash::HashMap;
use opline_bytecode::{
    Capture, CaptureMode, Cv, FunctionDecl, FunctionFlags, FunctionId, Instruction as I, Modifiers, Text, TypeDecl,
    TypeMask,
};
use opline_syntax::ast::Function;
use opline_syntax::{Node, NodeKind as N, TokenKind as T};

use super::AttributeTarget;
use crate::compiler::Compiler;
use crate::emitter::{Emitter, Value};
use crate::expressions::is_variable;
use crate::names::{SymbolKind, is_superglobal};
use crate::report::Code;
use crate::statements::Jumps;

/// The function whose body is being compiled.
pub(crate) struct FunctionState<'a> {
    pub(crate) id: FunctionId,
    pub(crate) name: Text,
    pub(crate) flags: FunctionFlags,
    pub(crate) body: Option<Node<'a>>,
    /// Whether `$this` is sure to exist.
    pub(crate) has_this: bool,
    pub(crate) hook: Option<Hook<'a>>,
    pub(crate) jumps: Jumps<'a>,
    /// The static and captured variables, which may not repeat.
    pub(crate) statics: HashMap<&'a [u8], Node<'a>>,
    /// `$http_response_header` and its latest mention, until it is written. Reading it before that is deprecated.
    pub(crate) response_header: Option<(opline_bytecode::Base, Node<'a>)>,
    return_mask: Option<TypeMask>,
    /// What messages call a closure. A NUL byte stands for the file's path.
    closure_name: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(crate) struct Hook<'a> {
    pub(crate) property: &'a [u8],
    pub(crate) is_set: bool,
    pub(crate) uses_storage: bool,
}

impl<'a> FunctionState<'a> {
    pub(crate) fn new(id: FunctionId, body: Option<Node<'a>>) -> Self {
        Self {
            id,
            body,
            name: Text::default(),
            flags: FunctionFlags::empty(),
            has_this: false,
            hook: None,
            jumps: Jumps::default(),
            statics: HashMap::default(),
            response_header: None,
            return_mask: None,
            closure_name: Vec::new(),
        }
    }

    pub(crate) fn is_closure(&self) -> bool {
        self.flags.contains(FunctionFlags::CLOSURE)
    }

    pub(crate) fn returns_reference(&self) -> bool {
        self.flags.contains(FunctionFlags::RETURNS_REFERENCE)
    }

    /// The built-in part of the type that `return` must honour. A generator's type describes the generator.
    pub(crate) fn checked_return_type(&self) -> Option<TypeMask> {
        self.return_mask.filter(|_| !self.flags.contains(FunctionFlags::GENERATOR))
    }
}

/// A function between [`Compiler::begin_function`] and [`Compiler::end_function`].
pub(super) struct OpenFunction<'a> {
    pub(super) declaration: FunctionDecl,
    pub(super) syntax: Function<'a>,
    pub(super) node: Node<'a>,
    outer: Box<FunctionState<'a>>,
    outer_code: Box<Emitter>,
}

impl<'a> OpenFunction<'a> {
    /// The token that errors about the function as a whole point to.
    pub(super) fn head(&self) -> Node<'a> {
        self.syntax.name.or(self.syntax.keyword).unwrap_or(self.node)
    }
}

impl<'a> Compiler<'a> {
    pub(crate) fn reserve_function(&mut self) -> FunctionId {
        self.unit.outline.functions.push(FunctionDecl::default());
        self.unit.bodies.push(Default::default());
        FunctionId(self.unit.bodies.len() as u32 - 1)
    }

    pub(super) fn begin_function(&mut self, node: Node<'a>, name: Text, modifiers: Modifiers) -> Box<OpenFunction<'a>> {
        let syntax = node.function();
        let mut state = Box::new(FunctionState::new(self.reserve_function(), syntax.body));
        state.name = name.clone();
        state.flags.set(FunctionFlags::CLOSURE, node.is(N::Closure));
        state.flags.set(FunctionFlags::RETURNS_REFERENCE, syntax.returns_reference);
        state.flags.set(FunctionFlags::GENERATOR, syntax.body.is_some_and(Node::contains_yield));
        let start_line = syntax.keyword.or(syntax.name).unwrap_or(node).line();
        let outer = std::mem::replace(&mut self.function, state);
        let outer_code = std::mem::replace(&mut self.code, self.spare_emitters.pop().unwrap_or_default());
        self.code.line = start_line;
        let declaration = FunctionDecl { name, modifiers, start_line, ..FunctionDecl::default() };
        Box::new(OpenFunction { declaration, syntax, node, outer, outer_code })
    }

    /// Compiles the attributes, return type and parameters. `implied_return` applies if no type is written.
    pub(super) fn signature(
        &mut self,
        open: &mut OpenFunction<'a>,
        target: AttributeTarget,
        implied_return: Option<TypeDecl>,
    ) {
        let annotations = self.annotations(open.node, open.node, target);
        let return_type = open.syntax.return_type.map(|node| self.declared_type(node)).or(implied_return);
        self.function.return_mask = return_type.as_ref().map(|declared| declared.mask);
        if self.function.returns_reference() && self.function.return_mask == Some(TypeMask::VOID) {
            let name = self.function_display_name();
            self.deprecated(
                Code::Return,
                open.head(),
                "{}(): Returning by reference from a void function is deprecated",
                &[&name],
            );
        }
        self.check_no_discard(open.head(), &annotations, self.function.return_mask);
        if self.function.flags.contains(FunctionFlags::GENERATOR) {
            self.code.emit(I::CreateGenerator {});
        }
        open.declaration.annotations = annotations;
        open.declaration.return_type = return_type;
        self.parameters(open);
        self.code.line = open.declaration.start_line;
        self.check_generator_type(open);
    }

    fn check_generator_type(&mut self, open: &OpenFunction<'a>) {
        let Some(declared) =
            open.declaration.return_type.as_ref().filter(|_| self.function.flags.contains(FunctionFlags::GENERATOR))
        else {
            return;
        };
        let is_supertype = |class: &Text| {
            [&b"Traversable"[..], b"Iterator", b"Generator"].iter().any(|name| class.eq_ignore_ascii_case(name))
        };
        if !declared.mask.intersects(TypeMask::OBJECT | TypeMask::ITERABLE)
            && !declared.classes.iter().flatten().any(is_supertype)
        {
            let node = open.syntax.return_type.unwrap_or(open.head());
            self.error(
                Code::Return,
                node,
                "Generator return type must be a supertype of Generator, {} given",
                &[&self.type_text(declared)],
            );
        }
    }

    pub(super) fn function_body(&mut self, open: &OpenFunction<'a>) {
        let Some(body) = open.syntax.body else { return };
        let is_never = self.function.return_mask == Some(TypeMask::NEVER);
        match self.function.hook {
            _ if body.is(N::Block) => self.statement(body),
            Some(Hook { is_set: true, property, .. }) => {
                let value = self.operand(body);
                self.assign_own_property(property, value, false);
                self.function.hook.iter_mut().for_each(|hook| hook.uses_storage = true);
            }
            _ if is_never => self.effects(body),
            _ => self.return_statement(body, Some(body)),
        }
        self.code.line = open.node.end_line();
        self.implicit_return();
    }

    pub(super) fn end_function(&mut self, open: Box<OpenFunction<'a>>) -> FunctionId {
        let OpenFunction { mut declaration, node, outer, outer_code, .. } = *open;
        let state = std::mem::replace(&mut self.function, outer);
        let mut code = std::mem::replace(&mut self.code, outer_code);
        declaration.flags = state.flags;
        declaration.end_line = node.end_line();
        self.unit.outline.functions[state.id.0 as usize] = declaration;
        self.unit.bodies[state.id.0 as usize] = code.finish(self.tree.lines());
        self.spare_emitters.push(code);
        state.id
    }

    /// What messages call the current function.
    pub(super) fn function_display_name(&self) -> Vec<u8> {
        match &self.class {
            _ if self.function.is_closure() => self.function.closure_name.clone(),
            Some(class) => [class.display_name(), b"::", &self.function.name].concat(),
            None => self.function.name.to_vec(),
        }
    }

    pub(crate) fn function_declaration(&mut self, node: Node<'a>) -> FunctionId {
        let name = node.token(T::Identifier).unwrap_or(node);
        self.locate(node.token(T::Function).unwrap_or(node));
        let full_name = self.declare_symbol(SymbolKind::Function, name);
        if full_name.eq_ignore_ascii_case(b"__autoload") {
            self.error(
                Code::Name,
                name,
                "__autoload() is no longer supported, use spl_autoload_register() instead",
                &[],
            );
        } else if name.text().eq_ignore_ascii_case(b"assert") {
            self.error(
                Code::Name,
                name,
                "Defining a custom assert() function is not allowed, as the function has special semantics",
                &[],
            );
        }
        // A function declared in a method has no class.
        let class = self.class.take();
        let mut open = self.begin_function(node, full_name.into(), Modifiers::empty());
        self.signature(&mut open, AttributeTarget::Function, None);
        self.function_body(&open);
        self.class = class;
        self.end_function(open)
    }

    pub(crate) fn closure(&mut self, node: Node<'a>) -> Value {
        let function = self.closure_declaration(node);
        self.code.line = self.unit.outline.functions[function.0 as usize].start_line;
        let closure = self.code.produce(|result| I::MakeClosure { result, function });
        self.code.line = node.end_line();
        closure.into()
    }

    pub(crate) fn closure_declaration(&mut self, node: Node<'a>) -> FunctionId {
        let is_in_function = self.function.id != FunctionId::SCRIPT
            && self.class.as_ref().is_none_or(|class| class.declared_in != self.function.id);
        let place = match is_in_function {
            true if self.function.is_closure() => self.function_display_name(),
            true => [&self.function_display_name()[..], b"()"].concat(),
            false => vec![0],
        };
        let modifiers = if node.token(T::Static).is_some() { Modifiers::STATIC } else { Modifiers::empty() };
        let mut open = self.begin_function(node, Text::default(), modifiers);
        self.function.closure_name =
            [b"{closure:", &place[..], format!(":{}}}", open.declaration.start_line).as_bytes()].concat();
        open.declaration.enclosing = is_in_function.then_some(open.outer.id);
        self.signature(&mut open, AttributeTarget::Function, None);
        for capture in open.syntax.captures.into_iter().flat_map(Node::operands) {
            self.capture(&mut open, capture);
        }
        self.function_body(&open);
        let is_arrow = open.syntax.keyword.is_some_and(|keyword| keyword.token_kind() == T::Fn);
        let id = self.end_function(open);
        if is_arrow {
            self.capture_implicitly(id);
        }
        id
    }

    fn capture(&mut self, open: &mut OpenFunction<'a>, node: Node<'a>) {
        let (variable, by_reference) = node.capture();
        let name = &variable.text()[1..];
        let inner = self.code.variable(name);
        if is_variable(variable, b"this") {
            self.error(Code::Parameter, variable, "Cannot use $this as lexical variable", &[]);
        } else if is_superglobal(name) {
            self.error(Code::Parameter, variable, "Cannot use auto-global as lexical variable", &[]);
        } else if let Some(first) = self.function.statics.insert(name, variable) {
            self.duplicate(variable, first, "Cannot use variable ${} twice", &[name]);
        } else if (inner.0 as usize) < open.declaration.parameters.len() {
            self.error(Code::Parameter, variable, "Cannot use lexical variable ${} as a parameter name", &[name]);
        }
        let mode = if by_reference { CaptureMode::Reference } else { CaptureMode::Value };
        open.declaration.captures.push(Capture {
            name: name.into(),
            outer: open.outer_code.variable(name),
            inner,
            mode,
        });
    }

    /// An arrow function takes every variable that it mentions, but for its parameters.
    fn capture_implicitly(&mut self, id: FunctionId) {
        let declaration = &mut self.unit.outline.functions[id.0 as usize];
        let variables = self.unit.bodies[id.0 as usize].variables.iter().zip(0..).skip(declaration.parameters.len());
        declaration.captures.extend(variables.map(|(name, index)| Capture {
            name: name.clone(),
            outer: self.code.variable(name),
            inner: Cv(index),
            mode: CaptureMode::Implicit,
        }));
    }
}
