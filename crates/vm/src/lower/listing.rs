//! Listing a function's ops, each with the name of its handler.

use std::cell::RefCell;
use std::collections::HashMap;

use opline_runtime::{Engine, Function, PhpResult};

use crate::code::{Code, Handler};
use crate::fast::{calls, control, variables};

thread_local! {
    /// Only while a listing is being made.
    static NAMES: RefCell<Option<HashMap<usize, &'static str>>> = const { RefCell::new(None) };
}

#[inline(never)]
pub(super) fn named(handler: Handler, name: &'static str) -> Option<Handler> {
    NAMES.with_borrow_mut(|names| names.as_mut().map(|names| names.insert(handler as usize, name)));
    Some(handler)
}

macro_rules! name_each {
    ($($handler:expr),* $(,)?) => { $(named($handler, stringify!($handler));)* };
}

/// Lowers a function that has not run. Each op comes with the last stored instruction that it covers, which is
/// `u32::MAX` for those that bind parameters.
pub fn lowered_listing(engine: &mut Engine, function: &'static Function) -> PhpResult<Vec<(u32, &'static str)>> {
    NAMES.set(Some(HashMap::new()));
    named(crate::dispatch::slow, "executor");
    name_each![
        calls::init_function,
        calls::closure,
        calls::send_variable,
        calls::require_by_value,
        calls::call::<true>,
        calls::call::<false>,
        calls::call_builtin,
        calls::check_parameter,
        calls::gather_variadic,
        control::jump,
        control::jump_back,
        control::checkpoint,
        control::jump_if_null,
        control::jump_table,
        variables::copy::<{ crate::fast::CV }, { crate::fast::TMP }>,
        variables::make_reference::<{ crate::fast::CV }>,
        variables::copy_result,
        variables::free,
        variables::unset,
        variables::bind,
        variables::global_reference,
    ];
    let prepared = super::prepare(engine, function);
    let names = NAMES.take().unwrap_or_default();
    let code = prepared.map(|()| Code::if_prepared(function))?;
    let ops = code.into_iter().flat_map(|code| (0..code.origins.len() as u32).map(|number| code.op(number)));
    Ok(ops.map(|op| (op.position, names.get(&(op.handler.get() as usize)).copied().unwrap_or("unnamed"))).collect())
}
