//! The checks on a body that need no knowledge of control flow.

use super::declarations::Declarations;
use super::{Check, MAX_SLOTS, VerifyError, require};
use crate::{
    ArrayItem, Body, Const, Cv, Destination, FunctionDecl, FunctionFlags, FunctionId, Instruction, JumpTable, Literal,
    Mention, Modifiers, Name, Outline, RegionKind,
};

const MAX_ARRAY_ITEMS: usize = 32;

struct Indices<'a> {
    outline: &'a Outline,
    body: &'a Body,
    is_generator: bool,
}

pub(super) fn check(outline: &Outline, id: FunctionId, body: &Body) -> Result<(), VerifyError> {
    let declarations = Declarations(outline);
    let function = declarations.find(id)?;
    let indices = Indices { outline, body, is_generator: function.flags.contains(FunctionFlags::GENERATOR) };
    indices.frame(function)?;
    indices.regions()?;
    let mut initialisers = body.statics.iter().filter_map(|variable| variable.constant_value.as_ref());
    initialisers.try_for_each(|value| declarations.expression(value))?;

    let mut closures = Vec::new();
    for (index, instruction) in body.instructions.iter().enumerate() {
        indices.instruction(index, instruction).map_err(|problem| VerifyError::from(problem).at(index))?;
        if let Instruction::MakeClosure { function, .. } = instruction {
            closures.push(function.0);
        }
    }
    // A closure's captures are checked once, however many instructions create it.
    closures.sort_unstable();
    closures.dedup();
    for closure in closures {
        let captures = &declarations.concrete(FunctionId(closure))?.captures;
        captures.iter().try_for_each(|capture| indices.variable(capture.outer))?;
    }
    Ok(())
}

#[inline]
fn within(index: u32, count: usize, problem: &'static str) -> Check {
    require((index as usize) < count, problem)
}

impl Indices<'_> {
    fn frame(&self, function: &FunctionDecl) -> Check {
        let Body { variables, temporary_count, instructions, lines, .. } = self.body;
        require(variables.len().saturating_add(*temporary_count as usize) <= MAX_SLOTS, "the frame is too large")?;
        require(lines.len() == instructions.len(), "instructions and lines differ in number")?;
        if instructions.is_empty() {
            return require(function.modifiers.contains(Modifiers::ABSTRACT), "the function has no instructions");
        }
        require(function.parameters.len() <= variables.len(), "a parameter has no variable")?;
        function.captures.iter().try_for_each(|capture| self.variable(capture.inner))
    }

    fn regions(&self) -> Check {
        for region in &self.body.regions {
            let fits = region.start <= region.end && region.end as usize <= self.body.instructions.len();
            require(fits, "a region lies outside the function")?;
            // A handler outside the generator would run in a frame that no longer exists.
            require(region.start > 0 || region.end == 0 || !self.is_generator, "a region covers CreateGenerator")?;
            region.kind.guarded().iter().try_for_each(|&temporary| self.mention(Mention::Borrows(temporary)))?;
            if let RegionKind::Catch(handler) | RegionKind::Finally(handler) = &region.kind {
                self.mention(Mention::Jump(handler.target))?;
                self.mention(Mention::Defines(handler.receiver))?;
            }
        }
        Ok(())
    }

    fn instruction(&self, index: usize, instruction: &Instruction) -> Check {
        let mut outcome = Ok(());
        instruction.mentions(&mut |mention| outcome = outcome.and(self.mention(mention)));
        outcome?;
        let creates = matches!(instruction, Instruction::CreateGenerator {});
        require(creates == (self.is_generator && index == 0), "CreateGenerator must start a generator, and only that")?;
        match instruction {
            Instruction::Yield { .. } | Instruction::YieldFrom { .. } => {
                require(self.is_generator, "a yield is outside a generator")
            }
            Instruction::IterateNext { value: Destination::Tmp(_), key: Some(Destination::Cv(_)), .. } => {
                Err("an iteration stores its key before its value")
            }
            Instruction::DeclareFunction { function } => Declarations(self.outline).standalone(*function),
            Instruction::Switch { table, .. } | Instruction::Match { table, .. } => self.jump_table(table),
            Instruction::NewArray { items, .. } => self.array_items(items),
            _ => Ok(()),
        }
    }

    #[inline]
    fn mention(&self, mention: Mention) -> Check {
        let Self { outline, body, .. } = self;
        match mention {
            Mention::Variable(variable) => self.variable(variable),
            Mention::Literal(literal) => self.literal(literal).map(drop),
            Mention::Name(Name(name)) => {
                require(matches!(self.literal(Const(name))?, Literal::String(_)), "a name is not a string")
            }
            Mention::Consumes(temporary)
            | Mention::ConsumesOnJump(temporary)
            | Mention::Borrows(temporary)
            | Mention::Defines(temporary)
            | Mention::DefinesOnJump(temporary) => require(temporary.0 < body.temporary_count, "no such temporary"),
            Mention::Jump(target) => {
                require(target.0 > 0 || !self.is_generator, "a jump leads to CreateGenerator")?;
                within(target.0, body.instructions.len(), "a jump leaves the function")
            }
            Mention::Function(id) => within(id.0, outline.functions.len(), "no such function"),
            Mention::Class(id) => within(id.0, outline.classes.len(), "no such class"),
            Mention::Constant(id) => within(id.0, outline.constants.len(), "no such constant"),
            Mention::Static(id) => within(id.0, body.statics.len(), "no such static variable"),
        }
    }

    fn variable(&self, variable: Cv) -> Check {
        within(variable.0, self.body.variables.len(), "no such variable")
    }

    fn literal(&self, literal: Const) -> Check<&Literal> {
        self.body.literals.get(literal.0 as usize).ok_or("no such literal")
    }

    fn jump_table(&self, table: &JumpTable) -> Check {
        let labels = || table.cases.iter().map(|&(label, _)| self.literal(label));
        let ints = labels().all(|label| matches!(label, Ok(Literal::Int(_))));
        let strings = labels().all(|label| matches!(label, Ok(Literal::String(_))));
        require(ints || strings, "a jump table's labels are not all ints or all strings")
    }

    fn array_items(&self, items: &[ArrayItem]) -> Check {
        require(items.len() <= MAX_ARRAY_ITEMS, "NewArray has too many items")?;
        for (position, item) in items.iter().enumerate() {
            require(item.key.is_some() == items[0].key.is_some(), "only some items of NewArray have keys")?;
            let Some(key) = item.key else { continue };
            let key = self.literal(key)?;
            let canonical = match key {
                Literal::String(text) => opline_scalar::integer_key(text).is_none(),
                other => matches!(other, Literal::Int(_)),
            };
            require(canonical, "a key of NewArray is not in its canonical form")?;
            let mut earlier = items[..position].iter().filter_map(|item| item.key);
            require(earlier.all(|other| self.literal(other) != Ok(key)), "NewArray repeats a key")?;
        }
        Ok(())
    }
}
