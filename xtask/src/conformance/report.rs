//! Prints the results of a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Outcomes;
use super::ratchet::{Change, Status};

const INTEGRATIONS: [&str; 8] = ["pdo_sqlite", "dom", "simplexml", "xml", "xmlreader", "xmlwriter", "libxml", "zlib"];
const LISTED_CHANGES: usize = 40;

/// Keeps a test's output from acting on the terminal.
fn printable(text: &str) -> String {
    let escape = |character: char| match character {
        '\n' | '\t' | ' '..='~' => character.to_string(),
        _ => format!("\\x{:02x}", u32::from(character)),
    };
    text.chars().map(escape).collect()
}

pub fn print_diffs(outcomes: &Outcomes) {
    for (name, outcome) in outcomes {
        if let Some(diff) = &outcome.diff {
            println!("{}", printable(&format!("=== {name}: {}\n{diff}", outcome.cause)));
        }
    }
}

pub fn print_causes(outcomes: &Outcomes, limit: usize) {
    let mut causes = BTreeMap::<&str, Vec<&str>>::new();
    for (name, outcome) in outcomes.iter().filter(|(_, outcome)| outcome.status != Status::Pass) {
        causes.entry(&outcome.cause).or_default().push(name);
    }
    if causes.is_empty() {
        return;
    }
    let mut causes: Vec<_> = causes.into_iter().collect();
    causes.sort_by_key(|(_, names)| Reverse(names.len()));
    println!("Commonest of {} causes of failure:", causes.len());
    for (cause, names) in causes.iter().take(limit) {
        println!("{}", printable(&format!("{:6}  {cause}  ({})", names.len(), names[..names.len().min(2)].join(", "))));
    }
    println!();
}

/// The group of a test, and the extension or top folder that it belongs to.
fn classify(name: &str) -> (&'static str, &str) {
    let mut parts = name.split('/');
    match (parts.next(), parts.next()) {
        (Some("ext"), Some(extension)) if INTEGRATIONS.contains(&extension) => ("integrations", extension),
        (Some("ext"), Some(extension)) => ("library", extension),
        (Some(folder @ ("Zend" | "tests")), Some(_)) => ("language", folder),
        _ => ("other", "other"),
    }
}

pub fn print_rates(outcomes: &Outcomes) {
    let mut groups = BTreeMap::<_, BTreeMap<_, Vec<Status>>>::new();
    for (name, outcome) in outcomes {
        let (group, part) = classify(name);
        groups.entry(group).or_default().entry(part).or_default().push(outcome.status);
    }
    println!("{:16}{:>8}{:>8}{:>9}{:>9}{:>10}", "", "passed", "of", "rate", "crashes", "timeouts");
    for (group, parts) in &groups {
        print_rate(group, &parts.values().flatten().copied().collect::<Vec<_>>());
        for (part, statuses) in parts {
            print_rate(&format!("  {}", printable(part)), statuses);
        }
    }
    print_rate("all", &outcomes.values().map(|outcome| outcome.status).collect::<Vec<_>>());
}

fn print_rate(label: &str, statuses: &[Status]) {
    let count = |wanted| statuses.iter().filter(|&&status| status == wanted).count();
    let [passed, crashes, timeouts] = [Status::Pass, Status::Crash, Status::Timeout].map(count);
    let rate = 100.0 * passed as f64 / statuses.len() as f64;
    println!("{label:16}{passed:8}{:8}{rate:7.1} %{crashes:9}{timeouts:10}", statuses.len());
}

pub fn print_changes(changes: &[Change<'_>]) {
    let mut changes: Vec<_> = changes.iter().collect();
    changes.sort_by_key(|change| change.after);
    for Change { name, before, after } in changes.iter().take(LISTED_CHANGES) {
        println!("{before:?} -> {after:?}: {}", printable(name));
    }
    if changes.len() > LISTED_CHANGES {
        println!("and {} more", changes.len() - LISTED_CHANGES);
    }
}
