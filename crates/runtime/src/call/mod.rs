//! Functions, frames and calls.

mod callee;
mod closure;
mod frame;
mod function;
mod invoke;
mod native;
mod parameters;
mod resolve;
mod stack;
mod stand_in;

pub use callee::Callee;
pub use closure::Closure;
pub use frame::{FRAME_HEADER_BYTES, Frame, FrameExtra, FrameFlags, FrameHeader};
pub use function::{CallTraits, Function, Parameter, Signature};
pub use invoke::{Spread, pack_magic_arguments};
pub use native::{NativeEntry, Returned};
pub use resolve::callable_name;
pub use stack::Stack;
