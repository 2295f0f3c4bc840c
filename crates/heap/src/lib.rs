//! PHP values and their storage: reference counts, copy-on-write strings and arrays, references, the storage of
//! objects, and the cycle collector.
//!
//! Invariants:
//! - Nothing here runs PHP code. Freeing pauses at an object that needs its destructor: see [`PausedFrees`].
//! - Values belong to their thread, whose allocator, roots and paused frees are one `const` thread-local.
//! - The contents of shared mutable things (references, objects) are copied out, or lent against [`Access`].
//! - This crate knows nothing of classes, frames or errors.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

mod allocator;
mod array;
mod collector;
mod free;
mod header;
mod object;
mod observe;
mod reference;
mod resource;
mod state;
mod string;
mod value;
mod weak;

pub mod layout;

pub use allocator::{
    can_allocate, charge, memory_limit, memory_peak, memory_used, refund, reset_memory_peak, set_memory_limit,
};
pub use array::{Array, ArrayCursor, ArrayIter, Key, Shape};
pub use collector::{Collection, Edges, collect_cycles, find_destructors, root_count, set_root_threshold};
pub use free::{PausedFrees, defer_release, has_paused_frees, release_cells};
pub use object::{Access, Object, Payload, Vacancy, live_object, object_id_limit};
pub use observe::{HeapEvent, observe};
pub use reference::{Reference, TypeSource};
pub use resource::Resource;
pub use state::{
    Interrupter, Interrupts, guard_address, request_interrupt, set_stack_limit, stack_guard, stack_limit,
    take_interrupts,
};
pub use string::Str;
pub use value::{Plain, Type, Value, View, tag};
pub use weak::{Weak, WeakTable};
