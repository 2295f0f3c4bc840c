//! A quicksort that finishes by insertion. It asks the questions that PHP asks, in the same order, because a comparator
//! may print or contradict itself. Whatever the answers are, it ends and leaves a permutation.

use opline_runtime::PhpResult;

const LONGEST_BY_INSERTION: usize = 16;

/// Whether the first item belongs after the second.
type IsAfter<'a> = dyn FnMut(u32, u32) -> PhpResult<bool> + 'a;

/// The numbers below `count`, in order.
pub(crate) fn permutation(count: usize, is_after: &mut IsAfter<'_>) -> PhpResult<Vec<u32>> {
    let mut items: Vec<u32> = (0..count as u32).collect();
    sort(&mut items, is_after).map(|()| items)
}

fn sort(mut items: &mut [u32], is_after: &mut IsAfter<'_>) -> PhpResult<()> {
    while items.len() > LONGEST_BY_INSERTION {
        let (middle, last) = (items.len() / 2, items.len() - 1);
        if items.len() >= 1024 {
            sort_few(items, &[0, middle / 2, middle, middle + middle / 2, last], is_after)?;
        } else {
            sort_few(items, &[0, middle, last], is_after)?;
        }
        items.swap(1, middle);
        let pivot = partition(items, is_after)? - 1;
        items.swap(1, pivot);
        let (low, rest) = items.split_at_mut(pivot);
        let high = &mut rest[1..];
        // Recursing into the smaller part bounds the depth.
        let (smaller, larger) = if low.len() < high.len() { (low, high) } else { (high, low) };
        sort(smaller, is_after)?;
        items = larger;
    }
    match items.len() {
        0 | 1 => Ok(()),
        2 => exchange(items, 0, 1, is_after).map(drop),
        length @ 3..=5 => sort_few(items, &[0, 1, 2, 3, 4][..length], is_after),
        _ => (1..items.len()).try_for_each(|next| {
            let place = insertion_point(&items[..next], items[next], is_after)?;
            items[place..=next].rotate_right(1);
            Ok(())
        }),
    }
}

/// Splits around the pivot at index 1, and returns where the upper part begins.
fn partition(items: &mut [u32], is_after: &mut IsAfter<'_>) -> PhpResult<usize> {
    let (pivot, mut low, mut high) = (items[1], 2, items.len() - 1);
    while low < high {
        if !is_after(pivot, items[low])? {
            high -= 1;
            while low < high && is_after(items[high], pivot)? {
                high -= 1;
            }
            if low == high {
                break;
            }
            items.swap(low, high);
        }
        low += 1;
    }
    Ok(low)
}

fn exchange(items: &mut [u32], low: usize, high: usize, is_after: &mut IsAfter<'_>) -> PhpResult<bool> {
    let is_reversed = is_after(items[low], items[high])?;
    if is_reversed {
        items.swap(low, high);
    }
    Ok(is_reversed)
}

/// Sorts the items at three or more places.
fn sort_few(items: &mut [u32], places: &[usize], is_after: &mut IsAfter<'_>) -> PhpResult<()> {
    let (first, second, third) = (places[0], places[1], places[2]);
    if !is_after(items[first], items[second])? {
        if exchange(items, second, third, is_after)? {
            exchange(items, first, second, is_after)?;
        }
    } else if is_after(items[third], items[second])? {
        items.swap(first, second);
        exchange(items, second, third, is_after)?;
    } else {
        items.swap(first, third);
    }
    for mut next in 3..places.len() {
        while next > 0 && exchange(items, places[next - 1], places[next], is_after)? {
            next -= 1;
        }
    }
    Ok(())
}

/// Searches from the end: one step at a time in a short run, else two.
fn insertion_point(sorted: &[u32], item: u32, is_after: &mut IsAfter<'_>) -> PhpResult<usize> {
    let mut place = sorted.len();
    while place > 0 && (sorted.len() < 6 || place == sorted.len()) {
        if !is_after(sorted[place - 1], item)? {
            return Ok(place);
        }
        place -= 1;
    }
    while place >= 2 {
        if !is_after(sorted[place - 2], item)? {
            return Ok(place - usize::from(is_after(sorted[place - 1], item)?));
        }
        place -= 2;
    }
    Ok(usize::from(place == 1 && is_after(item, sorted[0])?))
}
