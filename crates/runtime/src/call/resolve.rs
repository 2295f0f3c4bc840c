//! Finding what a method call or a callable means.

use crate::class::{describe_scope, visibility_name};
use crate::{
    Callee, Class, ClassKind, Engine, Function, Modifiers, Object, ObjectExt, PhpResult, Str, Thrown, Value, View,
};
use crate::{text, type_name, with_lowercase};

/// A callee, or why the value is not callable, in the words of a built-in's `TypeError`.
type Resolution = Result<Callee, Vec<u8>>;

impl Class {
    /// The method that `$object->name()` means in `scope`, whose own private methods come first. It may not be visible.
    pub fn method_seen_from(&self, name: &[u8], scope: Option<&Class>) -> Option<&'static Function> {
        with_lowercase(name, |lower| {
            let method = *self.methods.get(lower)?;
            let ancestor = scope.filter(|scope| !method.scope.is_some_and(|owner| owner.is(scope)) && self.is_a(scope));
            let private = ancestor.and_then(|scope| {
                let own = scope.methods.get(lower).filter(|own| own.modifiers.contains(Modifiers::PRIVATE))?;
                own.scope?.is(scope).then_some(*own)
            });
            private.or(Some(method))
        })
    }
}

/// `__call` on a suitable `$this`, or else `__callStatic`.
fn static_fallback(class: &'static Class, name: &Str, this: Option<&Object>) -> Option<Callee> {
    let on_this = this.filter(|this| class.magic.call.is_some() && this.class().is_a(class));
    let callee = match on_this {
        Some(this) => Callee::method(this.class().magic.call?, this),
        None => Callee { called_class: Some(class), ..Callee::of(class.magic.call_static?) },
    };
    Some(Callee { magic_name: Some(name.clone()), ..callee })
}

fn split_class_and_method(name: &Str) -> Option<(&[u8], Str)> {
    memchr::memmem::rfind(name, b"::").map(|at| (&name[..at], name.slice(at + 2..name.len())))
}

impl Engine {
    fn uncallable_method(
        &mut self,
        class: &Class,
        name: &[u8],
        found: Option<&Function>,
        scope: Option<&Class>,
    ) -> Thrown {
        self.error(match found {
            None => text!["Call to undefined method ", class, "::", name, "()"],
            Some(method) => {
                let (visibility, owner) = (visibility_name(method.modifiers), method.scope.unwrap_or(class));
                text!["Call to ", visibility, " method ", owner, "::", name, "() from ", describe_scope(scope)]
            }
        })
    }

    fn find_method(
        &self,
        object: &Object,
        name: &Str,
        scope: Option<&Class>,
    ) -> Result<Callee, Option<&'static Function>> {
        let class = object.class();
        if name.eq_ignore_ascii_case(b"__invoke")
            && let Some(callee) = self.closure_callee(object)
        {
            return Ok(callee);
        }
        match (class.method_seen_from(name, scope), class.magic.call) {
            (Some(method), _) if method.is_callable_from(scope) => Ok(Callee::method(method, object)),
            (_, Some(call)) => Ok(Callee { magic_name: Some(name.clone()), ..Callee::method(call, object) }),
            (found, None) => Err(found),
        }
    }

    /// `$object->name`, as a call in `scope`.
    pub fn method_callee(&mut self, object: &Object, name: &Str, scope: Option<&Class>) -> PhpResult<Callee> {
        let found = match self.find_method(object, name, scope) {
            Ok(callee) if object.class().handlers.passes_this_to_static_methods && callee.function.is_builtin() => {
                return Ok(Callee { this: Some(object.clone()), ..callee });
            }
            Ok(callee) => return Ok(callee),
            Err(found) => found,
        };
        let handlers = &object.class().handlers;
        if let (None, Some(delegate)) = (found, handlers.delegate)
            && let Some(delegate) = delegate(self, object)?
        {
            return self.descend(|engine| engine.method_callee(&delegate, name, scope));
        }
        Err(match handlers.missing_method {
            Some(refuse) if found.is_none() => refuse(self, object),
            _ => self.uncallable_method(object.class(), name, found, scope),
        })
    }

    /// `class::name`, as a call in `scope` where `$this` is `this`.
    pub fn static_method_callee(
        &mut self,
        class: &'static Class,
        name: &Str,
        scope: Option<&Class>,
        this: Option<&Object>,
    ) -> PhpResult<Callee> {
        let found = class.method(name);
        let Some(method) = found.filter(|method| method.is_callable_from(scope)) else {
            return match found {
                None if name.eq_ignore_ascii_case(b"__construct") => Err(self.error("Cannot call constructor")),
                Some(_) if name.eq_ignore_ascii_case(b"__construct") && this.is_some() => {
                    Err(self.error(text!["Cannot call private ", class, "::__construct()"]))
                }
                _ => {
                    let callee = static_fallback(class, name, this)
                        .ok_or_else(|| self.uncallable_method(class, name, found, scope))?;
                    self.deprecate_trait_call(callee.function, name).map(|()| callee)
                }
            };
        };
        if method.modifiers.contains(Modifiers::ABSTRACT) {
            return Err(self.error(text!["Cannot call abstract method ", method.qualified_name(), "()"]));
        }
        self.deprecate_trait_call(method, &method.name)?;
        match this.filter(|this| this.class().is_a(class)) {
            _ if method.is_static() => Ok(Callee { called_class: Some(class), ..Callee::of(method) }),
            Some(this) => Ok(Callee::method(method, this)),
            None => {
                Err(self.error(text!["Non-static method ", method.qualified_name(), "() cannot be called statically"]))
            }
        }
    }

    fn deprecate_trait_call(&mut self, method: &Function, name: &Str) -> PhpResult<()> {
        let Some(owner) = method.scope.filter(|owner| owner.kind == ClassKind::Trait) else { return Ok(()) };
        let advice = " is deprecated, it should only be called on a class using the trait";
        self.deprecate(text!["Calling static trait method ", owner, "::", name, advice])
    }

    fn object_callee(&self, object: &Object) -> Option<Callee> {
        self.closure_callee(object).or_else(|| Some(Callee::method(object.class().magic.invoke?, object)))
    }

    /// `$value`, as a call in `scope`.
    pub fn dynamic_callee(&mut self, value: &Value, scope: Option<&Class>) -> PhpResult<Callee> {
        let on_class = |engine: &mut Self, class: &[u8], method: &Str| {
            let class = engine.require_class(class)?;
            let is_callable = class.method(method).is_some_and(|found| found.is_callable_from(scope));
            if !is_callable && class.magic.call.is_some() && engine.this().is_some_and(|this| this.class().is_a(class))
            {
                return Err(engine.error(text![
                    "Non-static method ",
                    class,
                    "::",
                    method,
                    "() cannot be called statically"
                ]));
            }
            engine.static_method_callee(class, method, scope, None)
        };
        match value.view() {
            View::Object(object) => self
                .object_callee(object)
                .ok_or_else(|| self.error(text!["Object of type ", object.class(), " is not callable"])),
            View::String(name) => match split_class_and_method(name) {
                Some((class, method)) => on_class(self, class, &method),
                None => self.require_function(name, false).map(Callee::of),
            },
            View::Array(pair) if pair.len() == 2 => {
                let (Some(target), Some(method)) = (pair.get(0), pair.get(1)) else {
                    return Err(self.error("Array callback has to contain indices 0 and 1"));
                };
                match (target.plain().view(), method.plain().view()) {
                    (View::Object(object), View::String(method)) => self.method_callee(object, method, scope),
                    (View::String(class), View::String(method)) => on_class(self, class, method),
                    (View::Object(_) | View::String(_), _) => {
                        Err(self.error("Second array member is not a valid method"))
                    }
                    _ => Err(self.error("First array member is not a valid class name or object")),
                }
            }
            View::Array(_) => Err(self.error("Array callback must have exactly two elements")),
            _ => Err(self.error(text!["Value of type ", type_name(value), " is not callable"])),
        }
    }

    pub fn require_callable(&mut self, value: &Value) -> PhpResult<Callee> {
        self.resolve_callable(value)?
            .map_err(|why| self.error(text!["Invalid callback ", callable_name(value), ", ", why]))
    }

    /// Resolves a `callable` as the innermost PHP code sees it.
    pub fn resolve_callable(&mut self, value: &Value) -> PhpResult<Resolution> {
        let refuse = |why: &str| Ok(Err(why.into()));
        match value.view() {
            View::Object(object) => Ok(self.object_callee(object).ok_or_else(|| "no array or string given".into())),
            View::String(name) => match split_class_and_method(name) {
                Some((b"", _)) => refuse("invalid function name"),
                Some((class, method)) => self.resolve_on_class(class, &method, None),
                None => Ok(self
                    .find_function(name)
                    .map(Callee::of)
                    .ok_or_else(|| text!["function \"", name, "\" not found or invalid function name"])),
            },
            View::Array(pair) if pair.len() == 2 => {
                let (Some(target), Some(method)) = (pair.get(0), pair.get(1)) else {
                    return refuse("array callback has to contain indices 0 and 1");
                };
                match (target.plain().view(), method.plain().view()) {
                    (View::Object(object), View::String(method)) => self.resolve_on_object(object, method),
                    (View::String(class), View::String(method)) => self.resolve_on_class(class, method, None),
                    (View::Object(_) | View::String(_), _) => refuse("second array member is not a valid method"),
                    _ => refuse("first array member is not a valid class name or object"),
                }
            }
            View::Array(_) => refuse("array callback must have exactly two members"),
            View::Reference(reference) => self.resolve_callable(&reference.get()),
            _ => refuse("no array or string given"),
        }
    }

    fn resolve_on_object(&mut self, object: &Object, name: &Str) -> PhpResult<Resolution> {
        if split_class_and_method(name).is_some() {
            return self.resolve_qualified(object.class(), Some(object.clone()), name);
        }
        let scope = self.user_frame().and_then(|frame| frame.function().scope);
        Ok(self.find_method(object, name, scope).map_err(|found| refusal(object.class(), name, found)))
    }

    /// `[$target, 'Ancestor::name']`
    fn resolve_qualified(&mut self, target: &'static Class, this: Option<Object>, name: &Str) -> PhpResult<Resolution> {
        let (ancestor, method) = split_class_and_method(name).unwrap_or((b"", name.clone()));
        self.deprecate(text!["Callables of the form [\"", target, "\", \"", name, "\"] are deprecated"])?;
        self.resolve_on_class(ancestor, &method, Some((target, this)))
    }

    /// With `target`, the class is one of its ancestors, and `self` and `parent` are relative to it.
    fn resolve_on_class(
        &mut self,
        class_name: &[u8],
        name: &Str,
        target: Option<(&'static Class, Option<Object>)>,
    ) -> PhpResult<Resolution> {
        let (target, object) = target.unzip();
        let frame = self.user_frame();
        let scope = frame.and_then(|frame| frame.function().scope);
        let called_class = frame.and_then(|frame| frame.called_class());
        let this = object.flatten().or_else(|| frame?.this());
        let keyword =
            ["self", "parent", "static"].into_iter().find(|word| class_name.eq_ignore_ascii_case(word.as_bytes()));
        let class = match (keyword, target.or(scope)) {
            (None, _) => self.find_class(class_name)?.ok_or_else(|| text!["class \"", class_name, "\" not found"]),
            (Some(keyword), None) => Err(text!["cannot access \"", keyword, "\" when no class scope is active"]),
            (Some("self"), Some(own)) => Ok(own),
            (Some("parent"), Some(own)) => {
                own.parent.ok_or("cannot access \"parent\" when current class scope has no parent".into())
            }
            (Some(_), Some(own)) => Ok(called_class.unwrap_or(own)),
        };
        let class = match class {
            Ok(class) => class,
            Err(why) => return Ok(Err(why)),
        };
        if let Some(keyword) = keyword.filter(|_| target.is_none()) {
            self.deprecate(text!["Use of \"", keyword, "\" in callables is deprecated"])?;
        }
        if let Some(target) = target.filter(|target| !target.is_a(class)) {
            return Ok(Err(text!["class ", target, " is not a subclass of ", class]));
        }
        let this = this.filter(|this| this.class().is_a(class));
        if split_class_and_method(name).is_some() {
            return self.resolve_qualified(class, this, name);
        }
        let forwarded = called_class.filter(|called| keyword.is_some() && called.is_a(class));
        let found = class.method(name);
        let Some(method) = found.filter(|method| method.is_callable_from(scope)) else {
            let fallback = static_fallback(class, name, this.as_ref()).ok_or_else(|| refusal(class, name, found));
            return Ok(fallback.map(|callee| Callee { called_class: forwarded.or(callee.called_class), ..callee }));
        };
        Ok(match this {
            _ if method.modifiers.contains(Modifiers::ABSTRACT) => {
                Err(text!["cannot call abstract method ", class, "::", method.name, "()"])
            }
            Some(this) => Ok(Callee::method(method, &this)),
            None if method.is_static() => Ok(Callee { called_class: forwarded.or(Some(class)), ..Callee::of(method) }),
            None => Err(text!["non-static method ", class, "::", method.name, "() cannot be called statically"]),
        })
    }
}

fn refusal(class: &Class, name: &[u8], found: Option<&Function>) -> Vec<u8> {
    match found {
        Some(method) => text!["cannot access ", visibility_name(method.modifiers), " method ", class, "::", name, "()"],
        None => text!["class ", class, " does not have a method \"", name, "\""],
    }
}

/// A callable's name, as `is_callable` reports it.
pub fn callable_name(value: &Value) -> Vec<u8> {
    match value.plain().view() {
        View::Object(object) => match super::Closure::of(object).map(|closure| &closure.callee) {
            Some(Callee { function: function @ Function { scope: Some(scope), .. }, magic_name, .. })
                if !function.is_closure() =>
            {
                text![scope.name, "::", magic_name.as_ref().unwrap_or(&function.name)]
            }
            Some(callee) => callee.function.name.to_vec(),
            None => text![object.class().name, "::__invoke"],
        },
        View::String(name) => name.to_vec(),
        View::Int(int) => text![int],
        View::Float(float) => text![float],
        View::Bool(true) => "1".into(),
        View::Resource(resource) => text!["Resource id #", resource.id()],
        View::Array(pair) => {
            let part =
                |index: i64| pair.get(index).filter(|_| pair.len() == 2).map(Value::dereferenced).unwrap_or_default();
            match (part(0).view(), part(1).view()) {
                (View::Object(object), View::String(method)) => text![object.class().name, "::", method],
                (View::String(class), View::String(method)) => text![class, "::", method],
                _ => "Array".into(),
            }
        }
        _ => Vec::new(),
    }
}
