//! Finding classes by name, and autoloading.

use foldhash::HashSet;

use crate::names::without_root;
use crate::{Callee, Class, Engine, NameMap, Object, ObjectExt, PhpResult, Str, Value, text, with_lowercase};

#[derive(Default)]
pub struct ClassTable {
    /// Declared classes and aliases, and the built-in classes that have been used, by lower-case name.
    pub by_name: NameMap<&'static Class>,
    pub autoloaders: Vec<Callee>,
    pub(crate) closure: Option<&'static Class>,
    pub(crate) links: super::link::LinkState,
    loading: HashSet<Str>,
}

impl Engine {
    /// A class that is declared or built in. Nothing is autoloaded.
    pub fn declared_class(&mut self, name: &[u8]) -> Option<&'static Class> {
        with_lowercase(without_root(name), |lower| {
            self.classes.by_name.get(lower).copied().or_else(|| self.load_builtin_class(lower))
        })
    }

    /// A class that the engine itself relies on.
    pub fn builtin_class(&mut self, name: &str) -> PhpResult<&'static Class> {
        self.declared_class(name.as_bytes()).ok_or_else(|| self.fatal(text!["Class \"", name, "\" not found"]))
    }

    /// Whether an object is an instance of a class that needs no autoloading.
    pub fn is_instance(&mut self, object: &Object, class: &str) -> bool {
        self.declared_class(class.as_bytes()).is_some_and(|class| object.class().is_a(class))
    }

    /// Finds a class, autoloading it if need be.
    pub fn find_class(&mut self, name: &[u8]) -> PhpResult<Option<&'static Class>> {
        if let Some(class) = self.declared_class(name) {
            return Ok(Some(class));
        }
        let name = Str::new(without_root(name));
        let is_name = name.iter().all(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\\' | 0x80..));
        let key = name.to_lowercase();
        if !is_name
            || name.is_empty()
            || self.classes.links.unfinished.contains_key(&key)
            || !self.classes.loading.insert(key.clone())
        {
            return Ok(None);
        }
        let found = self.run_autoloaders(&name);
        self.classes.loading.remove(&key);
        found
    }

    pub fn run_autoloaders(&mut self, name: &Str) -> PhpResult<Option<&'static Class>> {
        let mut next = 0;
        while let Some(loader) = self.classes.autoloaders.get(next).cloned() {
            self.call(&loader, [name.into()])?;
            if let Some(class) = self.declared_class(name) {
                return Ok(Some(class));
            }
            if with_lowercase(name, |lower| self.classes.links.unfinished.contains_key(lower)) {
                break;
            }
            // A loader may have added or removed loaders, itself included.
            next = self.classes.autoloaders.iter().position(|other| other.is(&loader)).map_or(next, |own| own + 1);
        }
        Ok(None)
    }

    pub fn require_class(&mut self, name: &[u8]) -> PhpResult<&'static Class> {
        self.find_class(name)?.ok_or_else(|| self.error(text!["Class \"", name, "\" not found"]))
    }

    /// The class that `$value::` or `new $value` means.
    pub fn class_of_value(&mut self, value: &Value) -> PhpResult<&'static Class> {
        match (value.as_object(), value.as_string()) {
            (Some(object), _) => Ok(object.class()),
            (_, Some(name)) => self.relative_class(name).unwrap_or_else(|| self.require_class(name)),
            _ => Err(self.error("Class name must be a valid object or a string")),
        }
    }

    /// What `self`, `parent` or `static` means in the running code; `None` for any other name.
    pub fn relative_class(&mut self, name: &[u8]) -> Option<PhpResult<&'static Class>> {
        if name.len() > "static".len() {
            return None;
        }
        with_lowercase(name, |lower| match lower {
            b"self" => Some(self.self_class(self.scope())),
            b"parent" => Some(self.parent_class(self.scope())),
            b"static" => Some(self.static_class()),
            _ => None,
        })
    }

    fn class_in_scope(&mut self, class: Option<&'static Class>, keyword: &str) -> PhpResult<&'static Class> {
        class.ok_or_else(|| self.error(text!["Cannot access \"", keyword, "\" when no class scope is active"]))
    }

    pub fn self_class(&mut self, scope: Option<&'static Class>) -> PhpResult<&'static Class> {
        self.class_in_scope(scope, "self")
    }

    pub fn static_class(&mut self) -> PhpResult<&'static Class> {
        self.class_in_scope(self.called_class(), "static")
    }

    pub fn parent_class(&mut self, scope: Option<&'static Class>) -> PhpResult<&'static Class> {
        let parent = self.class_in_scope(scope, "parent")?.parent;
        parent.ok_or_else(|| self.error("Cannot access \"parent\" when current class scope has no parent"))
    }
}
