//! PHP values and their storage.
