//! Tests of the verifier, the file and the disassembler.

mod file;
mod generate;
mod listing;
mod verifier;

use opline_bytecode::*;

const ONE: Operand = Operand::Const(Const(0));
const RETURN: Instruction = Instruction::Return { value: ONE };

/// A script with one variable, `$a`, and the literals `1` and `"f"`.
fn script(instructions: Vec<Instruction>, regions: Vec<Region>) -> Unit {
    let body = Body {
        variables: vec!["a".into()],
        temporary_count: 3,
        literals: vec![Literal::Int(1), Literal::String("f".into())],
        lines: vec![1; instructions.len()],
        instructions,
        regions,
        spans: Vec::new(),
        statics: Vec::new(),
    };
    Unit { outline: Outline { functions: vec![FunctionDecl::default()], ..Outline::default() }, bodies: vec![body] }
}
