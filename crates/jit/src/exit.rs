//! Leaving native code: rebuilding the interpreter's frames, inlined ones too, from a table.

use std::cell::Cell;

use opline_heap::layout::CELL_TAG;
use opline_runtime::{Class, Engine, Frame, FrameFlags, Function, Value, heap};
use opline_vm::Code;
use opline_vm::tier::{self, Departure, Entry, PROLOGUE, Point, Returned};

use crate::feedback::Caution;
use crate::tiering::{Compiled, Hot};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reason {
    /// The frame was not touched, since it does not fit or has other arguments than expected.
    Refused,
    /// A guess about this instruction, or about the parameters, was wrong.
    Guard(u32),
    /// This instruction was executed, but with an outcome that was not expected.
    Surprise(u32),
    /// The interpreter always goes on before this instruction.
    Planned(u32),
    /// An interrupt waits, after one instruction and before another.
    Poll { done: u32, next: u32 },
    /// This instruction threw.
    Threw(u32),
}

/// What a cell needs, once native code has stored what was in registers.
#[derive(PartialEq)]
pub struct CellRepair {
    pub offset: u32,
    pub tag: Option<u32>,
    pub payload: Option<u64>,
    /// Native code had taken no count.
    pub retains: bool,
}

/// How an inlined frame hangs from its caller.
#[derive(Clone, Copy, PartialEq)]
pub struct Link {
    pub caller: u32,
    pub position: u32,
    pub return_to: *const (),
    pub argument_count: u32,
}

/// The header of a call that native code began. What is `None` is in place already.
pub struct HeaderRepair {
    pub offset: u32,
    pub function: Option<&'static Function>,
    pub flags: FrameFlags,
    pub called_class: Option<&'static Class>,
    pub link: Option<Link>,
    /// The call was made, and threw.
    pub has_failed: bool,
}

pub struct Exit {
    pub reason: Reason,
    /// The innermost frame, in bytes from the first, and its code.
    pub frame: u32,
    pub code: &'static Code,
    pub cells: Box<[CellRepair]>,
    pub headers: Box<[HeaderRepair]>,
    /// How much had been seen at the guard's site when it was compiled.
    pub breadth: u32,
    pub taken: Cell<u32>,
}

impl Exit {
    /// Whether one exit can serve for both.
    pub fn is_like(&self, other: &Self) -> bool {
        let header = |header: &HeaderRepair| {
            let (function, class) =
                (header.function.map(std::ptr::from_ref), header.called_class.map(std::ptr::from_ref));
            (header.offset, function, header.flags, class, header.link, header.has_failed)
        };
        (self.reason, self.frame, &self.cells) == (other.reason, other.frame, &other.cells)
            && std::ptr::eq(self.code, other.code)
            && self.headers.iter().map(header).eq(other.headers.iter().map(header))
    }

    /// Returns the innermost frame.
    unsafe fn rebuild(&self, root: Frame) -> Frame {
        let at = |offset: u32| Frame::at(root.address().add(offset as usize));
        for repair in &self.cells {
            let cell = at(repair.offset).address();
            repair.payload.inspect(|&payload| cell.cast::<u64>().write(payload));
            repair.tag.inspect(|&tag| cell.add(CELL_TAG).cast::<u32>().write(tag));
            if repair.retains {
                std::mem::forget((*cell.cast::<Value>()).clone());
            }
        }
        for repair in &self.headers {
            let (frame, header) = (at(repair.offset), at(repair.offset).header());
            (*header).flags = repair.flags;
            repair.function.inspect(|&function| (*header).function = function);
            repair.called_class.inspect(|&class| frame.set_called_class(Some(class)));
            if let Some(Link { caller, position, return_to, argument_count }) = repair.link {
                at(caller).set_position(position);
                ((*header).caller, (*header).return_to) = (Some(at(caller)), return_to);
                (*header).argument_count = argument_count;
            }
            if repair.has_failed {
                tier::abandon_header(frame);
            }
        }
        at(self.frame)
    }

    /// Has the next compilation guess less at this site, if profiling has found nothing new there.
    pub fn learn(&self) {
        if let Reason::Guard(index) | Reason::Surprise(index) = self.reason {
            let mut site = Hot::of(self.code).feedback.site_mut(index);
            if site.breadth() == self.breadth {
                site.caution = if site.caution == Caution::None { Caution::Wary } else { Caution::Generic };
            }
        }
    }
}

impl Compiled {
    /// # Safety
    /// This code has just taken that exit, in that frame.
    pub unsafe fn depart(&'static self, engine: &mut Engine, number: usize, root: Frame) -> Departure {
        let exit = &self.exits[number];
        let frame = exit.rebuild(root);
        engine.frame = Some(frame);
        match exit.reason {
            Reason::Refused => Departure::Unbound(frame),
            Reason::Guard(index) if self.jit().note_failure(engine, self, exit) => {
                self.jit().profile(engine, frame, index)
            }
            Reason::Surprise(index) => {
                self.jit().note_failure(engine, self, exit);
                Departure::Continue(frame, index + 1)
            }
            Reason::Guard(PROLOGUE) => Departure::Unbound(frame),
            Reason::Guard(index) | Reason::Planned(index) => Departure::Continue(frame, index),
            Reason::Threw(PROLOGUE) => Departure::Threw(frame, Point::PROLOGUE),
            Reason::Threw(index) => Departure::Threw(frame, Point::inside(index)),
            Reason::Poll { done, next } => {
                frame.set_position(done);
                match heap::stack_guard() == usize::MAX && engine.handle_interrupts().is_err() {
                    true => Departure::Threw(frame, Point::between(done, next)),
                    false => Departure::Continue(frame, next),
                }
            }
        }
    }
}

/// Where every exit goes. A function finishes its call in the interpreter. A loop only returns the exit's number, since
/// it may be entered again and again from the same frame.
pub unsafe extern "C" fn leave(compiled: &'static Compiled, number: usize, root: Frame) -> Returned {
    let engine = &mut *compiled.engine;
    match compiled.entry {
        Entry::Loop(_) => return Returned { payload: number as u64, tag: 0 },
        Entry::Resume(_) => {
            let departure = compiled.depart(engine, number, root);
            return tier::resumed(engine, departure);
        }
        Entry::Call => {}
    }
    if compiled.exits[number].reason == Reason::Refused {
        compiled.jit().note_refusal(engine, compiled, root);
        return tier::call_in_vm(root, engine);
    }
    tier::with_borrowed_header(engine, root, |engine| {
        let departure = compiled.depart(engine, number, root);
        tier::run_from(engine, root, departure)
    })
}
