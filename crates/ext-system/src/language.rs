//! The C locale's words and formats.

use opline_runtime::{Engine, PhpResult, text};

pub(crate) fn nl_langinfo(engine: &mut Engine, item: i64) -> PhpResult<Option<Vec<u8>>> {
    // An item is a category in its upper half and an index in its lower.
    let is_known = matches!((item >> 16, item & 0xffff), (1, 0..3) | (2, 0..50) | (4, 0..16) | (5, 0..4));
    match item {
        _ if item == i64::from(libc::CODESET) => Ok(Some("UTF-8".into())),
        _ if is_known => Ok(Some(crate::ffi::locale_item(item as _))),
        _ => engine.function_warning(text!["Item '", item, "' is not valid"]).map(|()| None),
    }
}
