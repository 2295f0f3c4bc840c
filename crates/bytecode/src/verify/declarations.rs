//! Checks the ids and shapes in an outline.

use super::{Check, VerifyError, require};
use crate::{
    Annotations, ClassDecl, ConstArgument, ConstExpr, ConstItem, FunctionDecl, FunctionId, Modifiers, Outline, TypeDecl,
};

/// Checks everything in a unit but its bodies.
pub fn outline(outline: &Outline) -> Result<(), VerifyError> {
    let checker = Declarations(outline);
    checker.standalone(FunctionId::SCRIPT)?;
    outline.hoisted_functions.iter().try_for_each(|&id| checker.standalone(id))?;
    outline.functions.iter().try_for_each(|function| checker.function(function))?;
    outline.classes.iter().try_for_each(|class| checker.class(class))?;
    for constant in &outline.constants {
        checker.member(None, Some(&constant.value), &constant.annotations)?;
    }
    Ok(checker.enclosing_chains()?)
}

#[derive(Clone, Copy)]
pub(super) struct Declarations<'a>(pub &'a Outline);

impl<'a> Declarations<'a> {
    pub fn find(self, id: FunctionId) -> Check<&'a FunctionDecl> {
        self.0.functions.get(id.0 as usize).ok_or("no such function")
    }

    /// A function that is run without any check for being abstract.
    pub fn concrete(self, id: FunctionId) -> Check<&'a FunctionDecl> {
        let function = self.find(id)?;
        require(!function.modifiers.contains(Modifiers::ABSTRACT), "only a method can be abstract")?;
        Ok(function)
    }

    /// A concrete function that is created away from any frame to capture from.
    pub fn standalone(self, id: FunctionId) -> Check {
        require(self.concrete(id)?.captures.is_empty(), "a function captures variables where there are none")
    }

    fn function(self, function: &FunctionDecl) -> Check {
        let variadic_early = function.parameters.iter().rev().skip(1).any(|parameter| parameter.variadic);
        require(!variadic_early, "a variadic parameter is not the last")?;
        for parameter in &function.parameters {
            self.member(parameter.declared_type.as_ref(), parameter.default.as_ref(), &parameter.annotations)?;
        }
        self.member(function.return_type.as_ref(), None, &function.annotations)
    }

    fn class(self, class: &ClassDecl) -> Check {
        let hooks = class.properties.iter().flat_map(|property| [property.get_hook, property.set_hook]).flatten();
        for method in class.methods.iter().copied().chain(hooks) {
            require(self.find(method)?.captures.is_empty(), "a method captures variables")?;
        }
        for constant in &class.constants {
            require(constant.is_enum_case || constant.value.is_some(), "a class constant has no value")?;
            self.member(constant.declared_type.as_ref(), constant.value.as_ref(), &constant.annotations)?;
        }
        for property in &class.properties {
            self.member(property.declared_type.as_ref(), property.default.as_ref(), &property.annotations)?;
        }
        self.member(None, None, &class.annotations)
    }

    fn member(self, declared_type: Option<&TypeDecl>, value: Option<&ConstExpr>, annotations: &Annotations) -> Check {
        let mut intersections = declared_type.into_iter().flat_map(|declared| &declared.classes);
        require(intersections.all(|classes| !classes.is_empty()), "an intersection type is empty")?;
        value.into_iter().try_for_each(|value| self.expression(value))?;
        annotations.attributes.iter().try_for_each(|attribute| self.arguments(&attribute.arguments))
    }

    fn arguments(self, arguments: &[ConstArgument]) -> Check {
        arguments.iter().try_for_each(|argument| self.expression(&argument.value))
    }

    pub fn expression(self, expression: &ConstExpr) -> Check {
        match expression {
            ConstExpr::Literal(_)
            | ConstExpr::Magic(_)
            | ConstExpr::Constant { .. }
            | ConstExpr::ClassName(_)
            | ConstExpr::FunctionCallable { .. }
            | ConstExpr::MethodCallable { .. } => Ok(()),
            ConstExpr::Closure(function) => self.standalone(*function),
            ConstExpr::ClassConstant { name: inner, .. } | ConstExpr::Unary(_, inner) => self.expression(inner),
            ConstExpr::Dim { container: left, key: right } | ConstExpr::Property { object: left, name: right, .. } => {
                self.expression(left).and(self.expression(right))
            }
            ConstExpr::Chain { first, rest } => {
                self.expression(first).and(rest.iter().try_for_each(|(_, operand)| self.expression(operand)))
            }
            ConstExpr::Conditional { condition, then, otherwise } => {
                [condition, otherwise].into_iter().chain(then).try_for_each(|part| self.expression(part))
            }
            ConstExpr::Array(items) => items.iter().try_for_each(|item| match item {
                ConstItem::Value(value) | ConstItem::Spread(value) => self.expression(value),
                ConstItem::Keyed(key, value) => self.expression(key).and(self.expression(value)),
            }),
            ConstExpr::New { arguments, .. } => self.arguments(arguments),
        }
    }

    /// Naming a closure follows `enclosing` to its end, so there must be one.
    fn enclosing_chains(self) -> Check {
        let mut first_walk = vec![None; self.0.functions.len()];
        for (walk, function) in self.0.functions.iter().enumerate() {
            let mut next = function.enclosing;
            while let Some(id) = next {
                next = self.find(id)?.enclosing;
                if let Some(earlier) = first_walk[id.0 as usize] {
                    require(earlier != walk, "a closure encloses itself")?;
                    break;
                }
                first_walk[id.0 as usize] = Some(walk);
            }
        }
        Ok(())
    }
}
