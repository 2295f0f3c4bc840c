use opline_bytecode::Instruction::*;
use opline_bytecode::*;
use proptest::prelude::*;

use crate::{ONE, generate, script};

#[test]
fn instructions_are_listed() {
    let body = &script(Vec::new(), Vec::new()).bodies[0];
    let place = Box::new(Place { base: Base::Cv(Cv(0)), path: vec![Step::Dim(ONE), Step::Append] });
    for (instruction, expected) in [
        (Assign { result: None, variable: Cv(0), value: ONE }, "ASSIGN CV0($a) int(1)"),
        (Binary { op: BinaryOp::ShiftLeft, result: Tmp(0), left: ONE, right: ONE }, "T0 = SHIFT_LEFT int(1) int(1)"),
        (AssignOp { op: BinaryOp::Add, result: None, place, value: ONE }, "ASSIGN_OP (ADD) CV0($a)[int(1)][] int(1)"),
        (Branch { when: false, condition: ONE, target: Target(7) }, "BRANCH_IF_FALSE int(1) -> 0007"),
        (InitFunction { name: Name(1), fallback: true }, "INIT_FUNCTION f (fallback)"),
        (SendValue { value: Operand::Const(Const(1)), name: Some(Name(1)) }, "SEND_VALUE string(\"f\") name: f"),
    ] {
        assert_eq!(disassemble::instruction(body, &instruction), expected);
    }
}

proptest! {
    #![proptest_config(generate::seeded())]

    #[test]
    fn property_listings_are_plain_lines(unit in generate::unit()) {
        let listing = disassemble::unit(&unit);
        prop_assert!(listing.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')));
        prop_assert_eq!(listing.lines().count(), 1 + unit.bodies[0].instructions.len() + unit.bodies[0].regions.len());
    }
}
