//! Compiles and verifies every `.php` file under a folder, and prints what PHP would report for each.
//!
//!     cargo run --release -p opline-compiler --example compile_folder -- FOLDER

use std::time::{Duration, Instant};

use opline_compiler::{Options, compile};
use opline_diagnostics::printable;

fn main() -> std::io::Result<()> {
    let folder = std::env::args_os().nth(1).ok_or_else(|| std::io::Error::other("give a folder"))?;
    let (mut files, mut bytes, mut elapsed) = (0, 0, Duration::ZERO);
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_file() || entry.path().extension().is_none_or(|extension| extension != "php") {
            continue;
        }
        let source = std::fs::read(entry.path())?;
        let print = |line, message: &[u8]| println!("{}:{line}: {}", entry.path().display(), printable(message));
        let start = Instant::now();
        let outcome = compile(&source, &Options { short_open_tag: true, skip_shebang: true, eval: false });
        elapsed += start.elapsed();
        match outcome {
            Ok(unit) => {
                unit.outline.notices.iter().for_each(|notice| print(notice.line, &notice.message));
                if let Err(error) = opline_bytecode::verify::unit(&unit) {
                    print(0, format!("does not verify: {error}").as_bytes());
                }
            }
            Err(diagnostics) => {
                let warnings = diagnostics.iter().filter(|diagnostic| !diagnostic.severity.is_error());
                warnings.chain(diagnostics.first()).for_each(|diagnostic| print(diagnostic.line, &diagnostic.message));
            }
        }
        files += 1;
        bytes += source.len();
    }
    eprintln!("{files} files, {bytes} bytes, {:.0} MB/s", bytes as f64 / 1e6 / elapsed.as_secs_f64());
    Ok(())
}
