//! Jumps.

use opline_bytecode::{BinaryOp, Instruction, JumpTable, Operand, Target, Tmp};
use opline_runtime::{Array, Key};

use super::Builder;
use super::merge::Odds;
use super::state::{Edge, Val};
use crate::ir::{Arithmetic, Comparison, End, V};
use crate::routines;
use crate::types::Types;

/// Int labels this close together, on average, index a table directly.
const WIDEST_GAP: i128 = 8;

impl Builder<'_> {
    /// Builds the side that jumps and the side that goes on.
    pub(super) fn jump_if(
        &mut self,
        condition: V,
        target: Target,
        side: &mut dyn FnMut(&mut Self, bool),
    ) -> Option<()> {
        for (edge, jumps) in self.fork(condition, Odds::Even).into_iter().zip([true, false]) {
            if let Some(edge) = edge {
                self.resume(edge);
                side(self, jumps);
                self.goto(if jumps { target.0 } else { self.frame().index + 1 });
            }
        }
        Some(())
    }

    /// Jumps with the value, which then has none of the `excluded` types.
    fn jump_with(&mut self, condition: V, value: Val, excluded: Types, result: Tmp, target: Target) -> Option<()> {
        self.jump_if(condition, target, &mut |builder, jumps| {
            if !jumps {
                return builder.release_consumed();
            }
            let value = builder.assume_types(value, excluded.complement());
            builder.deliver(Some(builder.temporary(result)), value);
        })
    }

    pub(super) fn control(&mut self, instruction: &'static Instruction) -> Option<()> {
        use Instruction as I;
        match *instruction {
            I::Jump { target } => {
                self.goto(target.0);
                Some(())
            }
            I::Branch { when, condition, target } => {
                let truth = self.operand_truth(condition)?;
                let jumps = if when { truth } else { self.not(truth) };
                self.release_consumed();
                self.jump_if(jumps, target, &mut |_, _| ())
            }
            I::JumpIfTruthy { result, value, target } => {
                let value = self.read_for_truth(value)?;
                let truth = self.truth(value);
                self.jump_with(truth, value, Types::NULL | Types::FALSE, result.0, target)
            }
            I::Coalesce { result, value, target } => {
                let value = self.read_quietly(value)?;
                let is_set = self.is_among(value, Types::NULL.complement());
                self.jump_with(is_set, value, Types::NULL, result.0, target)
            }
            I::JumpIfNull { result, value: subject, outcome, quiet, target } => {
                let subject = Some(subject.0).filter(|&subject| self.seen_operand(subject).is_direct())?;
                let value = if quiet { self.read_quietly(subject)? } else { self.read_any(subject)? };
                let (is_null, outcome) = (self.is_among(value, Types::NULL), self.literal(Operand::Const(outcome))?);
                self.jump_if(is_null, target, &mut |builder, is_null| {
                    if !is_null {
                        builder.assume_types(value, Types::NULL.complement());
                        return;
                    }
                    if let Operand::Tmp(temporary) = subject {
                        builder.state.remove(builder.temporary(temporary));
                    }
                    let outcome = builder.constant(outcome);
                    builder.put(builder.temporary(result.0), outcome);
                })
            }
            I::Case { strict, subject, label, target } => {
                let matches = if strict { self.identical(subject.0, label) } else { self.equal(subject.0, label) };
                let matches = matches.or_else(|| {
                    let op = if strict { BinaryOp::Identical } else { BinaryOp::Equal };
                    self.compare_scalars(op, subject.0, label).map(|outcome| self.truth(outcome))
                })?;
                self.release_consumed();
                self.jump_if(matches, target, &mut |_, _| ())
            }
            I::Switch { subject, ref table } | I::Match { subject, ref table } => {
                let label_type = Types::of(self.literal(Operand::Const(table.cases.first()?.0))?);
                if matches!(instruction, I::Switch { .. }) && !self.likely(subject.0).contains(label_type) {
                    self.read(subject.0, Types::VALUE - label_type)?;
                    return self.proceed();
                }
                let subject = self.read(subject.0, label_type)?;
                self.jump_table(subject, table)
            }
            _ => None,
        }
    }

    fn jump_table(&mut self, subject: Val, table: &JumpTable) -> Option<()> {
        let labels: Vec<_> =
            table.cases.iter().map(|case| self.literal(Operand::Const(case.0))).collect::<Option<_>>()?;
        let ints: Option<Vec<i64>> = labels.iter().map(|label| label.as_int()).collect();
        let bounds = ints.as_ref().and_then(|ints| ints.iter().min().copied().zip(ints.iter().max().copied()));
        let is_dense =
            |&(least, most): &(i64, i64)| i128::from(most) - i128::from(least) < WIDEST_GAP * labels.len() as i128;
        let (index, targets) = match ints.zip(bounds.filter(is_dense)) {
            Some((ints, (least, most))) => {
                let mut targets = vec![table.default.0; (most - least) as usize + 1];
                ints.iter().zip(&table.cases).rev().for_each(|(int, case)| targets[(int - least) as usize] = case.1.0);
                let (index, beyond) = (
                    self.arithmetic_with(Arithmetic::Subtract, subject.payload, least),
                    self.int(targets.len() as i64),
                );
                let is_within = self.compare(Comparison::Below, index, beyond);
                (self.select(is_within, index, beyond), targets)
            }
            None => {
                let mut numbers = Array::new();
                for (number, label) in labels.iter().enumerate().rev() {
                    numbers.set(label.as_string().map_or(Key::Int(label.payload() as i64), Key::String), number);
                }
                let arguments = [self.keep(numbers), subject.payload, subject.tag];
                (
                    self.call(routines::case_number as *const (), &arguments),
                    table.cases.iter().map(|case| case.1.0).collect(),
                )
            }
        };
        let mut blocks = std::collections::BTreeMap::new();
        let is_cold = self.is_cold(self.block);
        let mut block_of = |target: u32| *blocks.entry(target).or_insert_with(|| self.new_block(is_cold));
        let end = End::Switch(index, targets.into_iter().map(&mut block_of).collect(), block_of(table.default.0));
        self.end(end);
        let state = self.suspend().state;
        for (target, block) in blocks {
            self.resume(Edge { block, state: state.clone() });
            self.goto(target);
        }
        Some(())
    }
}
