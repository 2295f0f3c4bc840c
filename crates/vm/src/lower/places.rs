//! Lowering properties and writes. A place becomes a chain: one op for each step, passing a cell to the next.

use opline_bytecode::{Base, BinaryOp, ClassRef, Cv, IncDecOp, Instruction, Operand, Step, Tmp};
use opline_runtime::Property;

use super::{Lowerer, Place, pick};
use crate::code::is_method;
use crate::fast::arithmetic::*;
use crate::fast::arrays::{APPEND, NAMED};
use crate::fast::objects::{Use, assignment_cache, plain_property, property_offset};
use crate::fast::{CONST, CV, THIS, TMP, VIA, arithmetic, arrays, objects, strings, variables};

/// Each op of a chain may be a native call, in a build that does not turn them into jumps.
pub(super) const LONGEST_PATH: usize = 8;

impl Lowerer<'_> {
    /// The object as `THIS`, with the property, if that is at a fixed offset whatever subclass `$this` has.
    fn own_property(&self, object: Place, name: Operand, purpose: Use) -> Option<(Place, Option<&'static Property>)> {
        let name = self.literal(name)?.as_string()?;
        let scope = self.function.scope.filter(|_| object.kind == CV && object.offset == 0 && is_method(self.function));
        let property = scope.and_then(|scope| plain_property(scope, name, Some(scope), purpose));
        Some((if property.is_some() { Place { kind: THIS, offset: 0 } } else { object }, property))
    }

    pub(super) fn fetch_property(&mut self, result: Tmp, object: Place, name: Operand, quiet: bool) -> Option<()> {
        let ((a, property), b) = (self.own_property(object, name, Use::Read)?, self.operand(name)?);
        let variant = |r| {
            pick!(objects::fetch, [], a.kind => [CV, TMP, VIA, THIS], r => [TMP, CV, VIA])
                .filter(|_| r != VIA || a.kind != TMP)
        };
        let op = self.produce(result, [a, b], &variant)?;
        op.y.set(property.map_or(0, property_offset));
        op.z.set(quiet.into());
        Some(())
    }

    fn static_site(&mut self, class: ClassRef, name: Operand) -> Option<usize> {
        let name = self.literal(name)?.as_string().filter(|_| !matches!(class, ClassRef::Dynamic(_)))?;
        Some(self.keep((class, name.clone())))
    }

    pub(super) fn fetch_static(&mut self, result: Tmp, class: ClassRef, name: Operand) -> Option<()> {
        let (site, is_late) = (self.static_site(class, name)?, class == ClassRef::Static);
        let variant = |r| pick!(objects::fetch_static, [], is_late => [false, true], r => [TMP, CV, VIA]);
        self.produce(result, [Place::NONE; 2], &variant).map(|op| op.z.set(site))
    }

    /// Reads a place into `target`, which is not a temporary of the stored form.
    pub(super) fn read_place(&mut self, place: &opline_bytecode::Place, target: Place) -> Option<()> {
        // Each op but the last must be able to pass its cell on, and the last must exist.
        let is_plain = |(position, step): (usize, &Step)| match *step {
            Step::Dim(key) => {
                key != Operand::This
                    && (!matches!(key, Operand::Tmp(_)) || position + 1 == place.path.len() || self.is_arithmetic(key))
            }
            Step::Property(name) => self.literal(name).is_some_and(|name| name.as_string().is_some()),
            Step::Append => false,
        };
        (place.path.len() <= LONGEST_PATH && place.path.iter().enumerate().all(is_plain)).then_some(())?;
        // The name only links each op to the next.
        let link = Tmp(self.body.stored.temporary_count);
        let mut base = match place.base {
            Base::Cv(variable) => Some(self.variable(variable)),
            Base::This => Some(self.operand(Operand::This)?),
            Base::Tmp(temporary) if place.path.len() == 1 => Some(self.temporary(temporary)),
            Base::Static { class, name } => self.fetch_static(link, class, name).map(|()| None)?,
            _ => return None,
        };
        if let Some(base) = base.filter(|_| place.path.is_empty()) {
            self.copy(link, base)?;
        }
        for &step in &place.path {
            let container = base.take().or_else(|| self.chained(Operand::Tmp(link)))?;
            match step {
                Step::Dim(key) => self.fetch_element(link, container, key, 0)?,
                Step::Property(name) => self.fetch_property(link, container, name, false)?,
                Step::Append => return None,
            }
        }
        self.producer = None;
        self.ops.last_mut().map(|op| op.r = target.offset)
    }

    pub(super) fn assign_variable(&mut self, result: Option<Tmp>, variable: Cv, value: Operand) -> Option<()> {
        let target = self.variable(variable);
        if result.is_none()
            && let Some(op) = self.redirect(value, CV)
        {
            op.r = target.offset;
            return Some(());
        }
        let source = self.operand(value)?;
        match result {
            None => self.emit(
                pick!(variables::copy, [], source.kind => [CV, TMP, CONST], CV => [CV]),
                [source, Place::NONE, target],
            ),
            Some(result) => self.emit(
                pick!(variables::assign_and_keep, [], source.kind => [CV, TMP, CONST]),
                [target, source, self.temporary(result)],
            ),
        }
        .map(drop)
    }

    /// Adds the ops that walk to a cell, and returns where the next op finds it. With `adds`, missing elements are added.
    fn enter(&mut self, base: Base, path: &[Step], adds: bool) -> Option<Place> {
        let mut a = match base {
            Base::Cv(variable) => self.variable(variable),
            Base::This => self.operand(Operand::This)?,
            Base::Static { class, name } => self.enter_static(class, name, 1)?,
            _ => return None,
        };
        for &step in path {
            match step {
                Step::Dim(key) => {
                    let b = self.key(key)?;
                    let kind = if b.kind == TMP { CV } else { b.kind };
                    self.emit(pick!(arrays::enter, [], a.kind => [CV, VIA], kind => [CV, CONST, NAMED], adds => [false, true]), [a, b, Place::NONE])?;
                }
                Step::Property(name) => {
                    let (object, property) = self.own_property(a, name, Use::Modify)?;
                    let op = self.emit(
                        pick!(objects::enter, [], object.kind => [CV, VIA, THIS]),
                        [object, self.operand(name)?, Place::NONE],
                    )?;
                    op.y.set(property.map_or(0, property_offset));
                }
                Step::Append => return None,
            }
            a = Place::VIA;
        }
        Some(a)
    }

    fn enter_static(&mut self, class: ClassRef, name: Operand, purpose: i32) -> Option<Place> {
        let (site, is_late) = (self.static_site(class, name)?, class == ClassRef::Static);
        let handler = pick!(objects::fetch_static, [], is_late => [false, true], VIA => [VIA]);
        self.emit(handler, [Place::NONE, Place::number(purpose), Place::NONE])?.z.set(site);
        Some(Place::VIA)
    }

    pub(super) fn write(&mut self, instruction: &'static Instruction) -> Option<()> {
        use Instruction as I;
        let (I::AssignPlace { place, .. }
        | I::AssignOp { place, .. }
        | I::IncDec { place, .. }
        | I::Unset { place }
        | I::MakeRef { place, .. }
        | I::AssignRef { place, .. }) = instruction
        else {
            return None;
        };
        if place.path.len() > LONGEST_PATH
            || place.base == Base::This && !matches!(place.path.first(), Some(Step::Property(_)))
        {
            return None;
        }
        let keys = place.path.iter().filter_map(|step| {
            if let Step::Dim(key @ Operand::Tmp(temporary)) = *step { Some((key, temporary)) } else { None }
        });
        let to_release: Vec<Tmp> =
            keys.filter(|(key, _)| !self.is_arithmetic(*key)).map(|(_, temporary)| temporary).collect();
        match *instruction {
            I::AssignPlace { result: None, value, .. } => self.assign_place(place, value)?,
            I::AssignOp { op, result: None, value, .. } => self.update(op, place, value)?,
            I::IncDec { op, result, .. } if result.is_none_or(|result| !to_release.contains(&result)) => {
                self.step(op, result, place)?
            }
            I::Unset { .. } => self.unset(place)?,
            I::MakeRef { result, .. } if !to_release.contains(&result) => {
                self.make_reference(place, self.temporary(result))?
            }
            I::AssignRef { result: None, source: Operand::Tmp(source), .. } if place.path.is_empty() => {
                let Base::Cv(variable) = place.base else { return None };
                self.emit(Some(variables::bind), [self.temporary(source), Place::NONE, self.variable(variable)])?;
            }
            _ => return None,
        }
        to_release.into_iter().try_for_each(|key| {
            self.emit(Some(variables::free), [self.temporary(key), Place::NONE, Place::NONE]).map(drop)
        })
    }

    /// A property may be typed, and then a reference to it must know that, so only the executor makes those.
    pub(super) fn make_reference(&mut self, place: &opline_bytecode::Place, target: Place) -> Option<()> {
        if let (Base::Global(name @ Operand::Const(_)), []) = (place.base, &place.path[..]) {
            return self.emit(Some(variables::global_reference), [self.operand(name)?, Place::NONE, target]).map(drop);
        }
        let is_on_this_itself = place.base == Base::This && !matches!(place.path.first(), Some(Step::Property(_)));
        (matches!((place.base, place.path.last()), (Base::Cv(_), None) | (_, Some(Step::Dim(_))))
            && !is_on_this_itself)
            .then_some(())?;
        let a = self.enter(place.base, &place.path, true)?;
        self.emit(pick!(variables::make_reference, [], a.kind => [CV, VIA]), [a, Place::NONE, target]).map(drop)
    }

    fn assign_place(&mut self, place: &opline_bytecode::Place, value: Operand) -> Option<()> {
        // Walking changes the base, so the executor must first copy a value or key that is the base itself.
        let is_base =
            |operand| matches!((place.base, operand), (Base::Cv(base), Operand::Cv(source)) if base == source);
        let source =
            self.operand(value).filter(|_| !is_base(value) || matches!(place.path[..], [Step::Property(_)]))?;
        let Some((&last, path)) = place.path.split_last() else {
            let Base::Static { class, name } = place.base else { return None };
            self.enter_static(class, name, 2)?;
            return self
                .emit(
                    pick!(objects::store_static, [], source.kind => [CV, TMP, CONST]),
                    [Place::NONE, source, Place::NONE],
                )
                .map(drop);
        };
        let a = self.enter(place.base, path, true)?;
        let b = match last {
            Step::Property(name) => {
                let (a, property) = self.own_property(a, name, Use::Assign)?;
                let op = self.emit(
                    pick!(objects::store, [], a.kind => [CV, VIA, THIS], source.kind => [CV, TMP, CONST]),
                    [a, source, self.operand(name)?],
                )?;
                op.y.set(property.map_or(0, assignment_cache));
                op.z.set(property.map_or(0, |property| std::ptr::from_ref(property) as usize));
                return Some(());
            }
            Step::Dim(key) => self.key(key)?,
            Step::Append => Place { kind: APPEND, offset: 0 },
        };
        let key = if b.kind == TMP { CV } else { b.kind };
        self.emit(pick!(arrays::store, [], a.kind => [CV, VIA], key => [CV, CONST, NAMED, APPEND], source.kind => [CV, TMP, CONST]), [a, b, source]).map(drop)
    }

    fn update(&mut self, op: BinaryOp, place: &opline_bytecode::Place, value: Operand) -> Option<()> {
        let (b, a) = (self.operand(value)?, self.enter(place.base, &place.path, false)?);
        let handler = match op {
            BinaryOp::Concat => pick!(strings::append, [], a.kind => [CV, VIA], b.kind => [CV, TMP, CONST]),
            _ => {
                pick!(arithmetic::update, [], op as u8 => [ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, SHIFT_LEFT, SHIFT_RIGHT, BIT_AND, BIT_OR, BIT_XOR],
                a.kind => [CV, VIA], b.slot_kind() => [TMP, CONST])
            }
        };
        self.emit(handler, [a, b, Place::NONE]).map(drop)
    }

    fn step(&mut self, op: IncDecOp, result: Option<Tmp>, place: &opline_bytecode::Place) -> Option<()> {
        let a = self.enter(place.base, &place.path, false)?;
        let amount = if matches!(op, IncDecOp::PreIncrement | IncDecOp::PostIncrement) { 1 } else { -1 };
        let outcome =
            result.map_or(0, |_| if matches!(op, IncDecOp::PreIncrement | IncDecOp::PreDecrement) { 1 } else { 2 });
        let r = result.map_or(Place::NONE, |result| self.temporary(result));
        self.emit(pick!(arithmetic::step, [], a.kind => [CV, VIA], outcome => [0, 1, 2]), [a, Place::number(amount), r])
            .map(drop)
    }

    fn unset(&mut self, place: &opline_bytecode::Place) -> Option<()> {
        match (place.base, place.path.split_last()) {
            (Base::Cv(variable), None) => {
                self.emit(Some(variables::unset), [self.variable(variable), Place::NONE, Place::NONE])
            }
            (_, Some((&Step::Dim(key), path))) => {
                let (a, b) = (self.enter(place.base, path, false)?, self.operand(key)?);
                self.emit(
                    pick!(arrays::remove, [], a.kind => [CV, VIA], b.slot_kind() => [TMP, CONST]),
                    [a, b, Place::NONE],
                )
            }
            _ => None,
        }
        .map(drop)
    }
}
