//! A schema's `unique`, `key` and `keyref` constraints.

use std::collections::{HashMap, HashSet};

use opline_runtime::{Engine, PhpResult, Str, text};

use super::{Run, attribute, expanded, is, parts, target_namespace};
use crate::tree::{Name, Node};
use crate::xpath::{Outcome, evaluate};

fn select(engine: &mut Engine, rule: &Node, context: &Node) -> PhpResult<Vec<Node>> {
    let path = attribute(rule, "xpath").unwrap_or_default();
    let found = evaluate(engine, &path, context, &rule.bindings_in_scope(), &|_, _, _, _| Ok(None))?;
    Ok(if let Some(Outcome::Nodes(nodes)) = found { nodes } else { Vec::new() })
}

impl Run<'_> {
    pub(super) fn identities(&mut self, engine: &mut Engine, element: &Node, declaration: &Node) -> PhpResult<()> {
        let mut tables: HashMap<Str, HashSet<Vec<u8>>> = HashMap::new();
        for constraint in parts(declaration, "unique key").chain(parts(declaration, "keyref")) {
            let (Some(selector), Some(name)) = (parts(&constraint, "selector").next(), attribute(&constraint, "name"))
            else {
                continue;
            };
            let title = expanded(&Name {
                uri: Some(target_namespace(&constraint)).filter(|uri| !uri.is_empty()),
                ..Name::plain(name.clone())
            });
            let referred = attribute(&constraint, "refer").map(|name| Name::split(&name, None).local);
            tables.insert(name.clone(), HashSet::new());
            for node in select(engine, &selector, element)? {
                let field = |field: Node| {
                    Ok(select(engine, &field, &node)?.first().map(|found| text!["'", found.text().trim_ascii(), "'"]))
                };
                let key = parts(&constraint, "field")
                    .map(field)
                    .collect::<PhpResult<Option<Vec<_>>>>()?
                    .map(|values| values.join(&b", "[..]));
                let complaint = match (key, &referred) {
                    (None, _) if is(&constraint, "key") => {
                        text!["Not all fields of key identity-constraint '", title, "' evaluate to a node."]
                    }
                    (Some(key), Some(referred)) if tables.get(referred).is_some_and(|table| !table.contains(&key)) => {
                        text!["No match found for key-sequence [", key, "] of keyref '", title, "'."]
                    }
                    (Some(key), None) if !tables.entry(name.clone()).or_default().insert(key.clone()) => {
                        text![
                            "Duplicate key-sequence [",
                            key,
                            "] in ",
                            constraint.name().local,
                            " identity-constraint '",
                            title,
                            "'."
                        ]
                    }
                    _ => continue,
                };
                self.complain(engine, &node, 1877, &complaint)?;
            }
        }
        Ok(())
    }
}
