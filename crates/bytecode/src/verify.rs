//! Proves what the VM's unchecked code assumes.
//!
//! Interface:
//! - `outline(&Outline) -> Result<(), VerifyError>`: every id in the declarations is in range.
//! - `body(&Outline, FunctionId, &Body) -> Result<Flow, VerifyError>`: slots, literals (and that names are strings),
//!   ids, jumps, the life of each temporary, call pairing and regions. It runs before each function's first call, so
//!   it is fast, and linear in time and memory. Unreachable instructions are allowed; their indices are checked too.
//! - `unit(&Unit) -> Result<(), VerifyError>`: both, for everything.
//! - `Flow`, compact, about the state *before* instruction `index: usize`:
//!   `is_reachable(index)`; `is_join(index)` (a jump target or handler); `live(index) -> impl Iterator<Item = Tmp>`;
//!   `calls(index) -> impl Iterator<Item = PendingCall>`, innermost first, where
//!   `PendingCall { init: u32, positional: u32, spread: bool }` holds the index of the call's `Init*` instruction, the
//!   number of positional arguments sent so far, and whether a named or unpacked argument has been sent.
//!   Nothing positional follows a named or unpacked argument. Every path into an instruction brings the same state.
//!   `Return` may leave no temporary live and no call pending; instructions that only throw may.
