//! What an extension declares. Nothing is registered at start-up: each name is looked up when it is first used.

use opline_bytecode::file::{BuiltinKind, Catalog, Declaration};
use opline_bytecode::{FunctionId, Outline};

use super::BuiltinFn;
use crate::{Bodies, Class, Constant, Context, Engine, Function, Handlers, PhpResult, Setting, Str, Unit, Value};

pub struct Extension {
    /// The name that PHP knows it by. Several crates may share one. Empty for one that is too incomplete to be listed.
    pub name: &'static str,
    pub builtins: Builtins,
    pub settings: &'static [Setting],
    /// The first value of a superglobal, named without `$`, if this extension provides it.
    pub superglobal: Option<fn(&mut Engine, &Str) -> Option<Value>>,
    /// Reads a script that is not a plain file, for `include`. `None` leaves it to the VM.
    pub fetch_script: Option<FetchScript>,
    /// What it adds to another extension, which knows the type.
    pub plugin: Option<&'static (dyn std::any::Any + Sync)>,
    /// Runs at a safe point after the engine has been interrupted.
    pub at_interrupt: Option<fn(&mut Engine) -> PhpResult<()>>,
    /// Runs when the program has ended.
    pub shut_down: Option<fn(&mut Engine)>,
}

pub type FetchScript = fn(&mut Engine, ScriptRequest<'_>) -> PhpResult<Option<FetchedScript>>;

#[derive(Clone, Copy)]
pub struct ScriptRequest<'a> {
    pub name: &'a [u8],
    pub keyword: &'static str,
    /// A script that has been included need not be read.
    pub once: bool,
}

pub enum FetchedScript {
    Source { path: Str, text: Str },
    Failed { reason: Vec<u8> },
}

/// What `cargo xtask stubs` makes of a crate's stubs.
#[derive(Clone, Copy)]
pub struct Builtins {
    pub catalog: &'static [u8],
    /// The code in a slot. A declaration has one slot for itself, and a class one more for each method.
    pub native: fn(u32) -> Native,
}

pub enum Native {
    None,
    Function(BuiltinFn),
    Handlers(fn() -> Handlers),
    Constant(fn(&mut Engine) -> PhpResult<Value>),
}

#[derive(Clone, Copy)]
pub struct BuiltinName {
    pub name: &'static [u8],
    pub extension: &'static str,
}

/// Names that no extension has. Programs ask for these again and again, as with `instanceof` a class that is not loaded.
#[derive(Default)]
pub(crate) struct MissingBuiltins([foldhash::HashSet<Box<[u8]>>; 3]);

impl MissingBuiltins {
    const MOST_NAMES: usize = 1024;
    const LONGEST_NAME: usize = 256;

    fn contains(&self, kind: BuiltinKind, name: &[u8]) -> bool {
        self.0[kind as usize].contains(name)
    }

    fn insert(&mut self, kind: BuiltinKind, name: &[u8]) {
        let names = &mut self.0[kind as usize];
        if names.len() == Self::MOST_NAMES {
            names.clear();
        }
        if name.len() <= Self::LONGEST_NAME {
            names.insert(name.into());
        }
    }
}

impl Extension {
    pub const fn new(name: &'static str, builtins: Builtins) -> Self {
        Self {
            name,
            builtins,
            settings: &[],
            superglobal: None,
            fetch_script: None,
            plugin: None,
            at_interrupt: None,
            shut_down: None,
        }
    }

    fn name_for(&self, declaration: &Declaration<'static>) -> &'static str {
        str::from_utf8(declaration.extension).ok().filter(|name| !name.is_empty()).unwrap_or(self.name)
    }

    fn names(&self) -> impl Iterator<Item = (BuiltinKind, BuiltinName)> {
        let declarations = Catalog(self.builtins.catalog).declarations().into_iter();
        declarations.map(|found| (found.kind, BuiltinName { name: found.name, extension: self.name_for(&found) }))
    }
}

impl Engine {
    /// Every built-in of one kind, whether or not it has been used.
    pub fn builtin_names(&self, kind: BuiltinKind) -> Vec<BuiltinName> {
        let all = self.extensions.iter().flat_map(|extension| extension.names());
        let is_disabled = |name| kind == BuiltinKind::Function && self.is_function_disabled(name);
        all.filter(|(found, builtin)| *found == kind && !is_disabled(builtin.name)).map(|(_, name)| name).collect()
    }

    /// The PHP extensions that are present, each once.
    pub fn extension_names(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for extension in self.extensions {
            for name in [extension.name].into_iter().chain(extension.names().map(|(_, found)| found.extension)) {
                if !name.is_empty() && !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        names
    }

    /// Decodes a declaration. What is in its own slot comes with it.
    fn load_builtin(&mut self, kind: BuiltinKind, key: &[u8]) -> Option<(&'static Unit, Native)> {
        if self.missing_builtins.contains(kind, key) {
            return None;
        }
        let mut extensions = self.extensions.iter();
        let found =
            extensions.find_map(|extension| Some((extension, Catalog(extension.builtins.catalog).find(kind, key)?)));
        let Some((extension, declaration)) = found else {
            self.missing_builtins.insert(kind, key);
            return None;
        };
        let outline: Outline = declaration.decode().expect("the catalog is fresh: run `cargo xtask stubs`");
        let native = extension.builtins.native;
        let body = |id| if let Native::Function(body) = native(declaration.slot + id) { Some(body) } else { None };
        let functions: &Vec<_> = self.keep((0..outline.functions.len() as u32).map(body).collect());
        let bodies = Bodies::Builtin { extension: extension.name_for(&declaration), functions };
        Some((self.new_unit(Str::empty(), outline, bodies), native(declaration.slot)))
    }

    /// Loads a built-in function by its lower-case name, and enters it in the function table.
    pub(crate) fn load_builtin_function(&mut self, name: &[u8]) -> Option<&'static Function> {
        if self.is_function_disabled(name) {
            return None;
        }
        let (unit, _) = self.load_builtin(BuiltinKind::Function, name)?;
        let function = self.keep(Function::new(unit, FunctionId(0), Str::new(&unit.outline.functions[0].name), None));
        self.functions.insert(function.name.to_lowercase(), function);
        Some(function)
    }

    /// Calls a built-in function by its lower-case name for another built-in, which `disable_functions` does not stop.
    pub fn call_builtin_named(&mut self, name: &str, arguments: &mut [Value]) -> PhpResult<Value> {
        let function = match self.functions.get(name.as_bytes()).filter(|function| function.is_builtin()) {
            Some(&function) => function,
            None if self.is_function_disabled(name.as_bytes()) => self.disabled_function(name)?,
            None => self.require_function(name.as_bytes(), false)?,
        };
        self.call_with(&crate::Callee::of(function), arguments)
    }

    fn disabled_function(&mut self, name: &str) -> PhpResult<&'static Function> {
        #[derive(Default)]
        struct Loaded(crate::NameMap<&'static Function>);
        if let Some(function) = self.state::<Loaded>().0.get(name.as_bytes()) {
            return Ok(function);
        }
        let (unit, _) = self
            .load_builtin(BuiltinKind::Function, name.as_bytes())
            .ok_or_else(|| self.error(format!("Call to undefined function {name}()")))?;
        let function = self.keep(Function::new(unit, FunctionId(0), name.into(), None));
        self.state::<Loaded>().0.insert(name.into(), function);
        Ok(function)
    }

    /// Links a built-in class by its lower-case name, and enters it in the class table.
    pub(crate) fn load_builtin_class(&mut self, name: &[u8]) -> Option<&'static Class> {
        let (unit, native) = self.load_builtin(BuiltinKind::Class, name)?;
        let handlers = if let Native::Handlers(handlers) = native { Some(handlers()) } else { None };
        self.link_builtin_class(unit, handlers).ok()
    }

    /// Evaluates a built-in constant, by its name with the namespace in lower case.
    pub(crate) fn load_builtin_constant(&mut self, name: &[u8]) -> PhpResult<Option<Constant>> {
        let Some((unit, native)) = self.load_builtin(BuiltinKind::Constant, name) else { return Ok(None) };
        let declared = &unit.outline.constants[0];
        let value = match native {
            Native::Constant(compute) => compute(self)?,
            _ => self.evaluate(&declared.value, Context::new(unit, None))?,
        };
        Ok(Some(Constant { name: Str::new(&declared.name), value, declaration: Some((unit, declared)) }))
    }
}
