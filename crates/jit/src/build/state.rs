//! What is known at one point of the code: where each cell's value is, and who holds a count of it.
//!
//! Cells are numbered from the start of the first frame, so that inlined frames and unfinished calls have numbers too.

use opline_runtime::call::FRAME_HEADER_BYTES;
use opline_runtime::{Class, FrameFlags, Function, Value};

use super::emit::Areas;
use crate::ir::{BlockId, Op, V};
use crate::types::Types;

pub const CELL: usize = size_of::<Value>();
/// A frame's first cell is its `$this`, and its variables follow these.
pub const HEADER_CELLS: usize = FRAME_HEADER_BYTES / CELL;
pub const CLOSURE_CELL: usize = std::mem::offset_of!(opline_runtime::call::FrameHeader, closure) / CELL;
/// Carries a value across a join. It has no place in memory.
pub const SCRATCH: usize = 1;

#[derive(Clone, Copy)]
pub struct Kind {
    pub types: Types,
    /// If the value is an object, it is an instance of this.
    pub class: Option<&'static Class>,
    pub is_exact: bool,
}

impl From<Types> for Kind {
    fn from(types: Types) -> Self {
        Self { types, class: None, is_exact: false }
    }
}

impl Kind {
    pub fn object(class: &'static Class, is_exact: bool) -> Self {
        let is_final = class.modifiers.contains(opline_runtime::Modifiers::FINAL);
        Self { types: Types::OBJECT, class: Some(class), is_exact: is_exact || is_final }
    }

    pub fn exact_class(self) -> Option<&'static Class> {
        self.class.filter(|_| self.is_exact)
    }

    /// Whether it has every value that `other` has.
    pub fn covers(self, other: Self) -> bool {
        let covers_class = |class: &Class| match other.class {
            Some(inner) if self.is_exact => other.is_exact && inner.is(class),
            inner => inner.is_some_and(|inner| inner.is_a(class)),
        };
        self.types.contains(other.types)
            && (!other.types.contains(Types::OBJECT) || self.class.is_none_or(covers_class))
    }

    pub fn union(self, other: Self) -> Self {
        let types = self.types | other.types;
        let widened = [self, other].into_iter().flat_map(|side| {
            let is_exact = side.is_exact;
            [Self { types, is_exact, ..side }, Self { types, is_exact: false, ..side }]
        });
        let mut candidates = widened.filter(|kind| kind.class.is_some());
        candidates.find(|kind| kind.covers(self) && kind.covers(other)).unwrap_or(types.into())
    }
}

/// What keeps a value alive.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Hold {
    /// It has a count, or needs none.
    Owned,
    /// A container. It must take a count before anything is freed or changed.
    Borrowed,
    /// This cell, until that changes.
    Lent(usize),
    /// The engine, or the caller.
    Lasting,
}

/// A value in registers. The payload is a float exactly when the value can be nothing else.
#[derive(Clone, Copy)]
pub struct Val {
    pub kind: Kind,
    pub tag: V,
    pub payload: V,
    pub hold: Hold,
}

impl Val {
    pub fn types(self) -> Types {
        self.kind.types
    }

    pub fn is(self, types: Types) -> bool {
        self.kind.types.within(types)
    }
}

/// A live cell.
#[derive(Clone, Copy)]
pub struct Slot {
    pub kind: Kind,
    /// The tag and the payload, unless only the frame has them.
    pub parts: Option<(V, V)>,
    pub hold: Hold,
    pub is_stored: bool,
    /// Changes whenever the cell may have another value.
    pub version: u32,
}

/// What an unfinished call will run.
#[derive(Clone, Copy)]
pub enum Target {
    Known(&'static Function),
    /// A method that depends on a class. The header has it already.
    Found(V),
    /// A closure of this function, with the address of its captures.
    Closure(&'static Function, V),
    /// Any function that takes values. The header is written, and owns what it holds.
    Begun,
    /// The executor began it, and will make it.
    Foreign,
}

#[derive(Clone, Copy)]
pub struct Call {
    /// Tells calls apart.
    pub serial: u32,
    pub init: u32,
    /// The first cell of its frame.
    pub base: usize,
    pub target: Target,
    pub flags: FrameFlags,
    /// Without `$this`, and unless the header has it already.
    pub called_class: Option<&'static Class>,
}

/// An operation whose result is at hand until something in its areas is written.
#[derive(Clone, Copy, PartialEq)]
pub struct Fact {
    pub op: Op,
    pub value: V,
    pub areas: Areas,
}

#[derive(Clone, Default)]
pub struct State {
    pub cells: Vec<Option<Slot>>,
    /// Outermost first, across inlined frames.
    pub calls: Vec<Call>,
    pub facts: Vec<Fact>,
    /// How many of the inlined frames have their headers in memory.
    pub written_frames: usize,
    /// A destructor may be waiting.
    pub needs_poll: bool,
    /// Since the head of the innermost loop.
    pub has_polled: bool,
}

impl State {
    pub fn get(&self, cell: usize) -> Option<Slot> {
        self.cells.get(cell).copied().flatten()
    }

    pub fn set(&mut self, cell: usize, slot: Slot) {
        if self.cells.len() <= cell {
            self.cells.resize(cell + 1, None);
        }
        self.cells[cell] = Some(slot);
    }

    pub fn remove(&mut self, cell: usize) {
        self.cells.get_mut(cell).map(Option::take);
    }

    /// The cells whose slots pass a test.
    pub fn cells_where(&self, test: impl Fn(usize, &Slot) -> bool) -> Vec<usize> {
        let slots = self.cells.iter().enumerate();
        slots.filter_map(|(cell, slot)| slot.as_ref().filter(|slot| test(cell, slot)).map(|_| cell)).collect()
    }
}

/// A block that is not finished, and what is known at its end.
pub struct Edge {
    pub block: BlockId,
    pub state: State,
}
