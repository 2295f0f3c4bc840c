//! Class constants and the cases of enums.

use opline_bytecode::{ClassConstantDecl, ClassKind, ConstExpr, Literal, Modifiers, TypeMask};
use opline_syntax::Node;
use opline_syntax::ast::Declaration;

use super::AttributeTarget;
use super::modifiers::{Modified, with_visibility};
use super::types::fit_default;
use crate::compiler::Compiler;
use crate::constant_expression::Context;
use crate::fold;
use crate::report::Code;

/// A longer string is fetched, so that using one many times does not multiply the unit's size.
const LONGEST_INLINED_STRING: usize = 256;

impl<'a> Compiler<'a> {
    /// The value of `self::NAME`, if it has been declared as a small literal whose use can have no effect.
    pub(crate) fn own_constant(&self, name: &[u8]) -> Option<Literal> {
        let class = self.class.as_ref().filter(|_| self.is_class_scope_known())?;
        let constant = &class.declaration.constants[class.constants.get(name)?.1];
        match &constant.value {
            _ if constant.is_enum_case || !constant.annotations.attributes.is_empty() => None,
            Some(ConstExpr::Literal(Literal::String(text))) if text.len() > LONGEST_INLINED_STRING => None,
            Some(ConstExpr::Literal(literal)) if !fold::is_array(literal) => Some(literal.clone()),
            _ => None,
        }
    }

    pub(super) fn class_constants(&mut self, node: Node<'a>, constants: Declaration<'a>) {
        let modifiers = with_visibility(self.modifiers(node, Modified::Constant));
        self.locate(constants.items.clone().next().unwrap_or(node));
        let declared_type = constants.declared_type.map(|declared| self.declared_type(declared));
        for item in constants.items {
            let initializer = item.initializer();
            let name = initializer.name;
            if let Some(declared) = declared_type
                .as_ref()
                .filter(|declared| declared.mask.intersects(TypeMask::VOID | TypeMask::NEVER | TypeMask::CALLABLE))
            {
                self.class_error(
                    Code::Type,
                    name,
                    "Class constant {}::{} cannot have type {}",
                    &[name.text(), &self.type_text(declared)],
                );
            }
            if modifiers.contains(Modifiers::PRIVATE | Modifiers::FINAL) {
                self.class_error(
                    Code::Modifier,
                    name,
                    "Private constant {}::{} cannot be final as it is not visible to other classes",
                    &[name.text()],
                );
            }
            let mut value = self.constant_expression(initializer.value.unwrap_or(item), Context::ClassMember);
            if let Some(declared) = &declared_type
                && let Err(given) = fit_default(declared, &mut value)
            {
                let template = format!("Cannot use {given} as value for class constant {{}}::{{}} of type {{}}");
                self.class_error(Code::Type, item, &template, &[name.text(), &self.type_text(declared)]);
            }
            if self.current_class().declaration.kind == ClassKind::Interface && !modifiers.contains(Modifiers::PUBLIC) {
                self.class_error(
                    Code::Modifier,
                    name,
                    "Access type for interface constant {}::{} must be public",
                    &[name.text()],
                );
            }
            let annotations = self.annotations(node, item, AttributeTarget::ClassConstant);
            let (declared_type, value) = (declared_type.clone(), Some(value));
            self.add_constant(
                name,
                ClassConstantDecl {
                    name: name.text().into(),
                    modifiers,
                    declared_type,
                    is_enum_case: false,
                    value,
                    line: name.line(),
                    annotations,
                },
            );
        }
    }

    pub(super) fn enum_case(&mut self, node: Node<'a>, name: Node<'a>, value: Option<Node<'a>>) {
        self.locate(name);
        let class = &self.current_class().declaration;
        let problem = match (class.backing_type, value) {
            _ if class.kind != ClassKind::Enum => {
                return self.error(Code::Class, node, "Case can only be used in enums", &[]);
            }
            (Some(_), None) => Some("Case {} of backed enum {} must have a value"),
            (None, Some(_)) => Some("Case {} of non-backed enum {} must not have a value"),
            _ => None,
        };
        if let Some(template) = problem {
            let class = class.name.clone();
            self.error(Code::Class, node, template, &[name.text(), &class]);
        }
        let value = value.map(|value| self.constant_expression(value, Context::ClassMember));
        let annotations = self.annotations(node, node, AttributeTarget::ClassConstant);
        let modifiers = Modifiers::PUBLIC;
        self.add_constant(
            name,
            ClassConstantDecl {
                name: name.text().into(),
                modifiers,
                declared_type: None,
                is_enum_case: true,
                value,
                line: name.line(),
                annotations,
            },
        );
    }

    fn add_constant(&mut self, name: Node<'a>, constant: ClassConstantDecl) {
        if name.text().eq_ignore_ascii_case(b"class") {
            self.error(
                Code::Name,
                name,
                "A class constant must not be called 'class'; it is reserved for class name fetching",
                &[],
            );
        }
        let class = self.current_class();
        class.declaration.constants.push(constant);
        if let Some((first, _)) = class.constants.insert(name.text(), (name, class.declaration.constants.len() - 1)) {
            self.duplicate_member(name, first, "Cannot redefine class constant {}::{}");
        }
    }
}
