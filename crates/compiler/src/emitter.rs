//! Builds one function's body: its instructions, and the variables, literals, temporaries and labels that they name.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use opline_bytecode::{
    Body, Const, Cv, Instruction, Literal, Mention, Name, Operand, Region, RegionKind, Span, StaticVariable, Target,
    Text, Tmp,
};

use opline_diagnostics::LineIndex;

/// What an expression gives. A literal stays out of the table until an instruction needs it, so that it can be folded.
#[derive(Clone)]
pub(crate) enum Value {
    Literal(Literal),
    Operand(Operand),
}

impl Value {
    /// Also stands for a result that is unused, or never produced.
    pub(crate) const NULL: Self = Self::Literal(Literal::Null);

    pub(crate) fn string(text: impl Into<Text>) -> Self {
        Self::Literal(Literal::String(text.into()))
    }

    pub(crate) fn tmp(&self) -> Option<Tmp> {
        match self {
            Self::Operand(Operand::Tmp(temporary)) => Some(*temporary),
            _ => None,
        }
    }
}

impl From<Tmp> for Value {
    fn from(temporary: Tmp) -> Self {
        Self::Operand(Operand::Tmp(temporary))
    }
}

impl From<Option<Tmp>> for Value {
    fn from(result: Option<Tmp>) -> Self {
        result.map_or(Self::NULL, Self::from)
    }
}

/// Until [`Emitter::finish`], every [`Target`] is a label: an index into `labels`.
#[derive(Default)]
pub(crate) struct Emitter {
    pub(crate) line: u32,
    /// The start and end, in the source, of the expression or statement that is being compiled.
    pub(crate) extent: (u32, u32),
    extents: Vec<(u32, u32)>,
    pub(crate) regions: Vec<Region>,
    pub(crate) statics: Vec<StaticVariable>,
    instructions: Vec<Instruction>,
    lines: Vec<u32>,
    variables: Vec<Text>,
    variable_index: HashTable<u32>,
    literals: Vec<Literal>,
    literal_index: HashTable<u32>,
    hasher: RandomState,
    temporary_count: u32,
    free_temporaries: Vec<Tmp>,
    labels: Vec<u32>,
    /// Where the latest label was bound.
    last_join: u32,
}

fn hash_literal(hasher: &RandomState, literal: &Literal) -> u64 {
    match literal {
        Literal::String(text) => hasher.hash_one(&text[..]),
        _ => hasher.hash_one(literal),
    }
}

/// Moves the items to a vector of just their size, and keeps the buffer for the next function.
fn take_exact<T>(buffer: &mut Vec<T>) -> Vec<T> {
    let mut items = Vec::with_capacity(buffer.len());
    items.append(buffer);
    items
}

impl Emitter {
    pub(crate) fn position(&self) -> u32 {
        self.instructions.len() as u32
    }

    /// Adds an instruction. The temporaries that it consumes may be reused from here on.
    pub(crate) fn emit(&mut self, instruction: Instruction) {
        instruction.mentions(&mut |mention| {
            if let Mention::Consumes(temporary) = mention {
                self.free_temporaries.push(temporary);
            }
        });
        self.emit_on_side_path(instruction);
    }

    /// Adds an instruction whose temporaries stay reserved, because they are still live on another path.
    pub(crate) fn emit_on_side_path(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
        self.lines.push(self.line);
        self.extents.push(self.extent);
    }

    /// Adds an instruction that defines a new temporary.
    #[inline]
    pub(crate) fn produce(&mut self, instruction: impl FnOnce(Tmp) -> Instruction) -> Tmp {
        let result = self.temporary();
        self.emit(instruction(result));
        result
    }

    pub(crate) fn temporary(&mut self) -> Tmp {
        self.free_temporaries.pop().unwrap_or_else(|| {
            self.temporary_count += 1;
            Tmp(self.temporary_count - 1)
        })
    }

    pub(crate) fn temporary_if(&mut self, is_used: bool) -> Option<Tmp> {
        is_used.then(|| self.temporary())
    }

    /// Lets a temporary be reused that no [`Emitter::emit`] has consumed.
    pub(crate) fn release(&mut self, temporary: Tmp) {
        self.free_temporaries.push(temporary);
    }

    pub(crate) fn label(&mut self) -> Target {
        self.labels.push(0);
        Target(self.labels.len() as u32 - 1)
    }

    pub(crate) fn bind(&mut self, label: Target) {
        self.last_join = self.position();
        self.labels[label.0 as usize] = self.last_join;
    }

    pub(crate) fn jump(&mut self, target: Target) {
        self.emit_on_side_path(Instruction::Jump { target });
    }

    /// Jumps, unless the last instruction has already left.
    pub(crate) fn jump_if_reachable(&mut self, target: Target) {
        if self.is_reachable() {
            self.jump(target);
        }
    }

    pub(crate) fn last(&self) -> Option<&Instruction> {
        self.instructions.last()
    }

    pub(crate) fn is_reachable(&self) -> bool {
        self.last_join == self.position()
            || self.instructions.last().is_none_or(|last| last.role() != opline_bytecode::Role::Ends)
    }

    pub(crate) fn variable(&mut self, name: &[u8]) -> Cv {
        let Self { variables, variable_index, hasher, .. } = self;
        let text = |index: &u32| &variables[*index as usize][..];
        let entry = variable_index.entry(
            hasher.hash_one(name),
            |index| text(index) == name,
            |index| hasher.hash_one(text(index)),
        );
        Cv(*entry
            .or_insert_with(|| {
                variables.push(name.into());
                variables.len() as u32 - 1
            })
            .get())
    }

    pub(crate) fn variable_count(&self) -> usize {
        self.variables.len()
    }

    pub(crate) fn name(&mut self, name: &[u8]) -> Name {
        let hash = self.hasher.hash_one(name);
        let is_same =
            |&index: &u32| matches!(&self.literals[index as usize], Literal::String(text) if &text[..] == name);
        let known = self.literal_index.find(hash, is_same).copied();
        Name(known.unwrap_or_else(|| self.add_literal(hash, Literal::String(name.into()))))
    }

    pub(crate) fn name_operand(&mut self, name: &[u8]) -> Operand {
        Operand::Const(Const(self.name(name).0))
    }

    pub(crate) fn literal(&mut self, literal: Literal) -> Const {
        let hash = hash_literal(&self.hasher, &literal);
        let known = self.literal_index.find(hash, |&index| self.literals[index as usize] == literal).copied();
        Const(known.unwrap_or_else(|| self.add_literal(hash, literal)))
    }

    fn add_literal(&mut self, hash: u64, literal: Literal) -> u32 {
        let index = self.literals.len() as u32;
        self.literals.push(literal);
        self.literal_index
            .insert_unique(hash, index, |&index| hash_literal(&self.hasher, &self.literals[index as usize]));
        index
    }

    pub(crate) fn is_name(&self, operand: Operand, name: &[u8]) -> bool {
        matches!(operand, Operand::Const(index) if matches!(&self.literals[index.0 as usize], Literal::String(text) if &text[..] == name))
    }

    pub(crate) fn operand(&mut self, value: Value) -> Operand {
        match value {
            Value::Literal(literal) => Operand::Const(self.literal(literal)),
            Value::Operand(operand) => operand,
        }
    }

    pub(crate) fn constant(&mut self, literal: Literal) -> Operand {
        Operand::Const(self.literal(literal))
    }

    /// Reads a variable now, so that later effects cannot change the value.
    pub(crate) fn snapshot(&mut self, value: Value) -> Value {
        match value {
            Value::Operand(value @ Operand::Cv(_)) => self.produce(|result| Instruction::Copy { result, value }).into(),
            _ => value,
        }
    }

    pub(crate) fn in_temporary(&mut self, value: Value) -> Tmp {
        value.tmp().unwrap_or_else(|| {
            let value = self.operand(value);
            self.produce(|result| Instruction::Copy { result, value })
        })
    }

    /// Puts `value` in `destination`, where paths will join. If the last instruction made the value, it is redirected.
    pub(crate) fn move_to(&mut self, destination: Tmp, value: Value) {
        if self.last_join < self.position()
            && let Some(result) = self.instructions.last_mut().and_then(plain_result)
            && value.tmp() == Some(*result)
        {
            return self.free_temporaries.push(std::mem::replace(result, destination));
        }
        let value = self.operand(value);
        self.emit(Instruction::Copy { result: destination, value });
    }

    pub(crate) fn free(&mut self, value: Value) {
        if let Value::Operand(value) = value {
            self.emit(Instruction::Free { value });
        }
    }

    /// The finished body. The emitter is then ready for another function.
    pub(crate) fn finish(&mut self, source_lines: &LineIndex) -> Body {
        let within_line = |((start, end), &line): ((u32, u32), &u32)| {
            let line = source_lines.span_of_line(line).unwrap_or(0..0);
            let (start, end) = ((start as usize).max(line.start), (end as usize).min(line.end));
            if start < end {
                Span { column: (start - line.start + 1) as u32, length: (end - start) as u32 }
            } else {
                Span::default()
            }
        };
        let spans = self.extents.drain(..).zip(&self.lines).map(within_line).collect();
        let labels = &self.labels;
        let resolve = |target: &mut Target| target.0 = labels[target.0 as usize];
        for instruction in &mut self.instructions {
            visit_targets(instruction, resolve);
        }
        for region in &mut self.regions {
            if let RegionKind::Catch(handler) | RegionKind::Finally(handler) = &mut region.kind {
                resolve(&mut handler.target);
            }
        }
        self.labels.clear();
        self.last_join = 0;
        self.free_temporaries.clear();
        for index in [&mut self.variable_index, &mut self.literal_index] {
            index.clear();
            // Clearing costs time by capacity, which one huge function must not impose on all that follow.
            index.shrink_to(200, |_| 0);
        }
        Body {
            variables: take_exact(&mut self.variables),
            temporary_count: std::mem::take(&mut self.temporary_count),
            literals: take_exact(&mut self.literals),
            instructions: take_exact(&mut self.instructions),
            lines: take_exact(&mut self.lines),
            spans,
            regions: std::mem::take(&mut self.regions),
            statics: std::mem::take(&mut self.statics),
        }
    }
}

/// The result of the common instructions that define a value which is never a reference.
fn plain_result(instruction: &mut Instruction) -> Option<&mut Tmp> {
    use Instruction::*;
    match instruction {
        Binary { result, .. }
        | Unary { result, .. }
        | Interpolate { result, .. }
        | FetchVariable { result, .. }
        | FetchDim { result, .. }
        | FetchProperty { result, .. }
        | FetchConstant { result, .. }
        | FetchClassConstant { result, .. }
        | IssetVariable { result, .. }
        | IssetDim { result, .. }
        | IssetProperty { result, .. }
        | InstanceOf { result, .. }
        | NewArray { result, .. }
        | MakeClosure { result, .. } => Some(result),
        Call { result, keep_reference: false } | Assign { result, .. } | AssignPlace { result, .. } => result.as_mut(),
        _ => None,
    }
}

fn visit_targets(instruction: &mut Instruction, visit: impl Fn(&mut Target)) {
    use Instruction::*;
    match instruction {
        Jump { target }
        | Branch { target, .. }
        | JumpIfTruthy { target, .. }
        | Coalesce { target, .. }
        | JumpIfNull { target, .. }
        | Case { target, .. }
        | BindStatic { target, .. }
        | IterateNext { target, .. }
        | Catch { target, .. }
        | SkipAssertion { target, .. } => visit(target),
        Switch { table, .. } | Match { table, .. } => {
            table.cases.iter_mut().for_each(|(_, target)| visit(target));
            visit(&mut table.default);
        }
        _ => {}
    }
}
