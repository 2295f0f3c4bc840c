//! Calls and returns. The callee's frame is at `b`.

use opline_bytecode::{ClassRef, Instruction, Operand};
use opline_runtime::call::CallTraits;
use opline_runtime::{Class, ClassKind, Closure, Engine, Frame, FrameFlags, Function, Modifiers, Object, ObjectExt};
use opline_runtime::{Parameter, TypeHint, TypeMask, Value, heap};

use super::objects::known_class;
use super::{At, CONST, CV, Kind, THIS, TMP, dereference, handler, need, require, tag_is_in};
use crate::code::{Code, Pc, Resume};
use crate::dispatch::{go_polling, leave, start_counted};
use crate::execute::{begin_construction, make_closure};
use crate::machine::Machine;
use crate::unwind::{Point, unwind};

/// How a static call finds its `$this` or called class.
pub(crate) const NAMED_CLASS: u8 = 0;
/// `self::` and `parent::` pass on the caller's.
pub(crate) const FORWARDING: u8 = 1;
/// `static::` does too, and may find another method for each.
pub(crate) const LATE_BOUND: u8 = 2;

#[inline(always)]
unsafe fn window(at: &At<'_>) -> Frame {
    Frame::at(at.slot(at.pc.b).cast())
}

#[inline(always)]
unsafe fn begin(callee: Frame, function: usize, flags: FrameFlags) {
    (*callee.header()).function = function as *const Function;
    (*callee.header()).flags = flags;
}

/// Like [`begin`], where arguments are still to be sent. In a large program the callee's ops are rarely in the cache.
#[inline(always)]
unsafe fn begin_early(callee: Frame, function: usize, flags: FrameFlags) {
    begin(callee, function, flags);
    #[cfg(target_arch = "x86_64")]
    for line in [-1, 0, 1, 2] {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(callee.function().entry.get().wrapping_byte_offset(line * 64).cast());
    }
}

/// For a call op's `z`: the number of arguments, and above it the flags that the call adds.
pub(crate) fn call_word(arguments: u32, flags: FrameFlags) -> usize {
    arguments as usize | (flags.bits() as usize) << 32
}

/// Completes the header of a callee whose function and flags are written.
#[inline(always)]
unsafe fn link(at: &At<'_>, callee: Frame) {
    let header = callee.header();
    (*header).caller = Some(at.frame);
    (*header).return_to = at.pc.0.cast();
    (*header).argument_count = at.pc.z.get() as u32;
    (*header).flags |= FrameFlags::from_bits_retain((at.pc.z.get() >> 32) as u32);
    at.frame.set_position(at.pc.position);
}

/// Apart from its handlers, because a handler whose locals are borrowed cannot end in a jump. False if it threw.
#[inline(never)]
unsafe fn finish_builtin(engine: &mut Engine, callee: Frame, result: *mut Value) -> bool {
    engine.call_builtin(callee).map(|value| if result.is_null() { drop(value) } else { result.write(value) }).is_ok()
}

#[inline(always)]
unsafe fn run_builtin(at: At<'_>, callee: Frame) -> Resume {
    let (function, given) = (callee.function(), at.pc.z.get() as u32);
    require!(
        at,
        at.engine.stack.has_room(callee.cell(function.parameter_count).cast(), 0)
            && is_unremarkable(callee, function, given)
    );
    link(&at, callee);
    if finish_builtin(at.engine, callee, if at.pc.r == 0 { std::ptr::null_mut() } else { at.slot(at.pc.r) }) {
        at.next_polling()
    } else {
        unwind(at.engine, at.frame, Point::inside(at.pc.position))
    }
}

/// Whether a call needs no notice and no error about references.
#[inline(always)]
unsafe fn is_unremarkable(callee: Frame, function: &Function, given: u32) -> bool {
    let has_references =
        || (0..given).all(|position| (*callee.cell(position)).is_reference() || !function.takes_reference(position));
    let traits = function.traits - CallTraits::VARIADIC;
    traits.is_empty() || traits == CallTraits::TAKES_REFERENCES && has_references()
}

#[inline(always)]
unsafe fn begin_method<const A: Kind>(at: At<'_>, object: &Object) -> Resume {
    let callee = window(&at);
    callee.set_this(object.address());
    let flags = if A == THIS { FrameFlags::HAS_THIS } else { FrameFlags::HAS_THIS | FrameFlags::RELEASE_THIS };
    if A != THIS && A != TMP {
        std::mem::forget(object.clone());
    }
    begin_early(callee, at.pc.y.get(), flags);
    at.next()
}

/// The method that a call on an object of this class reaches with no further check.
pub fn plain_method(class: &Class, name: &[u8], scope: Option<&Class>) -> Option<&'static Function> {
    let method = class.method_seen_from(name, scope)?;
    (method.is_callable_from(scope) && !method.is_static() && *class.name != *b"Closure").then_some(method)
}

/// The method that `written::name()` reaches from `caller` with no further check.
pub fn plain_static_method(
    class: &Class,
    written: ClassRef,
    name: &[u8],
    caller: &Function,
) -> Option<&'static Function> {
    let method = class.method(name)?;
    let is_plain = !method.modifiers.contains(Modifiers::ABSTRACT) && method.scope?.kind != ClassKind::Trait;
    let has_receiver = method.is_static() || !matches!(written, ClassRef::Named(_)) && crate::code::is_method(caller);
    (is_plain && has_receiver && method.is_callable_from(caller.scope)).then_some(method)
}

/// Caches what a static call op finds, if it can be called with no further check.
#[inline(never)]
unsafe fn find_static_target(engine: &mut Engine, frame: Frame, pc: Pc) -> Option<()> {
    let code = Code::of(frame.function());
    let &Instruction::InitStaticMethod { class: written, name: Operand::Const(name) } = code.instruction(pc.position)
    else {
        return None;
    };
    let (class, name) = (known_class(engine, frame, written)?, code.body.literals[name.0 as usize].as_string()?);
    let method =
        Machine::of(engine).remembered(pc, class, || plain_static_method(class, written, name, code.function))?;
    pc.x.set(std::ptr::from_ref(class) as usize);
    pc.y.set(std::ptr::from_ref(method) as usize);
    Some(())
}

/// A class's constructor, if making an object takes nothing but its slots.
pub fn plain_constructor(engine: &Engine, class: &'static Class, scope: Option<&Class>) -> Option<&'static Function> {
    let is_plain = class.kind == ClassKind::Class
        && !class.modifiers.contains(Modifiers::ABSTRACT)
        && class.handlers.create.is_none();
    let constructor = class.magic.construct.unwrap_or(Machine::of(engine).no_constructor);
    (is_plain
        && class.handlers.refuses_new.is_none()
        && class.known_defaults().is_some()
        && constructor.is_callable_from(scope))
    .then_some(constructor)
}

#[inline(never)]
unsafe fn find_construction(engine: &mut Engine, frame: Frame, pc: Pc) -> Option<()> {
    let &Instruction::InitNew { class } = Code::of(frame.function()).instruction(pc.position) else { return None };
    let class = known_class(engine, frame, class)?;
    pc.y.set(std::ptr::from_ref(plain_constructor(engine, class, frame.function().scope)?) as usize);
    pc.x.set(std::ptr::from_ref(class) as usize);
    pc.z.set(class.magic.destruct.is_some().into());
    Some(())
}

#[inline(always)]
unsafe fn return_plainly(at: At<'_>, mut value: Value) -> Resume {
    let (frame, flags) = (at.frame, at.frame.flags());
    if flags.intersects(FrameFlags::EXTRA | FrameFlags::OWN_SEGMENT | FrameFlags::MAGIC) {
        return leave(at.engine, frame, value);
    }
    heap::release_cells(frame.cell(0), at.pc.b as usize);
    if flags.contains(FrameFlags::CONSTRUCTOR) {
        value = frame.address().cast::<Value>().read();
    } else if flags.contains(FrameFlags::RELEASE_THIS) {
        frame.address().cast::<Object>().drop_in_place();
    }
    if flags.contains(FrameFlags::CLOSURE) {
        (&raw mut (*frame.header()).closure).cast::<Object>().drop_in_place();
    }
    if flags.contains(FrameFlags::ENTRY) {
        return Resume::returning(frame, value);
    }
    let (caller, call) = (frame.caller().unwrap_unchecked(), Pc((*frame.header()).return_to.cast()));
    if flags.contains(FrameFlags::DISCARD) {
        drop(value);
    } else {
        caller.address().offset(call.r as isize).cast::<Value>().write(value);
    }
    go_polling(at.engine, caller, call, call.next())
}

/// Whether a value passes as it is, and so will any other object of its class.
#[inline(always)]
pub fn accepts(engine: &Engine, hint: &TypeHint, value: &Value) -> bool {
    let is_callable = |object: &Object| hint.declared.mask.contains(TypeMask::CALLABLE) && engine.is_closure(object);
    hint.accepts_quickly(value) || value.as_object().is_some_and(is_callable)
}

handler! {
    /// Begins a call of a function that was not declared yet when this was lowered. It is cached in `x`.
    pub(crate) fn init_function(at) {
        if at.pc.x.get() == 0 {
            return at.defer(init_function_missed);
        }
        begin(window(&at), at.pc.x.get(), FrameFlags::empty());
        at.next()
    }

    #[cold]
    fn init_function_missed(at) {
        let code = Code::of(at.frame.function());
        let &Instruction::InitFunction { name, fallback } = code.instruction(at.pc.position) else { return at.give_up() };
        let function = code.body.literals[name.0 as usize].as_string().and_then(|name| at.engine.find_function_or_global(name, fallback));
        at.pc.x.set(std::ptr::from_ref(need!(at, function)) as usize);
        at.defer(init_function)
    }

    /// Begins `a->r(…)`. The class is cached in `x` and its method in `y`.
    pub(crate) fn init_method<A: Kind>(at) {
        match (*at.cell::<A>(at.pc.a)).as_object().filter(|object| object.class_pointer() as usize == at.pc.x.get()) {
            Some(object) => begin_method::<A>(at, object),
            None => at.defer(init_method_missed::<A>),
        }
    }

    fn init_method_missed<A: Kind>(at) {
        let (object, name) = (need!(at, at.read::<A>(at.pc.a).as_object()), at.cell::<CONST>(at.pc.r));
        let (class, frame) = (object.class(), at.frame);
        let method = need!(at, Machine::of(at.engine).remembered(at.pc, class, || plain_method(class, (*name).as_string()?, frame.function().scope)));
        at.pc.x.set(std::ptr::from_ref(class) as usize);
        at.pc.y.set(std::ptr::from_ref(method) as usize);
        begin_method::<A>(at, object)
    }

    /// Begins `class::name(…)`. The class is cached in `x` and its method in `y`.
    pub(crate) fn init_static<HOW: u8>(at) {
        let (callee, called_class) = (window(&at), if HOW == NAMED_CLASS { None } else { at.frame.called_class() });
        if at.pc.y.get() == 0 || HOW == LATE_BOUND && called_class.is_none_or(|class| std::ptr::from_ref(class) as usize != at.pc.x.get()) {
            return at.defer(init_static_missed::<HOW>);
        }
        if HOW == NAMED_CLASS || (*(at.pc.y.get() as *const Function)).is_static() {
            callee.set_called_class(called_class.or((at.pc.x.get() as *const Class).as_ref()));
            begin_early(callee, at.pc.y.get(), FrameFlags::empty());
        } else {
            callee.set_this(need!(at, at.frame.this_ref()).address());
            begin_early(callee, at.pc.y.get(), FrameFlags::HAS_THIS);
        }
        at.next()
    }

    #[cold]
    fn init_static_missed<HOW: u8>(at) {
        need!(at, find_static_target(at.engine, at.frame, at.pc));
        at.defer(init_static::<HOW>)
    }

    /// Begins `new`. The class is cached in `x`, its constructor in `y`, and in `z` whether it has a destructor.
    pub(crate) fn init_new<LATE: bool>(at) {
        let class = (at.pc.x.get() as *const Class).as_ref();
        let Some(class) = class.filter(|class| !LATE || at.frame.called_class().is_some_and(|called| called.is(class))) else {
            return at.defer(init_new_missed::<LATE>);
        };
        let object = Object::new(std::ptr::from_ref(class).cast(), class.known_defaults().unwrap_unchecked(), at.pc.z.get() != 0);
        begin_construction(window(&at), object, &*(at.pc.y.get() as *const Function));
        at.next()
    }

    #[cold]
    fn init_new_missed<LATE: bool>(at) {
        need!(at, find_construction(at.engine, at.frame, at.pc));
        at.defer(init_new::<LATE>)
    }

    /// Begins a call of the closure in `a`, which keeps its `$this` alive.
    pub(crate) fn init_closure<A: Kind>(at) {
        let object = need!(at, at.read::<A>(at.pc.a).as_object());
        let Closure { callee: bound, .. } = need!(at, at.engine.as_closure(object).filter(|closure| closure.callee.magic_name.is_none()));
        let (callee, mut flags) = (window(&at), FrameFlags::CLOSURE | FrameFlags::DYNAMIC);
        match &bound.this {
            Some(this) => {
                flags |= FrameFlags::HAS_THIS;
                callee.set_this(this.address());
            }
            None => callee.set_called_class(bound.called_class),
        }
        if A != TMP {
            std::mem::forget(object.clone());
        }
        (*callee.header()).closure = object.address();
        begin_early(callee, std::ptr::from_ref(bound.function) as usize, flags);
        at.next()
    }

    /// Creates a closure of the function in `x`.
    pub(crate) fn closure(at) {
        at.engine.frame = Some(at.frame);
        at.frame.set_position(at.pc.position);
        match make_closure(at.engine, at.frame, &*(at.pc.x.get() as *const Function)) {
            Ok(closure) => at.give::<TMP>(closure),
            Err(_) => unwind(at.engine, at.frame, Point::inside(at.pc.position)),
        }
    }

    /// Sends the variable `a` to `r`, as argument `x` of a function that is not known until now.
    pub(crate) fn send_variable(at) {
        if window(&at).function().traits.contains(CallTraits::TAKES_REFERENCES) {
            return at.defer(send_maybe_reference);
        }
        let value = need!(at, at.take::<CV>(at.pc.a));
        at.give::<TMP>(value)
    }

    fn send_maybe_reference(at) {
        let takes_reference = window(&at).function().takes_reference(at.pc.x.get() as u32);
        at.defer(if takes_reference { super::variables::make_reference::<CV> } else { super::variables::copy::<CV, TMP> })
    }

    /// Gives up unless argument `x` goes by value. It starts a chain that reads the argument.
    pub(crate) fn require_by_value(at) {
        let function = window(&at).function();
        let parameter = || function.declared.parameters.get(at.pc.x.get().min(function.parameter_count as usize));
        require!(at, !function.traits.contains(CallTraits::TAKES_REFERENCES) || parameter().is_none_or(|parameter| !parameter.by_reference));
        at.next()
    }

    /// Calls the function in `x` if `KNOWN`, or else the one that was begun.
    pub(crate) fn call<KNOWN: bool>(at) {
        let (callee, given) = (window(&at), at.pc.z.get() as u32);
        if KNOWN {
            begin(callee, at.pc.x.get(), FrameFlags::empty());
        }
        let function = callee.function();
        let is_plain = at.engine.stack.has_room(callee.address(), function.frame_bytes.get() as usize)
            && given <= function.parameter_count
            && given >= function.required_count
            && function.traits.is_empty();
        if !is_plain || !KNOWN && callee.has(FrameFlags::MAGIC) {
            return at.defer(call_unusually);
        }
        link(&at, callee);
        callee.clear_variables(given, function.variable_count.get());
        if !KNOWN && callee.has(FrameFlags::CLOSURE) {
            callee.bind_captures();
        }
        start_counted(at.engine, callee)
    }

    fn call_unusually(at) {
        let (callee, given) = (window(&at), at.pc.z.get() as u32);
        let function = callee.function();
        require!(at, !callee.has(FrameFlags::MAGIC));
        if std::ptr::eq(function, Machine::of(at.engine).no_constructor) {
            require!(at, given == 0 && at.pc.r != 0);
            let object = callee.address().cast::<Value>().read();
            return at.give::<TMP>(object);
        }
        if function.is_builtin() {
            return run_builtin(at, callee);
        }
        let fits = at.engine.stack.has_room(callee.address(), function.frame_bytes.get() as usize);
        require!(at, fits && given >= function.required_count && is_unremarkable(callee, function, given));
        link(&at, callee);
        callee.enter();
        start_counted(at.engine, callee)
    }

    /// Calls the built-in function in `x`.
    pub(crate) fn call_builtin(at) {
        let callee = window(&at);
        begin(callee, at.pc.x.get(), FrameFlags::empty());
        run_builtin(at, callee)
    }

    /// Checks `N` parameters from `a` on against the tags in `x`, `y` and `z`.
    pub(crate) fn check_parameters<N: u8>(at) {
        let first = at.slot(at.pc.a);
        let accepts = |index: usize, mask: &std::cell::Cell<usize>| usize::from(N) <= index || tag_is_in(mask.get(), &*first.add(index));
        require!(at, accepts(0, &at.pc.x) && accepts(1, &at.pc.y) && accepts(2, &at.pc.z));
        at.next()
    }

    /// Checks parameter `a` against the tags in `x`, or the last class in `y`, or else the parameter in `z` in full.
    pub(crate) fn check_parameter(at) {
        let value = &*at.slot(at.pc.a);
        let is_accepted = tag_is_in(at.pc.x.get(), value) || value.as_object().is_some_and(|object| object.class_pointer() as usize == at.pc.y.get());
        if is_accepted { at.next() } else { at.defer(check_parameter_missed) }
    }

    fn check_parameter_missed(at) {
        let (cell, parameter) = (at.slot(at.pc.a), &*(at.pc.z.get() as *const Parameter));
        if (*cell).is_undefined() {
            cell.write(parameter.cached_default.get());
            require!(at, !(*cell).is_undefined());
        }
        require!(at, parameter.hint.as_ref().is_none_or(|hint| accepts(at.engine, hint, dereference(cell))));
        if let Some(object) = (*cell).as_object() {
            at.pc.y.set(object.class_pointer() as usize);
        }
        at.next()
    }

    /// Gathers a variadic parameter without a type into `a`.
    pub(crate) fn gather_variadic(at) {
        let extra = at.frame.has(FrameFlags::EXTRA).then(|| &*(*at.frame.header()).extra);
        require!(at, extra.is_none_or(|extra| extra.named.is_empty()));
        at.slot(at.pc.a).write(extra.map(|extra| extra.arguments.clone()).unwrap_or_default().into());
        at.next()
    }

    /// Checks `a` against the type in `x`, for a return that has more to do first.
    pub(crate) fn verify_return<A: Kind>(at) {
        require!(at, accepts(at.engine, &*(at.pc.x.get() as *const TypeHint), at.read::<A>(at.pc.a)));
        let value = need!(at, at.take::<A>(at.pc.a));
        at.give::<TMP>(value)
    }

    /// Returns `a` from a function with `b` variables, if its tag is in `x` or its class is the one in `y`.
    pub(crate) fn return_value<A: Kind>(at) {
        let cell = at.cell::<A>(at.pc.a);
        if !tag_is_in(at.pc.x.get(), &*cell) && (*cell).as_object().is_none_or(|object| object.class_pointer() as usize != at.pc.y.get()) {
            return at.defer(return_missed::<A>);
        }
        let value = match A {
            TMP | CONST => cell.read(),
            // The variable is about to be released, so its count can pass to the result.
            CV if at.pc.a != 0 => (*cell).take(),
            _ => (*cell).clone(),
        };
        return_plainly(at, value)
    }

    fn return_missed<A: Kind>(at) {
        let (value, function) = (at.read::<A>(at.pc.a), at.frame.function());
        if !tag_is_in(at.pc.x.get(), value) {
            let hint = need!(at, function.signature().return_type.as_ref());
            if accepts(at.engine, hint, value) {
                at.pc.y.set(value.as_object().map_or(0, |object| object.class_pointer() as usize));
            } else {
                let is_called_class = |object: &Object| at.frame.called_class().is_some_and(|called| object.class().is_a(called));
                require!(at, hint.declared.mask.contains(TypeMask::STATIC) && value.as_object().is_some_and(is_called_class));
            }
        }
        let value = need!(at, at.take::<A>(at.pc.a));
        return_plainly(at, value)
    }
}
