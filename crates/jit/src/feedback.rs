//! What profiling has seen at each instruction.

use std::cell::{Ref, RefCell, RefMut};

use bitflags::bitflags;
use opline_runtime::{Class, Function, ObjectExt, Value};
use opline_vm::tier::PROLOGUE;

use crate::types::Types;

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Forms: u16 {
        const DIRECT = 1;
        const REFERENCE = 1 << 1;
        const PACKED = 1 << 2;
        const TABLE = 1 << 3;
        const SHARED = 1 << 4;
        /// More classes than are listed.
        const MANY_CLASSES = 1 << 5;
        /// An element was not always at the same position.
        const MOVING = 1 << 6;
        /// An iteration skipped a removed element.
        const HOLES = 1 << 7;
        /// A property without a slot, a string's offset from its end, or an element of what has none.
        const IRREGULAR = 1 << 8;
        /// A property that code provides.
        const MAGIC = 1 << 9;
    }
}

/// The values that have been in one cell, looking through references. An element that was missing counts as undefined.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub types: Types,
    pub forms: Forms,
    /// For an element, where it was last.
    pub position: Option<u32>,
    classes: [Option<&'static Class>; 4],
}

impl Seen {
    pub fn classes(&self) -> impl Iterator<Item = &'static Class> + use<> {
        self.classes.into_iter().flatten()
    }

    pub fn only_class(&self) -> Option<&'static Class> {
        self.classes[0].filter(|_| self.classes[1].is_none())
    }

    pub fn is_direct(&self) -> bool {
        !self.forms.contains(Forms::REFERENCE)
    }

    pub fn add(&mut self, cell: &Value) {
        self.forms |= if cell.is_reference() { Forms::REFERENCE } else { Forms::DIRECT };
        let value = crate::profile::through_reference(cell);
        self.types |= Types::of(value);
        if let Some(array) = value.as_array() {
            self.forms |= if array.is_packed() { Forms::PACKED } else { Forms::TABLE };
            if value.reference_count() != Some(1) {
                self.forms |= Forms::SHARED;
            }
        } else if let Some(object) = value.as_object() {
            self.add_class(object.class());
        }
    }

    pub fn add_class(&mut self, class: &'static Class) {
        match self.classes.iter_mut().find(|known| known.is_none_or(|known| known.is(class))) {
            Some(place) => *place = Some(class),
            None => self.forms |= Forms::MANY_CLASSES,
        }
    }

    pub fn add_position(&mut self, position: u32) {
        if self.position.replace(position).is_some_and(|earlier| earlier != position) {
            self.forms |= Forms::MOVING;
        }
    }

    fn breadth(&self) -> u32 {
        self.types.bits().count_ones() + self.forms.bits().count_ones() + self.classes().count() as u32
    }
}

/// Something that an instruction touches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// A variable or a temporary.
    Slot(u32),
    /// `$this`, or only its class in a static call.
    Receiver,
    /// A static property, or a global.
    Static,
    /// What so many steps of a path lead to. An iteration has its value at 1, and its key at 2.
    Step(usize),
    /// An argument of the call.
    Argument(u32),
    /// Of an operator. Where a closure's call begins, its `$this`.
    Result,
}

/// How far native code has been wrong here for reasons that types do not explain.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caution {
    #[default]
    None,
    /// Assumes as little as it can.
    Wary,
    /// Leaves the instruction to the executor.
    Generic,
}

#[derive(Clone, Default)]
pub struct Site {
    pub is_reached: bool,
    pub caution: Caution,
    subjects: Vec<(Subject, Seen)>,
    /// Where a call begins: the first few functions that it called.
    pub callees: Vec<&'static Function>,
}

impl Site {
    pub fn seen(&self, subject: Subject) -> Seen {
        self.subjects.iter().find(|entry| entry.0 == subject).map(|entry| entry.1).unwrap_or_default()
    }

    pub fn subject(&mut self, subject: Subject) -> &mut Seen {
        let position = self.subjects.iter().position(|entry| entry.0 == subject).unwrap_or_else(|| {
            self.subjects.reserve_exact(1);
            self.subjects.push((subject, Seen::default()));
            self.subjects.len() - 1
        });
        &mut self.subjects[position].1
    }

    pub fn add_callee(&mut self, function: &'static Function) {
        if self.callees.len() < 4 && !self.callees.iter().any(|&known| std::ptr::eq(known, function)) {
            self.callees.push(function);
        }
    }

    /// Grows whenever something new is seen.
    pub fn breadth(&self) -> u32 {
        let subjects: u32 = self.subjects.iter().map(|entry| entry.1.breadth()).sum();
        subjects + self.callees.len() as u32 + u32::from(self.is_reached) + self.caution as u32
    }
}

/// A site for each instruction, and before them one for binding the parameters.
pub struct Feedback(Box<[RefCell<Site>]>);

impl Feedback {
    pub fn new(instructions: usize) -> Self {
        Self(vec![RefCell::default(); instructions + 1].into())
    }

    fn cell(&self, index: u32) -> &RefCell<Site> {
        &self.0[if index == PROLOGUE { 0 } else { index as usize + 1 }]
    }

    pub fn site(&self, index: u32) -> Ref<'_, Site> {
        self.cell(index).borrow()
    }

    pub fn site_mut(&self, index: u32) -> RefMut<'_, Site> {
        self.cell(index).borrow_mut()
    }
}
