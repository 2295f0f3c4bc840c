//! Properties and class constants.

use std::cell::Cell;

use opline_bytecode::{ClassConstantDecl, PropertyDecl};

use super::is_visible;
use crate::{Class, Context, Function, Modifiers, Piece, Str, TypeHint, Unit, ValueCell, text};

pub struct Property {
    /// Interned.
    pub name: Str,
    /// As an array cast shows it, with NUL bytes for one that is not public.
    pub mangled_name: Str,
    /// The class that declares it, or uses the trait that does.
    pub class: &'static Class,
    /// The first ancestor to declare it, which decides who counts as related for `protected`.
    pub root: &'static Class,
    /// A readonly public property has `PROTECTED_SET` unless it says otherwise. `VIRTUAL` only if it has no slot.
    pub modifiers: Modifiers,
    /// `None` for a static or virtual property. A child that redeclares a property keeps its slot, unless it is the
    /// first to add hooks: then it takes a new one, so that code which relies on the old slot finds it vacant.
    pub slot: Option<u32>,
    pub hint: Option<TypeHint>,
    pub get_hook: Option<&'static Function>,
    pub set_hook: Option<&'static Function>,
    /// Where `declared` is written.
    pub unit: &'static Unit,
    pub declared: &'static PropertyDecl,
    pub static_value: ValueCell,
    pub is_static_initialised: Cell<bool>,
}

impl Property {
    #[inline]
    pub fn is_visible_from(&self, scope: Option<&Class>) -> bool {
        is_visible(self.modifiers, self.class, self.root, scope)
    }

    /// Whether the set visibility, if there is one, lets this scope write.
    #[inline]
    pub fn is_settable_from(&self, scope: Option<&Class>) -> bool {
        let mut visibility = Modifiers::empty();
        visibility.set(Modifiers::PRIVATE, self.modifiers.contains(Modifiers::PRIVATE_SET));
        visibility.set(Modifiers::PROTECTED, self.modifiers.contains(Modifiers::PROTECTED_SET));
        is_visible(visibility, self.class, self.root, scope)
    }

    #[inline]
    pub fn is_static(&self) -> bool {
        self.modifiers.contains(Modifiers::STATIC)
    }

    #[inline]
    pub fn is_readonly(&self) -> bool {
        self.modifiers.contains(Modifiers::READONLY)
    }

    #[inline]
    pub fn has_hooks(&self) -> bool {
        self.get_hook.is_some() || self.set_hook.is_some()
    }

    pub fn context(&self) -> Context {
        Context::new(self.unit, Some(self.class))
    }

    /// `Class::$name of type T`
    pub fn with_type(&self) -> Vec<u8> {
        text![self, " of type ", self.hint.as_ref().map(|hint| hint.describe(None)).unwrap_or_default()]
    }
}

/// `Class::$name`
impl Piece for Property {
    fn write_to(&self, out: &mut Vec<u8>) {
        out.extend(text![self.class, "::$", self.name]);
    }
}

pub struct ClassConstant {
    pub name: Str,
    /// The class that declares it, or uses the trait that does.
    pub class: &'static Class,
    pub modifiers: Modifiers,
    pub hint: Option<TypeHint>,
    /// Where `declared` is written.
    pub unit: &'static Unit,
    pub declared: &'static ClassConstantDecl,
    /// Undefined until it is first read.
    pub value: ValueCell,
    pub is_evaluating: Cell<bool>,
}

impl ClassConstant {
    pub fn is_visible_from(&self, scope: Option<&Class>) -> bool {
        is_visible(self.modifiers, self.class, self.class, scope)
    }

    pub fn context(&self) -> Context {
        Context::new(self.unit, Some(self.class))
    }
}

impl crate::Engine {
    /// What `parent::$name::get()` or `set()` calls where the parent has no such hook: it reaches the stored value.
    pub fn plain_accessor(&mut self, property: &'static Property, set: bool) -> &'static Function {
        use opline_bytecode::{FunctionDecl, FunctionId, Outline, Parameter};

        use crate::builtin::{Arguments, BuiltinFn};
        use crate::{Engine, ObjectExt, PhpResult, Value};

        fn access(engine: &mut Engine, arguments: Arguments) -> PhpResult<Value> {
            let name = Str::new(arguments.frame().function().hooked_property().unwrap_or_default());
            let Some(this) = arguments.this() else { return Ok(Value::NULL) };
            match arguments.parameters().first() {
                Some(value) => engine.write_property(this, &name, Some(this.class()), value.clone()),
                None => engine.read_property(this, &name, Some(this.class()), crate::access::ReadMode::Normal),
            }
        }
        static FUNCTIONS: [Option<BuiltinFn>; 1] = [Some(access)];
        #[derive(Default)]
        struct Accessors(foldhash::HashMap<(usize, bool), &'static Function>);

        let key = (std::ptr::from_ref(property) as usize, set);
        if let Some(known) = self.state::<Accessors>().0.get(&key) {
            return known;
        }
        let parameters = Vec::from_iter(set.then(|| Parameter { name: "value".into(), ..Parameter::default() }));
        let outline =
            Outline { functions: vec![FunctionDecl { parameters, ..FunctionDecl::default() }], ..Outline::default() };
        let unit =
            self.new_unit(Str::empty(), outline, crate::Bodies::Builtin { extension: "Core", functions: &FUNCTIONS });
        let name = text!["$", property.name, if set { "::set" } else { "::get" }];
        let accessor = self.keep(Function::new(unit, FunctionId(0), name.into(), Some(property.class)));
        self.state::<Accessors>().0.insert(key, accessor);
        accessor
    }
}
