//! The `.opc` file: one program, compiled from a file or a folder.
//!
//! Interface:
//! - `is_bytecode(prefix: &[u8]) -> bool`.
//! - `Writer`: `new()`, `add_unit(path, &Unit, kept_source: Option<&[u8]>)`, `add_data(path, bytes)`,
//!   `add_link(path, target)`, `finish(entry: Option<&[u8]>) -> Vec<u8>`. Paths are relative, `/`-separated bytes.
//! - `Image::open(bytes: Box<dyn AsRef<[u8]>>) -> Result<Image, FileError>` reads only the header and a sorted index.
//!   `entry()`, `find(path) -> Option<EntryId>`, `is_folder(path)`, `children(path)`, `kind(id)`,
//!   `contents(id)` (kept source, data or link target), `outline(id) -> Result<Outline, _>`,
//!   `body(id, FunctionId) -> Result<Body, _>`, `unit(id) -> Result<Unit, _>`. Each blob is checked when read.
