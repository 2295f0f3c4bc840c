//! The list of SPL's classes.

use opline_bytecode::file::BuiltinKind;
use opline_runtime::{Array, Engine};

pub(crate) fn spl_classes(engine: &Engine) -> Array {
    let mut classes = engine.builtin_names(BuiltinKind::Class);
    classes.sort_by_key(|class| class.name.to_ascii_lowercase());
    let mut names = Array::new();
    classes.iter().filter(|class| class.extension == "SPL").for_each(|class| names.set_named(class.name, class.name));
    names
}
