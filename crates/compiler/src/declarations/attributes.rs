//! Attributes and doc comments, and where PHP's own attributes may stand.

use opline_bytecode::{Annotations, Attribute, ClassDecl, ClassKind, Modifiers, TypeMask};
use opline_syntax::Node;

use crate::compiler::Compiler;
use crate::constant_expression::Context;
use crate::names::lowercase;
use crate::report::Code;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AttributeTarget {
    Class,
    Function,
    Method,
    Property,
    ClassConstant,
    Parameter,
    Constant,
    /// A promoted parameter, whose attributes also go to its property. Each may suit either.
    PromotedParameter,
    PromotedProperty,
}

impl AttributeTarget {
    fn name(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Function => "function",
            Self::Method => "method",
            Self::Property | Self::PromotedProperty => "property",
            Self::ClassConstant => "class constant",
            Self::Parameter | Self::PromotedParameter => "parameter",
            Self::Constant => "constant",
        }
    }
}

/// The targets of a built-in attribute.
fn allowed_targets(name: &[u8]) -> Option<&'static [AttributeTarget]> {
    use AttributeTarget::*;
    Some(match &lowercase(name)[..] {
        b"attribute" | b"allowdynamicproperties" => &[Class],
        b"returntypewillchange" => &[Method],
        b"sensitiveparameter" => &[Parameter],
        b"override" => &[Method, Property],
        b"nodiscard" => &[Function, Method],
        b"deprecated" => &[Class, Function, Method, ClassConstant, Constant],
        b"delayedtargetvalidation" => &[Class, Function, Method, Property, ClassConstant, Parameter, Constant],
        _ => return None,
    })
}

fn has(annotations: &Annotations, name: &[u8]) -> bool {
    annotations.attributes.iter().any(|attribute| attribute.name.eq_ignore_ascii_case(name))
}

fn is_validated(annotations: &Annotations) -> bool {
    !has(annotations, b"DelayedTargetValidation")
}

impl<'a> Compiler<'a> {
    /// The attributes of `owner`, and the doc comment of `documented`, which is `owner` or one item of it.
    pub(crate) fn annotations(
        &mut self,
        owner: Node<'a>,
        documented: Node<'a>,
        target: AttributeTarget,
    ) -> Annotations {
        let attributes = owner.attributes().map(|attribute| self.attribute(attribute)).collect();
        let mut annotations = Annotations { doc_comment: documented.doc_comment().map(Into::into), attributes };
        if !annotations.attributes.is_empty() {
            self.check_targets(owner, &mut annotations, target);
        }
        annotations
    }

    fn attribute(&mut self, attribute: opline_syntax::ast::Attribute<'a>) -> Attribute {
        if let Some(arguments) = attribute.arguments {
            if arguments.is_callable_conversion() {
                self.error(Code::Attribute, arguments, "Cannot create Closure as attribute argument", &[]);
            }
            let mut names = foldhash::HashMap::default();
            for name in arguments.operands().filter_map(|argument| argument.argument().name) {
                if let Some(first) = names.insert(name.text(), name) {
                    self.duplicate(name, first, "Duplicate named parameter ${}", &[name.text()]);
                }
            }
        }
        let name = self.plain_class_name(attribute.name).into_owned().into();
        let arguments = self.constant_arguments(
            attribute.arguments,
            Context::AllowsObjects,
            "Cannot use unpacking in attribute argument list",
        );
        Attribute { name, arguments, line: attribute.name.line() }
    }

    fn check_targets(&mut self, owner: Node<'a>, annotations: &mut Annotations, target: AttributeTarget) {
        use AttributeTarget::*;
        let (target, twin) = match target {
            PromotedParameter => (Parameter, Some(Property)),
            PromotedProperty => (Property, Some(Parameter)),
            _ => (target, None),
        };
        let mut seen = Vec::new();
        for (attribute, node) in annotations.attributes.iter().zip(owner.attributes()) {
            let Some(allowed) = allowed_targets(&attribute.name) else { continue };
            if is_validated(annotations)
                && !allowed.contains(&target)
                && twin.is_none_or(|twin| !allowed.contains(&twin))
            {
                let allowed = allowed.iter().map(|target| target.name()).collect::<Vec<_>>().join(", ");
                let template = "Attribute \"{}\" cannot target {} (allowed targets: {})";
                self.error(
                    Code::Attribute,
                    node.name,
                    template,
                    &[&attribute.name, target.name().as_bytes(), allowed.as_bytes()],
                );
            }
            if seen.contains(&lowercase(&attribute.name)) {
                return self.error(
                    Code::Attribute,
                    node.name,
                    "Attribute \"{}\" must not be repeated",
                    &[&attribute.name],
                );
            }
            seen.push(lowercase(&attribute.name));
        }
        if let Some(twin) = twin {
            let suits_only_twin = |allowed: &[AttributeTarget]| allowed.contains(&twin) && !allowed.contains(&target);
            annotations.attributes.retain(|attribute| !allowed_targets(&attribute.name).is_some_and(suits_only_twin));
        }
    }

    pub(super) fn check_class_attributes(
        &mut self,
        node: Node<'a>,
        class: &ClassDecl,
        annotations: &Annotations,
        name: &[u8],
    ) {
        let kind = match class.kind {
            ClassKind::Class => "class",
            ClassKind::Interface => "interface",
            ClassKind::Trait => "trait",
            ClassKind::Enum => "enum",
        };
        let unless_plain_class = |modifier, description| match class.kind {
            ClassKind::Class => class.modifiers.contains(modifier).then_some(description),
            _ => Some(kind),
        };
        let refusals = [
            ("Attribute", unless_plain_class(Modifiers::ABSTRACT, "abstract class")),
            ("AllowDynamicProperties", unless_plain_class(Modifiers::READONLY, "readonly class")),
            ("Deprecated", (class.kind != ClassKind::Trait).then_some(kind)),
        ];
        for (attribute, refusal) in refusals {
            if let Some(description) =
                refusal.filter(|_| has(annotations, attribute.as_bytes()) && is_validated(annotations))
            {
                self.error(
                    Code::Attribute,
                    node,
                    "Cannot apply #[\\{}] to {} {}",
                    &[attribute.as_bytes(), description.as_bytes(), name],
                );
            }
        }
    }

    pub(super) fn check_no_discard(
        &mut self,
        node: Node<'a>,
        annotations: &Annotations,
        return_type: Option<TypeMask>,
    ) {
        if !has(annotations, b"NoDiscard") {
            return;
        }
        let kind: &[u8] = if self.class.is_some() { b"method" } else { b"function" };
        let name = self.function.name.clone();
        let is_special_method =
            self.class.is_some() && matches!(&lowercase(&name)[..], b"__construct" | b"__destruct" | b"__clone");
        if self.function.hook.is_some() {
            if is_validated(annotations) {
                self.error(Code::Attribute, node, "#[\\NoDiscard] is not supported for property hooks", &[]);
            }
        } else if let Some(mask @ (TypeMask::VOID | TypeMask::NEVER)) = return_type {
            let adjective: &[u8] = if mask == TypeMask::VOID { b"void" } else { b"never returning" };
            self.error(
                Code::Attribute,
                node,
                "A {} {} does not return a value, but #[\\NoDiscard] requires a return value",
                &[adjective, kind],
            );
        } else if is_special_method {
            self.class_error(Code::Attribute, node, "Method {}::{} cannot be #[\\NoDiscard]", &[&name]);
        }
    }
}
