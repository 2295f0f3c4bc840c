//! The cycle collector: synchronous trial deletion from recorded roots, on explicit stacks.

mod weak_entries;

use self::weak_entries::WeakEntries;
use crate::array::RawArray;
use crate::header::{ACYCLIC, GREY, Header, ROOT_MASK, ROOT_SHIFT};
use crate::object::{DYING, HAS_PAYLOAD, HAS_TYPED_REFERENCES, NEEDS_DESTRUCTOR, OBSERVED, RawObject};
use crate::observe::{HeapEvent, notify};
use crate::reference::RawReference;
use crate::state::{Interrupts, request_interrupt, state};
use crate::{Access, Array, Object, Type, Value, allocator, free};

/// As many as a header can number. Further roots go unrecorded until a collection makes room.
const MOST_ROOTS: usize = (1 << (32 - ROOT_SHIFT)) - 1;

/// A container: its address, with its type in bits 1 to 3. Bit 0 marks a vacant entry among the roots.
#[derive(Clone, Copy)]
struct Node(usize);

impl Node {
    #[inline(always)]
    fn new(header: *mut Header, kind: Type) -> Self {
        Self(header as usize | (kind as usize - Type::Array as usize) << 1)
    }

    #[inline(always)]
    fn header(self) -> *mut Header {
        (self.0 & !15) as *mut Header
    }

    #[inline(always)]
    fn kind(self) -> Type {
        match self.0 & 15 {
            0 => Type::Array,
            2 => Type::Object,
            _ => Type::Reference,
        }
    }

    #[inline(always)]
    unsafe fn of(value: &Value) -> Option<Self> {
        (value.is_counted() && value.kind() != Type::String && (*value.header()).info & ACYCLIC == 0)
            .then(|| Self::new(value.header(), value.kind()))
    }

    #[inline(always)]
    unsafe fn is_grey(self) -> bool {
        (*self.header()).info & GREY != 0
    }

    #[inline(always)]
    unsafe fn object_has(self, flags: u32) -> bool {
        self.kind() == Type::Object && (*self.header()).info & flags != 0
    }

    #[inline(always)]
    unsafe fn cells<'a>(self) -> &'a [Value] {
        let header = self.header();
        match self.kind() {
            Type::Array => RawArray::cells(header.cast()),
            Type::Object => std::slice::from_raw_parts(
                RawObject::slots(header.cast()),
                (*header.cast::<RawObject>()).slot_count as usize,
            ),
            _ => std::slice::from_ref(&(*header.cast::<RawReference>()).value),
        }
    }

    /// Visits what an object holds besides its slots.
    #[inline(always)]
    unsafe fn extra_children(self, visit: &mut impl FnMut(Node)) {
        if self.kind() == Type::Object {
            let object = self.header().cast::<RawObject>();
            if let Some(dynamic) = &(*object).dynamic {
                Edges(visit).array(dynamic);
            }
            if self.object_has(HAS_PAYLOAD) {
                (**RawObject::payload(object)).edges(&mut Edges(visit));
            }
        }
    }

    #[inline(always)]
    unsafe fn children(self, mut visit: impl FnMut(Node)) {
        for cell in self.cells() {
            if let Some(child) = Self::of(cell) {
                visit(child);
            }
        }
        self.extra_children(&mut visit);
    }
}

/// Receives the values that a payload owns.
pub struct Edges<'a>(&'a mut dyn FnMut(Node));

impl Edges<'_> {
    #[inline]
    pub fn value(&mut self, value: &Value) {
        // SAFETY: a counted value points to a header.
        if let Some(node) = unsafe { Node::of(value) } {
            self.0(node);
        }
    }

    pub fn array(&mut self, array: &Array) {
        // SAFETY: the handle outlives the borrowed value.
        self.value(&*unsafe { free::borrow(array.header(), Type::Array) });
    }

    pub fn object(&mut self, object: &Object) {
        // SAFETY: the handle outlives the borrowed value.
        self.value(&*unsafe { free::borrow(object.header(), Type::Object) });
    }
}

/// `extern "C"` tells callers that this cannot unwind.
#[inline(never)]
pub(crate) unsafe extern "C" fn add_root(mut header: *mut Header, mut kind: Type) {
    if kind == Type::Reference {
        // Any cycle through a reference passes through what it holds.
        match Node::of(&(*header.cast::<RawReference>()).value) {
            Some(inner) if (*inner.header()).info & ROOT_MASK == 0 => (header, kind) = (inner.header(), inner.kind()),
            _ => return,
        }
    }
    let state = state();
    notify(|| HeapEvent::Rooted(header as usize));
    let entry = Node::new(header, kind).0;
    let number = state.roots.with(|roots| match state.vacant_root.get() {
        0 if roots.len() == MOST_ROOTS => 0,
        0 => {
            roots.push(entry);
            roots.len()
        }
        number => {
            state.vacant_root.set(std::mem::replace(roots.get_unchecked_mut(number - 1), entry) >> 1);
            number
        }
    });
    (*header).info |= (number as u32) << ROOT_SHIFT;
    state.root_count.set(state.root_count.get() + usize::from(number != 0));
    if state.root_count.get() >= state.root_threshold.get() {
        request_interrupt(Interrupts::COLLECT);
    }
}

#[inline(always)]
pub(crate) unsafe fn remove_root(header: *mut Header) {
    let state = state();
    let number = ((*header).info >> ROOT_SHIFT) as usize;
    (*header).info &= !ROOT_MASK;
    state.roots.with(|roots| *roots.get_unchecked_mut(number - 1) = state.vacant_root.replace(number) << 1 | 1);
    state.root_count.set(state.root_count.get() - 1);
}

pub fn root_count() -> usize {
    state().root_count.get()
}

/// An interrupt is requested once there are this many roots.
pub fn set_root_threshold(roots: usize) {
    state().root_threshold.set(roots);
}

#[derive(Default)]
pub struct Collection {
    /// How many arrays and objects were freed.
    pub freed: usize,
    /// How many containers turned out to be alive, which is the work that was wasted.
    pub survivors: usize,
    /// Garbage that needs its destructor. It, and all it reaches, is left for the next collection.
    pub destructors: Vec<Object>,
}

/// Frees the cycles that nothing else holds. No free may be paused.
pub fn collect_cycles(access: &mut Access) -> Collection {
    collect(access, false)
}

/// Like [`collect_cycles`], but if any garbage needs its destructor, all of it is left for the next collection.
pub fn find_destructors(access: &mut Access) -> Collection {
    collect(access, true)
}

fn collect(_access: &mut Access, waits_for_destructors: bool) -> Collection {
    debug_assert!(!free::has_paused_frees());
    // SAFETY: exclusive access rules out loans, and counts are whole again before anything outside this file runs.
    unsafe {
        let mut weak_entries = WeakEntries::gather();
        let visited = subtract_internal_counts(&weak_entries);
        let mut stack = Vec::new();
        for &node in &visited {
            if node.is_grey() && (*node.header()).count > 0 {
                revive(node, &mut stack);
            }
        }
        weak_entries.revive_held(&mut stack);
        let doomed = visited.iter().filter(|node| node.is_grey() && node.object_has(NEEDS_DESTRUCTOR));
        let destructors: Vec<Object> =
            doomed.map(|node| Object::clone(&Object::borrow_from_address(node.header() as usize))).collect();
        if waits_for_destructors && !destructors.is_empty() {
            let garbage: Vec<Node> = visited.iter().copied().filter(|node| node.is_grey()).collect();
            for &node in &garbage {
                if node.is_grey() {
                    revive(node, &mut stack);
                }
            }
            for node in garbage.into_iter().filter(|node| node.kind() != Type::Reference) {
                add_root(node.header(), node.kind());
            }
        }
        for object in &destructors {
            if (*object.header()).info & GREY != 0 {
                revive(Node::new(object.header(), Type::Object), &mut stack);
            }
        }
        weak_entries.revive_held(&mut stack);
        weak_entries.restore_counts();
        let visited_count = visited.len();
        let mut garbage = visited;
        garbage.retain(|node| node.is_grey());
        Collection { survivors: visited_count - garbage.len(), freed: free_garbage(&garbage), destructors }
    }
}

/// Greys all that the roots reach, leaving in each count only the holders from outside.
unsafe fn subtract_internal_counts(weak_entries: &WeakEntries) -> Vec<Node> {
    let state = state();
    let roots = state.roots.with(std::mem::take);
    state.vacant_root.set(0);
    state.root_count.set(0);
    let mut visited = Vec::with_capacity(roots.len() * 2);
    let mut stack = Vec::new();
    weak_entries.values().for_each(|value| (*value.header()).count -= 1);
    for root in roots.into_iter().filter(|entry| entry & 1 == 0).map(Node).chain(weak_entries.values()) {
        (*root.header()).info &= !ROOT_MASK;
        if (*root.header()).info & (GREY | ACYCLIC) != 0 {
            continue;
        }
        (*root.header()).info |= GREY;
        stack.push(root);
        while let Some(node) = stack.pop() {
            visited.push(node);
            node.children(|child| {
                (*child.header()).count -= 1;
                if !child.is_grey() {
                    (*child.header()).info |= GREY;
                    stack.push(child);
                }
            });
        }
    }
    visited
}

/// Marks all that a live node reaches as alive, and restores the counts that it contributes.
unsafe fn revive(node: Node, stack: &mut Vec<Node>) {
    (*node.header()).info &= !GREY;
    stack.push(node);
    while let Some(node) = stack.pop() {
        node.children(|child| {
            (*child.header()).count += 1;
            if child.is_grey() {
                (*child.header()).info &= !GREY;
                stack.push(child);
            }
        });
    }
}

/// The counts that garbage cells contribute to containers are subtracted already, so those cells are simply forgotten.
/// Payloads and dynamic tables are dropped the ordinary way, so theirs are restored first, and all garbage is pinned.
unsafe fn free_garbage(garbage: &[Node]) -> usize {
    const PINNED: u32 = 1 << 30;
    let mut freed = 0;
    let mut has_extras = false;
    for &node in garbage {
        let header = node.header();
        notify(|| HeapEvent::Freed(header as usize));
        (*header).count += PINNED;
        freed += usize::from(node.kind() != Type::Reference);
        if node.kind() == Type::Object {
            (*header).info |= DYING;
            let dynamic = &(*header.cast::<RawObject>()).dynamic;
            has_extras |= dynamic.is_some() || node.object_has(HAS_PAYLOAD | OBSERVED | HAS_TYPED_REFERENCES);
            // A dynamic table is a part of its object, not a value to count.
            let own_table = dynamic.as_ref().is_some_and(|table| (*table.header()).info & GREY != 0);
            freed = freed.wrapping_sub(usize::from(own_table));
            node.extra_children(&mut |child| (*child.header()).count += 1);
        }
    }
    let mut leftovers = Vec::new();
    for &node in garbage {
        for cell in node.cells() {
            if cell.is_counted() && Node::of(cell).is_none() && !cell.release_quickly() {
                leftovers.push(std::ptr::read(cell));
            }
        }
    }
    if has_extras {
        drop_extras(garbage);
    }
    for &node in garbage {
        match node.kind() {
            Type::Array => RawArray::deallocate(node.header().cast()),
            Type::Object => RawObject::deallocate(node.header().cast()),
            _ => {
                (*node.header().cast::<RawReference>()).sources = None;
                allocator::deallocate(node.header().cast(), size_of::<RawReference>());
            }
        }
    }
    drop(leftovers);
    notify(|| HeapEvent::Collected(freed));
    freed
}

unsafe fn drop_extras(garbage: &[Node]) {
    for &node in garbage {
        // Keeps the drops below from recording garbage as roots.
        (*node.header()).info |= ACYCLIC;
    }
    let objects = || garbage.iter().filter(|node| node.kind() == Type::Object);
    for node in objects().filter(|node| node.object_has(OBSERVED | HAS_TYPED_REFERENCES)) {
        free::detach_object(node.header().cast());
    }
    for node in objects() {
        let object = node.header().cast::<RawObject>();
        (*object).dynamic = None;
        if node.object_has(HAS_PAYLOAD) {
            RawObject::drop_payload(object);
        }
    }
    // A paused free may have queued cells of a payload that point into the garbage, which is about to go.
    state().paused.with(|paused| {
        let is_garbage = |work: &mut free::Work| {
            matches!(work, free::Work::Release(value)
                if value.is_counted() && value.kind() != Type::String && (*value.header()).info & GREY != 0)
        };
        paused.extract_if(.., is_garbage).for_each(std::mem::forget);
    });
}
