//! The SSA form: typed values, guards that name an exit, and explicit count operations.
//!
//! A graph holds plain numbers only, so it can go to another thread.

/// A value: a 64-bit word, or a float. Any word is a condition, true unless it is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct V(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExitId(pub u32);

/// On words or floats, as the operands are. Words wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    /// Unsigned.
    Below,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    IntToFloat,
    /// Of a float that fits.
    FloatToInt,
    FloatToBits,
    BitsToFloat,
    SquareRoot,
    Magnitude,
}

/// Loads extend with zeroes, and stores truncate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Byte,
    Half,
    Word,
    Float,
}

pub const MOST_ARGUMENTS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Int(i64),
    Float(u64),
    /// The frame that the code was entered with. Inlined frames lie at fixed offsets from it.
    Frame,
    StackPointer,
    Phi,
    Arithmetic(Arithmetic, V, V),
    /// Exits on overflow.
    Checked(Arithmetic, V, V, ExitId),
    Compare(Comparison, V, V),
    Convert(Conversion, V),
    Select(V, V, V),
    Load(Width, V, i32),
    Store(Width, V, i32, V),
    /// Calls a C function of words.
    Call(V, [Option<V>; MOST_ARGUMENTS]),
    /// The second word that a call returns.
    Second(V),
    /// Exits unless the condition is as stated.
    Guard(V, bool, ExitId),
    /// Never in a block. It is the key under which the builder remembers how a condition came out.
    Proven(V),
    /// Raises the count of a payload, if its tag is a counted one.
    Retain {
        tag: V,
        payload: V,
    },
    /// Lowers it likewise, and frees at zero.
    Release {
        tag: V,
        payload: V,
    },
}

impl Op {
    pub fn operands(&self, mut visit: impl FnMut(V)) {
        match *self {
            Self::Int(_) | Self::Float(_) | Self::Frame | Self::StackPointer | Self::Phi => {}
            Self::Convert(_, a) | Self::Load(_, a, _) | Self::Second(a) | Self::Proven(a) | Self::Guard(a, ..) => {
                visit(a)
            }
            Self::Arithmetic(_, a, b)
            | Self::Checked(_, a, b, _)
            | Self::Compare(_, a, b)
            | Self::Store(_, a, _, b)
            | Self::Retain { tag: a, payload: b }
            | Self::Release { tag: a, payload: b } => [a, b].into_iter().for_each(visit),
            Self::Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Self::Call(target, arguments) => arguments.into_iter().flatten().chain([target]).for_each(visit),
        }
    }

    pub fn exit(&self) -> Option<ExitId> {
        if let Self::Checked(.., exit) | Self::Guard(.., exit) = *self { Some(exit) } else { None }
    }

    pub fn has_effect(&self) -> bool {
        self.exit().is_some()
            || matches!(self, Self::Store(..) | Self::Call(..) | Self::Retain { .. } | Self::Release { .. })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub op: Op,
    pub is_float: bool,
}

#[derive(Clone, Debug)]
pub enum End {
    /// With a value for each of the target's phis.
    Jump(BlockId, Vec<V>),
    Branch(V, BlockId, BlockId),
    /// By an index into the table, or to the default.
    Switch(V, Vec<BlockId>, BlockId),
    Exit(ExitId),
    Return {
        payload: V,
        tag: V,
    },
}

/// Constants belong to no block.
#[derive(Default)]
pub struct Block {
    pub phis: Vec<V>,
    pub body: Vec<V>,
    pub is_cold: bool,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub blocks: Vec<Block>,
    /// How each block ends, with definitions before their uses. The first is the entry.
    pub ends: Vec<(BlockId, End)>,
    /// By exit: the values that only registers hold, and where in the frame they belong.
    pub exits: Vec<Vec<(Width, i32, V)>>,
    /// The first argument of [`crate::exit::leave`].
    pub owner: usize,
}

impl Graph {
    pub fn op(&self, value: V) -> Op {
        self.nodes[value.0 as usize].op
    }

    pub fn is_float(&self, value: V) -> bool {
        self.nodes[value.0 as usize].is_float
    }

    pub fn constant(&self, value: V) -> Option<i64> {
        if let Op::Int(int) = self.op(value) { Some(int) } else { None }
    }

    /// By value: whether any effect depends on it.
    pub fn liveness(&self) -> Vec<bool> {
        let mut work: Vec<V> = (0..self.nodes.len() as u32).map(V).filter(|&v| self.op(v).has_effect()).collect();
        let mut inputs = foldhash::HashMap::<V, Vec<V>>::default();
        for (_, end) in &self.ends {
            match end {
                End::Jump(target, values) => {
                    for (phi, value) in self.blocks[target.0 as usize].phis.iter().zip(values) {
                        inputs.entry(*phi).or_default().push(*value);
                    }
                }
                End::Branch(value, ..) | End::Switch(value, ..) => work.push(*value),
                End::Return { payload, tag } => work.extend([payload, tag]),
                End::Exit(_) => {}
            }
        }
        work.extend(self.exits.iter().flatten().map(|store| store.2));
        let mut is_live = vec![false; self.nodes.len()];
        while let Some(value) = work.pop() {
            if !std::mem::replace(&mut is_live[value.0 as usize], true) {
                self.op(value).operands(|operand| work.push(operand));
                if self.op(value) == Op::Phi {
                    work.extend(inputs.remove(&value).into_iter().flatten());
                }
            }
        }
        is_live
    }
}
