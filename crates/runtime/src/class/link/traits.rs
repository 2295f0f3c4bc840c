//! Copying the members of traits into a class.

use opline_bytecode::{ConstExpr, TraitRule, TypeDecl};

use super::methods::is_abstract;
use super::obligations::Obligation;
use super::properties::Drafts;
use super::variance::are_same_types;
use super::{Linker, VISIBILITY};
use crate::{BinaryOp, Class, ClassKind, Context, Function, Modifiers, NameMap, PhpResult, Property, Str, Unit, text};

/// A trait's method, as a class is to have it.
pub(super) struct Import {
    source: &'static Function,
    name: Str,
    modifiers: Modifiers,
}

/// A method of one trait, by its lower-case name.
type TraitMethod = (&'static Class, Vec<u8>);

struct Alias {
    of: TraitMethod,
    name: Option<Str>,
    modifiers: Modifiers,
}

#[derive(Default)]
struct Rules {
    excluded: Vec<TraitMethod>,
    aliases: Vec<Alias>,
}

impl Linker<'_> {
    /// Returns the abstract methods, which the parent has yet to get its chance to provide.
    pub(super) fn use_traits(&mut self, properties: &mut Drafts) -> PhpResult<Vec<Import>> {
        if self.members.traits.is_empty() {
            return Ok(Vec::new());
        }
        let (requirements, methods) =
            self.imports()?.into_iter().partition::<Vec<_>, _>(|import| is_abstract(import.source));
        let mut imported = NameMap::default();
        methods.into_iter().try_for_each(|import| self.import_method(import, &mut imported))?;
        let traits = self.members.traits.clone();
        traits.iter().try_for_each(|used| self.import_constants(used))?;
        traits.iter().try_for_each(|used| self.import_properties(used, properties))?;
        Ok(requirements)
    }

    fn imports(&mut self) -> PhpResult<Vec<Import>> {
        let rules = self.read_rules()?;
        let mut imports = Vec::new();
        for &used in &self.members.traits {
            for (key, &source) in &used.methods {
                let is_meant = |(owner, name): &TraitMethod| owner.is(used) && **name == **key;
                let mut modifiers = source.modifiers;
                for alias in rules.aliases.iter().filter(|alias| is_meant(&alias.of)) {
                    let replaced = if alias.modifiers.intersects(VISIBILITY) { VISIBILITY } else { Modifiers::empty() };
                    let changed = (source.modifiers - replaced) | alias.modifiers;
                    match &alias.name {
                        Some(name) => imports.push(Import { source, name: name.clone(), modifiers: changed }),
                        None => modifiers = changed,
                    }
                }
                if !rules.excluded.iter().any(is_meant) {
                    imports.push(Import { source, name: source.name.clone(), modifiers });
                }
            }
        }
        Ok(imports)
    }

    fn read_rules(&mut self) -> PhpResult<Rules> {
        let (mut rules, written) = (Rules::default(), &self.class.declared.trait_rules);
        for rule in written {
            let TraitRule::Precedence { from, method, instead_of } = rule else { continue };
            let (winner, key) = (self.used_trait(from)?, method.to_ascii_lowercase());
            if !winner.methods.contains_key(&*key) {
                return Err(self.fail(text![
                    "A precedence rule was defined for ",
                    winner,
                    "::",
                    method,
                    " but this method does not exist"
                ]));
            }
            for name in instead_of {
                let loser = self.used_trait(name)?;
                if rules.excluded.iter().any(|(owner, name)| owner.is(loser) && *name == key) {
                    let reason = text!["Method of trait ", loser, " was defined to be excluded multiple times"];
                    return Err(self.fail(text!["Failed to evaluate a trait precedence (", method, "). ", reason]));
                }
                if loser.is(winner) {
                    let reason = text!["is to be used from ", winner, ", but ", winner, " is also on the exclude list"];
                    return Err(self.fail(text![
                        "Inconsistent insteadof definition. The method ",
                        method,
                        " ",
                        reason
                    ]));
                }
                rules.excluded.push((loser, key.clone()));
            }
        }
        for rule in written {
            let TraitRule::Alias { from, method, modifiers, alias } = rule else { continue };
            let of = (self.aliased_trait(from.as_deref(), method, alias.as_deref())?, method.to_ascii_lowercase());
            rules.aliases.push(Alias { of, name: alias.as_deref().map(Str::new), modifiers: *modifiers });
        }
        Ok(rules)
    }

    fn aliased_trait(&mut self, from: Option<&[u8]>, method: &[u8], alias: Option<&[u8]>) -> PhpResult<&'static Class> {
        let named = from.map(|name| self.used_trait(name)).transpose()?;
        let mut owners = self.members.traits.iter().copied().filter(|used| used.method(method).is_some());
        let message = match (named, owners.next(), owners.next()) {
            (Some(named), ..) if named.method(method).is_some() => return Ok(named),
            (Some(named), ..) => {
                text!["An alias was defined for ", named, "::", method, " but this method does not exist"]
            }
            (None, Some(only), None) => return Ok(only),
            (None, None, _) => match alias {
                Some(alias) => text![
                    "An alias (",
                    alias,
                    ") was defined for method ",
                    method,
                    "(), but this method does not exist"
                ],
                None => text![
                    "The modifiers of the trait method ",
                    method,
                    "() are changed, but this method does not exist. Error"
                ],
            },
            (None, Some(first), Some(second)) => {
                let advice =
                    text!["Use ", first, "::", method, " or ", second, "::", method, " to resolve the ambiguity"];
                text![
                    "An alias was defined for method ",
                    method,
                    "(), which exists in both ",
                    first,
                    " and ",
                    second,
                    ". ",
                    advice
                ]
            }
        };
        Err(self.fail(message))
    }

    fn used_trait(&mut self, name: &[u8]) -> PhpResult<&'static Class> {
        let message = match self.engine.declared_class(name) {
            Some(found) if self.members.traits.iter().any(|used| used.is(found)) => return Ok(found),
            Some(found) if found.kind == ClassKind::Trait => {
                text!["Required Trait ", found, " wasn't added to ", self.class]
            }
            Some(found) => {
                text!["Class ", found, " is not a trait, Only traits may be used in 'as' and 'insteadof' statements"]
            }
            None => text!["Could not find trait ", name],
        };
        Err(self.fail(message))
    }

    fn import_method(&mut self, import: Import, imported: &mut NameMap<Import>) -> PhpResult<()> {
        let (key, source) = (import.name.to_lowercase(), import.source);
        if let Some(earlier) = imported.get(&key) {
            if is_same_body(earlier.source, source) && earlier.modifiers & VISIBILITY == import.modifiers & VISIBILITY {
                return Ok(());
            }
            let rival = text![earlier.source.scope.unwrap_or(self.class), "::", earlier.name];
            let target = text![self.class, "::", import.name, ", because of collision with ", rival];
            return Err(self.fail(text![
                "Trait method ",
                source.qualified_name(),
                " has not been applied as ",
                target
            ]));
        }
        if !self.members.methods.contains_key(&key) {
            self.add_import(key.clone(), &import)?;
            imported.insert(key, import);
        }
        Ok(())
    }

    fn add_import(&mut self, key: Str, import: &Import) -> PhpResult<()> {
        let becomes_final = !import.source.modifiers.contains(Modifiers::FINAL);
        if import.modifiers.contains(Modifiers::PRIVATE | Modifiers::FINAL) && becomes_final && *key != *b"__construct"
        {
            let message = b"Private methods cannot be final as they are never overridden by other classes";
            self.engine.raise_at(
                crate::Level::COMPILE_WARNING,
                message,
                &self.class.unit.path,
                self.class.declared.start_line,
            )?;
        }
        let method = self.engine.keep(import.source.adapted(import.name.clone(), Some(self.class), import.modifiers));
        self.members.methods.insert(key, method);
        Ok(())
    }

    pub(super) fn require_trait_methods(&mut self, requirements: Vec<Import>) -> PhpResult<()> {
        for import in requirements {
            let key = import.name.to_lowercase();
            match self.members.methods.get(&key) {
                Some(&method) if is_same_body(method, import.source) => {}
                Some(&method) => {
                    self.check_modifiers(method, import.source)?;
                    self.require(Obligation::Method { method, model: import.source })?;
                }
                None => self.add_import(key, &import)?,
            }
        }
        Ok(())
    }

    fn import_constants(&mut self, used: &'static Class) -> PhpResult<()> {
        for (name, &constant) in &used.constants {
            let Some(&existing) = self.members.constants.get(name) else {
                self.add_constant(constant.unit, constant.declared);
                continue;
            };
            let [first, second] = [existing, constant].map(|constant| Definition {
                modifiers: constant.modifiers,
                declared_type: constant.declared.declared_type.as_ref(),
                value: constant.declared.value.as_ref(),
                unit: constant.unit,
            });
            if !self.are_same_definitions(&first, &second)? {
                let is_own = self.class.declared.constants.iter().any(|own| std::ptr::eq(own, existing.declared));
                let owner = self.members.traits.iter().find(|other| !is_own && other.constants.contains_key(name));
                return Err(self.fail(self.conflict(owner.copied(), used, &text!["constant (", name, ")"])));
            }
        }
        Ok(())
    }

    fn import_properties(&mut self, used: &'static Class, drafts: &mut Drafts) -> PhpResult<()> {
        let class = self.class;
        for (name, &property) in &used.properties {
            let Some(existing) = drafts.get(name) else {
                if class.modifiers.contains(Modifiers::READONLY) && !property.is_readonly() {
                    return Err(self.fail(text![
                        "Readonly class ",
                        class,
                        " cannot use trait with a non-readonly property ",
                        property
                    ]));
                }
                drafts.insert(name.clone(), self.draft_property(property.unit, property.declared));
                continue;
            };
            let is_own = class.declared.properties.iter().any(|own| std::ptr::eq(own, existing.declared));
            let owner =
                self.members.traits.iter().copied().find(|other| !is_own && other.properties.contains_key(name));
            if existing.has_hooks() || property.has_hooks() {
                return Err(self.fail(text![
                    owner.unwrap_or(class),
                    " and ",
                    used,
                    " define the same hooked property ($",
                    name,
                    ") in the composition of ",
                    class,
                    ". Conflict resolution between hooked properties is currently not supported. Class was composed"
                ]));
            }
            if !self.are_same_definitions(&Definition::of(existing), &Definition::of(property))? {
                return Err(self.fail(self.conflict(owner, used, &text!["property ($", name, ")"])));
            }
        }
        Ok(())
    }

    fn conflict(&self, first: Option<&Class>, second: &Class, member: &[u8]) -> Vec<u8> {
        let verdict = ". However, the definition differs and is considered incompatible. Class was composed";
        text![
            first.unwrap_or(self.class),
            " and ",
            second,
            " define the same ",
            member,
            " in the composition of ",
            self.class,
            verdict
        ]
    }

    fn are_same_definitions(&mut self, first: &Definition, second: &Definition) -> PhpResult<bool> {
        if first.modifiers != second.modifiers
            || !are_same_types(self.engine, self.class, first.declared_type, second.declared_type)
        {
            return Ok(false);
        }
        if first.value == second.value {
            return Ok(true);
        }
        if first.declared_type.is_some() && (first.value.is_none() || second.value.is_none()) {
            return Ok(false);
        }
        // The class has no members yet, so a stand-in with the constants so far answers for `self`.
        let scope = self.stand_in();
        let mut evaluate = |definition: &Definition| {
            let value =
                definition.value.map(|value| self.engine.evaluate(value, Context::new(definition.unit, Some(scope))));
            value.transpose().map(Option::unwrap_or_default)
        };
        let (first, second) = (evaluate(first)?, evaluate(second)?);
        Ok(self.engine.binary(BinaryOp::Identical, &first, &second)?.as_bool() == Some(true))
    }

    fn stand_in(&mut self) -> &'static Class {
        let class = self.class;
        let stand_in = self.engine.keep(Class {
            name: class.name.clone(),
            ancestors: class.ancestors.clone(),
            interfaces: class.interfaces.clone(),
            interface_bits: class.interface_bits.clone(),
            members: std::cell::OnceCell::new(),
            defaults: std::cell::RefCell::new(None),
            ..*class
        });
        let own = std::mem::take(&mut self.members.constants);
        self.class = stand_in;
        own.values().for_each(|constant| self.add_constant(constant.unit, constant.declared));
        self.class = class;
        let constants = std::mem::replace(&mut self.members.constants, own);
        stand_in.members.get_or_init(|| crate::class::Members { constants, ..Default::default() });
        stand_in
    }
}

/// What two declarations of one property or constant must agree on.
struct Definition {
    modifiers: Modifiers,
    declared_type: Option<&'static TypeDecl>,
    value: Option<&'static ConstExpr>,
    unit: &'static Unit,
}

impl Definition {
    fn of(property: &Property) -> Self {
        Self {
            modifiers: property.modifiers & (VISIBILITY | Modifiers::STATIC | Modifiers::READONLY),
            declared_type: property.declared.declared_type.as_ref(),
            value: property.declared.default.as_ref(),
            unit: property.unit,
        }
    }
}

fn is_same_body(first: &Function, second: &Function) -> bool {
    std::ptr::eq(first.declared, second.declared)
}
