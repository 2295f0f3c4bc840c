//! Properties and their hooks.

use opline_bytecode::{
    ClassKind, ConstExpr, FunctionFlags, FunctionId, Literal, Modifiers as M, Parameter, PropertyDecl, TypeDecl,
    TypeMask,
};
use opline_syntax::{Node, NodeKind as N, ast};

use super::AttributeTarget;
use super::functions::{Hook, OpenFunction};
use super::modifiers::{Modified, SET_VISIBILITY, VISIBILITY, with_visibility};
use super::types::{builtin, fit_default};
use crate::compiler::Compiler;
use crate::constant_expression::Context;
use crate::report::Code;

impl<'a> Compiler<'a> {
    pub(super) fn properties(&mut self, node: Node<'a>, properties: ast::Declaration<'a>) {
        let modifiers = with_visibility(self.modifiers(node, Modified::Property));
        self.locate(properties.declared_type.or(properties.items.clone().next()).unwrap_or(node));
        let declared_type = properties.declared_type.map(|declared| self.declared_type(declared));
        for item in properties.items {
            let initializer = item.initializer();
            let (variable, hooks) = (initializer.name, item.child(N::Hooks));
            let name = &variable.text()[1..];
            self.current_class().property = Some(name);
            self.check_property_modifiers(variable, modifiers, hooks.is_some());
            let mut property = PropertyDecl {
                name: name.into(),
                modifiers,
                declared_type: declared_type.clone(),
                line: variable.line(),
                ..PropertyDecl::default()
            };
            property.default =
                initializer.value.map(|value| self.property_default(variable, value, declared_type.as_ref()));
            property.annotations = self.annotations(node, item, AttributeTarget::Property);
            self.add_property(variable, property, hooks);
        }
    }

    pub(super) fn promoted_property(
        &mut self,
        node: Node<'a>,
        syntax: &ast::Parameter<'a>,
        parameter: &Parameter,
        modifiers: M,
    ) {
        let property = PropertyDecl {
            name: parameter.name.clone(),
            modifiers: with_visibility(modifiers) | M::PROMOTED,
            declared_type: parameter.declared_type.clone(),
            line: parameter.line,
            annotations: self.annotations(node, node, AttributeTarget::PromotedProperty),
            ..PropertyDecl::default()
        };
        self.current_class().property = Some(&syntax.variable.text()[1..]);
        self.check_property_modifiers(syntax.variable, modifiers, syntax.hooks.is_some());
        self.add_property(syntax.variable, property, syntax.hooks);
    }

    fn check_property_modifiers(&mut self, variable: Node<'a>, modifiers: M, has_hooks: bool) {
        let message = match self.current_class().declaration.kind {
            ClassKind::Enum => {
                return self.class_error(Code::Property, variable, "Enum {} cannot include properties", &[]);
            }
            _ if modifiers.contains(M::FINAL | M::PRIVATE) => "Property cannot be both final and private",
            ClassKind::Interface if modifiers.contains(M::FINAL) => "Property in interface cannot be final",
            ClassKind::Interface if !modifiers.contains(M::PUBLIC) => {
                "Property in interface cannot be protected or private"
            }
            ClassKind::Interface if modifiers.contains(M::ABSTRACT) => {
                "Property in interface cannot be explicitly abstract. All interface members are implicitly abstract"
            }
            ClassKind::Interface if !has_hooks => "Interfaces may only include hooked properties",
            _ if modifiers.contains(M::ABSTRACT) && !has_hooks => "Only hooked properties may be declared abstract",
            _ => return,
        };
        self.error(Code::Property, variable, message, &[]);
    }

    fn property_default(&mut self, variable: Node<'a>, value: Node<'a>, declared_type: Option<&TypeDecl>) -> ConstExpr {
        let mut default = self.constant_expression(value, Context::ClassMember);
        let Some(declared) = declared_type else { return default };
        let Err(given) = fit_default(declared, &mut default) else { return default };
        let is_intersection =
            declared.mask.is_empty() && matches!(&declared.classes[..], [classes] if classes.len() > 1);
        if default == ConstExpr::Literal(Literal::Null) && !is_intersection {
            let nullable = TypeDecl { mask: declared.mask | TypeMask::NULL, ..declared.clone() };
            let template = "Default value for property of type {} may not be null. Use the nullable type {} to allow null default value";
            self.error(Code::Type, value, template, &[&self.type_text(declared), &self.type_text(&nullable)]);
        } else {
            let template = format!("Cannot use {given} as default value for property {{}}::{{}} of type {{}}");
            self.class_error(Code::Type, value, &template, &[variable.text(), &self.type_text(declared)]);
        }
        default
    }

    fn add_property(&mut self, variable: Node<'a>, mut property: PropertyDecl, hooks: Option<Node<'a>>) {
        let class = &self.current_class().declaration;
        property.modifiers |= class.modifiers & M::READONLY;
        if class.kind == ClassKind::Interface {
            property.modifiers |= M::ABSTRACT;
        }
        if let Some(declared) = property
            .declared_type
            .as_ref()
            .filter(|declared| declared.mask.intersects(TypeMask::VOID | TypeMask::NEVER | TypeMask::CALLABLE))
        {
            self.class_error(
                Code::Type,
                variable,
                "Property {}::{} cannot have type {}",
                &[variable.text(), &self.type_text(declared)],
            );
        }
        if let Some(first) = self.current_class().properties.insert(variable.text(), variable) {
            self.duplicate_member(variable, first, "Cannot redeclare {}::{}");
        }
        if let Some(template) = property_problem(&property) {
            self.class_error(Code::Property, variable, template, &[variable.text()]);
        }
        if let Some(hooks) = hooks {
            self.hooks(variable, &mut property, hooks);
        }
        let class = self.current_class();
        class.property = None;
        class.declaration.properties.push(property);
    }

    fn hooks(&mut self, variable: Node<'a>, property: &mut PropertyDecl, hooks: Node<'a>) {
        if property.modifiers.contains(M::READONLY) {
            self.error(Code::Property, variable, "Hooked properties cannot be readonly", &[]);
        } else if hooks.operands().next().is_none() {
            self.error(Code::Property, hooks, "Property hook list must not be empty", &[]);
        }
        let line = self.code.line;
        property.modifiers |= M::VIRTUAL;
        hooks.operands().for_each(|hook| self.hook(variable, property, hook));
        self.code.line = line;

        let declaration = |hook: Option<FunctionId>| hook.map(|id| &self.unit.outline.functions[id.0 as usize]);
        let (get, set) = (declaration(property.get_hook), declaration(property.set_hook));
        let has_abstract_hook = [get, set].into_iter().flatten().any(|hook| hook.modifiers.contains(M::ABSTRACT));
        let gets_reference = get.is_some_and(|get| get.flags.contains(FunctionFlags::RETURNS_REFERENCE));
        let (is_virtual, has_get, has_set) = (property.modifiers.contains(M::VIRTUAL), get.is_some(), set.is_some());
        // A parent may give the property storage, so with one these checks wait for linking.
        let is_settled = self.current_class().declaration.parent.is_none();
        let template = if is_settled && is_virtual && property.default.is_some() {
            "Cannot specify default value for virtual hooked property {}::${}"
        } else if !is_virtual && gets_reference && has_set {
            "Get hook of backed property {}::{} with set hook may not return by reference"
        } else if is_settled && property.modifiers.contains(M::ABSTRACT) && !has_abstract_hook {
            "Abstract property {}::${} must specify at least one abstract hook"
        } else if is_settled && is_virtual && property.modifiers.intersects(SET_VISIBILITY) && !(has_get && has_set) {
            if has_get {
                "Read-only virtual property {}::${} must not specify asymmetric visibility"
            } else {
                "Write-only virtual property {}::${} must not specify asymmetric visibility"
            }
        } else {
            return;
        };
        self.class_error(Code::Property, variable, template, &[&property.name]);
    }

    fn hook(&mut self, variable: Node<'a>, property: &mut PropertyDecl, node: Node<'a>) {
        let modifiers = self.modifiers(node, Modified::Hook) | (property.modifiers & VISIBILITY);
        let name = node.function().name.unwrap_or(node);
        let is_set = name.text().eq_ignore_ascii_case(b"set");
        let mut open = self.begin_function(
            node,
            [variable.text(), if is_set { b"::set" } else { b"::get" }].concat().into(),
            modifiers,
        );
        self.function.has_this = true;
        self.function.hook = Some(Hook { property: &variable.text()[1..], is_set, uses_storage: false });
        self.check_hook(&open, property, is_set);
        if open.syntax.body.is_none() {
            open.declaration.modifiers |= M::ABSTRACT;
        }
        if is_set && open.syntax.parameters.is_none() {
            self.code.variable(b"value");
            let (declared_type, line) = (property.declared_type.clone(), self.code.line);
            open.declaration.parameters.push(Parameter {
                name: "value".into(),
                declared_type,
                line,
                ..Parameter::default()
            });
        }
        self.signature(
            &mut open,
            AttributeTarget::Method,
            if is_set { Some(builtin(TypeMask::VOID)) } else { property.declared_type.clone() },
        );
        if let Some(parameter) = open.declaration.parameters.first().filter(|_| is_set) {
            self.check_set_parameter(name, variable, parameter, property);
        }
        self.function_body(&open);
        if self.function.hook.is_some_and(|hook| hook.uses_storage) {
            property.modifiers -= M::VIRTUAL;
        }
        let slot = if is_set { &mut property.set_hook } else { &mut property.get_hook };
        if slot.replace(self.end_function(open)).is_some() {
            self.locate(name);
            self.error(Code::Duplicate, name, "Cannot redeclare property hook \"{}\"", &[name.text()]);
        }
    }

    fn check_hook(&mut self, open: &OpenFunction<'a>, property: &PropertyDecl, is_set: bool) {
        let (name, modifiers, has_body) = (open.head(), open.declaration.modifiers, open.syntax.body.is_some());
        let is_interface = self.current_class().declaration.kind == ClassKind::Interface;
        let is_abstract = is_interface || (!has_body && property.modifiers.contains(M::ABSTRACT));
        let message = match () {
            _ if property.modifiers.contains(M::STATIC) => "Cannot declare hooks for static property",
            _ if modifiers.contains(M::FINAL | M::PRIVATE) => "Property hook cannot be both final and private",
            _ if is_abstract && has_body => "Abstract property hook cannot have body",
            _ if is_abstract && modifiers.contains(M::PRIVATE) => "Property hook cannot be both abstract and private",
            _ if is_abstract && modifiers.contains(M::FINAL) => "Property hook cannot be both abstract and final",
            _ if !is_abstract && !has_body => "Non-abstract property hook must have a body",
            _ if !is_set && !name.text().eq_ignore_ascii_case(b"get") => {
                "Unknown hook \"{}\" for property {}::${}, expected \"get\" or \"set\""
            }
            _ => match open.syntax.parameters {
                Some(_) if !is_set => "{} hook of property {}::${} must not have a parameter list",
                Some(parameters) if parameters.operands().count() != 1 => {
                    "{} hook of property {}::${} must accept exactly one parameters"
                }
                _ => return,
            },
        };
        let class = self.current_class().display_name().to_vec();
        let arguments = [name.text(), &class, &property.name];
        self.error(Code::Property, name, message, &arguments[..message.matches("{}").count()]);
    }

    fn check_set_parameter(
        &mut self,
        hook: Node<'a>,
        variable: Node<'a>,
        parameter: &Parameter,
        property: &PropertyDecl,
    ) {
        let template = match () {
            _ if parameter.by_reference => "Parameter ${} of set hook {}::{} must not be pass-by-reference",
            _ if parameter.variadic => "Parameter ${} of set hook {}::{} must not be variadic",
            _ if parameter.default.is_some() => "Parameter ${} of set hook {}::{} must not have a default value",
            _ if parameter.declared_type.is_some() != property.declared_type.is_some() => {
                "Type of parameter ${} of hook {}::{}::set must be compatible with property type"
            }
            _ => return,
        };
        let class = self.current_class().display_name().to_vec();
        self.error(Code::Property, hook, template, &[&parameter.name, &class, variable.text()]);
    }
}

fn property_problem(property: &PropertyDecl) -> Option<&'static str> {
    let modifiers = property.modifiers;
    let is_readonly = modifiers.contains(M::READONLY);
    let is_read_narrower = (modifiers.contains(M::PUBLIC_SET) && !modifiers.contains(M::PUBLIC))
        || modifiers.contains(M::PROTECTED_SET | M::PRIVATE);
    Some(match property.declared_type {
        None if is_readonly => "Readonly property {}::{} must have type",
        _ if is_readonly && property.default.is_some() => "Readonly property {}::{} cannot have default value",
        _ if is_readonly && modifiers.contains(M::STATIC) => "Static property {}::{} cannot be readonly",
        None if modifiers.intersects(SET_VISIBILITY) => "Property with asymmetric visibility {}::{} must have type",
        _ if is_read_narrower => "Visibility of property {}::{} must not be weaker than set visibility",
        _ => return None,
    })
}
