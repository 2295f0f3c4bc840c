//! Whether one declared type is a subtype of another, judged by the classes that are known so far.

use opline_bytecode::{ClassDecl, TypeDecl};

use crate::{Class, ClassKind, Engine, Modifiers, Str, TypeMask, with_lowercase};

/// Ordered, so that `min` is "and" and `max` is "or".
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    No,
    /// It depends on a class that has not been loaded.
    Unknown,
    Yes,
}

impl From<bool> for Verdict {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

/// A type, and the class that gives `self` and `parent` their meaning in it.
pub(super) type Scoped<'a> = (&'a TypeDecl, &'static Class);

#[derive(Clone, Copy)]
enum Known {
    Linked(&'static Class),
    /// It is waiting for its own ancestors.
    Declared(&'static ClassDecl),
}

impl Known {
    fn declared(self) -> &'static ClassDecl {
        match self {
            Self::Linked(class) => class.declared,
            Self::Declared(declared) => declared,
        }
    }
}

pub(super) struct Judge<'a> {
    pub(super) engine: &'a mut Engine,
    /// The class being linked, which may be in no table yet.
    pub(super) class: &'static Class,
    /// The classes that would settle an unknown verdict.
    pub(super) missing: Vec<Str>,
}

impl Judge<'_> {
    pub(super) fn is_subtype(&mut self, narrow: Scoped<'_>, wide: Scoped<'_>) -> Verdict {
        let is_relative = |name: &[u8]| matches!(name, b"self" | b"parent");
        if narrow.0 == wide.0 && !narrow.0.classes.iter().flatten().any(|name| is_relative(name))
            || wide.0.mask.contains(TypeMask::MIXED) && !narrow.0.mask.contains(TypeMask::VOID)
            || narrow.0.mask == TypeMask::NEVER
        {
            return Verdict::Yes;
        }
        let ((narrow_mask, narrow_classes), (wide_mask, mut wide_classes)) = (members(narrow), members(wide));
        let own_name: &[u8] = &narrow.1.name;
        let mut added = narrow_mask - wide_mask;
        if added.contains(TypeMask::STATIC) && self.fits(&[own_name], wide_mask, &wide_classes) == Verdict::Yes {
            added.remove(TypeMask::STATIC);
        }
        if !added.is_empty() {
            return Verdict::No;
        }
        if wide_mask.contains(TypeMask::STATIC)
            && (narrow.1.modifiers.contains(Modifiers::FINAL) || narrow.1.kind == ClassKind::Enum)
        {
            wide_classes.push(vec![own_name]);
        }
        let verdicts = narrow_classes.iter().map(|intersection| self.fits(intersection, wide_mask, &wide_classes));
        let verdict = verdicts.min().unwrap_or(Verdict::Yes);
        if verdict == Verdict::Unknown {
            for name in narrow_classes.iter().chain(&wide_classes).flatten() {
                if self.find(name).is_none() {
                    self.missing.push(Str::new(name));
                }
            }
        }
        verdict
    }

    /// Whether an object that is all of `intersection` belongs to a union.
    fn fits(&mut self, intersection: &[&[u8]], mask: TypeMask, union: &[Vec<&[u8]>]) -> Verdict {
        let mut verdict = Verdict::No;
        if mask.contains(TypeMask::OBJECT) {
            verdict =
                if intersection.iter().any(|name| self.find(name).is_some()) { Verdict::Yes } else { Verdict::Unknown };
        }
        if mask.contains(TypeMask::CALLABLE) && intersection.iter().any(|name| name.eq_ignore_ascii_case(b"Closure")) {
            return Verdict::Yes;
        }
        for required in union {
            let mut provides = |wanted: &[u8]| intersection.iter().map(|name| self.extends(name, wanted)).max();
            verdict = verdict.max(required.iter().filter_map(|wanted| provides(wanted)).min().unwrap_or(Verdict::No));
        }
        verdict
    }

    fn extends(&mut self, name: &[u8], ancestor: &[u8]) -> Verdict {
        if name.eq_ignore_ascii_case(ancestor) {
            return Verdict::Yes;
        }
        let (Some(class), Some(ancestor)) = (self.find(name), self.find(ancestor)) else { return Verdict::Unknown };
        let (mut waiting, mut seen) = (vec![class], Vec::new());
        while let Some(class) = waiting.pop() {
            match (class, ancestor) {
                _ if std::ptr::eq(class.declared(), ancestor.declared()) => return Verdict::Yes,
                (Known::Linked(class), Known::Linked(ancestor)) if class.is_a(ancestor) => return Verdict::Yes,
                (Known::Declared(declared), _) if !seen.contains(&std::ptr::from_ref(declared)) => {
                    seen.push(declared);
                    waiting
                        .extend(declared.parent.iter().chain(&declared.interfaces).filter_map(|name| self.find(name)));
                }
                _ => {}
            }
        }
        Verdict::No
    }

    fn find(&mut self, name: &[u8]) -> Option<Known> {
        if name.eq_ignore_ascii_case(&self.class.name) {
            return Some(Known::Linked(self.class));
        }
        self.engine.declared_class(name).map(Known::Linked).or_else(|| {
            with_lowercase(name, |lower| {
                let unfinished = self.engine.classes.links.unfinished.get_mut(lower)?;
                unfinished.is_relied_on = true;
                Some(unfinished.class.map_or(Known::Declared(unfinished.declared), Known::Linked))
            })
        })
    }
}

/// A type's built-in members and its intersections, with `iterable`, `self` and `parent` spelled out.
fn members<'a>((declared, scope): Scoped<'a>) -> (TypeMask, Vec<Vec<&'a [u8]>>) {
    let resolve = |name: &'a [u8]| match name {
        b"self" => scope.name.as_bytes(),
        b"parent" => scope.parent.map_or(name, |parent| &parent.name),
        _ => name,
    };
    let mut classes: Vec<Vec<_>> =
        declared.classes.iter().map(|names| names.iter().map(|name| resolve(name)).collect()).collect();
    let mut mask = declared.mask;
    if mask.contains(TypeMask::ITERABLE) {
        mask = (mask - TypeMask::ITERABLE) | TypeMask::ARRAY;
        classes.push(vec![b"Traversable"]);
    }
    (mask, classes)
}

pub(super) fn are_same_types(
    engine: &mut Engine,
    class: &'static Class,
    first: Option<&TypeDecl>,
    second: Option<&TypeDecl>,
) -> bool {
    let (Some(first), Some(second)) = (first, second) else { return first == second };
    let (mut judge, first, second) = (Judge { engine, class, missing: Vec::new() }, (first, class), (second, class));
    judge.is_subtype(first, second).min(judge.is_subtype(second, first)) == Verdict::Yes
}
