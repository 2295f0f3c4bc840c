//! Jumps, loops over arrays and generators, and `yield`.

use opline_runtime::{Array, Key, Value};

use super::compare::truth;
use super::{CV, Kind, TMP, dereference, handler, need, require, writable};
use crate::code::Resume;
use crate::dispatch::go;
use crate::execute::{ObjectWalk, set_walk_position, walk_position};
use crate::generator::Generator;
use crate::unwind::{Point, unwind};

/// No key is wanted.
pub(crate) const NO_KEY: Kind = 9;

handler! {
    pub(crate) fn jump(at) {
        at.jump()
    }

    pub(crate) fn jump_back(at) {
        at.jump_back()
    }

    /// Lets the native stack unwind in a long run of ops without a call or a loop, should they not be tail calls.
    pub(crate) fn checkpoint(at) {
        Resume::at(at.frame, at.pc.next())
    }

    pub(crate) fn observe(at) {
        crate::machine::Machine::of(at.engine).observer.get().inspect(|observer| observer.before(at.engine, at.frame, at.pc.position));
        at.next()
    }

    /// `a ?? …`: jumps with the value in `b`, unless it is null.
    pub(crate) fn coalesce<A: Kind>(at) {
        if at.read::<A>(at.pc.a).is_null() {
            return at.next();
        }
        at.slot(at.pc.b).write(need!(at, at.take::<A>(at.pc.a)));
        at.jump()
    }

    /// `a ?: …`
    pub(crate) fn jump_if_truthy<A: Kind>(at) {
        if !need!(at, truth(at.read::<A>(at.pc.a))) {
            let operand = at.owned::<A>(at.pc.a);
            return at.release_and_next(operand);
        }
        at.slot(at.pc.b).write(need!(at, at.take::<A>(at.pc.a)));
        at.jump()
    }

    /// `a?->…`: jumps with the tag `x` in `b` if the slot holds null.
    pub(crate) fn jump_if_null(at) {
        if !at.read::<CV>(at.pc.a).is_null() {
            return at.next();
        }
        require!(at, (*at.slot(at.pc.a)).kind() == opline_runtime::Type::Null);
        at.slot(at.pc.b).write(Value::from_parts(0, at.pc.x.get() as u32));
        at.jump()
    }

    /// Jumps through the table at `x`, which maps labels with the type `y` to offsets, or else by `r`.
    pub(crate) fn jump_table(at) {
        let (subject, table) = (at.read::<CV>(at.pc.a), &*(at.pc.x.get() as *const Array));
        require!(at, subject.kind() as usize == at.pc.y.get());
        let label = subject.as_string().map_or(Key::Int(subject.payload() as i64), Key::String);
        let offset = table.get(label).map_or(at.pc.r, |offset| offset.payload() as i32);
        go(at.engine, at.frame, at.pc.offset(offset))
    }

    pub(crate) fn iterate_start<A: Kind>(at) {
        need!(at, at.read::<A>(at.pc.a).as_array());
        let iterator = at.slot(at.pc.r);
        iterator.write(need!(at, at.take::<A>(at.pc.a)));
        set_walk_position(iterator, 0);
        at.next()
    }

    /// The iterator is at `a`, the value goes to `b` and the key to `x`.
    pub(crate) fn iterate_next<V: Kind, K: Kind>(at) {
        let iterator = at.slot(at.pc.a);
        let Some(array) = (*iterator).as_array() else { return at.defer(iterate_generator::<V, K>) };
        let Some(position) = array.seek(walk_position(iterator)) else { return at.next() };
        let (key, value) = array.entry_at(position).unwrap_unchecked();
        let (value_cell, key_cell) = (at.slot(at.pc.b), at.slot(at.pc.x.get() as i32));
        require!(at, (V == TMP || !(*value_cell).is_reference()) && (K != CV || !(*key_cell).is_reference()));
        set_walk_position(iterator, position + 1);
        deliver::<V>(value_cell, dereference(value).clone());
        if K != NO_KEY {
            deliver::<K>(key_cell, key.to_value());
        }
        at.jump_back()
    }

    fn iterate_generator<V: Kind, K: Kind>(at) {
        let walk = &*need!(at, (*at.slot(at.pc.a)).as_object()).payload_unchecked::<ObjectWalk>();
        let generator = need!(at, walk.generator);
        let (value_cell, key_cell) = (at.slot(at.pc.b), at.slot(at.pc.x.get() as i32));
        require!(at, (V == TMP || !(*value_cell).is_reference()) && (K != CV || !(*key_cell).is_reference()));
        at.engine.frame = Some(at.frame);
        at.frame.set_position(at.pc.position);
        match advance_generator::<V, K>(at.engine, generator, walk.has_started.replace(true), value_cell, key_cell) {
            Err(_) => unwind(at.engine, at.frame, Point::inside(at.pc.position)),
            Ok(false) => at.next_polling(),
            Ok(true) => at.jump_back(),
        }
    }

    /// Yields `a` with the key `b`. What is sent goes to `r`, if that is not zero.
    pub(crate) fn yield_value<A: Kind, K: Kind>(at) {
        let generator = Generator::of_frame(at.frame);
        require!(at, (K == NO_KEY || !at.read::<K>(at.pc.b).is_undefined()) && !generator.is_being_destroyed());
        let value = need!(at, at.take::<A>(at.pc.a));
        let key = if K == NO_KEY { None } else { at.take::<K>(at.pc.b) };
        generator.offer(value, key, if at.pc.r == 0 { std::ptr::null_mut() } else { at.slot(at.pc.r) });
        at.frame.set_position(at.pc.position);
        Resume::yielding(at.frame)
    }
}

#[inline(never)]
unsafe fn advance_generator<const V: Kind, const K: Kind>(
    engine: &mut opline_runtime::Engine,
    generator: &Generator,
    has_started: bool,
    value_cell: *mut Value,
    key_cell: *mut Value,
) -> opline_runtime::PhpResult<bool> {
    let Some((key, value)) = generator.advance(engine, has_started)? else { return Ok(false) };
    // The generator may have made either variable a reference, if it is a global.
    let target =
        |cell: *mut Value, kind: Kind| if kind == CV { writable(cell).map_or(cell, std::ptr::from_mut) } else { cell };
    deliver::<V>(target(value_cell, V), value);
    if K != NO_KEY {
        deliver::<K>(target(key_cell, K), key);
    }
    Ok(true)
}

#[inline(always)]
unsafe fn deliver<const K: Kind>(cell: *mut Value, value: Value) {
    if K == TMP { cell.write(value) } else { drop((*cell).replace(value)) }
}
