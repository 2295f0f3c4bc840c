//! How a body's regions nest.

use std::cmp::Reverse;

use super::{Check, require};
use crate::{Body, RegionKind, Tmp};

impl RegionKind {
    /// The temporaries that unwinding expects to find anywhere in the region.
    pub(super) fn guarded(&self) -> &[Tmp] {
        match self {
            Self::Catch(handler) | Self::Finally(handler) => &handler.keep,
            Self::FinallyBody { pending: temporary } | Self::Silence { level: temporary } => {
                std::slice::from_ref(temporary)
            }
        }
    }
}

/// Regions are named by their position in the body's list.
#[derive(Default)]
pub(super) struct Nesting {
    /// For each instruction; empty when there are no regions.
    innermost: Vec<Option<usize>>,
    parents: Vec<Option<usize>>,
}

impl Nesting {
    pub fn of(body: &Body) -> Check<Self> {
        let regions = &body.regions;
        if regions.is_empty() {
            return Ok(Self::default());
        }
        let mut order: Vec<_> = (0..regions.len()).filter(|&id| regions[id].start < regions[id].end).collect();
        order.sort_unstable_by_key(|&id| (regions[id].start, Reverse(regions[id].end), Reverse(id)));
        let mut order = order.into_iter().peekable();
        let mut nesting = Self { innermost: Vec::new(), parents: vec![None; regions.len()] };
        let mut open: Option<usize> = None;
        for index in 0..body.instructions.len() {
            while let Some(ended) = open.filter(|&id| regions[id].end as usize == index) {
                open = nesting.parents[ended];
            }
            while let Some(inner) = order.next_if(|&id| regions[id].start as usize == index) {
                if let Some(outer) = open {
                    require(regions[inner].end <= regions[outer].end, "two regions overlap without nesting")?;
                    require(inner < outer, "a region is listed after one around it")?;
                }
                nesting.parents[inner] = open.replace(inner);
            }
            nesting.innermost.push(open);
        }
        Ok(nesting)
    }

    #[inline]
    pub fn innermost(&self, index: usize) -> Option<usize> {
        *self.innermost.get(index)?
    }

    pub fn parent(&self, region: usize) -> Option<usize> {
        self.parents[region]
    }
}
