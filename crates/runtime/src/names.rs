//! Tables of names.

use crate::Str;

/// Names in the order of their declaration. Look one up with `&[u8]`.
pub type NameMap<T> = indexmap::IndexMap<Str, T, foldhash::fast::RandomState>;

/// Lends the name in lower case, without allocating for one of ordinary length.
#[inline]
pub fn with_lowercase<R>(name: &[u8], action: impl FnOnce(&[u8]) -> R) -> R {
    let mut buffer = [0; 128];
    let long;
    action(match buffer.get_mut(..name.len()) {
        Some(lower) => {
            lower.iter_mut().zip(name).for_each(|(to, from)| *to = from.to_ascii_lowercase());
            lower
        }
        None => {
            long = name.to_ascii_lowercase();
            &long
        }
    })
}

pub(crate) fn without_root(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"\\").unwrap_or(name)
}

pub(crate) fn last_segment(name: &[u8]) -> &[u8] {
    &name[memchr::memrchr(b'\\', name).map_or(0, |separator| separator + 1)..]
}
