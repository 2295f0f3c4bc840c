//! A function, method or closure body in the class where it applies.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};

use bitflags::bitflags;
use opline_bytecode::{FunctionDecl, FunctionId};

use crate::builtin::BuiltinFn;
use crate::class::is_visible;
use crate::names::{last_segment, without_root};
use crate::{Bodies, Class, Engine, FunctionFlags, Level, LoadedBody, Modifiers, PhpResult, Str, TypeHint, Unit};
use crate::{Value, ValueCell, text, with_lowercase};

bitflags! {
    /// What keeps a call from being the plainest kind.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct CallTraits: u32 {
        const TAKES_REFERENCES = 1;
        const VARIADIC = 2;
        const DEPRECATED = 4;
        const NO_DISCARD = 8;
    }
}

/// What a call reads comes first, in one cache line.
#[repr(C, align(64))]
pub struct Function {
    /// Where the VM starts; null until the function is prepared.
    pub entry: Cell<*const ()>,
    /// The size of its frame, header included. Until it is prepared, no stack has this much room.
    pub frame_bytes: Cell<u32>,
    /// Until it is prepared, its number of parameters.
    pub variable_count: Cell<u32>,
    /// Calls left until the VM considers the function hot.
    pub countdown: Cell<u32>,
    /// What native code calls: the function's own native code if `is_native`, or else a way into the VM. Null until
    /// native code first needs it.
    pub native_entry: Cell<*const ()>,
    /// A variadic parameter is not counted.
    pub parameter_count: u32,
    pub required_count: u32,
    pub traits: CallTraits,
    pub is_native: Cell<bool>,
    pub builtin: Option<BuiltinFn>,
    pub declared: &'static FunctionDecl,
    /// For a method from a trait, its alias.
    pub name: Str,
    /// The class that declares it, uses the trait that does, or that a closure is bound to.
    pub scope: Option<&'static Class>,
    pub modifiers: Modifiers,
    pub unit: &'static Unit,
    pub id: FunctionId,
    /// The first declaration of the method that this overrides or implements.
    pub prototype: Cell<Option<&'static Function>>,
    /// By static id: a reference, or undefined before it is initialised. A closure has its own instead.
    pub statics: RefCell<Vec<Value>>,
    /// What the VM has made of the body.
    pub code: OnceCell<Box<dyn Any>>,
    signature: OnceCell<Signature>,
}

pub struct Signature {
    /// A variadic parameter included.
    pub parameters: Box<[Parameter]>,
    pub return_type: Option<TypeHint>,
}

pub struct Parameter {
    pub declared: &'static opline_bytecode::Parameter,
    pub hint: Option<TypeHint>,
    /// The tags that need no further check, as a bit for each. It never includes undefined.
    pub accepted_tags: u32,
    /// The default, once it is known to be the same on every call.
    pub cached_default: ValueCell,
}

impl Function {
    pub fn new(unit: &'static Unit, id: FunctionId, name: Str, scope: Option<&'static Class>) -> Self {
        let declared = &unit.outline.functions[id.0 as usize];
        let parameters = &declared.parameters;
        let has_attribute =
            |name: &[u8]| declared.annotations.attributes.iter().any(|found| found.name.eq_ignore_ascii_case(name));
        let mut traits = CallTraits::empty();
        traits.set(CallTraits::TAKES_REFERENCES, parameters.iter().any(|parameter| parameter.by_reference));
        traits.set(CallTraits::VARIADIC, parameters.last().is_some_and(|parameter| parameter.variadic));
        traits.set(CallTraits::DEPRECATED, has_attribute(b"Deprecated"));
        traits.set(CallTraits::NO_DISCARD, has_attribute(b"NoDiscard"));
        let parameter_count = parameters.len() as u32 - u32::from(traits.contains(CallTraits::VARIADIC));
        let required = parameters.iter().rposition(|parameter| parameter.default.is_none() && !parameter.variadic);
        let builtin = if let Bodies::Builtin { functions, .. } = unit.bodies { functions[id.0 as usize] } else { None };
        Self {
            entry: Cell::new(std::ptr::null()),
            frame_bytes: Cell::new(u32::MAX),
            variable_count: Cell::new(parameter_count),
            countdown: Cell::new(u32::MAX),
            native_entry: Cell::new(std::ptr::null()),
            is_native: Cell::new(false),
            parameter_count,
            required_count: required.map_or(0, |last| last as u32 + 1),
            traits,
            builtin,
            name,
            scope,
            modifiers: declared.modifiers,
            unit,
            id,
            declared,
            prototype: Cell::new(None),
            statics: RefCell::default(),
            code: OnceCell::new(),
            signature: OnceCell::new(),
        }
    }

    /// The same function under another name, scope or modifiers, as a trait's method is used.
    pub fn adapted(&self, name: Str, scope: Option<&'static Class>, modifiers: Modifiers) -> Self {
        Self { modifiers, ..Self::new(self.unit, self.id, name, scope) }
    }

    #[inline]
    pub fn signature(&self) -> &Signature {
        self.signature.get_or_init(|| self.build_signature())
    }

    fn build_signature(&self) -> Signature {
        let parameter = |declared: &'static opline_bytecode::Parameter| {
            let hint = declared.declared_type.as_ref().map(|declared| TypeHint::new(declared, self.scope));
            let accepted_tags = match &hint {
                Some(_)
                    if self.is_builtin()
                        && declared.annotations.doc_comment.as_deref() == Some(b"/** @unchecked */") =>
                {
                    crate::TypeMask::MIXED.bits() | 1 << crate::Type::Reference as u32
                }
                // A built-in resolves its callables itself, once.
                Some(hint) if self.is_builtin() && hint.declared.mask.contains(crate::TypeMask::CALLABLE) => {
                    crate::TypeMask::MIXED.bits()
                }
                Some(hint) => hint.accepted_tags,
                None => crate::TypeMask::MIXED.bits() | 1 << crate::Type::Reference as u32,
            };
            Parameter { declared, hint, accepted_tags, cached_default: ValueCell::default() }
        };
        Signature {
            parameters: self.declared.parameters.iter().map(parameter).collect(),
            return_type: self.declared.return_type.as_ref().map(|declared| TypeHint::new(declared, self.scope)),
        }
    }

    /// The parameter that receives the argument at this position.
    #[inline]
    pub fn parameter_for(&self, position: u32) -> Option<&Parameter> {
        self.signature().parameters.get(position.min(self.parameter_count) as usize)
    }

    /// The position of a named argument. One that only a variadic can take is at `parameter_count`.
    pub fn position_of(&self, name: &[u8]) -> Option<u32> {
        let named = &self.declared.parameters[..self.parameter_count as usize];
        let position = named.iter().position(|parameter| *parameter.name == *name).map(|position| position as u32);
        position.or(self.traits.contains(CallTraits::VARIADIC).then_some(self.parameter_count))
    }

    #[inline]
    pub fn takes_reference(&self, position: u32) -> bool {
        self.traits.contains(CallTraits::TAKES_REFERENCES)
            && self.parameter_for(position).is_some_and(|parameter| parameter.declared.by_reference)
    }

    /// Whether a plain value is an error here. A few built-ins merely prefer a reference, which their stubs mark.
    pub fn requires_reference(&self, position: u32) -> bool {
        let prefers = |parameter: &Parameter| {
            self.is_builtin()
                && parameter
                    .declared
                    .annotations
                    .doc_comment
                    .as_ref()
                    .is_some_and(|comment| **comment == *b"/** @prefer-ref */")
        };
        self.takes_reference(position) && !self.parameter_for(position).is_some_and(prefers)
    }

    #[inline]
    pub fn is_builtin(&self) -> bool {
        self.builtin.is_some()
    }

    #[inline]
    pub fn is_static(&self) -> bool {
        self.modifiers.contains(Modifiers::STATIC)
    }

    #[inline]
    pub fn is_closure(&self) -> bool {
        self.declared.flags.contains(FunctionFlags::CLOSURE)
    }

    #[inline]
    pub fn returns_reference(&self) -> bool {
        self.declared.flags.contains(FunctionFlags::RETURNS_REFERENCE)
    }

    /// For a hook, the name of its property.
    pub fn hooked_property(&self) -> Option<&[u8]> {
        let name = self.name.strip_prefix(b"$")?;
        name.get(..name.len().checked_sub("::get".len())?)
    }

    pub fn is_callable_from(&self, scope: Option<&Class>) -> bool {
        let root = self.prototype.get().and_then(|prototype| prototype.scope);
        self.scope.is_none_or(|owner| is_visible(self.modifiers, owner, root.unwrap_or(owner), scope))
    }

    /// `None` for a built-in, and before the first call.
    pub fn body(&self) -> Option<&'static LoadedBody> {
        self.unit.loaded_body(self.id)
    }

    /// `Class::name`, or just the name.
    pub fn qualified_name(&self) -> Vec<u8> {
        self.scope.map_or_else(|| self.name.to_vec(), |scope| text![scope, "::", self.name])
    }

    /// `name(): Argument #number ($parameter)`. Numbers start at 1.
    pub fn describe_argument(&self, number: u32) -> Vec<u8> {
        let named = self.declared.parameters.get(number as usize - 1).filter(|parameter| !parameter.variadic);
        let name = named.map(|parameter| text![" ($", parameter.name, ")"]).unwrap_or_default();
        // PHP's text ends at the NUL in an anonymous class's name.
        let owner =
            self.scope.filter(|scope| scope.is_anonymous()).map_or_else(|| self.qualified_name(), |scope| text![scope]);
        text![owner, "(): Argument #", number, name]
    }
}

impl Engine {
    pub fn find_function(&mut self, name: &[u8]) -> Option<&'static Function> {
        with_lowercase(without_root(name), |lower| {
            self.functions.get(lower).copied().or_else(|| self.load_builtin_function(lower))
        })
    }

    /// With `fallback`, the name's last segment is tried too.
    pub fn find_function_or_global(&mut self, name: &[u8], fallback: bool) -> Option<&'static Function> {
        self.find_function(name).or_else(|| fallback.then(|| self.find_function(last_segment(name)))?)
    }

    pub fn require_function(&mut self, name: &[u8], fallback: bool) -> PhpResult<&'static Function> {
        self.find_function_or_global(name, fallback)
            .ok_or_else(|| self.error(text!["Call to undefined function ", name, "()"]))
    }

    pub fn declare_function(&mut self, unit: &'static Unit, id: FunctionId) -> PhpResult<()> {
        let declared = &unit.outline.functions[id.0 as usize];
        if let Some(earlier) = self.find_function(&declared.name) {
            let place = text![" (previously declared in ", earlier.unit.path, ":", earlier.declared.start_line, ")"];
            let message = text![
                "Cannot redeclare function ",
                declared.name,
                "()",
                if earlier.is_builtin() { Vec::new() } else { place }
            ];
            return Err(self.fatal_at(Level::COMPILE_ERROR, &message, &unit.path, declared.start_line));
        }
        let name = Str::new(&declared.name);
        let function = self.keep(Function::new(unit, id, name.clone(), None));
        self.functions.insert(name.to_lowercase(), function);
        Ok(())
    }
}
