//! Which extensions are present.

use opline_runtime::builtin::BuiltinKind;
use opline_runtime::{Array, Engine};

pub(crate) fn zend_version() -> &'static str {
    "4.5.9"
}

pub(crate) fn get_loaded_extensions(engine: &Engine, zend_extensions: bool) -> Array {
    engine.extension_names().into_iter().filter(|_| !zend_extensions).collect()
}

pub(crate) fn extension_loaded(engine: &Engine, extension: &[u8]) -> bool {
    engine.extension_names().iter().any(|name| extension.eq_ignore_ascii_case(name.as_bytes()))
}

pub(crate) fn get_extension_funcs(engine: &Engine, extension: &[u8]) -> Option<Array> {
    let extension = if extension.eq_ignore_ascii_case(b"zend") { b"Core" } else { extension };
    let functions = engine.builtin_names(BuiltinKind::Function).into_iter();
    let names: Array = functions
        .filter(|builtin| extension.eq_ignore_ascii_case(builtin.extension.as_bytes()))
        .map(|builtin| builtin.name)
        .collect();
    (!names.is_empty()).then_some(names)
}
