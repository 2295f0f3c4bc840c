//! A match's groups as PHP values.

use std::ops::Range;

use opline_runtime::heap::Shape;
use opline_runtime::{Array, Key, Str, Value};

use crate::pattern::Pattern;

pub(crate) const OFFSET_CAPTURE: i64 = 256;
const UNMATCHED_AS_NULL: i64 = 512;

/// The keys of a result with named groups, and the group that each one shows.
pub(crate) struct Layout {
    shape: Shape,
    groups: Vec<usize>,
}

/// A part of the subject, as `flags` want it shown.
#[inline]
pub(crate) fn piece(subject: &Str, range: Option<Range<usize>>, flags: i64) -> Value {
    let offset = range.as_ref().map_or(-1, |range| range.start as i64);
    let mut text = match range {
        Some(range) => subject.slice(range).into(),
        None if flags & UNMATCHED_AS_NULL != 0 => Value::NULL,
        None => Str::empty().into(),
    };
    if flags & OFFSET_CAPTURE == 0 {
        return text;
    }
    Array::list_from_fn(2, |index| if index == 0 { text.take() } else { offset.into() }).into()
}

impl Pattern {
    /// The groups of the latest match, as `preg_match` gives them.
    #[inline]
    pub fn groups(&self, subject: &Str, flags: i64) -> Array {
        let count = if flags & UNMATCHED_AS_NULL != 0 { self.code.group_count } else { self.code.matched_groups() };
        let mut groups = self.by_group(count, |group| piece(subject, self.code.group(group), flags));
        if self.repeats_names {
            // A name shows the last of its groups that took part.
            let matched = self
                .names
                .iter()
                .enumerate()
                .filter_map(|(group, name)| Some((name.as_ref()?, self.code.group(group)?)));
            matched.for_each(|(name, range)| groups.set(Key::String(name), piece(subject, Some(range), flags)));
        }
        self.add_mark(&mut groups);
        groups
    }

    #[inline]
    pub fn mark(&self) -> Option<Str> {
        if self.has_verbs { self.code.mark() } else { None }
    }

    #[inline]
    pub fn add_mark(&self, groups: &mut Array) {
        if let Some(mark) = self.mark() {
            groups.set_named("MARK", mark);
        }
    }

    /// One value for each of the first `count` groups, under its name and its number.
    #[inline]
    pub fn by_group(&self, count: usize, mut value: impl FnMut(usize) -> Value) -> Array {
        let Some(layout) = self.layouts.get(count.wrapping_sub(1)) else { return Array::list_from_fn(count, value) };
        let layout = layout.get_or_init(|| self.layout(count));
        let mut named = (usize::MAX, Value::NULL);
        layout.shape.build(|position| {
            let group = layout.groups[position];
            if named.0 != group {
                named = (group, value(group));
            }
            named.1.clone()
        })
    }

    #[cold]
    fn layout(&self, count: usize) -> Layout {
        let mut model = Array::new();
        for (group, name) in self.names[..count].iter().enumerate() {
            if let Some(name) = name {
                model.set(Key::String(name), group);
            }
            model.set(group as i64, group);
        }
        let groups = model.values().filter_map(Value::as_int).map(|group| group as usize).collect();
        Layout { shape: Shape::of(&model), groups }
    }
}
