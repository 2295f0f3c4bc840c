//! Closure objects.

#![allow(unsafe_code)]

use std::cell::RefCell;

use opline_bytecode::FunctionId;

use crate::{Callee, Class, Edges, Engine, Function, Modifiers, Object, ObjectExt, Payload, Str, Unit, Value, text};

/// The payload of a `Closure`.
pub struct Closure {
    /// Its `closure` is always `None`.
    pub callee: Callee,
    /// In the order of the declaration's captures. One that an arrow function found undefined stays so.
    pub captures: Vec<Value>,
    /// As [`Function::statics`]; unused by a closure that was made from a named function.
    pub statics: RefCell<Vec<Value>>,
}

impl Closure {
    /// Like [`Engine::as_closure`], which is faster.
    pub(super) fn of(object: &Object) -> Option<&Self> {
        // SAFETY: every object of this final class has this payload, which is never borrowed mutably.
        (*object.class().name == *b"Closure").then(|| unsafe { &*object.payload_unchecked() })
    }
}

impl Payload for Closure {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.callee.edges(edges);
        self.captures.iter().chain(self.statics.borrow().iter()).for_each(|value| edges.value(value));
    }
}

impl Engine {
    #[inline]
    pub fn closure_class(&self) -> Option<&'static Class> {
        self.classes.closure
    }

    #[inline]
    pub fn is_closure(&self, object: &Object) -> bool {
        self.classes.closure.is_some_and(|class| class.is(object.class()))
    }

    #[inline]
    pub fn as_closure<'a>(&self, object: &'a Object) -> Option<&'a Closure> {
        // SAFETY: every object of this final class has this payload, which is never borrowed mutably.
        self.is_closure(object).then(|| unsafe { &*object.payload_unchecked::<Closure>() })
    }

    /// What calling a closure calls.
    #[inline]
    pub fn closure_callee(&self, object: &Object) -> Option<Callee> {
        self.as_closure(object).map(|closure| Callee { closure: Some(object.clone()), ..closure.callee.clone() })
    }

    pub fn new_closure(&mut self, callee: Callee, captures: Vec<Value>) -> Object {
        if self.classes.closure.is_none() {
            self.classes.closure = self.declared_class(b"Closure");
        }
        let class = self.classes.closure.expect("every engine has the core extension");
        let closure = Closure { callee: Callee { closure: None, ..callee }, captures, statics: RefCell::default() };
        Object::with_payload(std::ptr::from_ref(class).cast(), &[], closure)
    }

    /// `callee(...)`
    pub fn closure_from(&mut self, callee: Callee) -> Object {
        callee.closure.clone().unwrap_or_else(|| self.new_closure(callee, Vec::new()))
    }

    /// The function of a closure that is written in `creator`, for one scope.
    pub fn closure_function(
        &mut self,
        unit: &'static Unit,
        id: FunctionId,
        scope: Option<&'static Class>,
        creator: Option<&Function>,
    ) -> &'static Function {
        self.function_in_scope(unit, id, scope, &|| {
            let declared = &unit.outline.functions[id.0 as usize];
            let place = match creator.filter(|_| declared.enclosing.is_some_and(|outer| outer != FunctionId::SCRIPT)) {
                None => unit.path.to_vec(),
                Some(outer) if outer.is_closure() => outer.name.to_vec(),
                Some(outer) => {
                    let owner = unit
                        .outline
                        .classes
                        .iter()
                        .find(|class| class.methods.contains(&outer.id) && !class.name.is_empty());
                    owner.map_or_else(
                        || {
                            text![
                                outer.scope.map(|scope| text![scope.name, "::"]).unwrap_or_default(),
                                outer.name,
                                "()"
                            ]
                        },
                        |class| text![class.name, "::", outer.declared.name, "()"],
                    )
                }
            };
            text!["{closure:", place, ":", declared.start_line, "}"].into()
        })
    }

    /// A closure's function, bound to another scope.
    pub fn rescoped_function(
        &mut self,
        function: &'static Function,
        scope: Option<&'static Class>,
    ) -> &'static Function {
        self.function_in_scope(function.unit, function.id, scope, &|| function.name.clone())
    }

    /// A script's top-level code, as it runs when code in `scope` includes it.
    pub fn script_function(&mut self, unit: &'static Unit, scope: Option<&'static Class>) -> &'static Function {
        self.function_in_scope(unit, FunctionId::SCRIPT, scope, &Str::empty)
    }

    fn function_in_scope(
        &mut self,
        unit: &'static Unit,
        id: FunctionId,
        scope: Option<&'static Class>,
        name: &dyn Fn() -> Str,
    ) -> &'static Function {
        let key = (id, scope.map_or(0, |scope| std::ptr::from_ref(scope) as usize));
        unit.closures.borrow_mut().entry(key).or_insert_with(|| {
            let mut function = Function::new(unit, id, name(), scope);
            function.modifiers |= Modifiers::PUBLIC;
            self.keep(function)
        })
    }
}
