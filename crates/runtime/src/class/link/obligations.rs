//! Type checks between a member and what it overrides, which may have to wait for classes to load.

use super::signature::describe_method;
use super::variance::{Judge, Verdict};
use super::{Deprecation, Linker};
use crate::call::CallTraits;
use crate::{Class, ClassConstant, ClassKind, Engine, Function, FunctionFlags, Level, PhpResult, Property, Thrown};
use crate::{TypeMask, Unit, text};

#[derive(Clone, Copy)]
pub(super) enum Obligation {
    Method { method: &'static Function, model: &'static Function },
    Property { property: &'static Property, model: &'static Property },
    Constant { constant: &'static ClassConstant, model: &'static ClassConstant },
    SetHook { property: &'static Property, hook: &'static Function },
}

/// What came of checking an obligation, if not plain success.
enum Finding {
    Deprecated(Deprecation),
    Failed(Failure),
    /// The failure stands if these classes cannot be had.
    Waiting(Vec<crate::Str>, Failure),
}

struct Failure {
    message: Vec<u8>,
    unit: &'static Unit,
    line: u32,
}

impl Linker<'_> {
    pub(super) fn require(&mut self, obligation: Obligation) -> PhpResult<()> {
        match examine(self.engine, self.class, obligation) {
            None => {}
            Some(Finding::Deprecated(deprecation)) => self.deprecations.push(deprecation),
            Some(Finding::Failed(Failure { message, unit, line })) => return Err(self.fail_at(&message, unit, line)),
            Some(Finding::Waiting(missing, _)) => {
                self.obligations.push(obligation);
                if self.is_hoisting {
                    return Err(Thrown);
                }
                self.engine.classes.links.wanted.extend(missing.into_iter().map(|name| (name, ())));
            }
        }
        Ok(())
    }
}

impl Engine {
    pub(super) fn load_wanted_classes(&mut self, class: &Class) -> PhpResult<()> {
        while let Some((name, ())) = self.classes.links.wanted.shift_remove_index(0) {
            if self.find_class(&name).is_err() {
                return Err(self.fail_with_exception(&text![
                    "During inheritance of ",
                    class,
                    ", while autoloading ",
                    name
                ]));
            }
        }
        Ok(())
    }

    /// Settles the obligations of a class and its ancestors, and publishes them.
    pub(super) fn finish_class(&mut self, class: &'static Class) -> PhpResult<()> {
        let waiting = &mut self.classes.links.unfinished;
        let Some(position) = waiting.values().rposition(|entry| entry.class.is_some_and(|other| other.is(class)))
        else {
            return Ok(());
        };
        let obligations = std::mem::take(&mut waiting[position].obligations);
        if waiting.len() > 1 {
            class.parent.iter().chain(&class.interfaces).try_for_each(|ancestor| self.finish_class(ancestor))?;
        }
        for obligation in obligations {
            match examine(self, class, obligation) {
                None => {}
                Some(Finding::Deprecated(deprecation)) => self.raise_deprecations(vec![deprecation])?,
                Some(Finding::Failed(failure) | Finding::Waiting(_, failure)) => {
                    return Err(self.fatal_at(
                        Level::COMPILE_ERROR,
                        &failure.message,
                        &failure.unit.path,
                        failure.line,
                    ));
                }
            }
        }
        let key = class.name.to_lowercase();
        self.classes.links.unfinished.swap_remove(&key);
        self.classes.by_name.insert(key, class);
        Ok(())
    }
}

fn examine(engine: &mut Engine, class: &'static Class, obligation: Obligation) -> Option<Finding> {
    let mut judge = Judge { engine, class, missing: Vec::new() };
    let (verdict, message) = match obligation {
        Obligation::Method { method, model } => return examine_method(judge, method, model),
        Obligation::Property { property, model } => {
            // A virtual property that can only be read may narrow, and one that can only be written may widen.
            let is_virtual = model.slot.is_none() && model.has_hooks();
            let (is_read, is_written) =
                (!is_virtual || model.get_hook.is_some(), !is_virtual || model.set_hook.is_some());
            let verdict = match (&property.hint, &model.hint) {
                (Some(own), Some(inherited)) => {
                    let (own, inherited) = ((own.declared, property.class), (inherited.declared, model.class));
                    let reading = if is_read { judge.is_subtype(own, inherited) } else { Verdict::Yes };
                    reading.min(if is_written { judge.is_subtype(inherited, own) } else { Verdict::Yes })
                }
                (own, inherited) => (own.is_none() && inherited.is_none()).into(),
            };
            let demand = match &model.hint {
                _ if verdict == Verdict::Yes => return None,
                Some(hint) => {
                    let relation = if !is_written {
                        "subtype of "
                    } else if !is_read {
                        "supertype of "
                    } else {
                        ""
                    };
                    text![relation, hint, " (as in class ", model.class, ")"]
                }
                None => text!["omitted to match the parent definition in class ", model.class],
            };
            (verdict, text!["Type of ", property, " must be ", demand])
        }
        Obligation::Constant { constant, model } => {
            let inherited = model.hint.as_ref()?;
            let own = constant.hint.as_ref().map(|own| (own.declared, constant.class));
            let verdict = own.map_or(Verdict::No, |own| judge.is_subtype(own, (inherited.declared, model.class)));
            let model = text![model.class, "::", model.name, " of type ", inherited];
            (verdict, text!["Type of ", constant.class, "::", constant.name, " must be compatible with ", model])
        }
        Obligation::SetHook { property, hook } => {
            let parameter = hook.declared.parameters.first()?;
            let (stored, accepted) = (property.hint.as_ref()?.declared, parameter.declared_type.as_ref()?);
            let subject = text!["Type of parameter $", parameter.name, " of hook ", hook.qualified_name()];
            (
                judge.is_subtype((stored, class), (accepted, class)),
                text![subject, " must be compatible with property type"],
            )
        }
    };
    let failure = Failure { message, unit: class.unit, line: class.declared.start_line };
    match verdict {
        Verdict::Yes => None,
        Verdict::Unknown => Some(Finding::Waiting(judge.missing, failure)),
        Verdict::No => Some(Finding::Failed(failure)),
    }
}

fn examine_method(mut judge: Judge<'_>, method: &'static Function, model: &'static Function) -> Option<Finding> {
    let class = judge.class;
    let scope_of = |method: &Function| method.scope.filter(|scope| scope.kind != ClassKind::Trait).unwrap_or(class);
    let (own_scope, model_scope) = (scope_of(method), scope_of(model));
    let parameters = judge_parameters(&mut judge, (method, own_scope), (model, model_scope));
    let result = match (&method.declared.return_type, &model.declared.return_type) {
        (Some(own), Some(inherited)) if parameters != Verdict::No => {
            judge.is_subtype((own, own_scope), (inherited, model_scope))
        }
        (_, inherited) => inherited.is_none().into(),
    };
    let verdict = parameters.min(result);
    let is_tentative =
        parameters == Verdict::Yes && model.declared.flags.contains(FunctionFlags::TENTATIVE_RETURN_TYPE);
    if verdict == Verdict::Yes
        || verdict == Verdict::No && is_tentative && method.declared.annotations.has_attribute("ReturnTypeWillChange")
    {
        return None;
    }
    let (own, inherited) = (describe_method(method, own_scope), describe_method(model, model_scope));
    let is_builtin = method.unit.extension().is_some();
    let (unit, line) =
        if is_builtin { (class.unit, class.declared.start_line) } else { (method.unit, method.declared.start_line) };
    Some(match judge.missing.first() {
        Some(name) if verdict == Verdict::Unknown || parameters == Verdict::Unknown && result == Verdict::Yes => {
            let reason = text![", because class ", name, " is not available"];
            let message = text!["Could not check compatibility between ", own, " and ", inherited, reason];
            Finding::Waiting(judge.missing, Failure { message, unit, line })
        }
        _ if is_tentative => {
            let advice =
                ", or the #[\\ReturnTypeWillChange] attribute should be used to temporarily suppress the notice";
            let message = text!["Return type of ", own, " should either be compatible with ", inherited, advice];
            Finding::Deprecated(Deprecation { message, unit, line })
        }
        _ => Finding::Failed(Failure {
            message: text!["Declaration of ", own, " must be compatible with ", inherited],
            unit,
            line,
        }),
    })
}

fn judge_parameters(
    judge: &mut Judge<'_>,
    (method, own_scope): (&'static Function, &'static Class),
    (model, model_scope): (&'static Function, &'static Class),
) -> Verdict {
    let is_variadic = |function: &Function| function.traits.contains(CallTraits::VARIADIC);
    if method.required_count > model.required_count
        || model.returns_reference() && !method.returns_reference()
        || is_variadic(model) && !is_variadic(method)
    {
        return Verdict::No;
    }
    let parameter = |function: &'static Function, position: usize| {
        let parameters = &function.declared.parameters;
        parameters.get(position).or(parameters.last().filter(|last| last.variadic))
    };
    let mut verdict = Verdict::Yes;
    for position in 0..method.declared.parameters.len().max(model.declared.parameters.len()) {
        let Some(inherited) = parameter(model, position) else { break };
        let Some(own) = parameter(method, position).filter(|own| own.by_reference == inherited.by_reference) else {
            return Verdict::No;
        };
        if let Some(accepted) = own.declared_type.as_ref().filter(|accepted| !accepted.mask.contains(TypeMask::MIXED)) {
            let passed = inherited.declared_type.as_ref();
            verdict = verdict.min(
                passed.map_or(Verdict::No, |passed| judge.is_subtype((passed, model_scope), (accepted, own_scope))),
            );
        }
    }
    verdict
}
