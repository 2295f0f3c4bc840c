//! What may extend or implement what, and what a complete class must have.

use opline_bytecode::ClassDecl;

use super::{Deprecation, Linker, Relatives};
use crate::{Class, ClassKind, Engine, Function, Level, Modifiers, PhpResult, Str, Unit, text};

impl Engine {
    /// Every interface of a class, in PHP's order. Those that it has without naming them are added to `relatives`.
    pub(super) fn all_interfaces(
        &mut self,
        unit: &'static Unit,
        declared: &ClassDecl,
        name: &Str,
        relatives: &mut Relatives,
    ) -> PhpResult<Vec<&'static Class>> {
        let has = |list: &[&Class], wanted: &Class| list.iter().any(|class| class.is(wanted));
        if declared.kind == ClassKind::Enum {
            relatives.interfaces.push(self.builtin_class("UnitEnum")?);
            if declared.backing_type.is_some() {
                relatives.interfaces.push(self.builtin_class("BackedEnum")?);
            }
        }
        let has_to_string =
            declares_to_string(unit, declared) || relatives.traits.iter().any(|used| used.magic.to_string.is_some());
        if has_to_string && declared.kind != ClassKind::Trait && **name != *b"Stringable" {
            let stringable = self.builtin_class("Stringable")?;
            if !has(&relatives.interfaces, stringable) {
                let position = if unit.extension().is_some() { 0 } else { relatives.interfaces.len() };
                relatives.interfaces.insert(position, stringable);
            }
        }
        let mut all = relatives.parent.map(|parent| parent.interfaces.to_vec()).unwrap_or_default();
        if relatives.interfaces.is_empty() || unit.extension().is_some() {
            all.reverse();
        }
        for (position, &interface) in relatives.interfaces.iter().enumerate() {
            let shown = || name.split(|&byte| byte == 0).next().unwrap_or_default();
            let complaint = if interface.kind != ClassKind::Interface {
                text![shown(), " cannot implement ", interface, " - it is not an interface"]
            } else if has(&relatives.interfaces[..position], interface) && !has(relatives.inherited(), interface) {
                let mut title = text![declared.kind.keyword(), " ", shown()];
                title[0].make_ascii_uppercase();
                text![title, " cannot implement previously implemented interface ", interface]
            } else {
                // A built-in class takes each interface together with those that it extends.
                let extended = interface.interfaces.iter().rev().filter(|_| unit.extension().is_some());
                for &taken in [&interface].into_iter().chain(extended) {
                    all.extend((!has(&all, taken)).then_some(taken));
                }
                continue;
            };
            return Err(self.fatal_at(Level::COMPILE_ERROR, &complaint, &unit.path, declared.start_line));
        }
        for &indirect in relatives.interfaces.iter().flat_map(|interface| interface.interfaces.iter().rev()) {
            all.extend((!has(&all, indirect)).then_some(indirect));
        }
        Ok(all)
    }
}

/// Such a class implements `Stringable` without saying so.
pub(super) fn declares_to_string(unit: &Unit, declared: &ClassDecl) -> bool {
    let mut names = declared.methods.iter().map(|id| &unit.outline.functions[id.0 as usize].name);
    declared.kind != ClassKind::Trait && names.any(|name| name.eq_ignore_ascii_case(b"__toString"))
}

impl Relatives {
    fn inherited(&self) -> &'static [&'static Class] {
        self.parent.map_or(&[], |parent| &parent.interfaces)
    }
}

impl Linker<'_> {
    pub(super) fn check_parent(&mut self, parent: &Class) -> PhpResult<()> {
        let class = self.class;
        let is_readonly = |class: &Class| class.modifiers.contains(Modifiers::READONLY);
        let message = match parent.kind {
            ClassKind::Interface | ClassKind::Trait | ClassKind::Enum => {
                text!["Class ", class, " cannot extend ", parent.keyword(), " ", parent]
            }
            _ if parent.modifiers.contains(Modifiers::FINAL) => {
                text!["Class ", class, " cannot extend final class ", parent]
            }
            _ if is_readonly(class) == is_readonly(parent) => return Ok(()),
            _ if is_readonly(class) => text!["Readonly class ", class, " cannot extend non-readonly class ", parent],
            _ => text!["Non-readonly class ", class, " cannot extend readonly class ", parent],
        };
        Err(self.fail(message))
    }

    pub(super) fn implement_interfaces(&mut self, named: &[&'static Class]) -> PhpResult<()> {
        let class = self.class;
        for &interface in named {
            self.inherit_interface_constants(interface)?;
            if !class.parent.is_some_and(|parent| parent.is_a(interface)) {
                self.inherit_methods(interface)?;
                self.inherit_interface_properties(interface)?;
            }
        }
        if self.is_checked && class.kind != ClassKind::Interface {
            for interface in class.interfaces.iter().filter(|interface| interface.is_builtin()) {
                self.check_builtin_interface(interface)?;
            }
        }
        Ok(())
    }

    /// Some built-in interfaces are not for just any class.
    fn check_builtin_interface(&mut self, interface: &Class) -> PhpResult<()> {
        let class = self.class;
        let is_abstract = class.modifiers.contains(Modifiers::ABSTRACT);
        let extends = |names: [&[u8]; 2]| class.ancestors.first().is_some_and(|root| names.contains(&&*root.name));
        let message = match &*interface.name {
            b"Traversable" if !is_abstract && !self.implements("Iterator") && !self.implements("IteratorAggregate") => {
                let rule = " must implement interface Traversable as part of either Iterator or IteratorAggregate";
                return Err(self.engine.fatal_at(Level::CORE_ERROR, &text![self.title(), rule], &"Unknown".into(), 0));
            }
            b"Iterator" if self.implements("IteratorAggregate") => {
                text!["Class ", class, " cannot implement both Iterator and IteratorAggregate at the same time"]
            }
            b"Throwable" if class.kind == ClassKind::Enum => {
                text![self.title(), " cannot implement interface Throwable"]
            }
            b"Throwable" if !extends([b"Exception", b"Error"]) => {
                text!["Class ", class, " cannot implement interface Throwable, extend Exception or Error instead"]
            }
            b"DateTimeInterface" if !extends([b"DateTime", b"DateTimeImmutable"]) => {
                "DateTimeInterface can't be implemented by user classes".into()
            }
            b"UnitEnum" | b"BackedEnum" if class.kind != ClassKind::Enum => {
                text!["Non-enum class ", class, " cannot implement interface ", interface]
            }
            b"BackedEnum" if class.declared.backing_type.is_none() => {
                text!["Non-backed enum ", class, " cannot implement interface ", interface]
            }
            b"Serializable" => {
                let has = |name: &str| self.members.methods.contains_key(name.as_bytes());
                if !(is_abstract || has("__serialize") && has("__unserialize")) {
                    let message = text![
                        class,
                        " implements the Serializable interface, which is deprecated. Implement __serialize() and ",
                        "__unserialize() instead (or in addition, if support for old PHP versions is necessary)"
                    ];
                    self.deprecations.push(Deprecation { message, unit: class.unit, line: class.declared.start_line });
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        Err(self.fail(message))
    }

    pub(super) fn check_abstract_members(&mut self) -> PhpResult<()> {
        let class = self.class;
        if matches!(class.kind, ClassKind::Interface | ClassKind::Trait) {
            return Ok(());
        }
        let is_abstract = class.modifiers.contains(Modifiers::ABSTRACT);
        // Not even an abstract class can leave a private method to its children.
        let wanted = if is_abstract { Modifiers::ABSTRACT | Modifiers::PRIVATE } else { Modifiers::ABSTRACT };
        let hooks =
            self.members.properties.values().flat_map(|property| [property.get_hook, property.set_hook]).flatten();
        let missing: Vec<&Function> = self
            .members
            .methods
            .values()
            .copied()
            .chain(hooks)
            .filter(|method| method.modifiers.contains(wanted))
            .collect();
        if missing.is_empty() {
            return Ok(());
        }
        let mut names: Vec<_> = missing.iter().take(3).map(|method| method.qualified_name()).collect();
        names.extend((missing.len() > 3).then(|| "...".into()));
        let (count, plural, names) = (missing.len(), if missing.len() == 1 { "" } else { "s" }, names.join(&b", "[..]));
        let demand = if is_abstract || class.kind == ClassKind::Enum || class.is_anonymous() {
            text![" must implement ", count, " abstract method", plural]
        } else {
            let advice = " and must therefore be declared abstract or implement the remaining method";
            text![" contains ", count, " abstract method", plural, advice, plural]
        };
        Err(self.fail(text![self.title(), demand, " (", names, ")"]))
    }
}
