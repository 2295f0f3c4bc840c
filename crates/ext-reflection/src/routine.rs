//! A function, method or closure under reflection.

use opline_bytecode::{ConstExpr, FunctionDecl, FunctionId, Outline, Parameter, TypeDecl};
use opline_runtime::builtin::{Arguments, BuiltinFn};
use opline_runtime::{Array, Bodies, Callee, Class, ClassKind, Engine, Function, FunctionFlags, Modifiers, Object};
use opline_runtime::{PhpResult, Str, TypeMask, Value};

use crate::subject::{Subject, subject};

#[derive(Clone)]
pub(crate) struct Routine {
    pub function: &'static Function,
    pub closure: Option<Object>,
    /// The class that a method was asked of, which may have inherited it.
    pub class: Option<&'static Class>,
}

/// The functions that stand for calls which have none of their own, by what they imitate and their name.
#[derive(Default)]
struct StandIns(foldhash::HashMap<(usize, Str), &'static Function>);

/// A stand-in describes a call, and is never called itself.
static STAND_IN_BODY: [Option<BuiltinFn>; 1] = [None];

fn stand_in(
    engine: &mut Engine,
    model: Option<&'static Function>,
    name: &Str,
    scope: Option<&'static Class>,
    declare: &dyn Fn() -> FunctionDecl,
) -> &'static Function {
    let key = (model.map_or(0, |model| std::ptr::from_ref(model) as usize), name.clone());
    if let Some(known) = engine.state::<StandIns>().0.get(&key) {
        return known;
    }
    let outline = Outline { functions: vec![declare()], ..Outline::default() };
    let unit = engine.new_unit(Str::empty(), outline, Bodies::Builtin { extension: "", functions: &STAND_IN_BODY });
    let function = engine.keep(Function::new(unit, FunctionId(0), name.clone(), scope));
    engine.state::<StandIns>().0.insert(key, function);
    function
}

impl Routine {
    pub fn of(function: &'static Function, class: Option<&'static Class>) -> Self {
        Self { function, closure: None, class }
    }

    pub fn of_closure(engine: &mut Engine, closure: &Object) -> Option<Self> {
        let Callee { mut function, magic_name, .. } = engine.as_closure(closure)?.callee.clone();
        if let Some(name) = magic_name {
            let declared_type = Some(TypeDecl { mask: TypeMask::MIXED, classes: Vec::new() });
            let rest = Parameter { name: "arguments".into(), declared_type, variadic: true, ..Parameter::default() };
            let modifiers = function.modifiers & Modifiers::STATIC | Modifiers::PUBLIC;
            let declare = || FunctionDecl { modifiers, parameters: vec![rest.clone()], ..FunctionDecl::default() };
            function = stand_in(engine, Some(function), &name, function.scope, &declare);
        }
        Some(Self { function, closure: Some(closure.clone()), class: None })
    }

    /// A class's method. `Closure::__invoke` takes its signature from `object`.
    pub fn method(engine: &mut Engine, class: &'static Class, name: &[u8], object: Option<&Object>) -> Option<Self> {
        if let Some(method) = class.method(name) {
            return Some(Self::of(method, Some(class)));
        }
        if *class.name != *b"Closure" || !name.eq_ignore_ascii_case(b"__invoke") {
            return None;
        }
        let model = object.and_then(|object| Self::of_closure(engine, object)).map(|routine| routine.function);
        let declare = || {
            let mut declared = model.map(|model| model.declared.clone()).unwrap_or_default();
            for default in declared.parameters.iter_mut().filter_map(|parameter| parameter.default.as_mut()) {
                *default = ConstExpr::Constant { name: "UNKNOWN".into(), fallback: false };
            }
            let flags = declared.flags & FunctionFlags::RETURNS_REFERENCE;
            FunctionDecl { modifiers: Modifiers::PUBLIC, flags, ..declared }
        };
        let function = stand_in(engine, model, &"__invoke".into(), Some(class), &declare);
        Some(Self { function, closure: object.cloned(), class: Some(class) })
    }

    pub fn is_closure_invoke(&self) -> bool {
        self.class.is_some() && self.function.unit.extension() == Some("")
    }

    pub fn is_internal(&self) -> bool {
        self.function.unit.extension().is_some()
    }

    pub fn is_closure(&self) -> bool {
        self.closure.is_some() && !self.is_closure_invoke()
    }

    pub fn extension(&self) -> Option<&'static str> {
        let is_of_enum = self.function.scope.is_some_and(|scope| scope.kind == ClassKind::Enum);
        self.function.unit.extension().filter(|name| !name.is_empty() && !is_of_enum)
    }

    pub fn is_constructor(&self) -> bool {
        self.function.scope.is_some() && self.function.name.eq_ignore_ascii_case(b"__construct")
    }

    /// The first declaration of the method that this overrides or implements in the class that it was asked of.
    pub fn prototype(&self) -> Option<&'static Function> {
        let is_inherited = |class: &&Class| !self.function.scope.is_some_and(|scope| scope.is(class));
        let promised = self.class.filter(is_inherited).and_then(|class| {
            let is_new = |interface: &&&Class| !self.function.scope.is_some_and(|scope| scope.is_a(interface));
            class.interfaces.iter().rev().filter(is_new).find_map(|interface| interface.method(&self.function.name))
        });
        promised.map(|method| method.prototype.get().unwrap_or(method)).or(self.function.prototype.get())
    }

    pub fn into_reflector(self, engine: &mut Engine) -> PhpResult<Object> {
        let is_method = self.function.scope.is_some() && !(self.function.is_closure() && self.class.is_none());
        let class = self.class.or(self.function.scope).filter(|_| is_method);
        let name = if is_method { "ReflectionMethod" } else { "ReflectionFunction" };
        Subject::Routine(Self { class, ..self }).into_reflector(engine, name)
    }
}

pub(crate) fn routine(engine: &mut Engine, this: &Object) -> PhpResult<Routine> {
    subject!(engine, this, Subject::Routine(routine) => routine.clone())
}

pub(crate) fn function_of(engine: &mut Engine, this: &Object) -> PhpResult<&'static Function> {
    subject!(engine, this, Subject::Routine(routine) => routine.function)
}

/// A built-in's variadic arguments, positional and named.
pub(crate) fn variadic_arguments(arguments: Arguments) -> Array {
    let mut all: Array = arguments.rest().iter().map(Value::clone).collect();
    arguments.named().iter().for_each(|(name, value)| all.set(name, value));
    all
}
