//! Methods, and the signatures that magic methods must have.

use opline_bytecode::{ClassKind, FunctionDecl, Modifiers as M, TypeMask as Mask};
use opline_diagnostics::Severity;
use opline_syntax::{Node, TokenKind as T};

use super::AttributeTarget;
use super::functions::OpenFunction;
use super::modifiers::{Modified, with_visibility};
use super::types::{builtin, expanded_mask};
use crate::compiler::Compiler;
use crate::names::lowercase;
use crate::report::Code;

/// What PHP asks of one magic method.
struct MagicRule {
    /// The type that each parameter must accept, if their number is fixed.
    parameters: Option<&'static [Mask]>,
    /// What a written return type must stay within. Empty if there may be none.
    returns: Mask,
    is_static: bool,
    must_be_public: bool,
    is_allowed_in_enum: bool,
}

fn magic_rule(name: &[u8]) -> Option<MagicRule> {
    const ANY: Mask = Mask::all();
    let (parameters, returns): (Option<&[Mask]>, Mask) = match name {
        b"__construct" => (None, Mask::empty()),
        b"__destruct" => (Some(&[]), Mask::empty()),
        b"__clone" | b"__wakeup" => (Some(&[]), Mask::VOID),
        b"__get" => (Some(&[Mask::STRING]), ANY),
        b"__set" => (Some(&[Mask::STRING, ANY]), Mask::VOID),
        b"__unset" => (Some(&[Mask::STRING]), Mask::VOID),
        b"__isset" => (Some(&[Mask::STRING]), Mask::BOOL),
        b"__call" | b"__callstatic" => (Some(&[Mask::STRING, Mask::ARRAY]), ANY),
        b"__tostring" => (Some(&[]), Mask::STRING),
        b"__debuginfo" => (Some(&[]), Mask::ARRAY | Mask::NULL),
        b"__serialize" | b"__sleep" => (Some(&[]), Mask::ARRAY),
        b"__unserialize" => (Some(&[Mask::ARRAY]), Mask::VOID),
        b"__set_state" => (Some(&[Mask::ARRAY]), Mask::OBJECT),
        b"__invoke" => (None, ANY),
        _ => return None,
    };
    Some(MagicRule {
        parameters,
        returns,
        is_static: matches!(name, b"__callstatic" | b"__set_state"),
        must_be_public: !matches!(name, b"__construct" | b"__destruct" | b"__clone"),
        is_allowed_in_enum: matches!(name, b"__call" | b"__callstatic" | b"__invoke"),
    })
}

impl<'a> Compiler<'a> {
    pub(super) fn method(&mut self, node: Node<'a>) {
        let modifiers = with_visibility(self.modifiers(node, Modified::Method));
        let name = node.token(T::Identifier).unwrap_or(node);
        let key = lowercase(name.text());
        let mut open = self.begin_function(node, name.text().into(), modifiers);
        self.function.has_this = !modifiers.contains(M::STATIC);
        self.check_method_modifiers(&mut open, name);
        if let Some(first) = self.current_class().methods.insert(key.to_vec(), name) {
            self.duplicate_member(name, first, "Cannot redeclare {}::{}()");
        }
        self.signature(&mut open, AttributeTarget::Method, (&key[..] == b"__tostring").then(|| builtin(Mask::STRING)));
        if let Some(rule) = magic_rule(&key) {
            self.check_magic_method(name, &open.declaration, &rule);
        }
        self.function_body(&open);
        let id = self.end_function(open);
        self.current_class().declaration.methods.push(id);
    }

    fn check_method_modifiers(&mut self, open: &mut OpenFunction<'a>, name: Node<'a>) {
        let modifiers = open.declaration.modifiers;
        if modifiers.contains(M::PRIVATE | M::FINAL) && !name.text().eq_ignore_ascii_case(b"__construct") {
            self.warning(
                Code::Modifier,
                name,
                "Private methods cannot be final as they are never overridden by other classes",
                &[],
            );
        }
        let class = &self.current_class().declaration;
        let (is_abstract, has_body) = (modifiers.contains(M::ABSTRACT), open.syntax.body.is_some());
        if class.kind == ClassKind::Interface {
            open.declaration.modifiers |= M::ABSTRACT;
        }
        let template = match class.kind {
            ClassKind::Interface if !modifiers.contains(M::PUBLIC) => {
                "Access type for interface method {}::{}() must be public"
            }
            ClassKind::Interface if modifiers.contains(M::FINAL) => "Interface method {}::{}() must not be final",
            ClassKind::Interface if is_abstract => "Interface method {}::{}() must not be abstract",
            ClassKind::Interface if has_body => "Interface function {}::{}() cannot contain body",
            ClassKind::Interface => return,
            ClassKind::Enum if is_abstract => "Enum method {}::{}() must not be abstract",
            ClassKind::Class if is_abstract && class.name.is_empty() => {
                return self.error(
                    Code::Modifier,
                    name,
                    "Anonymous class method {}() must not be abstract",
                    &[name.text()],
                );
            }
            ClassKind::Class if is_abstract && !class.modifiers.contains(M::ABSTRACT) => {
                "Class {} declares abstract method {}() and must therefore be declared abstract"
            }
            ClassKind::Class if modifiers.contains(M::ABSTRACT | M::PRIVATE) => {
                "Abstract function {}::{}() cannot be declared private"
            }
            _ if is_abstract && has_body => "Abstract function {}::{}() cannot contain body",
            _ if !is_abstract && !has_body => "Non-abstract method {}::{}() must contain body",
            _ => return,
        };
        self.class_error(Code::Modifier, name, template, &[name.text()]);
    }

    fn check_magic_method(&mut self, node: Node<'a>, method: &FunctionDecl, rule: &MagicRule) {
        let name = node.text();
        let fixed = method.parameters.iter().filter(|parameter| !parameter.variadic);
        let problem = match rule.parameters.map(<[Mask]>::len) {
            Some(0) if fixed.clone().count() != 0 => Some("cannot take arguments"),
            Some(1) if fixed.clone().count() != 1 => Some("must take exactly 1 argument"),
            Some(2) if fixed.clone().count() != 2 => Some("must take exactly 2 arguments"),
            Some(1..) if method.parameters.iter().any(|parameter| parameter.by_reference) => {
                Some("cannot take arguments by reference")
            }
            _ if method.modifiers.contains(M::STATIC) == rule.is_static => None,
            _ => Some(if rule.is_static { "must be static" } else { "cannot be static" }),
        };
        if let Some(problem) = problem {
            return self.class_error(Code::MagicMethod, node, "Method {}::{}() {}", &[name, problem.as_bytes()]);
        }
        if rule.must_be_public && !method.modifiers.contains(M::PUBLIC) {
            let template = "The magic method {}() must have public visibility";
            self.raise(Severity::Warning, Code::MagicMethod, node, template, &[&self.function_display_name()]);
        }
        for ((parameter, &needed), number) in fixed.zip(rule.parameters.unwrap_or_default()).zip(1..) {
            if needed != Mask::all()
                && parameter
                    .declared_type
                    .as_ref()
                    .is_some_and(|declared| !expanded_mask(declared.mask).intersects(needed))
            {
                let template = format!("{{}}::{{}}(): Parameter #{number} (${{}}) must be of type {{}} when declared");
                self.class_error(
                    Code::MagicMethod,
                    node,
                    &template,
                    &[name, &parameter.name, &self.type_text(&builtin(needed))],
                );
            }
        }
        if let Some(declared) = &method.return_type {
            let has_classes = !declared.classes.is_empty() || declared.mask.contains(Mask::STATIC);
            let mask =
                (declared.mask - Mask::STATIC - Mask::NEVER) | if has_classes { Mask::OBJECT } else { Mask::empty() };
            if rule.returns.is_empty() {
                self.class_error(Code::MagicMethod, node, "Method {}::{}() cannot declare a return type", &[name]);
            } else if !rule.returns.contains(mask) {
                self.class_error(
                    Code::MagicMethod,
                    node,
                    "{}::{}(): Return type must be {} when declared",
                    &[name, &self.type_text(&builtin(rule.returns))],
                );
            }
        }
        let class = &self.current_class().declaration;
        if class.kind == ClassKind::Enum && !rule.is_allowed_in_enum {
            let line = class.start_line;
            self.code.line = line;
            self.class_error(Code::MagicMethod, node, "Enum {} cannot include magic method {}", &[name]);
        }
    }
}
