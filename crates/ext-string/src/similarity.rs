//! How alike two strings are.

use opline_runtime::{Engine, PhpResult, Reference};

pub(crate) fn levenshtein(from: &[u8], to: &[u8], insertion: i64, replacement: i64, deletion: i64) -> i64 {
    let mut costs: Vec<i64> = (0..=to.len() as i64).map(|count| count.wrapping_mul(insertion)).collect();
    for old in from {
        let mut diagonal = costs[0];
        let mut left = diagonal.wrapping_add(deletion);
        costs[0] = left;
        for (cost, new) in costs[1..].iter_mut().zip(to) {
            let replaced = diagonal.wrapping_add(if old == new { 0 } else { replacement });
            diagonal = *cost;
            left = replaced.min(diagonal.wrapping_add(deletion)).min(left.wrapping_add(insertion));
            *cost = left;
        }
    }
    costs[to.len()]
}

/// The first of the longest common runs: its start in each string, and its length.
fn longest_common(left: &[u8], right: &[u8]) -> (usize, usize, usize) {
    let mut best = (0, 0, 0);
    for left_start in 0..left.len() {
        for right_start in memchr::memchr_iter(left[left_start], right) {
            let (left, right) = (&left[left_start..], &right[right_start..]);
            if left.get(best.2).is_some() && left.get(best.2) == right.get(best.2) {
                let length = left.iter().zip(right).take_while(|(left, right)| left == right).count();
                if length > best.2 {
                    best = (left_start, right_start, length);
                }
            }
        }
    }
    best
}

pub(crate) fn similar_text(
    engine: &mut Engine,
    left: &[u8],
    right: &[u8],
    percent: Option<&Reference>,
) -> PhpResult<usize> {
    let (mut pending, mut common) = (vec![(left, right)], 0);
    while let Some((left, right)) = pending.pop() {
        if let (left_start, right_start, length @ 1..) = longest_common(left, right) {
            common += length;
            pending.push((&left[..left_start], &right[..right_start]));
            pending.push((&left[left_start + length..], &right[right_start + length..]));
        }
    }
    if let Some(percent) = percent {
        engine.assign_reference(percent, common as f64 * 200.0 / (left.len() + right.len()).max(1) as f64)?;
    }
    Ok(common)
}

pub(crate) fn soundex(string: &[u8]) -> Vec<u8> {
    // By letter. A vowel, H or W separates equal digits.
    const DIGITS: &[u8; 26] = b".123.12..22455.12623.1.2.2";
    let (mut code, mut last) = (Vec::new(), 0);
    for letter in string.iter().filter(|byte| byte.is_ascii_alphabetic()).map(u8::to_ascii_uppercase) {
        let digit = DIGITS[usize::from(letter - b'A')];
        if code.is_empty() {
            code.push(letter);
        } else if digit != last && digit != b'.' {
            code.push(digit);
        }
        last = digit;
    }
    code.resize(4, b'0');
    code
}
