//! The list of known failures: one test name a line, followed by `crash` or `timeout` where that is how it fails.

use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Crash,
    Timeout,
    Fail,
    Pass,
}

const MARKS: [(Status, &str); 2] = [(Status::Crash, " crash"), (Status::Timeout, " timeout")];

#[derive(Debug, PartialEq)]
pub struct Change<'a> {
    pub name: &'a str,
    pub before: Status,
    pub after: Status,
}

#[derive(Default)]
pub struct Ratchet(BTreeMap<String, Status>);

impl Ratchet {
    pub fn parse(text: &str) -> Self {
        let entries = text.lines().filter(|line| !line.is_empty()).map(|line| {
            let marked = MARKS.iter().find_map(|&(status, mark)| Some((line.strip_suffix(mark)?, status)));
            let (name, status) = marked.unwrap_or((line, Status::Fail));
            (name.to_owned(), status)
        });
        Self(entries.collect())
    }

    pub fn status(&self, name: &str) -> Status {
        self.0.get(name).copied().unwrap_or(Status::Pass)
    }

    /// Notes a result, and returns it if it is news.
    pub fn record<'a>(&mut self, name: &'a str, after: Status) -> Option<Change<'a>> {
        let before = if after == Status::Pass { self.0.remove(name) } else { self.0.insert(name.to_owned(), after) };
        let before = before.unwrap_or(Status::Pass);
        (before != after).then_some(Change { name, before, after })
    }
}

impl fmt::Display for Ratchet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, status)| {
            let mark = MARKS.iter().find(|(marked, _)| marked == status).map_or("", |(_, mark)| mark);
            writeln!(out, "{name}{mark}")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Status::*;
    use super::*;

    #[test]
    fn every_departure_from_the_record_is_a_change() {
        let mut ratchet = Ratchet::parse("b\nc\nd timeout\nunrun\n");
        let results = [("a", Fail), ("b", Pass), ("c", Crash), ("d", Timeout), ("e", Pass)];
        let before = results.map(|(name, status)| ratchet.record(name, status).map(|change| change.before));
        assert_eq!(before, [Some(Pass), Some(Fail), Some(Fail), None, None]);
        assert_eq!(ratchet.to_string(), "a\nc crash\nd timeout\nunrun\n");
    }
}
