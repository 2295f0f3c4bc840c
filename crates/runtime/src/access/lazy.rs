//! Which uses of a lazy object's properties initialise it, and passing those on to the real instance.

use opline_heap::Vacancy;

use super::Lookup;
use crate::{Class, Engine, Function, Object, ObjectExt, PhpResult, Property, Str};

impl Engine {
    /// The object to use instead of a lazy one, now initialised. `None` if a hook, a magic method or a property that
    /// is not lazy answers for it.
    #[cold]
    pub(super) fn lazy_target(
        &mut self,
        object: &Object,
        name: &Str,
        scope: Option<&Class>,
        magic: Option<&'static Function>,
        is_hooked: fn(&Property) -> bool,
    ) -> PhpResult<Option<Object>> {
        let is_needed = match object.class().lookup_property(name, scope) {
            Lookup::Declared(property) if is_hooked(property) && self.uses_hooks(property, object) => false,
            Lookup::Declared(property) => property.slot.map(|slot| object.slot(slot)).is_some_and(|stored| {
                // Once it is unset, an untyped property is as good as a dynamic one.
                let is_gone = Vacancy::Unset.describes(&stored) && property.hint.is_none();
                Vacancy::Lazy.describes(&stored) || is_gone && self.available(magic, object, name).is_none()
            }),
            Lookup::Hidden(_) => false,
            Lookup::Dynamic | Lookup::Static(_) => self.available(magic, object, name).is_none(),
        };
        is_needed.then(|| self.initialize_lazy(object)).transpose()
    }
}
