//! The storage of objects: slots for declared properties, a table for dynamic ones, and an extension's payload.

use std::alloc::Layout;
use std::any::Any;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};

use crate::allocator::{allocate, deallocate};
use crate::header::{FIRST_KIND_FLAG, Header, handle};
use crate::state::state;
use crate::{Array, Edges, Value};

pub(crate) const NEEDS_DESTRUCTOR: u32 = FIRST_KIND_FLAG;
pub(crate) const HAS_PAYLOAD: u32 = FIRST_KIND_FLAG << 1;
pub(crate) const OBSERVED: u32 = FIRST_KIND_FLAG << 2;
pub(crate) const HAS_TYPED_REFERENCES: u32 = FIRST_KIND_FLAG << 3;
/// Its contents are being freed, so it must not be handed out again.
pub(crate) const DYING: u32 = FIRST_KIND_FLAG << 4;
/// The dynamic table holds a lazy object's state in place of properties.
const LAZY: u32 = FIRST_KIND_FLAG << 5;

/// The right to borrow what objects and resources hold. The engine owns it, and running PHP code needs the engine
/// exclusively, so no loan survives a callback.
pub struct Access(PhantomData<*mut ()>);

impl Access {
    /// # Safety
    /// No other exists on this thread while this one is used.
    pub unsafe fn new() -> Self {
        Self(PhantomData)
    }
}

/// The state that a built-in class keeps in its objects.
pub trait Payload: Any {
    /// Shows the collector each value that this owns, once. One that is left out is merely never collected.
    fn edges(&self, _edges: &mut Edges<'_>) {}
}

/// Why a declared property's slot is undefined. Fast paths give up on any undefined slot, so this costs them nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Vacancy {
    Unset = 0,
    /// Typed and never assigned, so magic methods do not apply.
    NeverInitialised = 1,
    /// Waits for a lazy object's initialiser.
    Lazy = 2,
    /// A subclass has added hooks, and keeps the value in a slot of its own.
    Moved = 3,
}

impl Vacancy {
    #[inline(always)]
    pub const fn cell(self) -> Value {
        Value::undefined_with(self as u64)
    }

    #[inline(always)]
    pub fn describes(self, cell: &Value) -> bool {
        cell.is_undefined() && cell.payload() == self as u64
    }
}

/// Followed by the slots and then, if there is one, a pointer to the payload.
#[repr(C)]
pub(crate) struct RawObject {
    pub header: Header,
    pub class: *const (),
    pub id: u32,
    pub slot_count: u32,
    pub dynamic: Option<Array>,
}

impl RawObject {
    #[inline(always)]
    pub(crate) unsafe fn slots(object: *mut Self) -> *mut Value {
        object.add(1).cast()
    }

    #[inline(always)]
    pub(crate) unsafe fn payload(object: *mut Self) -> *mut *mut dyn Payload {
        Self::slots(object).add((*object).slot_count as usize).cast()
    }

    #[inline(always)]
    fn block_size(slot_count: usize, info: u32) -> usize {
        size_of::<Self>() + (slot_count + usize::from(info & HAS_PAYLOAD != 0)) * size_of::<Value>()
    }

    pub(crate) unsafe fn drop_payload(object: *mut Self) {
        let payload = *Self::payload(object);
        let size = size_of_val(&*payload).max(1);
        ptr::drop_in_place(payload);
        deallocate(payload.cast(), size);
    }

    /// Gives back the id and the memory of an object whose contents are gone.
    #[inline(always)]
    pub(crate) unsafe fn deallocate(object: *mut Self) {
        let state = state();
        let id = (*object).id as usize;
        state.objects.with(|objects| *objects.get_unchecked_mut(id - 1) = state.vacant_id.replace(id) << 1 | 1);
        deallocate(object.cast(), Self::block_size((*object).slot_count as usize, (*object).header.info));
    }
}

handle! {
    /// A PHP object.
    Object(RawObject) = Object
}

impl Object {
    /// An object with copies of `defaults` in its slots. `class` is opaque here.
    #[inline(always)]
    pub fn new(class: *const (), defaults: &[Value], needs_destructor: bool) -> Self {
        Self::with_info(class, defaults, if needs_destructor { NEEDS_DESTRUCTOR } else { 0 })
    }

    #[inline]
    pub fn with_payload<T: Payload>(class: *const (), defaults: &[Value], payload: T) -> Self {
        const { assert!(Layout::new::<T>().align() <= 16) };
        let object = Self::with_info(class, defaults, HAS_PAYLOAD);
        let block = allocate(size_of::<T>().max(1)).cast::<T>();
        // SAFETY: both blocks are fresh, and the flag made room for the pointer.
        unsafe {
            block.write(payload);
            RawObject::payload(object.0.as_ptr()).write(block.as_ptr());
        }
        object
    }

    #[inline(always)]
    fn with_info(class: *const (), defaults: &[Value], info: u32) -> Self {
        let raw = allocate(RawObject::block_size(defaults.len(), info)).cast::<RawObject>();
        let header = Header { count: 1, info };
        let id = register(raw.as_ptr() as usize);
        // SAFETY: the block is fresh, with room for each slot.
        unsafe {
            raw.write(RawObject { header, class, id, slot_count: defaults.len() as u32, dynamic: None });
            for (index, default) in defaults.iter().enumerate() {
                RawObject::slots(raw.as_ptr()).add(index).write(default.clone());
            }
        }
        Self(raw)
    }

    #[inline(always)]
    pub fn class_pointer(&self) -> *const () {
        // SAFETY: a handle keeps its object alive.
        unsafe { (*self.0.as_ptr()).class }
    }

    #[inline(always)]
    pub fn id(&self) -> u32 {
        // SAFETY: a handle keeps its object alive.
        unsafe { (*self.0.as_ptr()).id }
    }

    #[inline(always)]
    pub fn slot_count(&self) -> u32 {
        // SAFETY: a handle keeps its object alive.
        unsafe { (*self.0.as_ptr()).slot_count }
    }

    #[inline(always)]
    pub(crate) fn has_flag(&self, flag: u32) -> bool {
        // SAFETY: a handle keeps its object alive.
        unsafe { (*self.header()).info & flag != 0 }
    }

    #[inline(always)]
    pub(crate) fn set_flag(&self, flag: u32, on: bool) {
        // SAFETY: a handle keeps its object alive, and the header is never lent.
        unsafe { (*self.header()).info = (*self.header()).info & !flag | if on { flag } else { 0 } };
    }

    #[inline(always)]
    pub fn needs_destructor(&self) -> bool {
        self.has_flag(NEEDS_DESTRUCTOR)
    }

    /// Whether freeing must pause here, so that the runtime can run PHP code first.
    #[inline(always)]
    pub fn set_needs_destructor(&self, needed: bool) {
        self.set_flag(NEEDS_DESTRUCTOR, needed);
    }

    /// Notes that a slot is a [`crate::TypeSource`], which freeing the object must withdraw.
    pub fn note_typed_reference(&self) {
        self.set_flag(HAS_TYPED_REFERENCES, true);
    }

    /// A slot's cell, which lives as long as the object.
    #[inline(always)]
    pub fn cell(&self, slot: u32) -> *mut Value {
        assert!(slot < self.slot_count());
        // SAFETY: the slot is in range.
        unsafe { RawObject::slots(self.0.as_ptr()).add(slot as usize) }
    }

    /// A copy of a slot, which may be undefined or a reference.
    #[inline(always)]
    pub fn slot(&self, slot: u32) -> Value {
        // SAFETY: safe code never borrows a slot.
        unsafe { (*self.cell(slot)).clone() }
    }

    /// Overwrites a slot with no check of type or visibility.
    #[inline]
    pub fn replace_slot(&self, slot: u32, value: Value) -> Value {
        let cell = self.cell(slot);
        // SAFETY: safe code never borrows a slot.
        let old = unsafe { (*cell).replace(value) };
        if let Some(reference) = old.as_reference() {
            reference.remove_type_source(cell as usize);
        }
        old
    }

    /// The dynamic properties. Their keys are always strings, even numeric ones.
    #[inline(always)]
    pub fn dynamic_properties<'a>(&'a self, _access: &'a Access) -> Option<&'a Array> {
        // SAFETY: shared access rules out `dynamic_properties_mut`.
        unsafe { (*self.0.as_ptr()).dynamic.as_ref() }.filter(|_| !self.is_lazy())
    }

    /// Whether it is a lazy object that is not initialised, or a proxy.
    #[inline]
    pub fn is_lazy(&self) -> bool {
        self.has_flag(LAZY)
    }

    pub fn lazy_state<'a>(&'a self, _access: &'a Access) -> Option<&'a Array> {
        // SAFETY: shared access rules out `set_lazy_state` and `dynamic_properties_mut`.
        unsafe { (*self.0.as_ptr()).dynamic.as_ref() }.filter(|_| self.is_lazy())
    }

    /// Makes the object lazy or ordinary. Returns its earlier state, or else the dynamic properties that it loses.
    pub fn set_lazy_state(&self, _access: &mut Access, state: Option<Array>) -> Option<Array> {
        self.set_flag(LAZY, state.is_some());
        // SAFETY: exclusive access rules out every other loan.
        unsafe { std::mem::replace(&mut (*self.0.as_ptr()).dynamic, state) }
    }

    #[inline(always)]
    pub fn dynamic_properties_mut<'a>(&'a self, _access: &'a mut Access) -> &'a mut Array {
        // SAFETY: exclusive access rules out every other loan.
        unsafe { (*self.0.as_ptr()).dynamic.get_or_insert_with(Array::new) }
    }

    #[inline(always)]
    fn payload_pointer(&self) -> Option<*mut dyn Any> {
        // SAFETY: the flag says that the pointer is there.
        self.has_flag(HAS_PAYLOAD).then(|| unsafe { *RawObject::payload(self.0.as_ptr()) as *mut dyn Any })
    }

    #[inline]
    pub fn payload<'a, T: Payload>(&'a self, _access: &'a Access) -> Option<&'a T> {
        // SAFETY: shared access rules out `payload_mut`.
        unsafe { (*self.payload_pointer()?).downcast_ref() }
    }

    #[inline]
    pub fn payload_mut<'a, T: Payload>(&'a self, _access: &'a mut Access) -> Option<&'a mut T> {
        // SAFETY: exclusive access rules out every other loan.
        unsafe { (*self.payload_pointer()?).downcast_mut() }
    }

    /// # Safety
    /// The object has a payload of this type.
    #[inline(always)]
    pub unsafe fn payload_unchecked<T: Payload>(&self) -> *mut T {
        debug_assert!(self.payload_pointer().is_some_and(|payload| (*payload).is::<T>()));
        (*RawObject::payload(self.0.as_ptr())).cast()
    }

    /// A handle that owns no count.
    ///
    /// # Safety
    /// `address` is that of an object which outlives the handle.
    #[inline(always)]
    pub unsafe fn borrow_from_address(address: usize) -> ManuallyDrop<Self> {
        ManuallyDrop::new(Self(NonNull::new_unchecked(address as *mut RawObject)))
    }
}

/// Takes the id that was freed last, as PHP does.
#[inline(always)]
fn register(address: usize) -> u32 {
    let state = state();
    state.objects.with(|objects| match state.vacant_id.get() {
        0 => register_new(objects, address),
        id => {
            // SAFETY: vacant ids were given out before.
            let entry = unsafe { objects.get_unchecked_mut(id - 1) };
            state.vacant_id.set(std::mem::replace(entry, address) >> 1);
            id as u32
        }
    })
}

#[inline(never)]
fn register_new(objects: &mut Vec<usize>, address: usize) -> u32 {
    objects.push(address);
    objects.len() as u32
}

/// No object has an id above this.
pub fn object_id_limit() -> u32 {
    state().objects.with(|objects| objects.len() as u32)
}

pub fn live_object(id: u32) -> Option<Object> {
    let entry = state().objects.with(|objects| objects.get((id as usize).checked_sub(1)?).copied())?;
    // SAFETY: an even entry is the address of an object that has not been deallocated.
    let object = (entry & 1 == 0).then(|| unsafe { Object::borrow_from_address(entry) })?;
    (!object.has_flag(DYING) && object.reference_count() > 0).then(|| Object::clone(&object))
}
