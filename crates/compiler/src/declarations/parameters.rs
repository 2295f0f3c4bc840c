//! Parameters, and the properties that a constructor promotes from them.

use opline_bytecode::{
    Base, ConstExpr, Cv, Instruction as I, Literal, Modifiers, Operand, Parameter, Place, Step, TypeMask,
};
use opline_syntax::{Node, ast};

use super::AttributeTarget;
use super::functions::OpenFunction;
use super::modifiers::Modified;
use super::types::fit_default;
use crate::compiler::Compiler;
use crate::constant_expression::Context;
use crate::expressions::bare_place;
use crate::names::is_superglobal;
use crate::report::Code;

impl<'a> Compiler<'a> {
    pub(super) fn parameters(&mut self, open: &mut OpenFunction<'a>) {
        let nodes = open.syntax.parameters.into_iter().flat_map(Node::operands);
        let parameters: Vec<_> = nodes.map(|node| (node, node.parameter())).collect();
        let last_required = parameters.iter().rposition(|(_, syntax)| syntax.default.is_none() && !syntax.is_variadic);
        open.declaration.parameters.reserve_exact(parameters.len());
        for (index, (node, syntax)) in parameters.iter().enumerate() {
            let modifiers = self.modifiers(*node, Modified::Parameter);
            self.locate(syntax.declared_type.unwrap_or(syntax.variable));
            self.declare_parameter(&parameters[..index], syntax.variable);
            let required_later = last_required.filter(|&last| last > index).map(|last| parameters[last].1.variable);
            let is_promoted = !modifiers.is_empty() || syntax.hooks.is_some();
            let parameter = self.parameter(*node, syntax, is_promoted, required_later);
            if is_promoted {
                self.promote(open, *node, syntax, &parameter, modifiers);
            }
            open.declaration.parameters.push(parameter);
        }
        for (parameter, index) in
            open.declaration.parameters.iter().zip(0..).filter(|(parameter, _)| parameter.promoted)
        {
            self.code.line = parameter.line;
            let value = if parameter.by_reference {
                Operand::Tmp(self.code.produce(|result| I::MakeRef { result, place: bare_place(Base::Cv(Cv(index))) }))
            } else {
                Operand::Cv(Cv(index))
            };
            self.assign_own_property(&parameter.name, value, parameter.by_reference);
        }
    }

    pub(super) fn assign_own_property(&mut self, name: &[u8], value: Operand, by_reference: bool) {
        self.function.flags |= opline_bytecode::FunctionFlags::USES_THIS;
        let place = Box::new(Place { base: Base::This, path: vec![Step::Property(self.code.name_operand(name))] });
        self.code.emit(if by_reference {
            I::AssignRef { result: None, place, source: value }
        } else {
            I::AssignPlace { result: None, place, value }
        });
    }

    fn declare_parameter(&mut self, earlier: &[(Node<'a>, ast::Parameter<'a>)], variable: Node<'a>) {
        let name = &variable.text()[1..];
        let slot = self.code.variable(name).0 as usize;
        if is_superglobal(name) {
            self.error(Code::Parameter, variable, "Cannot re-assign auto-global variable {}", &[name]);
        } else if let Some((_, first)) = earlier.get(slot) {
            self.duplicate(variable, first.variable, "Redefinition of parameter ${}", &[name]);
        } else if name == b"this" {
            self.error(Code::Parameter, variable, "Cannot use $this as parameter", &[]);
        } else if earlier.last().is_some_and(|(_, previous)| previous.is_variadic) {
            self.error(Code::Parameter, variable, "Only the last parameter can be variadic", &[]);
        }
    }

    fn parameter(
        &mut self,
        node: Node<'a>,
        syntax: &ast::Parameter<'a>,
        promoted: bool,
        required_later: Option<Node<'a>>,
    ) -> Parameter {
        let name = &syntax.variable.text()[1..];
        if syntax.is_variadic && syntax.default.is_some() {
            self.error(Code::Parameter, node, "Variadic parameter cannot have a default value", &[]);
        }
        let mut default = syntax.default.map(|default| self.constant_expression(default, Context::AllowsObjects));
        let mut declared_type = syntax.declared_type.map(|declared| self.declared_type(declared));
        let mut is_implicitly_nullable = false;
        if let Some(declared) = &mut declared_type {
            if !promoted
                && default == Some(ConstExpr::Literal(Literal::Null))
                && !declared.mask.contains(TypeMask::NULL)
            {
                is_implicitly_nullable = true;
                declared.mask |= TypeMask::NULL;
                let template = "{}(): Implicitly marking parameter ${} as nullable is deprecated, the explicit nullable type must be used instead";
                self.deprecated(Code::Parameter, node, template, &[&self.function_display_name(), name]);
            }
            if declared.mask.intersects(TypeMask::VOID | TypeMask::NEVER) {
                let word: &[u8] = if declared.mask.contains(TypeMask::VOID) { b"void" } else { b"never" };
                self.error(Code::Type, node, "{} cannot be used as a parameter type", &[word]);
            }
            if let Some(Err(given)) = default.as_mut().map(|default| fit_default(declared, default)) {
                let template = "Cannot use {} as default value for parameter ${} of type {}";
                self.error(Code::Type, node, template, &[given.as_bytes(), name, &self.type_text(declared)]);
            }
        }
        if let Some(required) = required_later
            && default.take().is_some()
            && !is_implicitly_nullable
        {
            let template = "{}(): Optional parameter ${} declared before required parameter {} is implicitly treated as a required parameter";
            self.deprecated(Code::Parameter, node, template, &[&self.function_display_name(), name, required.text()]);
        }
        let line = self.code.line;
        let annotations = self.annotations(
            node,
            node,
            if promoted { AttributeTarget::PromotedParameter } else { AttributeTarget::Parameter },
        );
        let ast::Parameter { by_reference, is_variadic: variadic, .. } = *syntax;
        Parameter { name: name.into(), declared_type, default, by_reference, variadic, promoted, line, annotations }
    }

    fn promote(
        &mut self,
        open: &OpenFunction<'a>,
        node: Node<'a>,
        syntax: &ast::Parameter<'a>,
        parameter: &Parameter,
        modifiers: Modifiers,
    ) {
        let message = if self.class.is_none() || !open.declaration.name.eq_ignore_ascii_case(b"__construct") {
            "Cannot declare promoted property outside a constructor"
        } else if open.declaration.modifiers.contains(Modifiers::ABSTRACT) {
            "Cannot declare promoted property in an abstract constructor"
        } else if parameter.variadic {
            "Cannot declare variadic promoted property"
        } else {
            return self.promoted_property(node, syntax, parameter, modifiers);
        };
        self.error(Code::Parameter, node, message, &[]);
    }
}
