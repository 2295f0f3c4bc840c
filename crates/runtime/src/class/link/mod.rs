//! Declaring and linking classes.
//!
//! A class is built in one go once its parent, traits and interfaces are there. Only type checks that need further
//! classes are left for later, and until they pass, the class is visible to the linker alone.

mod constants;
mod declare;
mod enums;
mod hierarchy;
mod methods;
mod obligations;
mod properties;
mod signature;
mod traits;
mod variance;

pub(crate) use declare::LinkState;
use obligations::Obligation;
use opline_bytecode::ClassDecl;

use super::{MagicMethods, Members};
use crate::{Class, ClassKind, Engine, Function, Level, Modifiers, PhpResult, Str, Thrown, Unit, text};

/// What a class's declaration names, loaded.
#[derive(Default)]
struct Relatives {
    parent: Option<&'static Class>,
    traits: Vec<&'static Class>,
    interfaces: Vec<&'static Class>,
}

/// Builds the members of one class.
struct Linker<'a> {
    engine: &'a mut Engine,
    class: &'static Class,
    members: Members,
    /// Built-in classes are taken to be right.
    is_checked: bool,
    /// A class that is being hoisted gives up at the first check that needs another class.
    is_hoisting: bool,
    obligations: Vec<Obligation>,
    /// Raised once the class is complete, because a handler may want to use it.
    deprecations: Vec<Deprecation>,
}

struct Deprecation {
    message: Vec<u8>,
    unit: &'static Unit,
    line: u32,
}

impl Linker<'_> {
    fn link(&mut self, relatives: &Relatives) -> PhpResult<()> {
        let class = self.class;
        self.members.traits.clone_from(&relatives.traits);
        self.add_own_methods();
        self.add_own_constants();
        let mut properties = self.own_properties();
        if class.kind == ClassKind::Enum {
            self.add_enum_members(&mut properties)?;
        }
        let requirements = self.use_traits(&mut properties)?;
        if let Some(parent) = class.parent {
            self.check_parent(parent)?;
        }
        self.lay_out_properties(properties)?;
        if let Some(parent) = class.parent {
            self.inherit_constants(parent)?;
            self.inherit_methods(parent)?;
        }
        self.require_trait_methods(requirements)?;
        self.implement_interfaces(&relatives.interfaces)?;
        if self.is_checked {
            self.check_abstract_members()?;
            self.check_enum()?;
            self.check_hooked_properties()?;
            self.check_override_attributes()?;
        }
        self.members.magic = self.magic_methods();
        self.members.allows_dynamic_properties = class.parent.is_some_and(|parent| parent.allows_dynamic_properties)
            || class.declared.annotations.has_attribute("AllowDynamicProperties");
        Ok(())
    }

    fn magic_methods(&self) -> MagicMethods {
        let mut magic = MagicMethods::default();
        for (name, &method) in self.members.methods.iter().filter(|(name, _)| name.starts_with(b"__")) {
            *match &name[2..] {
                b"construct" => &mut magic.construct,
                b"destruct" => &mut magic.destruct,
                b"clone" => &mut magic.clone,
                b"get" => &mut magic.get,
                b"set" => &mut magic.set,
                b"isset" => &mut magic.isset,
                b"unset" => &mut magic.unset,
                b"call" => &mut magic.call,
                b"callstatic" => &mut magic.call_static,
                b"invoke" => &mut magic.invoke,
                b"tostring" => &mut magic.to_string,
                _ => continue,
            } = Some(method);
        }
        magic.array_access = self.methods_of("ArrayAccess", ["offsetget", "offsetset", "offsetexists", "offsetunset"]);
        magic.iterator = self.methods_of("Iterator", ["rewind", "valid", "current", "key", "next"]);
        magic.get_iterator = self.methods_of("IteratorAggregate", ["getiterator"]).map(|[method]| method);
        magic
    }

    fn methods_of<const N: usize>(&self, interface: &str, names: [&str; N]) -> Option<[&'static Function; N]> {
        let methods = self
            .implements(interface)
            .then(|| names.iter().filter_map(|name| self.members.methods.get(name.as_bytes())))?;
        methods.copied().collect::<Vec<_>>().try_into().ok()
    }

    /// Whether the class implements this built-in interface.
    fn implements(&self, name: &str) -> bool {
        self.class.interfaces.iter().any(|interface| *interface.name == *name.as_bytes())
    }

    fn fail(&mut self, message: Vec<u8>) -> Thrown {
        self.fail_at(&message, self.class.unit, self.class.declared.start_line)
    }

    fn fail_at(&mut self, message: &[u8], unit: &'static Unit, line: u32) -> Thrown {
        let deprecations = std::mem::take(&mut self.deprecations);
        match self.engine.raise_deprecations(deprecations) {
            Ok(()) => self.engine.fatal_at(Level::COMPILE_ERROR, message, &unit.path, line),
            Err(thrown) => thrown,
        }
    }

    /// `Class Name`, `Interface Name` and so on.
    fn title(&self) -> Vec<u8> {
        let mut title = text![self.class.keyword(), " ", self.class];
        title[0].make_ascii_uppercase();
        title
    }
}

/// Higher is more private.
fn strictness(modifiers: Modifiers) -> u32 {
    (modifiers & VISIBILITY).bits()
}

const VISIBILITY: Modifiers = Modifiers::PUBLIC.union(Modifiers::PROTECTED).union(Modifiers::PRIVATE);

/// The complaint about a member that is less visible than the one that it overrides.
fn access_level_message(member: &[u8], required: Modifiers, owner: &Class) -> Vec<u8> {
    let leeway = if required.contains(Modifiers::PUBLIC) { "" } else { " or weaker" };
    text![
        "Access level to ",
        member,
        " must be ",
        super::visibility_name(required),
        " (as in class ",
        owner,
        ")",
        leeway
    ]
}

fn anonymous_name(unit: &Unit, declared: &ClassDecl, number: u32) -> Str {
    let prefix = declared.parent.as_ref().or(declared.interfaces.first()).map_or(&b"class"[..], |name| name);
    text![prefix, "@anonymous\0", unit.path, ":", declared.start_line, "$", format!("{number:x}")].into()
}
