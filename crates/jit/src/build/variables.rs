//! Globals, static variables, and the small instructions that only keep books.

use opline_bytecode::{Base, Const, Instruction, Name, Operand};
use opline_runtime::{Context, Level};

use super::Builder;
use super::emit::STATICS;
use super::operands::{Location, Memory};
use crate::ir::{Arithmetic, Comparison, Width};
use crate::routines;
use crate::types::Types;

impl Builder<'_> {
    /// The cell of a global with a constant name. It moves whenever a file is included.
    pub(super) fn global(&mut self, base: Base) -> Option<Memory> {
        let (Base::Global(Operand::Const(Const(name))) | Base::Superglobal(Name(name))) = base else { return None };
        let number = self.engine.globals.number_of(self.code().body.literals[name as usize].as_string()?)?;
        let arguments = [self.engine_address(), self.int(number as i64)];
        Some(Memory { base: self.call(routines::global_cell as *const (), &arguments), offset: 0, regions: STATICS })
    }

    pub(super) fn bookkeeping(&mut self, instruction: &Instruction) -> Option<()> {
        use Instruction as I;
        let function = self.function();
        match *instruction {
            I::AssignRef { result: None, ref place, source: Operand::Tmp(source) } if place.path.is_empty() => {
                let (Base::Cv(variable), cell) = (place.base, self.temporary(source)) else { return None };
                (self.holds_reference(Location::Cell(cell), self.seen_operand(Operand::Tmp(source))) == Some(true))
                    .then_some(())?;
                let reference = self.fetch_direct(Location::Cell(cell), Types::REFERENCE)?;
                let reference = self.claim_owned(reference);
                self.assign_cell(self.variable(variable.0), reference);
                self.finish()
            }
            I::BindStatic { variable, index, target } if !function.is_closure() => {
                let reference =
                    function.statics.borrow().get(index.0 as usize).filter(|held| held.is_reference())?.clone();
                let value = self.constant(&reference);
                // The function keeps it for as long as it can run.
                reference.unpin();
                self.assign_cell(self.variable(variable.0), value);
                self.goto(target.0);
                Some(())
            }
            I::EndFinally { pending } => self.read(Operand::Tmp(pending.0), Types::INT).and_then(|_| self.proceed()),
            I::BeginSilence { result } => {
                let address = self.address(&raw const self.engine.core.error_reporting);
                let level = self.load_afresh(Width::Word, address, 0);
                let silent = self.arithmetic_with(Arithmetic::And, level, Level::FATAL.0);
                self.store(Width::Word, address, 0, silent);
                let level = self.scalar(Types::INT, level);
                self.give(result, level)
            }
            I::EndSilence { level } => {
                let arguments = [self.engine_address(), self.read(level, Types::INT)?.payload];
                self.call(routines::end_silence as *const (), &arguments);
                self.finish()
            }
            I::SkipAssertion { result, target } => {
                let address = self.address(&raw const self.engine.core.assertions);
                let mode = self.load_afresh(Width::Word, address, 0);
                let is_off = self.compare_with(Comparison::NotEqual, mode, 1);
                self.jump_if(is_off, target, &mut |builder, is_off| {
                    let outcome = builder.bare(Types::TRUE);
                    is_off.then(|| builder.put(builder.temporary(result.0), outcome));
                })
            }
            I::FetchMagic { result, magic } => {
                let text = opline_runtime::Value::from(Context::of(function).magic(magic));
                let value = self.constant(&text);
                self.keep(text);
                self.give(result, value)
            }
            _ => None,
        }
    }
}
