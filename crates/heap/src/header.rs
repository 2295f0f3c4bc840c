//! The word that starts every heap value.

#[repr(C)]
pub(crate) struct Header {
    pub count: u32,
    /// Flags in the low byte. Above them, a container's place among the roots, or a string's hash.
    pub info: u32,
}

/// Can be no part of a cycle, so the collector neither records nor visits it.
pub(crate) const ACYCLIC: u32 = 1;
/// Visited by the running collection and not yet proven alive.
pub(crate) const GREY: u32 = 2;
/// The flags from here to `ROOT_SHIFT` mean what each kind of value says.
pub(crate) const FIRST_KIND_FLAG: u32 = 4;
pub(crate) const ROOT_SHIFT: u32 = 8;
pub(crate) const ROOT_MASK: u32 = !0 << ROOT_SHIFT;

/// Declares a counted handle: one thin pointer, with the layout of a value's payload.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ty) = $kind:ident) => {
        $(#[$doc])*
        #[repr(transparent)]
        pub struct $name(pub(crate) std::ptr::NonNull<$raw>);

        impl $name {
            #[inline(always)]
            pub(crate) fn header(&self) -> *mut $crate::header::Header {
                self.0.as_ptr().cast()
            }

            #[inline(always)]
            pub fn reference_count(&self) -> u32 {
                // SAFETY: a handle keeps its value alive.
                unsafe { (*self.header()).count }
            }

            /// Identifies the allocation while it lives.
            #[inline(always)]
            pub fn address(&self) -> usize {
                self.0.as_ptr() as usize
            }

            #[inline(always)]
            pub fn is(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl Clone for $name {
            #[inline(always)]
            fn clone(&self) -> Self {
                // SAFETY: a handle keeps its value alive.
                unsafe { (*self.header()).count += 1 };
                Self(self.0)
            }
        }

        impl Drop for $name {
            #[inline(always)]
            fn drop(&mut self) {
                // SAFETY: a handle owns one count of a value of this type.
                unsafe { $crate::free::release(self.header(), $crate::Type::$kind) };
            }
        }

        impl From<$name> for $crate::Value {
            #[inline(always)]
            fn from(handle: $name) -> Self {
                let address = std::mem::ManuallyDrop::new(handle).address();
                // SAFETY: the handle's count passes to the value.
                unsafe { Self::from_parts(address as u64, $crate::Type::$kind as u32 | $crate::tag::COUNTED) }
            }
        }

        impl From<&$name> for $crate::Value {
            #[inline(always)]
            fn from(handle: &$name) -> Self {
                handle.clone().into()
            }
        }
    };
}

pub(crate) use handle;
