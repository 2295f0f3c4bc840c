//! Parses every `.php` file under a folder, checks that each round-trips, and prints each file's first error.
//!
//!     cargo run --release -p opline-syntax --example parse_folder -- FOLDER

use std::time::{Duration, Instant};

use opline_diagnostics::printable;
use opline_syntax::{Options, parse};

fn main() -> std::io::Result<()> {
    let folder = std::env::args_os().nth(1).ok_or_else(|| std::io::Error::other("give a folder"))?;
    let (mut files, mut bytes, mut elapsed) = (0, 0, Duration::ZERO);
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_file() || entry.path().extension().is_none_or(|extension| extension != "php") {
            continue;
        }
        let source = std::fs::read(entry.path())?;
        let options = Options { short_open_tag: true, skip_shebang: true, start_in_code: false };
        let start = Instant::now();
        drop(parse(&source, options));
        elapsed += start.elapsed();
        let tree = parse(&source, options);
        assert!(tree.to_source() == source, "{} does not round-trip", entry.path().display());
        if let Some(error) = tree.errors().first() {
            println!("{}:{}: {}", entry.path().display(), error.line, printable(&error.message));
        }
        files += 1;
        bytes += source.len();
    }
    eprintln!("{files} files, {bytes} bytes, {:.0} MB/s", bytes as f64 / 1e6 / elapsed.as_secs_f64());
    Ok(())
}
