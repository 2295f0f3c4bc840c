//! Walking from one match to the next.

use std::ops::Range;

use opline_runtime::Str;
use pcre2_sys::*;

use crate::pattern::Pattern;
use crate::state::Failure;

pub(crate) struct Search<'a> {
    pattern: &'a Pattern,
    subject: &'a Str,
    position: usize,
    follows_empty_match: bool,
    /// The search ended with an error, which `preg_last_error` now gives.
    pub has_failed: bool,
}

impl<'a> Search<'a> {
    #[inline]
    pub fn new(pattern: &'a Pattern, subject: &'a Str, position: usize) -> Self {
        Self { pattern, subject, position, follows_empty_match: false, has_failed: false }
    }

    #[inline]
    fn run(&self, options: u32) -> i32 {
        self.pattern.code.run(&self.pattern.shared.context, self.subject, self.position, options)
    }

    /// Tries for a longer match in the same place, then moves on by one character.
    fn run_after_empty_match(&mut self) -> i32 {
        // Anchoring at match time leaves the JIT, and most patterns find the same without it.
        if !self.pattern.depends_on_start {
            return self.run(PCRE2_NOTEMPTY_ATSTART);
        }
        let result = self.run(PCRE2_NOTEMPTY_ATSTART | PCRE2_ANCHORED);
        if result != PCRE2_ERROR_NOMATCH || self.position >= self.subject.len() {
            return result;
        }
        self.position += 1;
        while self.pattern.code.is_utf && self.subject.get(self.position).is_some_and(|byte| byte & 0xC0 == 0x80) {
            self.position += 1;
        }
        self.run(0)
    }

    #[cold]
    fn fail(&mut self, result: i32) {
        self.has_failed = true;
        self.pattern.shared.last_failure.set(match result {
            PCRE2_ERROR_MATCHLIMIT => Failure::BacktrackLimit,
            PCRE2_ERROR_DEPTHLIMIT => Failure::RecursionLimit,
            PCRE2_ERROR_BADUTFOFFSET => Failure::BadUtf8Offset,
            PCRE2_ERROR_JIT_STACKLIMIT => Failure::JitStackLimit,
            PCRE2_ERROR_UTF8_ERR21..=PCRE2_ERROR_UTF8_ERR1 => Failure::BadUtf8,
            _ => Failure::Internal,
        });
    }
}

impl Iterator for Search<'_> {
    /// The whole match. The pattern's code holds the groups.
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        let result = if self.follows_empty_match { self.run_after_empty_match() } else { self.run(0) };
        if result == PCRE2_ERROR_NOMATCH {
            return None;
        }
        let Some(found) = self.pattern.code.group(0).filter(|found| found.start >= self.position) else {
            self.fail(result);
            return None;
        };
        (self.position, self.follows_empty_match) = (found.end, found.is_empty());
        Some(found)
    }
}
