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
        let Some(name) = name.as_string() else {
            return Err(self.type_error(text![
                "Cannot use value of type ",
                type_name(name),
                " as class constant name"
            ]));
        };
        let full_name = || text![class, "::", name];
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
        if class.declared.backing_type.is_some()
            && !class.constants.values().any(|constant| constant.is_evaluating.get())
        {
            self.cases_by_value(class)?;
        }
        let is_silent = !is_deprecated(&constant.declared.annotations);
        if !is_silent && !constant.is_evaluating.replace(true) {
            let noun = if constant.declared.is_enum_case { "Enum case " } else { "Constant " };
            let subject = text![noun, constant.class, "::", name];
            let reported = self.report_deprecated(&subject, &constant.declared.annotations, constant.context());
            constant.is_evaluating.set(false);
            reported?;
        }
        Ok((self.class_constant_value(constant)?, is_silent))
    }

    /// A constant's value, evaluated on first use.
    pub fn class_constant_value(&mut self, constant: &'static ClassConstant) -> PhpResult<Value> {
        let known = constant.value.get();
        if !known.is_undefined() {
            return Ok(known);
        }
        if constant.is_evaluating.replace(true) {
            return Err(self.error(text!["Cannot declare self-referencing constant self::", constant.name]));
        }
        let value = self.evaluate_class_constant(constant);
        constant.is_evaluating.set(false);
        value.inspect(|value| drop(constant.value.set(value.clone())))
    }

    fn evaluate_class_constant(&mut self, constant: &'static ClassConstant) -> PhpResult<Value> {
        let expression = constant.declared.value.as_ref();
        let value = expression.map(|expression| self.evaluate(expression, constant.context())).transpose()?;
        if constant.declared.is_enum_case {
            if let (Some(value), Some(mask)) = (&value, constant.class.declared.backing_type)
                && mask.bits() >> value.kind() as u32 & 1 == 0
            {
                let wanted = if mask == crate::TypeMask::INT { "int" } else { "string" };
                return Err(self.type_error(text![
                    "Enum case type ",
                    type_name(value),
                    " does not match enum backing type ",
                    wanted
                ]));
            }
            // An enum's only slots are `name` and `value`, in that order.
            let slots = [Some((&constant.name).into()), value].into_iter().flatten().collect::<Vec<_>>();
            return Ok(crate::Object::new(std::ptr::from_ref(constant.class).cast(), &slots, false).into());
        }
        let value = value.unwrap_or_default();
        let Some(hint) = &constant.hint else { return Ok(value) };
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
        let value = self.evaluate(expression, property.context())?;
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
