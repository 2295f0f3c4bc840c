//! What native code calls. Values come as a payload and a tag, and are borrowed unless it says otherwise.
//! A routine that may give up returns zero, and has then changed nothing that matters.

use std::cmp::Ordering;
use std::mem::ManuallyDrop;

use opline_heap::{Shape, Type};
use opline_runtime::builtin::Arguments;
use opline_runtime::call::CallTraits;
use opline_runtime::operators::identical_quickly;
use opline_runtime::{
    Array, BinaryOp, Class, Closure, Engine, Frame, FrameFlags, Function, Key, Object, ObjectExt, Str, Value, View,
    heap,
};
use opline_vm::tier::{self, Returned};

#[inline(always)]
unsafe fn borrow(payload: u64, tag: u32) -> ManuallyDrop<Value> {
    ManuallyDrop::new(Value::from_parts(payload, tag))
}

#[inline(always)]
fn give(value: impl Into<Value>) -> u64 {
    ManuallyDrop::new(value.into()).payload()
}

/// Stands for an element that is missing: an undefined cell. Read as a reference, it has no sources.
pub static MISSING: [u64; 4] = [0, heap::tag::UNDEFINED as u64, 0, 0];

#[inline(always)]
fn address(cell: Option<&Value>) -> *const Value {
    cell.map_or(MISSING.as_ptr().cast(), std::ptr::from_ref)
}

type Borrowed<T> = ManuallyDrop<T>;

pub unsafe extern "C" fn release(payload: u64, tag: u32) {
    drop(Value::from_parts(payload, tag));
}

/// Releases the cells whose bits are set, in order.
pub unsafe extern "C" fn release_marked(first: *mut Value, mut marks: u64) {
    while marks != 0 {
        let cell = first.add(marks.trailing_zeros() as usize);
        marks &= marks - 1;
        if cell.read().release() && heap::has_paused_frees() {
            let rest = (0..u64::BITS as usize).filter(|&index| marks >> index & 1 != 0);
            return rest.for_each(|index| heap::defer_release(first.add(index).read()));
        }
    }
}

/// Executes a stored instruction, and returns the index of the next, or -1 if it threw.
pub unsafe extern "C" fn execute(engine: &mut Engine, frame: Frame, index: u32) -> i64 {
    crate::profile::execute(engine, frame, index, |engine, callee| tier::run(engine, callee)).map_or(-1, i64::from)
}

// Calls.

pub unsafe extern "C" fn set_aside_extra_arguments(frame: Frame) {
    if frame.argument_count() > frame.function().parameter_count && !frame.has(FrameFlags::EXTRA) {
        frame.set_aside_extra_arguments();
    }
}

/// Zero if that threw.
pub unsafe extern "C" fn bind_parameters(engine: &mut Engine, frame: Frame) -> u64 {
    engine.frame = Some(frame);
    frame.set_position(tier::PROLOGUE);
    engine.bind_parameters(frame).is_ok().into()
}

/// Ends a function whose variables are released, where there may be more to do. It owns the result.
pub unsafe extern "C" fn finish_return(engine: &mut Engine, frame: Frame, payload: u64, tag: u32) -> Returned {
    if frame.has(FrameFlags::EXTRA) {
        (*frame.header()).flags -= FrameFlags::EXTRA;
        drop(Box::from_raw((*frame.header()).extra));
    }
    tier::settle(engine, frame.caller(), Ok(Value::from_parts(payload, tag)))
}

/// Runs a built-in whose every parameter holds a value of its type, and releases those that are marked.
pub unsafe extern "C" fn call_checked_builtin(engine: &mut Engine, frame: Frame, owned: u64) -> Returned {
    engine.frame = Some(frame);
    let result = frame.function().builtin.unwrap_unchecked()(engine, Arguments::of(frame));
    release_marked(frame.cell(0), owned);
    tier::settle(engine, frame.caller(), result.map(Value::into_dereferenced))
}

/// Whether native code can call this with so many arguments, all by value.
#[inline]
pub fn is_plain_callee(function: &Function, arguments: u32) -> bool {
    if function.traits.is_empty() && !function.native_entry.get().is_null() {
        return true;
    }
    let is_direct = is_direct_callee(function);
    is_direct.then(|| tier::open_to_native_calls(function));
    is_direct && !(0..arguments).any(|position| function.takes_reference(position))
}

/// Whether native code can call it, by value or by reference as it asks.
pub fn is_direct_callee(function: &Function) -> bool {
    (function.traits - CallTraits::VARIADIC - CallTraits::TAKES_REFERENCES).is_empty() && !function.returns_reference()
}

/// Extra arguments would lie where captures go.
fn has_room_for(function: &Function, arguments: u32) -> bool {
    arguments <= function.parameter_count || function.declared.captures.is_empty()
}

/// Whether [`call_begun`] can make a call that the executor has begun.
pub extern "C" fn is_plain_call(engine: &Engine, callee: Frame, arguments: u32) -> u64 {
    let function = callee.function();
    let is_ignored = arguments > 0 && tier::is_missing_constructor(engine, function);
    (!callee.has(FrameFlags::MAGIC)
        && !is_ignored
        && has_room_for(function, arguments)
        && is_plain_callee(function, arguments))
    .into()
}

unsafe fn closure_of<'a>(object: &Object) -> &'a Closure {
    &*object.payload_unchecked()
}

/// A closure's payload, and its captures.
pub unsafe extern "C" fn open_closure(object: Borrowed<Object>) -> Returned {
    let closure = closure_of(&object);
    Returned { payload: std::ptr::from_ref(closure) as u64, tag: closure.captures.as_ptr() as u64 }
}

/// Writes the header for a call of any closure, and takes a count of it.
pub unsafe extern "C" fn begin_closure(object: Borrowed<Object>, callee: Frame, arguments: u32) -> u64 {
    let bound = &closure_of(&object).callee;
    if bound.magic_name.is_some()
        || !has_room_for(bound.function, arguments)
        || !is_plain_callee(bound.function, arguments)
    {
        return 0;
    }
    let header = callee.header();
    (*header).flags = FrameFlags::CLOSURE | FrameFlags::DYNAMIC;
    match &bound.this {
        Some(this) => {
            (*header).flags |= FrameFlags::HAS_THIS;
            callee.set_this(this.address());
        }
        None => callee.set_called_class(bound.called_class),
    }
    ((*header).function, (*header).closure) = (bound.function, give(&*object) as usize);
    1
}

/// Makes a call whose header owns what it holds, and releases that.
pub unsafe extern "C" fn call_begun(callee: Frame, engine: &mut Engine) -> Returned {
    let (function, flags) = (callee.function(), callee.flags());
    let mut returned = if engine.stack.has_room(callee.address(), function.frame_bytes.get() as usize) {
        if flags.contains(FrameFlags::CLOSURE) {
            callee.bind_captures();
        }
        std::mem::transmute::<*const (), tier::NativeEntry>(function.native_entry.get())(callee, engine)
    } else {
        tier::call_unentered(callee, engine)
    };
    (*callee.header()).flags = flags;
    if returned.tag == 0 {
        tier::abandon_header(callee);
    } else if flags.contains(FrameFlags::CONSTRUCTOR) {
        drop(returned.take());
        returned = Ok(callee.address().cast::<Value>().read()).into();
    } else {
        callee.release_header();
    }
    returned
}

/// Owns the value, and the key if its tag is not zero.
pub unsafe extern "C" fn yield_value(
    frame: Frame,
    value: u64,
    tag: u32,
    key: u64,
    key_tag: u32,
    receiver: *mut Value,
) -> Returned {
    tier::yielded(
        frame,
        Value::from_parts(value, tag),
        (key_tag != 0).then(|| Value::from_parts(key, key_tag)),
        receiver,
    )
}

/// The next value of an iteration that is not over a plain array, or undefined at its end. `key` may be null.
pub unsafe extern "C" fn advance(engine: &mut Engine, frame: Frame, iterator: &Value, key: *mut Value) -> Returned {
    engine.frame = Some(frame);
    let deliver = |(found_key, value)| {
        if !key.is_null() {
            key.write(found_key);
        }
        value
    };
    tier::advance(engine, frame, iterator, !key.is_null())
        .map(|element| element.map_or(Value::UNDEFINED, deliver))
        .into()
}

pub unsafe extern "C" fn end_silence(engine: &mut Engine, level: i64) {
    opline_vm::execute::restore_error_level(engine, &level.into());
}

// Variables and objects.

pub extern "C" fn is_a(class: &Class, other: &Class) -> u64 {
    class.is_a(other).into()
}

pub extern "C" fn global_cell(engine: &Engine, number: usize) -> *mut Value {
    engine.globals.numbered_cell(number)
}

/// A property's cell by any name, of any value. It is undefined if there is certainly none.
pub unsafe extern "C" fn find_property(
    engine: &Engine,
    object: u64,
    tag: u32,
    name: Borrowed<Str>,
    scope: Option<&Class>,
) -> *const Value {
    let value = borrow(object, tag);
    let Some(object) = value.as_object() else { return address(None) };
    let class = object.class();
    let found = match tier::plain_property(class, &name, scope, tier::Use::Read) {
        Some(property) => property.slot.map(|slot| &*object.cell(slot)).filter(|cell| !cell.is_undefined()),
        None if class.handlers.intercepts_properties() || object.is_lazy() || class.properties.contains_key(&*name) => {
            None
        }
        None => match object.dynamic_properties(engine).and_then(|dynamic| dynamic.get(Key::String(&name))) {
            None if class.magic.get.is_none() && class.magic.isset.is_none() && name.first() != Some(&0) => {
                return address(None);
            }
            found => found,
        },
    };
    found.map_or(std::ptr::null(), std::ptr::from_ref)
}

pub unsafe extern "C" fn instantiate(class: &Class, defaults: *const Value, count: usize, has_destructor: bool) -> u64 {
    give(Object::new(std::ptr::from_ref(class).cast(), std::slice::from_raw_parts(defaults, count), has_destructor))
}

pub unsafe extern "C" fn make_reference(cell: *mut Value) -> u64 {
    (*cell).make_reference().address() as u64
}

// Arrays.

pub extern "C" fn find_int(array: Borrowed<Array>, key: i64) -> *const Value {
    address(array.get(key))
}

pub extern "C" fn find_string(array: Borrowed<Array>, key: Borrowed<Str>) -> *const Value {
    address(array.get(&*key))
}

/// The key is an int or a string.
pub unsafe extern "C" fn find(array: Borrowed<Array>, key: u64, tag: u32) -> *const Value {
    address(Key::from_value(&borrow(key, tag)).and_then(|key| array.get(key)))
}

/// An element of an array, a byte of a string, or nothing of a scalar, by an int or a string. It is undefined if it is
/// missing, and has no count.
pub unsafe extern "C" fn element_of_anything(container: u64, tag: u32, key: u64, key_tag: u32) -> Returned {
    let (container, key) = (borrow(container, tag), borrow(key, key_tag));
    let found = match (container.as_array(), container.as_string(), key.as_int()) {
        (Some(array), ..) => {
            Key::from_value(&key).and_then(|key| array.get(key)).map(crate::profile::through_reference)
        }
        (_, Some(string), Some(offset)) => {
            let offset = if offset < 0 { offset + string.len() as i64 } else { offset };
            return Ok(string.get(offset as usize).map_or(Value::UNDEFINED, |&byte| Str::byte_value(byte))).into();
        }
        // A key that looks like a number has rules of its own.
        (_, Some(_), None) if key.as_string().is_some_and(|key| key.first().is_some_and(|&first| first <= b'9')) => {
            return Returned::THROWN;
        }
        _ => None,
    };
    let found = &*address(found);
    Returned { payload: found.payload(), tag: found.tag().into() }
}

/// Makes the array in a cell its own, and returns it.
pub unsafe extern "C" fn separate(cell: *mut Value) -> u64 {
    (*cell).as_array_mut().map_or(0, |array| array.make_unique_address() as u64)
}

/// The cell of an element of the array in `container`, which null becomes. A missing element is added as null, and
/// one without a key is appended.
pub unsafe extern "C" fn add_element(container: *mut Value, key: u64, tag: u32) -> *const Value {
    if (*container).is_null() {
        container.write(Array::new().into());
    }
    let (array, key) = ((*container).as_array_mut().unwrap_unchecked(), borrow(key, tag));
    match Key::from_value(&key) {
        Some(key) => array.entry(key),
        None => array.append().map_or(std::ptr::null(), |cell| cell),
    }
}

/// A new cell at the end of an array that is not shared.
pub extern "C" fn append(mut array: Borrowed<Array>) -> *const Value {
    array.append().map_or(std::ptr::null(), |cell| cell)
}

pub unsafe extern "C" fn remove_element(container: *mut Value, key: u64, tag: u32) {
    let (array, key) = ((*container).as_array_mut().unwrap_unchecked(), borrow(key, tag));
    drop(Key::from_value(&key).and_then(|key| array.remove(key)));
}

/// An array of nulls, for the caller to overwrite.
pub extern "C" fn new_list(length: usize) -> u64 {
    give(Array::list_from_fn(length, |_| Value::NULL))
}

pub extern "C" fn new_record(shape: &Shape) -> u64 {
    give(shape.build(|_| Value::NULL))
}

/// The first position from here that holds an element, or else the end.
pub extern "C" fn seek(array: Borrowed<Array>, position: u32) -> u64 {
    array.seek(position).unwrap_or(array.end_position()).into()
}

/// The number of the case with this label, or else one beyond all.
pub unsafe extern "C" fn case_number(table: &Array, label: u64, tag: u32) -> u64 {
    let label = borrow(label, tag);
    let key = label.as_string().map_or(Key::Int(label.payload() as i64), Key::String);
    table.get(key).map_or(u32::MAX.into(), Value::payload)
}

// Strings and comparisons.

pub unsafe extern "C" fn concatenate(left: u64, left_tag: u32, right: u64, right_tag: u32, owns_left: bool) -> u64 {
    tier::concatenate(&raw mut *borrow(left, left_tag), owns_left, &*borrow(right, right_tag)).map_or(0, give)
}

/// `.=` to the string in a cell.
pub unsafe extern "C" fn append_text(target: *mut Value, tail: u64, tag: u32) -> u64 {
    // Growing a string may move it.
    let _kept = ((*target).payload() == tail).then(|| (*target).clone());
    tier::append_to(target, &*borrow(tail, tag)).is_some().into()
}

pub unsafe extern "C" fn join(parts: *const Value, count: usize) -> u64 {
    tier::join_values(std::slice::from_raw_parts(parts, count).iter()).map_or(0, give)
}

/// Of what can be joined.
pub unsafe extern "C" fn to_string(payload: u64, tag: u32) -> u64 {
    let value = borrow(payload, tag);
    match value.view() {
        View::String(string) => give(string),
        View::Int(int) => give(Str::from_int(int)),
        View::Bool(true) => give(Str::from_int(1)),
        _ => give(Str::empty()),
    }
}

/// Any operator, on operands of types that it cannot warn about.
pub unsafe extern "C" fn calculate(
    engine: &mut Engine,
    op: &BinaryOp,
    left: u64,
    left_tag: u32,
    right: u64,
    right_tag: u32,
) -> Returned {
    let (left, right) = (borrow(left, left_tag), borrow(right, right_tag));
    if *op == BinaryOp::Divide && (right.as_int() == Some(0) || right.as_float() == Some(0.0)) {
        return Returned::THROWN;
    }
    engine.binary(*op, &left, &right).into()
}

pub extern "C" fn string_to_int(string: Borrowed<Str>) -> i64 {
    opline_scalar::string_to_int(&string)
}

pub extern "C" fn same_bytes(left: Borrowed<Str>, right: Borrowed<Str>) -> u64 {
    (*left == *right).into()
}

pub extern "C" fn compare_strings(left: Borrowed<Str>, right: Borrowed<Str>) -> i64 {
    let is_text = |string: &Str| string.first() > Some(&b'9');
    let order: Ordering = if is_text(&left) || is_text(&right) {
        left.as_bytes().cmp(&right)
    } else {
        opline_scalar::compare_strings_loosely(&left, &right)
    };
    order as i64
}

/// These two return a bool's tag.
pub unsafe extern "C" fn identical(left: u64, left_tag: u32, right: u64, right_tag: u32) -> u64 {
    identical_quickly(&borrow(left, left_tag), &borrow(right, right_tag)).map_or(0, bool_tag)
}

pub unsafe extern "C" fn truth(payload: u64, tag: u32) -> u64 {
    tier::truth(&borrow(payload, tag)).map_or(0, bool_tag)
}

fn bool_tag(flag: bool) -> u64 {
    Type::False as u64 + u64::from(flag)
}
