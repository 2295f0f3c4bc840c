use std::collections::BTreeSet;

use opline_bytecode::Instruction::*;
use opline_bytecode::verify::{Flow, PendingCall, VerifyError};
use opline_bytecode::*;
use proptest::prelude::*;

use crate::{ONE, RETURN, generate, script};

const INIT: Instruction = InitFunction { name: Name(1), fallback: false };
const SEND: Instruction = SendValue { value: ONE, name: None };
const UNPACK: Instruction = SendUnpack { source: ONE };
const CALL: Instruction = Call { result: None, keep_reference: false };
const ITERATE: Instruction = IterateStart { by_reference: false, result: Tmp(0), subject: ONE };

fn define(temporary: u32) -> Instruction {
    Copy { result: Tmp(temporary), value: ONE }
}

fn free(temporary: u32) -> Instruction {
    Free { value: Operand::Tmp(Tmp(temporary)) }
}

fn branch(target: u32) -> Instruction {
    Branch { when: true, condition: ONE, target: Target(target) }
}

fn next(target: u32) -> Instruction {
    IterateNext { iterator: Updated(Tmp(0)), value: Destination::Tmp(Tmp(1)), key: None, target: Target(target) }
}

fn catch(start: u32, end: u32, target: u32, keep: &[Tmp]) -> Region {
    Region {
        start,
        end,
        kind: RegionKind::Catch(Handler { target: Target(target), receiver: Tmp(1), keep: keep.into() }),
    }
}

fn flow(unit: &Unit) -> Result<Flow, VerifyError> {
    verify::body(&unit.outline, FunctionId::SCRIPT, &unit.bodies[0])
}

fn live(flow: &Flow, index: usize) -> Vec<u32> {
    flow.live(index).map(|temporary| temporary.0).collect()
}

#[test]
fn faulty_code_is_refused() {
    let item = |key| ArrayItem { key, value: ONE };
    let array = |items: [ArrayItem; 2]| NewArray { result: Tmp(0), items: items.into() };
    for (instructions, problem) in [
        (vec![], "the function has no instructions"),
        (vec![define(0)], "control runs past the last instruction"),
        (vec![RETURN, define(3)], "no such temporary"),
        (vec![Echo { value: Operand::Cv(Cv(1)) }], "no such variable"),
        (vec![InitFunction { name: Name(0), fallback: false }], "a name is not a string"),
        (vec![branch(1)], "a jump leaves the function"),
        (vec![define(0), free(0), free(0)], "a dead temporary is used"),
        (vec![define(0), define(0)], "a live temporary is overwritten"),
        (vec![define(0), RETURN], "a return leaves a temporary live"),
        (vec![branch(2), define(0), RETURN], "paths meet with different live temporaries"),
        (vec![INIT, branch(3), SEND, CALL, RETURN], "paths meet with different unfinished calls"),
        (vec![INIT, RETURN], "a return leaves a call unfinished"),
        (vec![SEND], "an argument is sent outside a call"),
        (vec![CALL], "a call is finished that has not begun"),
        (vec![INIT, UNPACK, SEND], "a positional argument follows a named or unpacked one"),
        (vec![INIT, SEND, CallToClosure { result: Tmp(0) }], "a call with arguments becomes a closure"),
        (vec![ITERATE, Echo { value: Operand::Tmp(Tmp(0)) }], "an iterator is used as a value"),
        (vec![define(0), next(0)], "a value is used as an iterator"),
        (vec![YieldFrom { result: None, source: ONE }], "a yield is outside a generator"),
        (vec![array([item(Some(Const(0))); 2])], "NewArray repeats a key"),
        (vec![array([item(None), item(Some(Const(0)))])], "only some items of NewArray have keys"),
    ] {
        assert_eq!(flow(&script(instructions, Vec::new())).unwrap_err().problem, problem);
    }
}

#[test]
fn regions_nest_and_keep_their_temporaries() {
    let code = vec![ITERATE, INIT, CALL, free(0), RETURN, free(1), Jump { target: Target(3) }];
    let checked = |regions| flow(&script(code.clone(), regions));
    let flow = checked(vec![catch(1, 3, 5, &[Tmp(0)])]).unwrap();
    assert!(flow.is_join(5) && flow.is_iterator(5, Tmp(0)));
    assert_eq!(live(&flow, 5), [0, 1]);
    assert!(!checked(Vec::new()).unwrap().is_reachable(5));
    for (regions, problem) in [
        (vec![catch(1, 4, 5, &[Tmp(0)])], "a temporary that a region needs is dead or consumed"),
        (vec![catch(0, 3, 5, &[Tmp(0)])], "a temporary that a region needs is dead or consumed"),
        (vec![catch(1, 3, 5, &[]), catch(2, 4, 5, &[])], "two regions overlap without nesting"),
        (vec![catch(1, 3, 5, &[]), catch(2, 3, 5, &[])], "a region is listed after one around it"),
        (vec![catch(1, 9, 5, &[])], "a region lies outside the function"),
    ] {
        assert_eq!(checked(regions).unwrap_err().problem, problem);
    }
}

#[test]
fn a_loop_defines_its_element_only_on_the_jump() {
    let code = vec![ITERATE, Jump { target: Target(3) }, free(1), next(2), free(0), RETURN];
    let flow = flow(&script(code, Vec::new())).unwrap();
    assert_eq!([2, 4, 5].map(|index| live(&flow, index)), [vec![0, 1], vec![0], vec![]]);
}

#[test]
fn calls_are_listed_innermost_first() {
    let flow = flow(&script(vec![INIT, SEND, INIT, UNPACK, CALL, CALL, RETURN], Vec::new())).unwrap();
    let outer = PendingCall { init: 0, positional: 1, spread: false };
    assert_eq!(flow.calls(4).collect::<Vec<_>>(), [PendingCall { init: 2, positional: 0, spread: true }, outer]);
    assert_eq!(flow.calls(5).collect::<Vec<_>>(), [outer]);
}

#[test]
fn faulty_outlines_are_refused() {
    let problem = |change: fn(&mut Outline)| {
        let mut unit = script(vec![RETURN], Vec::new());
        change(&mut unit.outline);
        verify::unit(&unit).unwrap_err().problem
    };
    assert_eq!(problem(|outline| outline.hoisted_functions.push(FunctionId(1))), "no such function");
    assert_eq!(problem(|outline| outline.functions[0].enclosing = Some(FunctionId(0))), "a closure encloses itself");
    assert_eq!(
        problem(|outline| outline.functions[0].modifiers = Modifiers::ABSTRACT),
        "only a method can be abstract"
    );
}

proptest! {
    #![proptest_config(generate::seeded())]

    #[test]
    fn property_liveness_agrees_with_a_plain_set(count in 1..300_u32, steps in proptest::collection::vec(any::<u32>(), 0..40)) {
        let (mut model, mut expected) = (BTreeSet::new(), Vec::new());
        let mut code = vec![define(0)];
        for temporary in steps.iter().map(|step| 1 + step % count) {
            code.push(if model.remove(&temporary) { free(temporary) } else { model.insert(temporary); define(temporary) });
            expected.push([0].into_iter().chain(model.iter().copied()).collect::<Vec<_>>());
        }
        code.push(Throw { exception: ONE });
        let silence = Region { start: 1, end: code.len() as u32, kind: RegionKind::Silence { level: Tmp(0) } };
        let mut unit = script(code, vec![silence]);
        unit.bodies[0].temporary_count = count + 1;
        let flow = flow(&unit).unwrap();
        prop_assert_eq!((0..steps.len()).map(|step| live(&flow, step + 2)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn property_accepted_code_reads_only_live_temporaries(unit in generate::unit()) {
        if let (Ok(()), Ok(flow)) = (verify::outline(&unit.outline), flow(&unit)) {
            for (index, instruction) in unit.bodies[0].instructions.iter().enumerate() {
                instruction.mentions(&mut |mention| {
                    if let Mention::Consumes(temporary) | Mention::Borrows(temporary) = mention {
                        assert_eq!(flow.is_live(index, temporary), flow.is_reachable(index));
                    }
                });
            }
        }
    }
}
