//! The sections of a phpt file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::expectation::{Expectation, Syntax};

pub struct Phpt {
    sections: HashMap<String, Vec<u8>>,
    folder: PathBuf,
}

impl Phpt {
    /// `folder` is where `_EXTERNAL` sections find their files.
    pub fn parse(text: &[u8], folder: &Path) -> Self {
        let mut sections = HashMap::<String, Vec<u8>>::new();
        let mut current = None;
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            if let Some(name) = heading(line) {
                sections.entry(name.to_owned()).or_default();
                current = Some(name);
            } else if let Some(body) = current.and_then(|name| sections.get_mut(name)) {
                body.extend_from_slice(line);
                // A script ends at this marker; what follows it is commentary.
                if current == Some("FILE") && line.trim_ascii_end() == b"===DONE===" {
                    current = None;
                }
            }
        }
        Self { sections, folder: folder.to_owned() }
    }

    /// The section, or the file that its `_EXTERNAL` form names.
    pub fn section(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(file) = self.sections.get(&format!("{name}_EXTERNAL")) else {
            return Ok(self.sections.get(name).cloned());
        };
        let path = self.folder.join(String::from_utf8_lossy(file).trim());
        Ok(Some(std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?))
    }

    /// The `name=value` lines of an INI or ENV section.
    pub fn assignments(&self, name: &str) -> Vec<(&[u8], &[u8])> {
        let lines = self.sections.get(name).into_iter().flat_map(|body| body.split(|&byte| byte == b'\n'));
        lines
            .filter_map(|line| {
                let equals = memchr::memchr(b'=', line)?;
                Some((line[..equals].trim_ascii(), line[equals + 1..].trim_ascii()))
            })
            .filter(|(name, _)| !name.is_empty() && !name.starts_with(b";"))
            .collect()
    }

    pub fn expectation(&self) -> Result<Expectation> {
        for (name, syntax) in [("EXPECT", Syntax::Exact), ("EXPECTF", Syntax::Format), ("EXPECTREGEX", Syntax::Regex)] {
            if let Some(text) = self.section(name)? {
                return Ok(Expectation::new(syntax, &text));
            }
        }
        bail!("the test has no EXPECT section")
    }
}

fn heading(line: &[u8]) -> Option<&str> {
    let name = line.trim_ascii_end().strip_prefix(b"--")?.strip_suffix(b"--")?;
    let valid = !name.is_empty() && name.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_');
    str::from_utf8(name).ok().filter(|_| valid)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sections_are_split_and_external_files_read() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("out.txt"), "%d\n").unwrap();
        let text = b"--INI--\r\na = b=c\n;d=e\n--FILE--\n--x--\n--EXPECTF_EXTERNAL--\nout.txt\n";
        let test = Phpt::parse(text, folder.path());
        assert_eq!(test.assignments("INI"), [(&b"a"[..], &b"b=c"[..])]);
        assert_eq!(test.section("FILE").unwrap().unwrap(), b"--x--\n");
        assert!(test.expectation().unwrap().matches("42").unwrap());
    }
}
