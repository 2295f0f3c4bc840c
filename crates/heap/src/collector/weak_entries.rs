//! The entries of weak tables during a collection. An entry holds its value only while its key and its table's owner
//! are both alive.

use super::{Node, revive};
use crate::state::state;
use crate::{Key, Type, Value, live_object};

/// Entries that hold each other's keys take a round each. After this many, the rest count as held.
const MOST_ROUNDS: usize = 16;

struct Entry {
    holders: [Node; 2],
    value: Node,
}

/// Those whose count of their value is still subtracted.
pub(super) struct WeakEntries(Vec<Entry>);

fn object_node(id: u32) -> Option<Node> {
    let object = live_object(id)?;
    let node = Node::new(object.header(), Type::Object);
    Value::from(object).unpin();
    Some(node)
}

impl WeakEntries {
    pub unsafe fn gather() -> Self {
        let mut entries = Vec::new();
        state().weak_tables.with(|tables| {
            for (owner, table) in tables.iter().filter_map(|(&id, table)| Some((object_node(id)?, table.upgrade()?))) {
                entries.extend(table.borrow().iter().filter_map(|(key, value)| {
                    let Key::Int(key) = key else { return None };
                    Some(Entry { value: Node::of(value)?, holders: [owner, object_node(key as u32)?] })
                }));
            }
        });
        Self(entries)
    }

    pub fn values(&self) -> impl Iterator<Item = Node> {
        self.0.iter().map(|entry| entry.value)
    }

    pub unsafe fn revive_held(&mut self, stack: &mut Vec<Node>) {
        for round in 1..=MOST_ROUNDS {
            let waiting = self.0.len();
            self.0.retain(|&Entry { holders, value }| {
                let is_held = round == MOST_ROUNDS || holders.iter().all(|holder| !holder.is_grey());
                if is_held {
                    (*value.header()).count += 1;
                    if value.is_grey() {
                        revive(value, stack);
                    }
                }
                !is_held
            });
            if self.0.len() == waiting {
                return;
            }
        }
    }

    /// Freeing their keys or owners releases the remaining values in the ordinary way.
    pub unsafe fn restore_counts(self) {
        self.values().for_each(|value| (*value.header()).count += 1);
    }
}
