//! What the verifier learns about the state before each instruction.

use super::temporaries::{Content, Set, Sets};
use crate::Tmp;

/// A call that has begun and not yet run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PendingCall {
    /// The index of the call's `Init*` instruction.
    pub init: u32,
    /// How many positional arguments have been sent.
    pub positional: u32,
    /// Whether a named or unpacked argument has been sent. Nothing positional follows one.
    pub spread: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct State {
    pub live: Set,
    /// The innermost call. The next one out is in the state before its `init`.
    pub call: Option<PendingCall>,
}

/// The state before each instruction, which is the same on every path into it.
#[derive(Clone, Debug, Default)]
pub struct Flow {
    /// None where unreachable.
    pub(super) states: Box<[Option<State>]>,
    pub(super) joins: Box<[bool]>,
    pub(super) sets: Sets,
}

impl Flow {
    #[inline]
    pub fn is_reachable(&self, index: usize) -> bool {
        self.states[index].is_some()
    }

    /// Whether a reachable jump or handler leads here.
    #[inline]
    pub fn is_join(&self, index: usize) -> bool {
        self.joins[index]
    }

    /// The live temporaries, in ascending order.
    pub fn live(&self, index: usize) -> impl Iterator<Item = Tmp> {
        self.sets.members(self.state(index).live)
    }

    #[inline]
    pub fn is_live(&self, index: usize, temporary: Tmp) -> bool {
        self.sets.get(self.state(index).live, temporary) != Content::Dead
    }

    /// Whether the temporary is live and comes from `IterateStart`.
    #[inline]
    pub fn is_iterator(&self, index: usize, temporary: Tmp) -> bool {
        self.sets.get(self.state(index).live, temporary) == Content::Iterator
    }

    /// The unfinished calls, innermost first.
    #[inline]
    pub fn calls(&self, index: usize) -> impl Iterator<Item = PendingCall> {
        std::iter::successors(self.state(index).call, |call| self.state(call.init as usize).call)
    }

    #[inline]
    fn state(&self, index: usize) -> State {
        self.states[index].unwrap_or_default()
    }
}
