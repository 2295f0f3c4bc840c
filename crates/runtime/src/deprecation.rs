//! The notices that `#[Deprecated]` and `#[NoDiscard]` ask for.

use opline_bytecode::Annotations;

use crate::call::CallTraits;
use crate::{Array, Context, Engine, Function, Level, PhpResult, Str, text};

/// The attributes whose arguments are being evaluated. A constant may name itself in its own.
#[derive(Default)]
struct Reporting(Vec<*const Annotations>);

impl Engine {
    /// `magic_name` is what `__call` or `__callStatic` stands in for.
    pub fn report_call(
        &mut self,
        function: &'static Function,
        magic_name: Option<&Str>,
        is_discarded: bool,
    ) -> PhpResult<()> {
        let (annotations, context) = (&function.declared.annotations, Context::of(function));
        let subject = |[for_function, for_method]: [&str; 2]| match function.scope {
            Some(scope) => text![for_method, scope, "::", magic_name.unwrap_or(&function.name), "()"],
            None => text![for_function, function.name, "()"],
        };
        if function.traits.contains(CallTraits::DEPRECATED) {
            self.report_deprecated(&subject(["Function ", "Method "]), annotations, context)?;
        }
        if is_discarded && function.traits.contains(CallTraits::NO_DISCARD) {
            let [reason] = self.attribute_texts(annotations, "NoDiscard", context, [", "])?;
            let advice = " should either be used or intentionally ignored by casting it as (void)";
            let message = text!["The return value of ", subject(["function ", "method "]), advice, reason];
            self.raise(if function.is_builtin() { Level::WARNING } else { Level::USER_WARNING }, &message)?;
        }
        Ok(())
    }

    /// Reports that `subject` is deprecated, if it has that attribute.
    pub fn report_deprecated(&mut self, subject: &[u8], annotations: &Annotations, context: Context) -> PhpResult<()> {
        let reporting = &mut self.state::<Reporting>().0;
        if !annotations.has_attribute("Deprecated") || reporting.contains(&std::ptr::from_ref(annotations)) {
            return Ok(());
        }
        reporting.push(annotations);
        let texts = self.attribute_texts(annotations, "Deprecated", context, [", ", " since "]);
        self.state::<Reporting>().0.retain(|&other| !std::ptr::eq(other, annotations));
        let [reason, since] = texts?;
        let level = if context.unit.extension().is_some() { Level::DEPRECATED } else { Level::USER_DEPRECATED };
        self.raise(level, &text![subject, " is deprecated", since, reason])
    }

    /// The first properties of a built-in attribute, each after its lead; nothing for one that is null or empty.
    fn attribute_texts<const N: usize>(
        &mut self,
        annotations: &Annotations,
        class: &str,
        context: Context,
        leads: [&str; N],
    ) -> PhpResult<[Vec<u8>; N]> {
        let arguments: Array = self.attribute_arguments(annotations, class, context)?.unwrap_or_default();
        let attribute = self.new_builtin_object(class)?;
        self.construct(&attribute, None, &arguments)?;
        Ok(std::array::from_fn(|slot| match attribute.slot(slot as u32).into_string() {
            Ok(given) if !given.is_empty() => text![leads[slot], given],
            _ => Vec::new(),
        }))
    }
}
