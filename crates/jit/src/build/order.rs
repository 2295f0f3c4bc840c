//! The order in which a body's instructions are built: each after all that lead to it, but for back edges.
//!
//! The first iteration of a small loop is a copy of its own, so that checks and loads that never change stay out of
//! the rest. A node is an instruction's index, doubled, plus one in such a copy.

use std::ops::Range;

use opline_bytecode::{Instruction, Mention, Role};
use opline_vm::Code;

use crate::tiering::Hot;

const MOST_PEELED: usize = 120;
const ABSENT: u32 = u32::MAX;

pub struct Order {
    pub nodes: Vec<u32>,
    /// By node: its position in `nodes`.
    ranks: Vec<u32>,
    pub loop_heads: Vec<u32>,
    /// By instruction: the head of the peeled loop that it is in.
    peeled: Vec<u32>,
}

pub fn successors(code: &Code, index: u32) -> Vec<u32> {
    let (instruction, mut targets) = (code.instruction(index), Vec::new());
    if instruction.role() != Role::Ends {
        targets.push(index + 1);
    }
    instruction.mentions(&mut |mention| {
        if let Mention::Jump(target) = mention {
            targets.push(target.0);
        }
    });
    targets.sort_unstable();
    targets.dedup();
    targets
}

/// Also gives each node's position in it.
fn reverse_postorder(start: u32, count: usize, successors: &dyn Fn(u32) -> Vec<u32>) -> (Vec<u32>, Vec<u32>) {
    let (mut ranks, mut finished) = (vec![ABSENT; count], Vec::new());
    let mut path = vec![(start, successors(start))];
    ranks[start as usize] = 0;
    while let Some((node, rest)) = path.last_mut() {
        match rest.pop() {
            Some(next) if std::mem::replace(&mut ranks[next as usize], 0) == ABSENT => {
                path.push((next, successors(next)))
            }
            Some(_) => {}
            None => {
                finished.push(*node);
                path.pop();
            }
        }
    }
    finished.reverse();
    finished.iter().zip(0..).for_each(|(&node, rank)| ranks[node as usize] = rank);
    (finished, ranks)
}

impl Order {
    /// Covers what profiling has reached from `start`, within the range. `None` if a loop has two ways in.
    pub fn new(code: &'static Code, range: Range<u32>, start: u32) -> Option<Self> {
        let (feedback, count) = (&Hot::of(code).feedback, code.body.stored.instructions.len());
        let following = |index: u32| {
            let mut targets = successors(code, index);
            targets.retain(|_| !crate::profile::leaves_frame(code.instruction(index)));
            targets.retain(|target| range.contains(target) && feedback.site(*target).is_reached);
            targets
        };
        let (indices, ranks) = reverse_postorder(start, count, &following);
        let (mut predecessors, mut heads) = (vec![Vec::new(); count], Vec::new());
        for (from, to) in indices.iter().flat_map(|&from| following(from).into_iter().map(move |to| (from, to))) {
            predecessors[to as usize].push(from);
            if ranks[to as usize] <= ranks[from as usize] && !heads.contains(&to) {
                heads.push(to);
            }
        }
        let mut order =
            Self { nodes: Vec::new(), ranks: Vec::new(), loop_heads: Vec::new(), peeled: vec![ABSENT; count] };
        for &head in &heads {
            let mut work = predecessors[head as usize].clone();
            work.retain(|&from| ranks[from as usize] >= ranks[head as usize]);
            let mut body = foldhash::HashSet::from_iter([head]);
            while let Some(index) = work.pop() {
                (ranks[index as usize] >= ranks[head as usize]).then_some(())?;
                if body.insert(index) {
                    work.extend(&predecessors[index as usize]);
                }
            }
            let is_plain = |&index: &u32| (index == head || !heads.contains(&index)) && !calls_out(code, index);
            if body.len() <= MOST_PEELED && body.iter().all(is_plain) {
                body.into_iter().for_each(|index| order.peeled[index as usize] = head);
            }
        }
        let following_nodes =
            |node: u32| following(node / 2).into_iter().map(|to| order.node_after(Some(node), to)).collect();
        let (nodes, ranks) = reverse_postorder(order.node_after(None, start), count * 2, &following_nodes);
        Some(Self { nodes, ranks, loop_heads: heads.into_iter().map(|head| head * 2).collect(), ..order })
    }

    /// The node for an instruction, when it is reached from another node or from outside.
    pub fn node_after(&self, from: Option<u32>, index: u32) -> u32 {
        let head = self.peeled[index as usize];
        let is_copy = match from.filter(|from| self.peeled[*from as usize / 2] == head) {
            _ if head == ABSENT => false,
            Some(from) => from % 2 == 1 && index != head,
            None => true,
        };
        index * 2 + u32::from(is_copy)
    }

    pub fn rank(&self, node: u32) -> Option<u32> {
        Some(self.ranks[node as usize]).filter(|&rank| rank != ABSENT)
    }
}

/// Whether an instruction is likely to run other code, which makes all that a loop has learnt useless.
fn calls_out(code: &'static Code, index: u32) -> bool {
    let is_cheap = |callee: &&'static opline_runtime::Function| {
        super::intrinsics::is_intrinsic(callee) || Code::if_prepared(callee).is_some_and(super::inline::is_tiny)
    };
    matches!(code.instruction(index), Instruction::Echo { .. })
        || !Hot::of(code).feedback.site(index).callees.iter().all(is_cheap)
}
