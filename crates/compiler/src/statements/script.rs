//! The top level of a file: namespaces, imports, `declare` and global constants.

use opline_bytecode::{ConstantDecl, ConstantId, FunctionId, Instruction as I, Literal};
use opline_diagnostics::Severity;
use opline_syntax::ast::Statement as S;
use opline_syntax::{Node, NodeKind as N, TokenKind as T};

use crate::compiler::Compiler;
use crate::constant_expression::Context;
use crate::declarations::AttributeTarget;
use crate::names::{Names, SymbolKind, is_reserved_class_name, last_segment, lowercase, special_constant};
use crate::report::Code;

#[derive(Default)]
pub(crate) struct FileState {
    pub(super) tick_period: u32,
    /// Whether the file's namespaces have braces, once it has had one.
    namespaces_are_braced: Option<bool>,
    is_in_braced_namespace: bool,
    /// The offsets of the `declare` statements that open the file.
    leading_declares: Vec<usize>,
}

/// A statement with a syntax error may have been one.
fn is_declare(statement: &Node<'_>) -> bool {
    statement.is(N::Declare) || statement.is(N::Error)
}

impl<'a> Compiler<'a> {
    pub(crate) fn script(&mut self, is_eval: bool) {
        let root = self.tree.root();
        self.reserve_function();
        self.file.leading_declares = root.operands().take_while(is_declare).map(Node::start).collect();
        if let Some(S::HaltCompiler(offset)) = root.operands().last().map(Node::statement) {
            self.unit.outline.halt_offset = Some(offset as u64);
        }
        root.operands().for_each(|statement| self.top_statement(statement));
        let end_line = self.tree.lines().line(root.span().end);
        self.code.line = end_line;
        let value = self.code.constant(if is_eval { Literal::Null } else { Literal::Int(1) });
        self.code.emit(I::Return { value });
        let script = &mut self.unit.outline.functions[FunctionId::SCRIPT.0 as usize];
        (script.start_line, script.end_line, script.flags) = (1, end_line, self.function.flags);
        self.unit.bodies[FunctionId::SCRIPT.0 as usize] = self.code.finish(self.tree.lines());
    }

    /// Functions and classes that are declared here, even inside plain braces, are hoisted.
    fn top_statement(&mut self, node: Node<'a>) {
        self.report.is_muted = false;
        match node.statement() {
            S::Block(statements) => return statements.for_each(|statement| self.top_statement(statement)),
            S::Function => {
                let function = self.function_declaration(node);
                self.unit.outline.hoisted_functions.push(function);
            }
            S::Class => self.class_statement(node, true),
            S::Empty | S::Error | S::HaltCompiler(_) => return,
            S::Namespace { .. } => return self.statement(node),
            _ => self.statement(node),
        }
        if self.file.namespaces_are_braced == Some(true) && !self.file.is_in_braced_namespace {
            self.error(Code::Namespace, node, "No code may exist outside of namespace {}", &[b"{}"]);
        }
    }

    /// Whether `node` is at the top of the file, after nothing but `declare`.
    fn is_first_statement(&self, node: Node<'a>) -> bool {
        self.file.leading_declares.binary_search(&node.start()).is_ok()
    }

    /// Before the first namespace, empty statements are allowed too.
    fn has_code_before(&self, node: Node<'a>) -> bool {
        let mut earlier = self.tree.root().operands().take_while(|statement| statement.start() < node.start());
        earlier.any(|statement| !is_declare(&statement) && !statement.is(N::EmptyStatement))
    }

    pub(super) fn namespace(&mut self, node: Node<'a>, name: Option<Node<'a>>, body: Option<Node<'a>>) {
        let keyword = node.children().next().unwrap_or(node);
        let message = match self.file.namespaces_are_braced.replace(body.is_some()) {
            Some(are_braced) if are_braced != body.is_some() => {
                "Cannot mix bracketed namespace declarations with unbracketed namespace declarations"
            }
            _ if self.file.is_in_braced_namespace => "Namespace declarations cannot be nested",
            None if self.has_code_before(node) => {
                "Namespace declaration statement has to be the very first statement or after any declare call in the script"
            }
            _ => "",
        };
        if !message.is_empty() {
            self.error(Code::Namespace, keyword, message, &[]);
        }
        if let Some(name) = name.filter(|name| name.text().eq_ignore_ascii_case(b"namespace")) {
            self.error(Code::Namespace, name, "Cannot use '{}' as namespace name", &[name.text()]);
        }
        self.names = Names { namespace: name.map(Node::text).unwrap_or_default().into(), ..Names::default() };
        if let Some(body) = body {
            self.file.is_in_braced_namespace = true;
            self.top_statement(body);
            self.file.is_in_braced_namespace = false;
            self.names = Names::default();
        }
    }

    pub(super) fn imports(&mut self, node: Node<'a>, keyword: Option<T>, group_prefix: Option<Node<'a>>) {
        for item in node.operands().filter(|item| item.is(N::UseItem)) {
            let import = item.import();
            let (kind, word): (_, &[u8]) = match keyword.or(import.keyword) {
                Some(T::Function) => (SymbolKind::Function, b" function"),
                Some(_) => (SymbolKind::Constant, b" const"),
                None => (SymbolKind::Class, b""),
            };
            let written = group_prefix.map_or_else(
                || import.name.text().to_vec(),
                |prefix| [prefix.text(), b"\\", import.name.text()].concat(),
            );
            let name = written.strip_prefix(b"\\").unwrap_or(&written);
            let alias = import.alias.map_or(last_segment(name), Node::text);
            if import.alias.is_none() && alias == name && self.names.namespace.is_empty() {
                self.raise(
                    Severity::Warning,
                    Code::Namespace,
                    item,
                    "The use statement with non-compound name '{}' has no effect",
                    &[name],
                );
            }
            if kind == SymbolKind::Class && is_reserved_class_name(alias) {
                self.error(
                    Code::Name,
                    item,
                    "Cannot use {} as {} because '{}' is a special class name",
                    &[name, alias, alias],
                );
            }
            let key = kind.key(alias).to_vec();
            let hides_declaration = self.names.declared[kind as usize].contains(&key)
                && !self.names.in_namespace(alias).eq_ignore_ascii_case(name);
            if self.names.imports[kind as usize].insert(key, name.into()).is_some() || hides_declaration {
                self.error(
                    Code::Duplicate,
                    item,
                    "Cannot use{} {} as {} because the name is already in use",
                    &[word, name, alias],
                );
            }
        }
    }

    /// Notes a declared class, function or constant, and gives its full name.
    pub(crate) fn declare_symbol(&mut self, kind: SymbolKind, name: Node<'a>) -> Vec<u8> {
        let full_name = self.names.in_namespace(name.text()).into_owned();
        if self.names.import(kind, name.text()).is_some_and(|import| kind.key(import) != kind.key(&full_name)) {
            let template = match kind {
                SymbolKind::Class => "Cannot redeclare class {} (previously declared as local import)",
                SymbolKind::Function => "Cannot redeclare function {}() (previously declared as local import)",
                SymbolKind::Constant => "Cannot declare const {} because the name is already in use",
            };
            self.error(Code::Duplicate, name, template, &[&full_name]);
        }
        self.names.declared[kind as usize].insert(kind.key(name.text()).to_vec());
        full_name
    }

    pub(super) fn global_constants(&mut self, node: Node<'a>) {
        let items = node.declaration().items;
        if node.attributes().next().is_some() && items.clone().count() > 1 {
            self.error(Code::Attribute, node, "Cannot apply attributes to multiple constants at once", &[]);
        }
        for item in items {
            let initializer = item.initializer();
            let value = self.constant_expression(initializer.value.unwrap_or(item), Context::AllowsObjects);
            if special_constant(initializer.name.text()).is_some() {
                self.error(Code::Name, initializer.name, "Cannot redeclare constant '{}'", &[initializer.name.text()]);
            }
            let name = self.declare_symbol(SymbolKind::Constant, initializer.name).into();
            let annotations = self.annotations(node, item, AttributeTarget::Constant);
            let constant = ConstantId(self.unit.outline.constants.len() as u32);
            self.unit.outline.constants.push(ConstantDecl { name, value, annotations });
            self.code.emit(I::DeclareConstant { constant });
        }
    }

    pub(super) fn declare(&mut self, node: Node<'a>, body: Option<Node<'a>>) {
        let outer_tick_period = self.file.tick_period;
        for directive in node.operands().filter(|directive| directive.is(N::Initializer)) {
            self.directive(node, directive, body.is_some());
        }
        if let Some(body) = body {
            self.statement(body);
            self.file.tick_period = outer_tick_period;
        }
    }

    fn directive(&mut self, statement: Node<'a>, node: Node<'a>, has_body: bool) {
        let directive = node.initializer();
        let (name, value) = (directive.name.text(), directive.value.unwrap_or(node).unparenthesized());
        if !matches!(value.token_kind(), T::Integer | T::Float | T::ConstantString) {
            if name.eq_ignore_ascii_case(b"encoding") {
                self.raise(Severity::CompileError, Code::Declare, value, "Encoding must be a literal", &[]);
            }
            return self.error(Code::Declare, value, "declare({}) value must be a literal", &[name]);
        }
        let message = match (&lowercase(name)[..], self.scalar(value)) {
            (b"ticks", period) => {
                let period = match period {
                    Literal::Int(period) => period,
                    Literal::Float(bits) => opline_scalar::float_to_int(f64::from_bits(bits)),
                    Literal::String(text) => opline_scalar::string_to_int(&text),
                    _ => 0,
                };
                return self.file.tick_period = period as u32;
            }
            (b"encoding", _) => {
                self.warning(
                    Code::Declare,
                    node,
                    "declare(encoding=...) ignored because Zend multibyte feature is turned off by settings",
                    &[],
                );
                if self.is_first_statement(statement) {
                    return;
                }
                "Encoding declaration pragma must be the very first statement in the script"
            }
            (b"strict_types", _) if !self.is_first_statement(statement) => {
                "strict_types declaration must be the very first statement in the script"
            }
            (b"strict_types", _) if has_body => "strict_types declaration must not use block mode",
            (b"strict_types", Literal::Int(setting @ (0 | 1))) => {
                return self.unit.outline.strict_types |= setting == 1;
            }
            (b"strict_types", _) => "strict_types declaration must have 0 or 1 as its value",
            _ => return self.warning(Code::Declare, node, "Unsupported declare '{}'", &[name]),
        };
        self.error(Code::Declare, node, message, &[]);
    }
}
