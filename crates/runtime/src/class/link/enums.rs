//! The members that every enum has.

use opline_bytecode::{ClassDecl, FunctionDecl, FunctionId, Outline, Parameter, PropertyDecl, TypeDecl};

use super::Linker;
use super::properties::Drafts;
use crate::builtin::{Arguments, BuiltinFn};
use crate::{Array, Bodies, Class, Engine, Function, Modifiers, PhpResult, Str, TypeMask, Unit, Value, text};

const METHODS: &[Option<BuiltinFn>] = &[Some(cases), Some(from), Some(try_from)];

fn outline() -> Outline {
    let of_type = |mask| Some(TypeDecl { mask, classes: Vec::new() });
    let value = Parameter {
        name: "value".into(),
        declared_type: of_type(TypeMask::INT | TypeMask::STRING),
        ..Parameter::default()
    };
    let method = |name: &str, parameters, returns| FunctionDecl {
        name: name.into(),
        modifiers: Modifiers::PUBLIC | Modifiers::STATIC,
        parameters,
        return_type: of_type(returns),
        ..FunctionDecl::default()
    };
    let property = |name: &str, mask| PropertyDecl {
        name: name.into(),
        modifiers: Modifiers::PUBLIC | Modifiers::READONLY,
        declared_type: of_type(mask),
        ..PropertyDecl::default()
    };
    let properties =
        vec![property("name", TypeMask::STRING), property("value", TypeMask::INT), property("value", TypeMask::STRING)];
    Outline {
        functions: vec![
            method("cases", Vec::new(), TypeMask::ARRAY),
            method("from", vec![value.clone()], TypeMask::STATIC),
            method("tryFrom", vec![value], TypeMask::STATIC | TypeMask::NULL),
        ],
        classes: vec![ClassDecl { properties, ..ClassDecl::default() }],
        ..Outline::default()
    }
}

impl Linker<'_> {
    fn enum_unit(&mut self) -> &'static Unit {
        let unit = self.engine.classes.links.enum_members.unwrap_or_else(|| {
            self.engine.new_unit(Str::empty(), outline(), Bodies::Builtin { extension: "Core", functions: METHODS })
        });
        self.engine.classes.links.enum_members.insert(unit)
    }

    pub(super) fn add_enum_members(&mut self, properties: &mut Drafts) -> PhpResult<()> {
        let (class, unit) = (self.class, self.enum_unit());
        let backing_type = class.declared.backing_type;
        let value = backing_type.map(|mask| if mask == TypeMask::INT { 1 } else { 2 });
        for position in [0].into_iter().chain(value) {
            let draft = self.draft_property(unit, &unit.outline.classes[0].properties[position]);
            properties.insert(draft.name.clone(), draft);
        }
        for (declared, id) in unit.outline.functions.iter().zip(0..if backing_type.is_some() { 3 } else { 1 }) {
            let method = self.engine.keep(Function::new(unit, FunctionId(id), Str::new(&declared.name), Some(class)));
            let key = method.name.to_lowercase();
            if self.members.methods.insert(key.clone(), method).is_some() {
                return Err(self.fail(text!["Cannot redeclare ", class, "::", key, "()"]));
            }
        }
        Ok(())
    }

    /// Traits and interfaces can bring in what the compiler would have refused.
    pub(super) fn check_enum(&mut self) -> PhpResult<()> {
        const FORBIDDEN: [&str; 14] = [
            "__construct",
            "__destruct",
            "__clone",
            "__get",
            "__set",
            "__unset",
            "__isset",
            "__toString",
            "__debugInfo",
            "__serialize",
            "__unserialize",
            "__sleep",
            "__wakeup",
            "__set_state",
        ];
        if self.class.kind != crate::ClassKind::Enum {
            return Ok(());
        }
        let has = |name: &&str| self.members.methods.keys().any(|key| key.eq_ignore_ascii_case(name.as_bytes()));
        let complaint = if self.members.properties.values().any(|property| property.unit.extension().is_none()) {
            text![" cannot include properties"]
        } else if let Some(name) = FORBIDDEN.into_iter().find(has) {
            text![" cannot include magic method ", name]
        } else if self.implements("Serializable") {
            text![" cannot implement the Serializable interface"]
        } else {
            return Ok(());
        };
        Err(self.fail(text![self.title(), complaint]))
    }
}

fn enum_of(engine: &mut Engine, arguments: Arguments) -> PhpResult<&'static Class> {
    engine.self_class(arguments.frame().function().scope)
}

fn cases(engine: &mut Engine, arguments: Arguments) -> PhpResult<Value> {
    let cases = enum_of(engine, arguments)?.constants.values().filter(|constant| constant.declared.is_enum_case);
    cases.map(|case| engine.class_constant_value(case)).collect::<PhpResult<Array>>().map(Value::from)
}

fn try_from(engine: &mut Engine, arguments: Arguments) -> PhpResult<Value> {
    let class = enum_of(engine, arguments)?;
    let value = backing_value(engine, class, arguments)?;
    engine.enum_case_of(class, &value).map(Value::from)
}

fn from(engine: &mut Engine, arguments: Arguments) -> PhpResult<Value> {
    let class = enum_of(engine, arguments)?;
    let value = backing_value(engine, class, arguments)?;
    engine.enum_case_of(class, &value)?.ok_or_else(|| {
        let shown =
            value.as_string().map_or_else(|| text![value.as_int().unwrap_or(0)], |string| text!["\"", string, "\""]);
        engine.value_error(text![shown, " is not a valid backing value for enum ", class])
    })
}

/// The argument as the enum's own type, which is narrower than the declared one.
fn backing_value(engine: &mut Engine, class: &Class, arguments: Arguments) -> PhpResult<Value> {
    let (value, mask) = (&arguments.parameters()[0], class.declared.backing_type.unwrap_or(TypeMask::INT));
    if mask.bits() >> value.kind() as u32 & 1 != 0 {
        return Ok(value.clone());
    }
    let is_strict = arguments.frame().is_called_strictly();
    engine.coerce_scalar(mask, value, is_strict)?.ok_or_else(|| {
        let expected = if mask == TypeMask::INT { "int" } else { "string" };
        engine.argument_type_error(1, text!["must be of type ", expected, ", ", crate::value_name(value), " given"])
    })
}

impl Class {
    /// False for a backed enum whose cases have yet to be evaluated and compared.
    pub fn has_checked_cases(&self) -> bool {
        self.declared.backing_type.is_none() || !self.cases_by_value.get().is_undefined()
    }
}

impl Engine {
    /// The case of a backed enum that has this value, which is of the backing type.
    pub fn enum_case_of(&mut self, class: &'static Class, value: &Value) -> PhpResult<Option<Value>> {
        let cases = self.cases_by_value(class)?;
        Ok(match value.as_string() {
            Some(string) => cases.get(crate::Key::String(string)).cloned(),
            None => value.as_int().and_then(|int| cases.get(int)).cloned(),
        })
    }

    /// Evaluates every case of a backed enum, and checks that their values are distinct.
    pub(crate) fn cases_by_value(&mut self, class: &'static Class) -> PhpResult<Array> {
        if let Ok(known) = class.cases_by_value.get().into_array() {
            return Ok(known);
        }
        class.constants.values().try_for_each(|constant| self.class_constant_value(constant).map(drop))?;
        let mut cases = Array::default();
        for &constant in class.constants.values().filter(|constant| constant.declared.is_enum_case) {
            let Ok(case) = self.class_constant_value(constant)?.into_object() else { continue };
            let value = case.slot(1);
            let key =
                value.as_string().map_or_else(|| crate::Key::Int(value.as_int().unwrap_or(0)), crate::Key::String);
            if let Some(earlier) = cases.get(key).and_then(Value::as_object) {
                let earlier = self.to_string(&earlier.slot(0))?;
                return Err(self.error(text![
                    "Duplicate value in enum ",
                    class,
                    " for cases ",
                    earlier,
                    " and ",
                    constant.name
                ]));
            }
            cases.set(key, case);
        }
        class.cases_by_value.set(cases.clone().into());
        Ok(cases)
    }
}
