//! The VM stack: a chain of segments, whose cells never move.

#![allow(unsafe_code)]

use crate::{Frame, heap};

const SEGMENT_CELLS: usize = 4096;
const MOST_SPARES: usize = 8;

type Segment = Box<[std::mem::MaybeUninit<u128>]>;

/// Precedes the first frame of a segment.
#[repr(C, align(16))]
struct SegmentHeader {
    segment: *mut [std::mem::MaybeUninit<u128>],
    outer_end: *mut u8,
}

#[derive(Default)]
#[repr(C)]
pub struct Stack {
    /// The end of the segment that the running frame is in. A generator's frame is a small segment of its own.
    pub end: *mut u8,
    spares: Vec<Segment>,
}

impl Stack {
    #[inline(always)]
    pub fn has_room(&self, frame: *mut u8, bytes: usize) -> bool {
        frame as usize + bytes <= self.end as usize
    }

    /// Room for a frame at the start of a new segment. The frame must get the flag `OWN_SEGMENT`.
    pub fn push_segment(&mut self, bytes: usize) -> Frame {
        self.push_exact_segment(bytes.max(SEGMENT_CELLS * 16 - size_of::<SegmentHeader>()))
    }

    /// Like [`Self::push_segment`], but no larger than asked, as a fiber's first is.
    pub fn push_exact_segment(&mut self, bytes: usize) -> Frame {
        let cells = (bytes + size_of::<SegmentHeader>()).div_ceil(16);
        let spare = self.spares.pop_if(|_| cells == SEGMENT_CELLS);
        let segment = Box::into_raw(spare.unwrap_or_else(|| Box::new_uninit_slice(cells)));
        heap::charge(segment.len() * 16);
        let header = segment.cast::<SegmentHeader>();
        // SAFETY: the segment is fresh, and holds the header and the frame.
        unsafe {
            let outer_end = std::mem::replace(&mut self.end, segment.cast::<u8>().add(segment.len() * 16));
            header.write(SegmentHeader { segment, outer_end });
            Frame::at(header.add(1).cast())
        }
    }

    /// # Safety
    /// The frame came from [`Self::push_segment`], is the last in its segment, and is not used again.
    pub unsafe fn pop_segment(&mut self, frame: Frame) {
        // SAFETY: a segment's header precedes its first frame, and owns the segment.
        let segment = unsafe {
            let header = frame.address().cast::<SegmentHeader>().sub(1).read();
            self.end = header.outer_end;
            Box::from_raw(header.segment)
        };
        heap::refund(segment.len() * 16);
        if segment.len() == SEGMENT_CELLS && self.spares.len() < MOST_SPARES {
            self.spares.push(segment);
        }
    }
}
