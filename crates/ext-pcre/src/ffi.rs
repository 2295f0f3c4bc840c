//! Safe handles on PCRE2.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::CStr;
use std::ops::Range;
use std::ptr::null_mut;

use opline_runtime::Str;
use pcre2_sys::*;

/// The limits and the JIT's stack, which all matches share.
pub(crate) struct Context {
    raw: *mut pcre2_match_context_8,
    stack: *mut pcre2_jit_stack_8,
}

impl Context {
    pub fn new() -> Self {
        // SAFETY: null selects the default allocator, and a null stack the default stack.
        unsafe {
            let raw = pcre2_match_context_create_8(null_mut());
            assert!(!raw.is_null(), "out of memory");
            let stack = pcre2_jit_stack_create_8(32 << 10, 192 << 10, null_mut());
            pcre2_jit_stack_assign_8(raw, None, stack.cast());
            Self { raw, stack }
        }
    }

    pub fn set_backtrack_limit(&self, limit: u32) {
        // SAFETY: the context is alive.
        unsafe { pcre2_set_match_limit_8(self.raw, limit) };
    }

    pub fn set_recursion_limit(&self, limit: u32) {
        // SAFETY: the context is alive.
        unsafe { pcre2_set_depth_limit_8(self.raw, limit) };
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: this handle owns both, and both functions accept null.
        unsafe {
            pcre2_match_context_free_8(self.raw);
            pcre2_jit_stack_free_8(self.stack);
        }
    }
}

pub(crate) struct CompileError {
    pub code: i32,
    pub offset: usize,
}

impl CompileError {
    pub fn message(&self) -> Vec<u8> {
        let mut buffer = [0; 256];
        // SAFETY: the length passed is the buffer's.
        let length = unsafe { pcre2_get_error_message_8(self.code, buffer.as_mut_ptr(), buffer.len()) };
        buffer[..length.max(0) as usize].to_vec()
    }
}

/// A compiled pattern, and the groups of its latest match.
pub(crate) struct Code {
    raw: *mut pcre2_code_8,
    data: *mut pcre2_match_data_8,
    offsets: *const usize,
    /// How many pairs of `offsets` the latest match wrote.
    matched_groups: Cell<usize>,
    has_run: Cell<bool>,
    has_native_code: bool,
    /// The whole match counts as a group.
    pub group_count: usize,
    pub is_utf: bool,
    pub is_anchored: bool,
}

impl Code {
    pub fn compile(source: &[u8], options: u32, extra_options: u32, use_jit: bool) -> Result<Self, CompileError> {
        let mut error = CompileError { code: 0, offset: 0 };
        // SAFETY: every pointer is live for its call and checked for null, and each query writes one `u32`.
        unsafe {
            let context = pcre2_compile_context_create_8(null_mut());
            assert!(!context.is_null(), "out of memory");
            pcre2_set_compile_extra_options_8(context, extra_options);
            let raw =
                pcre2_compile_8(source.as_ptr(), source.len(), options, &mut error.code, &mut error.offset, context);
            pcre2_compile_context_free_8(context);
            if raw.is_null() {
                return Err(error);
            }
            let data = pcre2_match_data_create_from_pattern_8(raw, null_mut());
            assert!(!data.is_null(), "out of memory");
            // A pattern that begins with `(*NO_JIT)` succeeds here but gets no code.
            let mut native_size = 0_usize;
            if use_jit && pcre2_jit_compile_8(raw, PCRE2_JIT_COMPLETE) == 0 {
                pcre2_pattern_info_8(raw, PCRE2_INFO_JITSIZE, (&raw mut native_size).cast());
            }
            let options = number_about(raw, PCRE2_INFO_ALLOPTIONS);
            Ok(Self {
                raw,
                data,
                offsets: pcre2_get_ovector_pointer_8(data),
                matched_groups: Cell::new(0),
                has_run: Cell::new(false),
                has_native_code: native_size > 0,
                group_count: number_about(raw, PCRE2_INFO_CAPTURECOUNT) as usize + 1,
                is_utf: options & PCRE2_UTF != 0,
                is_anchored: options & PCRE2_ANCHORED != 0,
            })
        }
    }

    /// Each group's name, if it has one. Empty when none has.
    pub fn group_names(&self) -> Vec<Option<Str>> {
        let mut names = Vec::new();
        let mut table: *const u8 = std::ptr::null();
        // SAFETY: the table has NAMECOUNT entries of NAMEENTRYSIZE bytes: a big-endian group, then a C string.
        unsafe {
            pcre2_pattern_info_8(self.raw, PCRE2_INFO_NAMETABLE, (&raw mut table).cast());
            let size = number_about(self.raw, PCRE2_INFO_NAMEENTRYSIZE) as usize;
            for index in 0..number_about(self.raw, PCRE2_INFO_NAMECOUNT) as usize {
                let entry = table.add(index * size);
                names.resize(self.group_count, None);
                let group = u16::from_be_bytes([*entry, *entry.add(1)]);
                names[usize::from(group)] = Some(Str::new(CStr::from_ptr(entry.add(2).cast()).to_bytes()));
            }
        }
        names
    }

    /// Returns PCRE2's result: positive for a match. `options` may hold `ANCHORED` and `NOTEMPTY_ATSTART`.
    #[inline]
    pub fn run(&self, context: &Context, subject: &Str, start: usize, options: u32) -> i32 {
        let options = options & (PCRE2_ANCHORED | PCRE2_NOTEMPTY_ATSTART);
        let is_checked = start <= subject.len()
            && (!self.is_utf || subject.is_valid_utf8() && subject.get(start).is_none_or(|byte| byte & 0xC0 != 0x80));
        let (bytes, length) = (subject.as_ptr(), subject.len());
        // SAFETY: PCRE2's own checks of the offset and the encoding are skipped only after they were made above.
        let result = unsafe {
            if is_checked && self.has_native_code && options & PCRE2_ANCHORED == 0 {
                pcre2_jit_match_8(self.raw, bytes, length, start, options, self.data, context.raw)
            } else {
                let options = options | if is_checked { PCRE2_NO_UTF_CHECK } else { 0 };
                pcre2_match_8(self.raw, bytes, length, start, options, self.data, context.raw)
            }
        };
        self.matched_groups.set(result.max(0) as usize);
        self.has_run.set(result >= PCRE2_ERROR_NOMATCH);
        result
    }

    /// One more than the last group that took part in the latest match.
    #[inline]
    pub fn matched_groups(&self) -> usize {
        self.matched_groups.get()
    }

    #[inline]
    pub fn group(&self, index: usize) -> Option<Range<usize>> {
        if index >= self.matched_groups() {
            return None;
        }
        // SAFETY: the latest match wrote this pair.
        let (start, end) = unsafe { (*self.offsets.add(2 * index), *self.offsets.add(2 * index + 1)) };
        (start != PCRE2_UNSET && start <= end).then_some(start..end)
    }

    /// The name of the last `(*MARK)` that the latest attempt passed.
    pub fn mark(&self) -> Option<Str> {
        // SAFETY: an attempt that ended without error has set the mark to null, or to a C string inside the pattern.
        unsafe {
            let mark = self.has_run.get().then(|| pcre2_get_mark_8(self.data)).filter(|mark| !mark.is_null())?;
            Some(Str::new(CStr::from_ptr(mark.cast()).to_bytes()))
        }
    }
}

/// # Safety
/// The code is alive, and the answer to `question` is a `u32`.
unsafe fn number_about(code: *const pcre2_code_8, question: u32) -> u32 {
    let mut answer = 0_u32;
    // SAFETY: as the caller guarantees.
    unsafe { pcre2_pattern_info_8(code, question, (&raw mut answer).cast()) };
    answer
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: this handle owns both.
        unsafe {
            pcre2_match_data_free_8(self.data);
            pcre2_code_free_8(self.raw);
        }
    }
}

/// Such as `10.46 2025-08-27`.
pub(crate) fn version() -> Vec<u8> {
    let mut buffer = [0_u8; 64];
    // SAFETY: PCRE2 documents that 24 bytes suffice.
    let length = unsafe { pcre2_config_8(PCRE2_CONFIG_VERSION, buffer.as_mut_ptr().cast()) };
    buffer[..length.max(1) as usize - 1].to_vec()
}

pub(crate) fn supports_jit() -> bool {
    let mut answer = 0_u32;
    // SAFETY: this query writes one `u32`.
    unsafe { pcre2_config_8(PCRE2_CONFIG_JIT, (&raw mut answer).cast()) };
    answer != 0
}
