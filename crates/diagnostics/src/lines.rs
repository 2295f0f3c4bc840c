//! Byte offsets to lines, counted as PHP counts them: `\n`, `\r\n` and a lone `\r` each end one.

use std::cell::Cell;
use std::ops::Range;

/// The start of every line of one source text.
#[derive(Clone, Debug)]
pub struct LineIndex {
    /// Ends with a sentinel one past the source's end.
    starts: Vec<usize>,
    /// The last answer. Questions come nearly in source order, so it usually spares the search.
    recent: Cell<usize>,
}

impl LineIndex {
    pub fn new(source: &[u8]) -> Self {
        let mut starts = Vec::with_capacity(source.len() / 24 + 2);
        starts.push(0);
        let breaks = memchr::memchr2_iter(b'\n', b'\r', source);
        starts.extend(breaks.filter(|&offset| !source[offset..].starts_with(b"\r\n")).map(|offset| offset + 1));
        starts.push(source.len() + 1);
        Self { starts, recent: Cell::new(1) }
    }

    /// The line, from 1, that holds `offset`.
    #[inline]
    pub fn line(&self, offset: usize) -> u32 {
        let mut line = self.recent.get();
        if !(self.starts[line - 1]..self.starts[line]).contains(&offset) {
            let is_on_next_line =
                offset >= self.starts[line] && self.starts.get(line + 1).is_some_and(|&end| offset < end);
            line = if is_on_next_line {
                line + 1
            } else {
                self.starts.partition_point(|&start| start <= offset).min(self.starts.len() - 1)
            };
            self.recent.set(line);
        }
        line as u32
    }

    /// The bytes of the line that holds `offset`, with its line break.
    pub fn line_span(&self, offset: usize) -> Range<usize> {
        let line = self.line(offset) as usize;
        self.starts[line - 1]..self.starts[line] - usize::from(line == self.starts.len() - 1)
    }

    /// The bytes of a line, with its line break.
    pub fn span_of_line(&self, line: u32) -> Option<Range<usize>> {
        let (start, next) = (self.starts.get((line as usize).checked_sub(1)?)?, self.starts.get(line as usize)?);
        Some(*start..next - usize::from(line as usize == self.starts.len() - 1))
    }

    /// The column, from 1 and in bytes, of `offset`.
    pub fn column(&self, offset: usize) -> usize {
        offset - self.line_span(offset).start + 1
    }
}
