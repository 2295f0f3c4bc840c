//! Follows control flow to find the live temporaries and unfinished calls.
//!
//! States must be equal where paths meet, so each instruction is visited once.

use super::flow::{Flow, PendingCall, State};
use super::regions::Nesting;
use super::temporaries::{Content, Set, SetBuilder};
use super::{Check, VerifyError, require};
use crate::{Body, Instruction, Mention, RegionKind, Role, Target, Tmp};

struct Analysis<'a> {
    body: &'a Body,
    nesting: Nesting,
    builder: SetBuilder,
    states: Box<[Option<State>]>,
    joins: Box<[bool]>,
    unvisited: Vec<usize>,
    /// For each region that has been reached, what it and those around it need to stay live.
    guarded: Vec<Option<Set>>,
}

/// The body's indices must have been checked.
pub(super) fn analyse(body: &Body) -> Result<Flow, VerifyError> {
    let count = body.instructions.len();
    let mut analysis = Analysis {
        body,
        nesting: Nesting::of(body)?,
        builder: SetBuilder::new(body.temporary_count),
        states: vec![None; count].into(),
        joins: vec![false; count].into(),
        unvisited: Vec::new(),
        guarded: vec![None; body.regions.len()],
    };
    if count > 0 {
        analysis.reach(0, State::default())?;
    }
    let mut mentions = Vec::new();
    while let Some(index) = analysis.unvisited.pop() {
        mentions.clear();
        body.instructions[index].mentions(&mut |mention| mentions.push(mention));
        analysis.visit(index, &mentions).map_err(|problem| VerifyError::from(problem).at(index))?;
    }
    Ok(Flow { states: analysis.states, joins: analysis.joins, sets: analysis.builder.sets })
}

impl Analysis<'_> {
    fn reach(&mut self, index: usize, state: State) -> Check {
        match self.states.get_mut(index).ok_or("control runs past the last instruction")?.replace(state) {
            Some(known) => {
                require(known.live == state.live, "paths meet with different live temporaries")?;
                require(known.call == state.call, "paths meet with different unfinished calls")
            }
            None => {
                self.unvisited.push(index);
                Ok(())
            }
        }
    }

    fn jump(&mut self, target: Target, state: State) -> Check {
        self.joins[target.0 as usize] = true;
        self.reach(target.0 as usize, state)
    }

    fn visit(&mut self, index: usize, mentions: &[Mention]) -> Check {
        let instruction = &self.body.instructions[index];
        let State { mut live, call } = self.states[index].unwrap_or_default();
        let guarded = self.enter_regions(index, live)?;
        let call = self.call_after(index, instruction, call)?;

        for &mention in mentions {
            if let Mention::Consumes(temporary) = mention {
                live = self.consume(instruction, live, temporary)?;
            }
        }
        let mut on_jump = live;
        for &mention in mentions {
            match mention {
                Mention::Borrows(temporary) => self.read(instruction, live, temporary)?,
                Mention::ConsumesOnJump(temporary) => on_jump = self.consume(instruction, on_jump, temporary)?,
                _ => {}
            }
        }
        // This is the least that is live should the instruction throw.
        require(self.builder.includes(on_jump, guarded), "a temporary that a region needs is dead or consumed")?;

        let starts_iteration = matches!(instruction, Instruction::IterateStart { .. });
        let result = if starts_iteration { Content::Iterator } else { Content::Value };
        for &mention in mentions {
            match mention {
                Mention::Defines(temporary) => live = self.define(live, temporary, result)?,
                Mention::DefinesOnJump(temporary) => on_jump = self.define(on_jump, temporary, result)?,
                _ => {}
            }
        }
        for &mention in mentions {
            if let Mention::Jump(target) = mention {
                self.jump(target, State { live: on_jump, call })?;
            }
        }
        if matches!(instruction, Instruction::Return { .. } | Instruction::ReturnRef { .. }) {
            require(live == Set::EMPTY, "a return leaves a temporary live")?;
            require(call.is_none(), "a return leaves a call unfinished")?;
        }
        if instruction.role() == Role::Ends { Ok(()) } else { self.reach(index + 1, State { live, call }) }
    }

    fn read(&self, instruction: &Instruction, live: Set, temporary: Tmp) -> Check {
        match (self.builder.sets.get(live, temporary), instruction) {
            (Content::Dead, _) => Err("a dead temporary is used"),
            (Content::Iterator, Instruction::IterateNext { .. } | Instruction::Free { .. }) => Ok(()),
            (Content::Iterator, _) => Err("an iterator is used as a value"),
            (Content::Value, Instruction::IterateNext { .. }) => Err("a value is used as an iterator"),
            (Content::Value, _) => Ok(()),
        }
    }

    fn consume(&mut self, instruction: &Instruction, live: Set, temporary: Tmp) -> Check<Set> {
        self.read(instruction, live, temporary)?;
        Ok(self.builder.with(live, temporary, Content::Dead))
    }

    fn define(&mut self, live: Set, temporary: Tmp, content: Content) -> Check<Set> {
        require(self.builder.sets.get(live, temporary) == Content::Dead, "a live temporary is overwritten")?;
        Ok(self.builder.with(live, temporary, content))
    }

    fn call_after(
        &self,
        index: usize,
        instruction: &Instruction,
        call: Option<PendingCall>,
    ) -> Check<Option<PendingCall>> {
        match instruction.role() {
            Role::Plain | Role::Ends => Ok(call),
            Role::BeginsCall => Ok(Some(PendingCall { init: index as u32, positional: 0, spread: false })),
            Role::SendsArgument => {
                let call = call.ok_or("an argument is sent outside a call")?;
                if !is_positional(instruction) {
                    return Ok(Some(PendingCall { spread: true, ..call }));
                }
                require(!call.spread, "a positional argument follows a named or unpacked one")?;
                Ok(Some(PendingCall { positional: call.positional + 1, ..call }))
            }
            Role::FinishesCall => {
                let call = call.ok_or("a call is finished that has not begun")?;
                let init = call.init as usize;
                if let Instruction::CallToClosure { .. } = instruction {
                    require(call.positional == 0 && !call.spread, "a call with arguments becomes a closure")?;
                    let constructs = matches!(self.body.instructions[init], Instruction::InitNew { .. });
                    require(!constructs, "a constructor's call becomes a closure")?;
                }
                Ok(self.states[init].and_then(|state| state.call))
            }
        }
    }

    /// Makes the handlers around an instruction reachable, and returns what must stay live there.
    fn enter_regions(&mut self, index: usize, live: Set) -> Check<Set> {
        let mut next = self.nesting.innermost(index);
        let mut fresh = Vec::new();
        while let Some(region) = next.filter(|&region| self.guarded[region].is_none()) {
            fresh.push(region);
            next = self.nesting.parent(region);
        }
        let mut guarded = next.and_then(|region| self.guarded[region]).unwrap_or_default();
        for region in fresh.into_iter().rev() {
            let kind = &self.body.regions[region].kind;
            let mut kept = Set::EMPTY;
            for &temporary in kind.guarded() {
                let content = self.builder.sets.get(live, temporary);
                require(content != Content::Dead, "a temporary that a region needs is dead or consumed")?;
                let keeps_any = matches!(kind, RegionKind::Catch(_) | RegionKind::Finally(_));
                require(keeps_any || content == Content::Value, "an iterator is used as a value")?;
                kept = self.builder.with(kept, temporary, content);
                guarded = self.builder.with(guarded, temporary, content);
            }
            self.guarded[region] = Some(guarded);
            if let RegionKind::Catch(handler) | RegionKind::Finally(handler) = kind {
                let live = self.define(kept, handler.receiver, Content::Value)?;
                self.jump(handler.target, State { live, call: None })?;
            }
        }
        Ok(guarded)
    }
}

fn is_positional(send: &Instruction) -> bool {
    use Instruction::{SendPlace, SendResult, SendValue, SendVariable};
    matches!(
        send,
        SendValue { name: None, .. }
            | SendVariable { name: None, .. }
            | SendPlace { name: None, .. }
            | SendResult { name: None, .. }
    )
}
