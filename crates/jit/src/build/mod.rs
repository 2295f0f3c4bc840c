//! From bytecode and feedback to a graph.
//!
//! Each instruction checks what it assumes before it has any effect, so a failed guard leaves before the instruction.
//! An instruction with no fast path for what was seen returns `None`, also before any effect, and goes to the executor.

mod calls;
mod cells;
mod classes;
mod conditions;
mod control;
mod elements;
mod emit;
mod exits;
mod frames;
mod generators;
mod inline;
mod intrinsics;
mod invoke;
mod iteration;
mod merge;
mod operands;
mod operators;
mod order;
mod places;
mod properties;
mod state;
mod variables;
mod walk;

use std::any::Any;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use opline_bytecode::{FunctionId, Instruction};
use opline_runtime::{Engine, FunctionFlags};
use opline_vm::Code;
use opline_vm::tier::Entry;

pub use self::inline::is_small;
use self::merge::Lesson;
use self::order::Order;
use self::state::State;
use self::walk::Activation;
use crate::class_table::ClassTables;
use crate::exit::Exit;
use crate::ir::{BlockId, Graph, Op, V};

/// Building takes time in proportion to both at once.
const MOST_INSTRUCTIONS: usize = 4000;
const MOST_FRAME_BYTES: u32 = 8192;
const MOST_ROUNDS: usize = 24;

pub struct Built {
    pub graph: Graph,
    pub exits: Vec<Exit>,
    /// What the code points into.
    pub tables: Vec<Box<dyn Any>>,
}

/// What one round of building leaves for the next.
#[derive(Default)]
struct Lessons {
    loops: HashMap<u64, Lesson>,
    /// By the address of the code and the first instruction.
    orders: HashMap<(usize, u32), Option<Rc<Order>>>,
}

struct Builder<'a> {
    engine: &'a mut Engine,
    class_tables: &'a ClassTables,
    lessons: &'a mut Lessons,
    entry: Entry,
    graph: Graph,
    exits: Vec<Exit>,
    tables: Vec<Box<dyn Any>>,
    constants: HashMap<i64, V>,
    /// The address of the first frame.
    root: V,
    block: BlockId,
    state: State,
    /// The first frame, and those that are being inlined.
    frames: Vec<Activation>,
    /// The cells that the current instruction consumes.
    consumed: Vec<usize>,
    /// The payload of what the current instruction assigns, if that may be an array that has no count for it.
    assigned_array: Option<V>,
    serial: u32,
    /// How far above the first frame's start the code writes.
    needed_bytes: usize,
    inlined_instructions: usize,
    runs_other_code: bool,
    must_rebuild: bool,
    /// The bytecode is valid, but in a way that no compiler writes.
    is_malformed: bool,
}

/// A loop's own code ends with the last jump to its head.
fn range_of(code: &'static Code, entry: Entry) -> Range<u32> {
    let count = code.body.stored.instructions.len() as u32;
    let Entry::Loop(head) = entry else { return 0..count };
    let jumps_back = |&index: &u32| order::successors(code, index).contains(&head);
    head..(head..count.min(head + MOST_INSTRUCTIONS as u32)).rfind(jumps_back).map_or(head, |last| last + 1)
}

pub fn is_supported(code: &'static Code, entry: Entry) -> bool {
    let (function, range) = (code.function, range_of(code, entry));
    let suspends =
        |index: u32| matches!(code.instruction(index), Instruction::Yield { .. } | Instruction::YieldFrom { .. });
    let yields = |index: u32| matches!(code.instruction(index), Instruction::Yield { .. });
    let fits = (1..=MOST_INSTRUCTIONS).contains(&range.len()) && function.frame_bytes.get() <= MOST_FRAME_BYTES;
    let is_between_calls = |index: u32| code.body.flow.calls(index as usize).next().is_none();
    fits && match entry {
        Entry::Loop(head) => is_between_calls(head) && !range.into_iter().any(suspends),
        Entry::Resume(index) => {
            is_between_calls(index)
                && !crate::profile::leaves_frame(code.instruction(index))
                && range.into_iter().any(yields)
                && !function.returns_reference()
        }
        Entry::Call => {
            function.id != FunctionId::SCRIPT
                && !function.declared.flags.intersects(FunctionFlags::GENERATOR | FunctionFlags::RETURNS_REFERENCE)
        }
    }
}

pub fn build(engine: &mut Engine, class_tables: &ClassTables, code: &'static Code, entry: Entry) -> Option<Built> {
    let mut lessons = Lessons::default();
    for _ in 0..MOST_ROUNDS {
        let mut builder = Builder {
            engine,
            class_tables,
            lessons: &mut lessons,
            entry,
            graph: Graph::default(),
            exits: Vec::new(),
            tables: Vec::new(),
            constants: HashMap::default(),
            root: V(0),
            block: BlockId(0),
            state: State::default(),
            frames: Vec::new(),
            consumed: Vec::new(),
            assigned_array: None,
            serial: 0,
            needed_bytes: code.function.frame_bytes.get() as usize,
            inlined_instructions: 0,
            runs_other_code: false,
            must_rebuild: false,
            is_malformed: false,
        };
        (builder.root, builder.block) = (builder.node(Op::Frame, false), builder.new_block(false));
        builder.first_frame(code, range_of(code, entry)).filter(|()| !builder.is_malformed)?;
        if !builder.must_rebuild {
            return Some(Built { graph: builder.graph, exits: builder.exits, tables: builder.tables });
        }
    }
    None
}

impl Builder<'_> {
    /// The address of something that the code needs for as long as it may run.
    fn keep<T: Any>(&mut self, table: T) -> V {
        let table = Box::new(table);
        let address = self.address(&raw const *table);
        self.tables.push(table);
        address
    }
}
