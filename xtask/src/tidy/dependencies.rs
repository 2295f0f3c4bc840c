//! What each crate must not depend on, directly or through others. Tests may depend on anything.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::workspace;

/// Each workspace crate's dependencies within the workspace, named without `opline-`.
type Graph<'a> = BTreeMap<&'a str, Vec<&'a str>>;

fn is_forbidden(user: &str, used: &str) -> bool {
    match user {
        "lexer" | "scalar" | "xtask" => true,
        "syntax" => !matches!(used, "lexer" | "scalar" | "diagnostics"),
        "compiler" => matches!(used, "heap" | "runtime" | "vm"),
        "bytecode" => matches!(used, "syntax" | "heap"),
        "diagnostics" => matches!(used, "syntax" | "vm"),
        "heap" => used == "runtime",
        "vm" => matches!(used, "syntax" | "compiler" | "jit"),
        "jit" => used == "compiler",
        _ => (user == "runtime" || user.starts_with("ext-")) && matches!(used, "vm" | "compiler"),
    }
}

pub fn check() -> Result<Vec<String>> {
    let metadata = workspace::output_of(workspace::cargo().args(["metadata", "--format-version=1", "--no-deps"]))?;
    let metadata: Value = serde_json::from_slice(&metadata)?;
    Ok(violations(&graph(&metadata).context("cannot understand cargo metadata")?))
}

fn graph(metadata: &Value) -> Option<Graph<'_>> {
    fn name(package: &Value) -> Option<&str> {
        Some(package["name"].as_str()?.trim_start_matches("opline-"))
    }
    let mut graph = Graph::new();
    for package in metadata["packages"].as_array()? {
        let dependencies = package["dependencies"].as_array()?.iter();
        let used = dependencies.filter(|used| used["kind"].is_null() && used["path"].is_string());
        graph.insert(name(package)?, used.map(name).collect::<Option<_>>()?);
    }
    Some(graph)
}

fn violations(graph: &Graph<'_>) -> Vec<String> {
    let mut problems = Vec::new();
    for (user, direct) in graph {
        let mut pending = direct.clone();
        let mut reached = BTreeSet::new();
        while let Some(used) = pending.pop() {
            if reached.insert(used) {
                pending.extend(graph.get(used).into_iter().flatten());
            }
        }
        let forbidden = reached.iter().filter(|used| is_forbidden(user, used));
        problems.extend(forbidden.map(|used| format!("{user} must not depend on {used}")));
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indirect_dependencies_count() {
        let graph = Graph::from([("vm", vec!["runtime"]), ("runtime", vec!["syntax"]), ("syntax", vec!["lexer"])]);
        assert_eq!(violations(&graph), ["vm must not depend on syntax"]);
    }
}
