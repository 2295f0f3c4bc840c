//! How a native code generator plugs into the interpreter.

use opline_runtime::{Engine, Frame, Value};

pub use crate::code::{CallSite, slot_offset};
pub use crate::dispatch::{finish_frame, run, run_from};
pub use crate::unwind::Point;

/// Where a function became hot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// Entered, with its parameters not yet bound.
    Call,
    /// Before this instruction, at the head of a loop.
    Loop(u32),
}

/// How a frame left the tier.
pub enum Departure {
    /// Nothing was run. Ask again after this many more calls or iterations.
    Declined(u32),
    /// The interpreter goes on before this instruction.
    Continue(u32),
    /// The frame is whole, and has only to return this.
    Returned(Value),
    /// Something was thrown there.
    Threw(Point),
}

pub trait Tier {
    /// How many calls or iterations make code hot.
    fn threshold(&self) -> u32;

    /// # Safety
    /// The frame is the running one, and stands at `entry`.
    unsafe fn enter(&self, engine: &mut Engine, frame: Frame, entry: Entry) -> Departure;
}

/// Has hot code handed to `tier`. Only the first installation counts.
pub fn install(engine: &mut Engine, tier: Box<dyn Tier>) {
    let _ = crate::machine::Machine::of(engine).tier.set(tier);
}

pub use crate::code::is_method;
pub use crate::fast::calls::{plain_constructor, plain_method};
pub use crate::fast::objects::{Use, plain_property, property_offset};
pub use crate::lower::calls::tested_types;
