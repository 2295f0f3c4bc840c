//! Linked classes.

mod constant;
mod handlers;
mod instance;
mod lazy;
mod link;
mod member;
mod table;

use std::cell::{OnceCell, RefCell};
use std::ops::Deref;

pub use handlers::{Handlers, Purpose};
pub use instance::ObjectExt;
pub use lazy::{Laziness, LazyKind};
pub use member::{ClassConstant, Property};
use opline_bytecode::ClassDecl;
pub use table::ClassTable;

use crate::{ClassKind, Function, Modifiers, NameMap, Piece, Str, Unit, Value, text, with_lowercase};

/// A class, interface, trait or enum. Its place in the hierarchy is known first, and its [`Members`], which refer back
/// to it, once it is linked. It dereferences to them.
pub struct Class {
    pub name: Str,
    pub kind: ClassKind,
    pub modifiers: Modifiers,
    pub unit: &'static Unit,
    pub declared: &'static ClassDecl,
    pub parent: Option<&'static Class>,
    /// From the root down to the parent.
    pub ancestors: Box<[&'static Class]>,
    /// All that it implements or extends, directly or not, in PHP's order.
    pub interfaces: Box<[&'static Class]>,
    /// For an interface, its number in the engine.
    pub interface_number: Option<u32>,
    /// A bit for the number of each of `interfaces`.
    pub interface_bits: Box<[u64]>,
    pub handlers: Handlers,
    pub members: OnceCell<Members>,
    /// A new object's slots, once the initialisers have been evaluated.
    pub(crate) defaults: RefCell<Option<Box<[Value]>>>,
}

#[derive(Default)]
pub struct Members {
    pub traits: Vec<&'static Class>,
    /// By lower-case name; inherited ones too, even private.
    pub methods: NameMap<&'static Function>,
    /// Static and not; inherited ones too, even private. A child shares what it does not redeclare.
    pub properties: NameMap<&'static Property>,
    /// Inherited ones too, except private.
    pub constants: NameMap<&'static ClassConstant>,
    /// Each property of an instance in the order that PHP lists them: virtual ones, and private ones of ancestors that
    /// `properties` hides, included.
    pub instance_properties: Vec<&'static Property>,
    /// A slot that no instance property uses is [`opline_heap::Vacancy::Moved`].
    pub slot_count: u32,
    pub magic: MagicMethods,
    pub allows_dynamic_properties: bool,
    /// For a backed enum, an array once it has been needed.
    pub(crate) cases_by_value: crate::ValueCell,
}

#[derive(Clone, Copy, Default)]
pub struct MagicMethods {
    pub construct: Option<&'static Function>,
    pub destruct: Option<&'static Function>,
    pub clone: Option<&'static Function>,
    pub get: Option<&'static Function>,
    pub set: Option<&'static Function>,
    pub isset: Option<&'static Function>,
    pub unset: Option<&'static Function>,
    pub call: Option<&'static Function>,
    pub call_static: Option<&'static Function>,
    pub invoke: Option<&'static Function>,
    pub to_string: Option<&'static Function>,
    /// `offsetGet`, `offsetSet`, `offsetExists` and `offsetUnset`, if the class implements `ArrayAccess`.
    pub array_access: Option<[&'static Function; 4]>,
    /// `getIterator`, if the class implements `IteratorAggregate`.
    pub get_iterator: Option<&'static Function>,
    /// `rewind`, `valid`, `current`, `key` and `next`, if the class implements `Iterator`.
    pub iterator: Option<[&'static Function; 5]>,
}

impl Class {
    /// `instanceof`, in constant time.
    #[inline]
    pub fn is_a(&self, other: &Class) -> bool {
        self.is(other)
            || match other.interface_number {
                Some(number) => {
                    self.interface_bits.get(number as usize / 64).is_some_and(|bits| bits >> (number % 64) & 1 != 0)
                }
                None => self.ancestors.get(other.ancestors.len()).is_some_and(|ancestor| ancestor.is(other)),
            }
    }

    #[inline(always)]
    pub fn is(&self, other: &Class) -> bool {
        std::ptr::eq(self, other)
    }

    pub fn is_builtin(&self) -> bool {
        self.unit.extension().is_some()
    }

    pub fn is_anonymous(&self) -> bool {
        self.declared.name.is_empty()
    }

    /// An anonymous class's name goes on after a NUL byte, which messages leave out.
    pub fn name_until_nul(&self) -> &[u8] {
        &self.name[..memchr::memchr(0, &self.name).unwrap_or(self.name.len())]
    }

    pub fn display_name(&self) -> Str {
        self.name.slice(0..self.name_until_nul().len())
    }

    /// Finds a method by its name in any case, whatever its visibility.
    pub fn method(&self, name: &[u8]) -> Option<&'static Function> {
        with_lowercase(name, |lower| self.methods.get(lower).copied())
    }

    /// `class`, `interface`, `trait` or `enum`.
    pub fn keyword(&self) -> &'static str {
        self.kind.keyword()
    }
}

impl Deref for Class {
    type Target = Members;

    #[inline(always)]
    fn deref(&self) -> &Members {
        self.members.get().expect("a class is published only once it is linked")
    }
}

impl Piece for Class {
    fn write_to(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.name_until_nul());
    }
}

/// `scope Name`, or `global scope`.
pub fn describe_scope(scope: Option<&Class>) -> Vec<u8> {
    scope.map_or("global scope".into(), |scope| text!["scope ", scope])
}

pub fn visibility_name(modifiers: Modifiers) -> &'static str {
    match modifiers {
        _ if modifiers.contains(Modifiers::PRIVATE) => "private",
        _ if modifiers.contains(Modifiers::PROTECTED) => "protected",
        _ => "public",
    }
}

/// Whether code in `scope` may use a member that `owner` declares, and that `root` was the first to declare.
#[inline]
pub fn is_visible(modifiers: Modifiers, owner: &Class, root: &Class, scope: Option<&Class>) -> bool {
    match scope {
        _ if !modifiers.intersects(Modifiers::PRIVATE | Modifiers::PROTECTED) => true,
        None => false,
        Some(scope) if modifiers.contains(Modifiers::PRIVATE) => scope.is(owner),
        Some(scope) => scope.is_a(root) || root.is_a(scope),
    }
}
