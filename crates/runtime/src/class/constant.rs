//! Reading class constants, enum cases and static properties.

use super::visibility_name;
use crate::constant::is_deprecated;
use crate::{Class, ClassConstant, ClassKind, Engine, PhpResult, Property, Value, text, type_name};

impl Engine {
    /// Reads `class::name` as an expression does. The flag tells whether the read had no effect, and may be cached.
    pub fn read_class_constant(
        &mut self,
        class: &'static Class,
        name: &Value,
        scope: Option<&Class>,
    ) -> PhpResult<(Value, bool)> {
        self.read_class_constant_as(class, None, name, scope)
    }

    /// `written` is how a constant expression names the class.
    pub(crate) fn read_class_constant_as(
        &mut self,
        class: &'static Class,
        written: Option<&[u8]>,
        name: &Value,
        scope: Option<&Class>,
    ) -> PhpResult<(Value, bool)> {
        let Some(name) = name.as_string() else {
            return Err(self.type_error(text![
                "Cannot use value of type ",
                type_name(name),
                " as class constant name"
            ]));
        };
        let full_name = || text![written.unwrap_or(class.name_until_nul()), "::", name];
        let Some(&constant) = class.constants.get(name) else {
            if name.eq_ignore_ascii_case(b"class") {
                return Ok(((&class.name).into(), true));
            }
            return Err(self.error(text!["Undefined constant ", full_name()]));
        };
        if !constant.is_visible_from(scope) {
            return Err(self.error(text![
                "Cannot access ",
                visibility_name(constant.modifiers),
                " constant ",
                full_name()
            ]));
        }
        if class.kind == ClassKind::Trait {
            return Err(self.error(text!["Cannot access trait constant ", full_name(), " directly"]));
        }
        let is_silent = !is_deprecated(&constant.declared.annotations);
        if !is_silent {
            let noun = if constant.declared.is_enum_case { "Enum case " } else { "Constant " };
            let subject = text![noun, constant.class, "::", name];
            self.report_deprecated(&subject, &constant.declared.annotations, constant.context())?;
        }
        if written.is_none() {
            if !class.has_checked_cases() {
                self.cases_by_value(class)?;
            }
            return Ok((self.class_constant_value(constant)?, is_silent));
        }
        // Every circle passes through a constant expression.
        if constant.is_evaluating.replace(true) {
            return Err(self.error(text!["Cannot declare self-referencing constant ", full_name()]));
        }
        let value = self.class_constant_value(constant);
        constant.is_evaluating.set(false);
        Ok((value?, is_silent))
    }

    /// A constant's value, evaluated on first use.
    pub fn class_constant_value(&mut self, constant: &'static ClassConstant) -> PhpResult<Value> {
        let known = constant.value.get();
        if !known.is_undefined() {
            return Ok(known);
        }
        let value = self.evaluate_class_constant(constant)?;
        // An autoloader may have asked for it meanwhile, and an enum's case must stay one object.
        if constant.value.get().is_undefined() {
            constant.value.set(value);
        }
        Ok(constant.value.get())
    }

    fn evaluate_class_constant(&mut self, constant: &'static ClassConstant) -> PhpResult<Value> {
        let expression = constant.declared.value.as_ref();
        let value = expression
            .map(|expression| self.evaluate_member(expression, constant.context(), constant.declared.line))
            .transpose()?;
        if constant.declared.is_enum_case {
            if let (Some(value), Some(mask)) = (&value, constant.class.declared.backing_type)
                && mask.bits() >> value.kind() as u32 & 1 == 0
            {
                let wanted = if mask == crate::TypeMask::INT { "int" } else { "string" };
                let given = if value.as_object().is_some() { "object".into() } else { type_name(value) };
                return Err(self.type_error(text![
                    "Enum case type ",
                    given,
                    " does not match enum backing type ",
                    wanted
                ]));
            }
            // An enum's only slots are `name` and `value`, in that order.
            let slots = [Some(self.literal(&opline_bytecode::Literal::String(constant.declared.name.clone()))), value]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>();
            return Ok(crate::Object::new(std::ptr::from_ref(constant.class).cast(), &slots, false).into());
        }
        let value = value.unwrap_or_default();
        let Some(hint) = &constant.hint else { return Ok(value) };
        let is_own_instance =
            value.as_object().is_some_and(|object| crate::ObjectExt::class(object).is_a(constant.class));
        if is_own_instance && hint.declared.mask.contains(crate::TypeMask::STATIC) {
            return Ok(value);
        }
        self.coerce(hint, &value, true)?.ok_or_else(|| {
            let target = text![constant.class, "::", constant.name, " of type ", hint];
            self.type_error(text!["Cannot assign ", type_name(&value), " to class constant ", target])
        })
    }

    /// A property's default; undefined for a typed property that has none.
    pub fn property_default(&mut self, property: &Property) -> PhpResult<Value> {
        let Some(expression) = &property.declared.default else {
            return Ok(if property.hint.is_some() {
                opline_heap::Vacancy::NeverInitialised.cell()
            } else {
                Value::NULL
            });
        };
        let value = self.evaluate_member(expression, property.context(), property.declared.line)?;
        match &property.hint {
            Some(hint) => self.coerce(hint, &value, true)?.ok_or_else(|| self.property_type_error(property, &value)),
            None => Ok(value),
        }
    }

    /// Gives a static property its default, unless it has had it.
    pub fn initialise_static(&mut self, property: &Property) -> PhpResult<()> {
        if !property.is_static_initialised.get() {
            let default = self.property_default(property)?;
            if !property.is_static_initialised.replace(true) {
                property.static_value.set(default);
            }
        }
        Ok(())
    }

    /// Finds `class::$name` and initialises it. If `quiet`, one that is missing or hidden is `None`, not an error.
    pub fn static_property(
        &mut self,
        class: &'static Class,
        name: &[u8],
        scope: Option<&Class>,
        quiet: bool,
    ) -> PhpResult<Option<&'static Property>> {
        let complaint = match class.properties.get(name) {
            Some(property) if !property.is_visible_from(scope) => {
                text!["Cannot access ", visibility_name(property.modifiers), " property "]
            }
            Some(&property) if property.is_static() => {
                self.initialise_static(property)?;
                if class.kind == ClassKind::Trait {
                    let advice = " is deprecated, it should only be accessed on a class using the trait";
                    self.deprecate(text!["Accessing static trait property ", property, advice])?;
                }
                return Ok(Some(property));
            }
            _ => "Access to undeclared static property ".into(),
        };
        if quiet { Ok(None) } else { Err(self.error(text![complaint, class, "::$", name])) }
    }
}
