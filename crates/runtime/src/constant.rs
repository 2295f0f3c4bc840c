//! Global constants.

use opline_bytecode::{Annotations, ConstantDecl};

use crate::names::{last_segment, without_root};
use crate::{Context, Engine, PhpResult, Str, Unit, Value, text};

#[derive(Clone)]
pub struct Constant {
    pub name: Str,
    pub value: Value,
    /// `None` for one made by `define`.
    pub declaration: Option<(&'static Unit, &'static ConstantDecl)>,
}

impl Constant {
    /// Whether reading it has no effect, so that its value may be cached.
    pub fn is_silent(&self) -> bool {
        self.declaration.is_none_or(|(_, declaration)| !is_deprecated(&declaration.annotations))
    }
}

pub(crate) fn is_deprecated(annotations: &Annotations) -> bool {
    annotations.attributes.iter().any(|attribute| attribute.name.eq_ignore_ascii_case(b"Deprecated"))
}

/// Namespaces ignore case; the constant's own name does not.
fn table_key(name: &[u8]) -> Vec<u8> {
    let mut key = without_root(name).to_vec();
    let namespace_length = key.len() - last_segment(&key).len();
    key[..namespace_length].make_ascii_lowercase();
    key
}

impl Engine {
    pub fn find_constant(&mut self, name: &[u8]) -> PhpResult<Option<Constant>> {
        let key = table_key(name);
        if let Some(constant) = self.constants.get(key.as_slice()) {
            return Ok(Some(constant.clone()));
        }
        let keywords = [("true", Value::TRUE), ("false", Value::FALSE), ("null", Value::NULL)];
        let halt_offset = || self.user_frame()?.function().unit.outline.halt_offset;
        let special = match keywords.into_iter().find(|(word, _)| key.eq_ignore_ascii_case(word.as_bytes())) {
            Some((_, value)) => Some(value),
            None if key == b"__COMPILER_HALT_OFFSET__" => halt_offset().map(|offset| (offset as i64).into()),
            None => None,
        };
        if let Some(value) = special {
            return Ok(Some(Constant { name: Str::new(name), value, declaration: None }));
        }
        let builtin = self.load_builtin_constant(&key)?;
        Ok(builtin.inspect(|constant| drop(self.constants.insert(key.into(), constant.clone()))))
    }

    /// Reads a constant as an expression does. With `fallback`, its last segment is tried too.
    pub fn read_constant(&mut self, name: &[u8], fallback: bool) -> PhpResult<Constant> {
        let found = match self.find_constant(name)? {
            None if fallback => self.find_constant(last_segment(name))?,
            found => found,
        };
        let constant = found.ok_or_else(|| self.error(text!["Undefined constant \"", name, "\""]))?;
        if let Some((unit, declaration)) = constant.declaration.filter(|_| !constant.is_silent()) {
            self.report_deprecated(
                &text!["Constant ", constant.name],
                &declaration.annotations,
                Context::new(unit, None),
            )?;
        }
        Ok(constant)
    }

    /// Warns and returns false if the name is taken.
    pub fn define_constant(&mut self, constant: Constant) -> PhpResult<bool> {
        let key = table_key(&constant.name);
        if key == b"__COMPILER_HALT_OFFSET__" || self.find_constant(&constant.name)?.is_some() {
            self.warn(text!["Constant ", key, " already defined, this will be an error in PHP 9"])?;
            return Ok(false);
        }
        self.constants.insert(key.into(), constant);
        Ok(true)
    }
}
