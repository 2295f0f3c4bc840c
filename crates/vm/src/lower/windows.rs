//! Deciding where in a frame each call's own frame is built.

use opline_bytecode::verify::PendingCall;
use opline_bytecode::{FunctionId, Instruction, Role};
use opline_runtime::{Engine, Function, LoadedBody};

use crate::code::{CallSite, slot_offset};

/// Gives each call its window: from `first`, after what the calls around it have sent so far. Also returns the size of
/// the whole frame.
pub(super) fn plan(
    engine: &mut Engine,
    function: &Function,
    body: &LoadedBody,
    first: u32,
) -> (Vec<(u32, CallSite)>, u32) {
    let instructions = &body.stored.instructions;
    // An unqualified name can still change its meaning, if this code itself declares or includes a namespaced function.
    let may_declare = function.id == FunctionId::SCRIPT
        || instructions.iter().any(|instruction| {
            matches!(instruction, Instruction::Include { .. } | Instruction::DeclareFunction { .. })
        });
    let (mut sites, mut frame_bytes) = (Vec::<(u32, CallSite)>::new(), first);
    for (index, instruction) in instructions.iter().enumerate() {
        if !matches!(instruction.role(), Role::BeginsCall | Role::SendsArgument) || !body.flow.is_reachable(index) {
            continue;
        }
        let room = |call: PendingCall| slot_offset(call.positional + 1) as u32;
        let end = body.flow.calls(index).next().map_or(first, |call| {
            match sites.binary_search_by_key(&call.init, |site| site.0) {
                Ok(found) => sites[found].1.window + room(call),
                Err(_) => first + body.flow.calls(index).map(room).sum::<u32>(),
            }
        });
        frame_bytes = frame_bytes.max(end);
        if instruction.role() == Role::BeginsCall {
            let known = match *instruction {
                Instruction::InitFunction { name, fallback } => body.literals[name.0 as usize]
                    .as_string()
                    .and_then(|name| engine.find_function_or_global(name, fallback && !may_declare)),
                _ => None,
            };
            frame_bytes = frame_bytes.max(end + slot_offset(0) as u32);
            sites.push((index as u32, CallSite { window: end, known }));
        }
    }
    (sites, frame_bytes)
}
