//! Sets of live temporaries, one word each.
//!
//! In a function with few temporaries the word is the set itself. Otherwise it names the root of a binary trie whose
//! nodes are shared between sets, so equal sets are equal words and a change costs one path, not a copy.

use foldhash::{HashMap, HashSet};

use crate::Tmp;

/// Each temporary has two bits of a leaf.
const PER_LEAF: u32 = u64::BITS / 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Dead = 0,
    Value = 1,
    Iterator = 2,
}

/// A leaf's bits, or a node's position counted from 1. Zero is empty at every height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Set(u64);

impl Set {
    pub const EMPTY: Self = Self(0);
}

/// Reads sets.
#[derive(Clone, Debug, Default)]
pub(super) struct Sets {
    height: u32,
    nodes: Vec<[Set; 2]>,
}

impl Sets {
    fn children(&self, set: Set) -> [Set; 2] {
        set.0.checked_sub(1).map_or([Set::EMPTY; 2], |position| self.nodes[position as usize])
    }

    #[inline]
    pub fn get(&self, set: Set, temporary: Tmp) -> Content {
        let leaf = (0..self.height).rev().fold(set, |node, level| self.children(node)[side(temporary, level)]);
        [Content::Dead, Content::Value, Content::Iterator][(leaf.0 >> shift(temporary) & 3) as usize]
    }

    /// In ascending order.
    pub fn members(&self, set: Set) -> impl Iterator<Item = Tmp> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let found = self.first_from(set, self.height, next)?;
            next = found + 1;
            Some(Tmp(found))
        })
    }

    fn first_from(&self, set: Set, height: u32, from: u32) -> Option<u32> {
        if set == Set::EMPTY || from >= PER_LEAF << height {
            return None;
        }
        let Some(level) = height.checked_sub(1) else {
            let rest = set.0 >> shift(Tmp(from));
            return (rest != 0).then(|| from + rest.trailing_zeros() / 2);
        };
        let ([low, high], half) = (self.children(set), PER_LEAF << level);
        self.first_from(low, level, from)
            .or_else(|| Some(half + self.first_from(high, level, from.saturating_sub(half))?))
    }
}

fn side(temporary: Tmp, level: u32) -> usize {
    ((temporary.0 / PER_LEAF) >> level & 1) as usize
}

fn shift(temporary: Tmp) -> u32 {
    temporary.0 % PER_LEAF * 2
}

/// Makes sets.
#[derive(Default)]
pub(super) struct SetBuilder {
    pub sets: Sets,
    interned: HashMap<[Set; 2], Set>,
    known_inclusions: HashSet<(Set, Set, u32)>,
}

impl SetBuilder {
    pub fn new(temporary_count: u32) -> Self {
        let height = temporary_count.div_ceil(PER_LEAF).next_power_of_two().ilog2();
        Self { sets: Sets { height, nodes: Vec::new() }, ..Self::default() }
    }

    #[inline]
    pub fn with(&mut self, set: Set, temporary: Tmp, content: Content) -> Set {
        self.replace(set, self.sets.height, temporary, content)
    }

    fn replace(&mut self, set: Set, height: u32, temporary: Tmp, content: Content) -> Set {
        let Some(level) = height.checked_sub(1) else {
            return Set(set.0 & !(3 << shift(temporary)) | (content as u64) << shift(temporary));
        };
        let mut children = self.sets.children(set);
        let child = &mut children[side(temporary, level)];
        *child = self.replace(*child, level, temporary, content);
        if children == [Set::EMPTY; 2] {
            return Set::EMPTY;
        }
        *self.interned.entry(children).or_insert_with(|| {
            self.sets.nodes.push(children);
            Set(self.sets.nodes.len() as u64)
        })
    }

    /// Whether every member of `part` is in `whole`, with the same content.
    #[inline]
    pub fn includes(&mut self, whole: Set, part: Set) -> bool {
        part == Set::EMPTY || self.includes_at(whole, part, self.sets.height)
    }

    fn includes_at(&mut self, whole: Set, part: Set, height: u32) -> bool {
        let Some(level) = height.checked_sub(1) else { return whole.0 & part.0 == part.0 };
        if part == Set::EMPTY || self.known_inclusions.contains(&(whole, part, height)) {
            return true;
        }
        let mut pairs = self.sets.children(whole).into_iter().zip(self.sets.children(part));
        pairs.all(|(whole, part)| self.includes_at(whole, part, level))
            && self.known_inclusions.insert((whole, part, height))
    }
}
