//! Branching, joining, and the heads of loops.
//!
//! A loop's head assumes that nothing changes. A back edge that shows otherwise leaves a lesson, and the whole graph is
//! built again.

use foldhash::HashMap;

use super::Builder;
use super::emit::Areas;
use super::state::{Edge, Hold, Kind, SCRATCH, Slot, State, Val};
use crate::ir::{BlockId, End, Op, V};
use crate::types::Types;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Odds {
    Even,
    Likely,
}

#[derive(Default)]
pub struct Lesson {
    /// By cell, for those that change or come to own their values.
    varying: HashMap<usize, Kind>,
    lost_facts: Vec<Areas>,
}

/// The start of a block that several edges lead to.
pub struct Junction {
    block: BlockId,
    state: State,
    /// For each phi: its cell, and whether it is the tag.
    phis: Vec<(usize, bool)>,
}

impl Builder<'_> {
    pub(super) fn suspend(&mut self) -> Edge {
        Edge { block: self.block, state: std::mem::take(&mut self.state) }
    }

    pub(super) fn resume(&mut self, edge: Edge) {
        (self.block, self.state) = (edge.block, edge.state);
    }

    /// Ends the block. The edges are those where the condition holds and where it does not, if it can.
    pub(super) fn fork(&mut self, condition: V, odds: Odds) -> [Option<Edge>; 2] {
        if let Some(holds) = self.known_condition(condition) {
            let edge = Some(self.suspend());
            return if holds { [edge, None] } else { [None, edge] };
        }
        let is_cold = self.is_cold(self.block);
        let (yes, no) = (self.new_block(is_cold), self.new_block(is_cold || odds == Odds::Likely));
        self.end(End::Branch(condition, yes, no));
        let other = self.state.clone();
        self.note_condition(condition, true);
        let taken = std::mem::replace(&mut self.state, other);
        self.note_condition(condition, false);
        [Some(Edge { block: yes, state: taken }), Some(Edge { block: no, ..self.suspend() })]
    }

    /// Builds both sides, and goes on where they meet.
    pub(super) fn diamond(&mut self, condition: V, odds: Odds, side: &mut dyn FnMut(&mut Self, bool)) {
        let mut ends = Vec::with_capacity(2);
        for (edge, holds) in self.fork(condition, odds).into_iter().zip([true, false]) {
            if let Some(edge) = edge {
                self.resume(edge);
                side(self, holds);
                ends.push(self.suspend());
            }
        }
        self.join(ends);
    }

    pub(super) fn choose(&mut self, condition: V, odds: Odds, side: &mut dyn FnMut(&mut Self, bool) -> Val) -> Val {
        self.diamond(condition, odds, &mut |builder, holds| {
            let value = side(builder, holds);
            builder.put(SCRATCH, value);
        });
        self.take(SCRATCH)
    }

    pub(super) fn choose_word(&mut self, condition: V, odds: Odds, side: &mut dyn FnMut(&mut Self, bool) -> V) -> V {
        let mut as_int = |builder: &mut Self, holds| {
            let word = side(builder, holds);
            builder.scalar(Types::INT, word)
        };
        self.choose(condition, odds, &mut as_int).payload
    }

    /// Adds a word to an edge, in the scratch cell.
    pub(super) fn carrying(&mut self, edge: Edge, word: impl FnOnce(&mut Self) -> V) -> Edge {
        self.resume(edge);
        let word = word(self);
        let value = self.scalar(Types::INT, word);
        self.put(SCRATCH, value);
        self.suspend()
    }

    /// Goes on after at least one edge.
    pub(super) fn join(&mut self, mut edges: Vec<Edge>) {
        if edges.len() == 1 {
            return self.resume(edges.remove(0));
        }
        let block = self.new_block(edges.iter().all(|edge| self.is_cold(edge.block)));
        let mut junction = Junction { block, state: edges[0].state.clone(), phis: Vec::new() };
        for cell in 0..junction.state.cells.len() {
            if junction.state.cells[cell].is_some() {
                junction.state.cells[cell] = self.merged(&mut junction, cell, &edges);
            }
        }
        let merged = &mut junction.state;
        for Edge { state, .. } in &edges[1..] {
            let mut rest = state.facts.iter();
            // Common facts are in the same order on both sides.
            merged.facts.retain(|fact| rest.clone().position(|other| other == fact).map(|at| rest.nth(at)).is_some());
            merged.written_frames = merged.written_frames.min(state.written_frames);
            merged.needs_poll |= state.needs_poll;
            merged.has_polled &= state.has_polled;
        }
        for edge in edges {
            self.resume(edge);
            self.jump_to(&junction);
        }
        self.resume(Edge { block, state: junction.state });
    }

    fn merged(&mut self, junction: &mut Junction, cell: usize, edges: &[Edge]) -> Option<Slot> {
        let mut merged = edges[0].state.get(cell)?;
        let (mut hold, mut differs) = (None, [false; 2]);
        for edge in edges {
            let slot = edge.state.get(cell)?;
            if self.slot_may_be_counted(&slot) {
                hold = Some(if hold.is_none_or(|hold| hold == slot.hold) { slot.hold } else { Hold::Owned });
            }
            if slot.version != merged.version {
                merged.version = self.new_version();
            }
            merged.kind = merged.kind.union(slot.kind);
            merged.is_stored &= slot.is_stored;
            match merged.parts.zip(slot.parts) {
                Some((ours, theirs)) => differs = [differs[0] || ours.0 != theirs.0, differs[1] || ours.1 != theirs.1],
                None => merged.parts = None,
            }
        }
        merged.hold = hold.unwrap_or(Hold::Owned);
        merged.is_stored |= merged.parts.is_none();
        merged.parts = merged.parts.map(|parts| self.phi_parts(junction, cell, merged.kind.types, parts, differs));
        Some(merged)
    }

    fn phi_parts(
        &mut self,
        junction: &mut Junction,
        cell: usize,
        types: Types,
        same: (V, V),
        differs: [bool; 2],
    ) -> (V, V) {
        let mut phi = |builder: &mut Self, is_tag: bool| {
            let phi = builder.node(Op::Phi, !is_tag && types == Types::FLOAT);
            builder.graph.blocks[junction.block.0 as usize].phis.push(phi);
            junction.phis.push((cell, is_tag));
            phi
        };
        let tag = match types.only_tag() {
            Some(tag) => self.int(tag.into()),
            None if differs[0] => phi(self, true),
            None => same.0,
        };
        let is_other = differs[1] || self.graph.is_float(same.1) != (types == Types::FLOAT);
        (
            tag,
            if types.within(Types::BARE) {
                self.int(0)
            } else if is_other {
                phi(self, false)
            } else {
                same.1
            },
        )
    }

    /// Ends the block, with every cell as the junction has it.
    fn jump_to(&mut self, junction: &Junction) {
        let serials = |state: &State| state.calls.iter().map(|call| call.serial).collect::<Vec<_>>();
        self.is_malformed |= serials(&self.state) != serials(&junction.state);
        for (cell, wanted) in junction.state.cells.iter().enumerate() {
            if let Some(wanted) = wanted {
                if wanted.hold == Hold::Owned {
                    self.own(cell);
                }
                if wanted.is_stored {
                    self.flush(cell);
                }
            }
        }
        let argument = |&(cell, is_tag): &(usize, bool)| {
            let (value, as_float) =
                (self.contents(cell), junction.state.get(cell).is_some_and(|slot| slot.kind.types == Types::FLOAT));
            if is_tag { value.tag } else { self.represent(value.payload, as_float) }
        };
        let arguments = junction.phis.iter().map(argument).collect();
        self.end(End::Jump(junction.block, arguments));
    }

    pub(super) fn open_loop(&mut self, key: u64) -> Junction {
        let block = self.new_block(false);
        let mut junction = Junction { block, state: self.state.clone(), phis: Vec::new() };
        let lesson = self.lessons.loops.remove(&key).unwrap_or_default();
        junction.state.facts.retain(|fact| !lesson.lost_facts.contains(&fact.areas));
        for cell in 0..junction.state.cells.len() {
            let Some((slot, &kind)) = self.state.get(cell).zip(lesson.varying.get(&cell)) else { continue };
            let kind = kind.union(slot.kind);
            let parts = Some(self.phi_parts(&mut junction, cell, kind.types, (self.root, self.root), [true; 2]));
            let (hold, version) = (if cell == 0 { slot.hold } else { Hold::Owned }, self.new_version());
            junction.state.set(cell, Slot { kind, parts, hold, version, ..slot });
        }
        self.lessons.loops.insert(key, lesson);
        self.jump_to(&junction);
        self.resume(Edge { block, state: State { has_polled: false, ..junction.state.clone() } });
        junction
    }

    pub(super) fn close_loop(&mut self, key: u64, head: &Junction) {
        let lesson = self.lessons.loops.entry(key).or_default();
        let mut has_learnt = false;
        for (cell, assumed) in head.state.cells.iter().enumerate() {
            let Some((assumed, actual)) = assumed.zip(self.state.get(cell)) else { continue };
            let is_same = assumed.version == actual.version
                && (assumed.hold == actual.hold || !actual.kind.types.intersects(Types::COUNTED));
            let has_phis = lesson.varying.contains_key(&cell);
            if if has_phis { !assumed.kind.covers(actual.kind) } else { !is_same } {
                let earlier = lesson.varying.get(&cell).copied().unwrap_or(actual.kind);
                lesson.varying.insert(cell, earlier.union(actual.kind));
                has_learnt = true;
            }
        }
        for fact in &head.state.facts {
            if !lesson.lost_facts.contains(&fact.areas) && !self.state.facts.contains(fact) {
                lesson.lost_facts.push(fact.areas);
                has_learnt = true;
            }
        }
        self.must_rebuild |= has_learnt;
        self.jump_to(head);
    }
}
