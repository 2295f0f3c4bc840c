//! Copying, assigning and freeing.

use opline_runtime::Value;

use super::{CONST, CV, Kind, TMP, handler, need, require, writable};

handler! {
    pub(crate) fn copy<A: Kind, R: Kind>(at) {
        let value = need!(at, at.take::<A>(at.pc.a));
        at.give::<R>(value)
    }

    /// Moves a temporary that may hold a reference, as a call's result may.
    pub(crate) fn copy_result(at) {
        require!(at, !(*at.slot(at.pc.a)).is_reference());
        let value = at.slot(at.pc.a).read();
        at.give::<TMP>(value)
    }

    /// Assigns `b` to the variable `a`, and gives it as the result too.
    pub(crate) fn assign_and_keep<B: Kind>(at) {
        let target = need!(at, writable(at.slot(at.pc.a)));
        let value = need!(at, at.take::<B>(at.pc.b));
        at.slot(at.pc.r).write(value.clone());
        let old = target.replace(value);
        at.release_and_next(old)
    }

    pub(crate) fn free(at) {
        let value = at.owned::<TMP>(at.pc.a);
        at.release_and_next(value)
    }

    pub(crate) fn unset(at) {
        let old = (*at.cell::<CV>(at.pc.a)).take();
        at.release_and_next(old)
    }

    /// Gives a reference to the cell `a`, which is no typed property.
    pub(crate) fn make_reference<A: Kind>(at) {
        let reference = Value::from((*at.cell::<A>(at.pc.a)).make_reference());
        at.give::<TMP>(reference)
    }

    /// Gives a reference to the global that is named by `a`. One more than its number is cached in `x`.
    pub(crate) fn global_reference(at) {
        if at.pc.x.get() == 0 {
            let name = need!(at, (*at.cell::<CONST>(at.pc.a)).as_string());
            at.pc.x.set(need!(at, at.engine.globals.number_of(name)) + 1);
        }
        let reference = Value::from((*at.engine.globals.numbered_cell(at.pc.x.get() - 1)).make_reference());
        at.give::<TMP>(reference)
    }

    /// Binds the variable `r` to the reference in a temporary.
    pub(crate) fn bind(at) {
        require!(at, (*at.slot(at.pc.a)).is_reference());
        let old = (*at.slot(at.pc.r)).replace(at.slot(at.pc.a).read());
        at.release_and_next(old)
    }
}
