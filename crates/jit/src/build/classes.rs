//! Checking classes and declared types.

use opline_bytecode::{ClassRef, Operand};
use opline_heap::{layout, tag};
use opline_runtime::{Class, ClassKind, TypeHint, TypeMask};
use opline_vm::tier;

use super::Builder;
use super::emit::IMMUTABLE;
use super::merge::Odds;
use super::operands::guess;
use super::state::{CELL, Hold, Kind, Val};
use crate::class_table::{ClassTable, INDEX_BITS, LateClass, MULTIPLIER, Question};
use crate::feedback::{Seen, Subject};
use crate::ir::{Arithmetic, V, Width};
use crate::routines;
use crate::types::Types;

/// What `static` means.
#[derive(Clone, Copy)]
pub enum CalledClass {
    Known(&'static Class),
    Computed(V),
}

impl Builder<'_> {
    pub(super) fn class_of(&mut self, object: Val) -> V {
        match object.kind.exact_class() {
            Some(class) => self.address(class),
            None => self.load(Width::Word, object.payload, layout::OBJECT_CLASS, IMMUTABLE),
        }
    }

    /// `None` if the object is known to have another.
    pub(super) fn require_class(&mut self, object: Val, class: &'static Class) -> Option<Val> {
        let exact = Kind::object(class, true);
        object.kind.covers(exact).then_some(())?;
        let (actual, expected) = (self.class_of(object), std::ptr::from_ref(class) as i64);
        let is_same = self.equals(actual, expected);
        self.guard(is_same);
        Some(self.assume(object, exact))
    }

    /// The object with its exact class, if that is known or only one was seen.
    pub(super) fn with_likely_class(&mut self, object: Val, seen: Seen) -> Val {
        let likely = seen.only_class().filter(|_| !self.is_wary() && !object.kind.is_exact);
        likely.and_then(|class| self.require_class(object, class)).unwrap_or(object)
    }

    pub(super) fn ask(&mut self, question: Question, class: V) -> V {
        let table: *const ClassTable = self.class_tables.table(question);
        let table = self.address(table);
        let key = Self::call_op(table, &[class]);
        self.recall(key).unwrap_or_else(|| {
            let hash = self.arithmetic_with(Arithmetic::Multiply, class, MULTIPLIER as i64);
            let index = self.arithmetic_with(Arithmetic::ShiftRightUnsigned, hash, (64 - INDEX_BITS).into());
            let entry = self.nth_cell(table, index);
            let cached = self.load_afresh(Width::Word, entry, 0);
            let is_hit = self.compare(crate::ir::Comparison::Equal, cached, class);
            let answer = self.choose_word(is_hit, Odds::Likely, &mut |builder, is_hit| match is_hit {
                true => builder.load_afresh(Width::Word, entry, size_of::<usize>()),
                false => builder.call(ClassTable::miss as *const (), &[table, class]),
            });
            self.remember(key, answer, IMMUTABLE)
        })
    }

    /// Like [`Self::ask`], guarded to have an answer.
    pub(super) fn require_answer(&mut self, question: Question, class: V) -> V {
        let answer = self.ask(question, class);
        self.guard(answer);
        answer
    }

    /// Whether a value is an instance of the class. It is `otherwise` for what is no object.
    fn is_instance(&mut self, value: Val, class: &'static Class, otherwise: bool) -> V {
        let is_object = self.is_among(value, Types::OBJECT);
        self.choose_word(is_object, Odds::Even, &mut |builder, is_object| match value.kind.class {
            _ if !is_object => builder.int(otherwise.into()),
            Some(known) if known.is_a(class) || value.kind.is_exact => builder.int(known.is_a(class).into()),
            _ => {
                let actual = builder.class_of(value);
                if Kind::object(class, false).is_exact {
                    return builder.equals(actual, std::ptr::from_ref(class) as i64);
                }
                let answer = builder.ask(Question::Instance(class), actual);
                builder.equals(answer, tag::TRUE.into())
            }
        })
    }

    /// Guards that the value is an instance of the class, if it is an object.
    pub(super) fn require_instance(&mut self, value: Val, class: &'static Class, seen: Seen) -> Val {
        if value.kind.class.is_some_and(|known| known.is_a(class)) {
            return value;
        }
        if value.is(Types::OBJECT) && seen.only_class().is_some_and(|only| only.is(class)) {
            let value = self.with_likely_class(value, seen);
            if value.kind.exact_class().is_some_and(|exact| exact.is(class)) {
                return value;
            }
        }
        let fits = self.is_instance(value, class, true);
        self.guard(fits);
        self.assume(value, Kind { types: value.types(), ..Kind::object(class, false) })
    }

    pub(super) fn instance_of(&mut self, value: Operand, class: ClassRef) -> Option<Val> {
        if class == ClassRef::Static {
            let (object, class) = (self.read(value, Types::OBJECT)?, self.called_class()?);
            let arguments = [self.class_of(object), self.class_word(class)];
            let flag = self.call(routines::is_a as *const (), &arguments);
            return Some(self.boolean(flag));
        }
        let Some(class) = self.fixed_class(class) else { return self.instance_of_undeclared(value, class) };
        let value = self.read_any(value)?;
        let flag = self.is_instance(value, class, false);
        Some(self.boolean(flag))
    }

    /// A class that is not declared has no instances.
    fn instance_of_undeclared(&mut self, value: Operand, class: ClassRef) -> Option<Val> {
        let ClassRef::Named(name) = class else { return None };
        let (name, value) = (self.code().body.literals[name.0 as usize].as_string()?, self.read_any(value)?);
        let late = self.keep(LateClass::new(name));
        let is_object = self.is_among(value, Types::OBJECT);
        let flag = self.choose_word(is_object, Odds::Even, &mut |builder, is_object| {
            if !is_object {
                return builder.int(0);
            }
            let arguments = [late, builder.engine_address(), builder.class_of(value)];
            builder.call(LateClass::has_instance as *const (), &arguments)
        });
        Some(self.boolean(flag))
    }

    pub(super) fn fixed_class(&mut self, class: ClassRef) -> Option<&'static Class> {
        let function = self.function();
        tier::fixed_class(self.engine, function, class)
    }

    /// `None` where there may be no class.
    pub(super) fn called_class(&mut self) -> Option<CalledClass> {
        let (base, scope) = (self.frame().base, self.function().scope?);
        let known = self.frame().call.and_then(|(call, _)| call.called_class);
        if let Some(class) =
            known.or(Kind::object(scope, false).exact_class().filter(|_| !self.function().is_closure()))
        {
            return Some(CalledClass::Known(class));
        }
        if self.state.get(base).is_some_and(|this| this.kind.types == Types::OBJECT) {
            let this = self.view(base);
            return Some(
                this.kind.exact_class().map_or_else(|| CalledClass::Computed(self.class_of(this)), CalledClass::Known),
            );
        }
        let mut class = self.load_afresh(Width::Word, self.root, base * CELL);
        if self.may_have_this() {
            let tag = self.load_afresh(Width::Half, self.root, base * CELL + layout::CELL_TAG);
            let has_this = self.equals(tag, tag::OBJECT.into());
            class = self.choose_word(has_this, Odds::Even, &mut |builder, has_this| {
                if has_this { builder.load(Width::Word, class, layout::OBJECT_CLASS, IMMUTABLE) } else { class }
            });
        }
        self.guard(class);
        Some(CalledClass::Computed(class))
    }

    fn class_word(&mut self, class: CalledClass) -> V {
        match class {
            CalledClass::Known(class) => self.address(class),
            CalledClass::Computed(class) => class,
        }
    }

    pub(super) fn name_of_class(&mut self, class: V) -> Val {
        let name = self.load(Width::Word, class, std::mem::offset_of!(Class, name), IMMUTABLE);
        Val { hold: Hold::Lasting, ..self.fresh(Types::STRING.into(), name) }
    }

    /// `static::class` or `$object::class`.
    pub(super) fn class_name(&mut self, class: ClassRef) -> Option<Val> {
        let class = match class {
            ClassRef::Static => self.called_class().map(|class| self.class_word(class))?,
            ClassRef::Dynamic(object) => self.read(object, Types::OBJECT).map(|object| self.class_of(object))?,
            _ => return None,
        };
        Some(self.name_of_class(class))
    }

    /// The class that is written. `static` is guessed if it was always the same.
    pub(super) fn written_class(&mut self, class: ClassRef) -> Option<CalledClass> {
        if class != ClassRef::Static {
            return self.fixed_class(class).map(CalledClass::Known);
        }
        let likely = self.seen(Subject::Receiver).only_class().filter(|_| !self.is_wary());
        match (self.called_class()?, likely) {
            (CalledClass::Computed(actual), Some(likely)) => {
                let is_same = self.equals(actual, std::ptr::from_ref(likely) as i64);
                self.guard(is_same);
                Some(CalledClass::Known(likely))
            }
            (called, _) => Some(called),
        }
    }

    /// The declared classes whose instances a type accepts.
    fn accepted_classes(&mut self, hint: &TypeHint) -> Vec<&'static Class> {
        let mask = hint.declared.mask;
        let named =
            hint.declared.classes.iter().filter(|names| names.len() == 1).map(|names| hint.class_name(&names[0]));
        let implied = [(TypeMask::CALLABLE, "Closure"), (TypeMask::ITERABLE, "Traversable")];
        let implied = implied.into_iter().filter(|entry| mask.contains(entry.0)).map(|entry| entry.1.as_bytes());
        named.chain(implied).filter_map(|name| self.engine.declared_class(name)).collect()
    }

    /// What a property with this type can hold.
    pub(super) fn declared_kind(&mut self, hint: Option<&TypeHint>) -> Kind {
        let Some(hint) = hint else { return Types::VALUE.into() };
        let (accepted, declared) = (Types::from_bits_truncate(hint.accepted_tags) & Types::VALUE, hint.declared);
        if declared.classes.is_empty() && !declared.mask.contains(TypeMask::ITERABLE) {
            return accepted.into();
        }
        let has_one_class =
            declared.classes.len() == 1 && !declared.mask.intersects(TypeMask::ITERABLE | TypeMask::OBJECT);
        let class = self.accepted_classes(hint).pop().filter(|class| has_one_class && class.kind != ClassKind::Trait);
        Kind { types: accepted | Types::OBJECT, ..class.map_or(accepted.into(), |class| Kind::object(class, false)) }
    }

    /// The value as a declared type takes it, if that needs at most a conversion from int to float.
    pub(super) fn conform(&mut self, value: Val, hint: Option<&TypeHint>, seen: Seen) -> Option<Val> {
        let Some(hint) = hint else { return self.narrow(value, Types::VALUE) };
        let (accepted, likely) =
            (Types::from_bits_truncate(hint.accepted_tags) & Types::VALUE, guess(value.types(), seen));
        if likely.within(accepted) {
            let is_steady = likely.tag().is_some() && !likely.intersects(Types::BARE) && !self.is_wary();
            let may_be_instance = !hint.declared.classes.is_empty() && !accepted.contains(Types::OBJECT);
            if is_steady || !may_be_instance || !value.types().contains(Types::OBJECT) {
                return self.narrow(value, if is_steady && !value.is(accepted) { likely } else { accepted });
            }
        }
        if likely.within(Types::NUMBER) && accepted & Types::NUMBER == Types::FLOAT {
            let number = self.narrow(value, likely)?;
            let float = self.as_float(number);
            return Some(self.scalar(Types::FLOAT, float));
        }
        likely.within(accepted | Types::OBJECT).then_some(())?;
        let is_this = value.hold == Hold::Lent(self.frame().base);
        if hint.declared.mask.contains(TypeMask::STATIC) && is_this {
            return self.narrow(value, Types::OBJECT);
        }
        let classes = self.accepted_classes(hint);
        let is_known = |class: &&&'static Class| value.kind.class.is_some_and(|known| known.is_a(class));
        let is_likely = |class: &&&'static Class| seen.classes().all(|seen| seen.is_a(class));
        let Some(&class) = classes.iter().find(is_known).or(classes.iter().find(is_likely)) else {
            return self.narrow(value, Some(accepted).filter(|accepted| likely.within(*accepted))?);
        };
        let value = self.narrow(value, accepted | Types::OBJECT)?;
        Some(self.require_instance(value, class, seen))
    }
}
