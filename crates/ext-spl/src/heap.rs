//! `SplHeap` and `SplPriorityQueue`. Elements that compare equal come out in the order that PHP gives them.

use std::cmp::Ordering;

use opline_runtime::operators::ordering_to_int;
use opline_runtime::{Array, Class, Edges, Engine, Function, Handlers, Object, ObjectExt, Payload, PhpResult, Value};
use opline_runtime::{Thrown, text};

use crate::support::{Steps, array_at, debug_fields, record, restore_properties, state};

const EXTRACT_DATA: i64 = 1;
const EXTRACT_PRIORITY: i64 = 2;

pub(crate) const SPL_HEAP_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| create(engine, class, Order::LargestFirst, 0)),
    clone: Some(|engine, source, copy| {
        *heap(engine, copy) = Heap { is_changing: false, ..heap(engine, source).clone() };
        Ok(())
    }),
    iterate: Some(|engine, this, by_reference| STEPS.walk(engine, this, by_reference)),
    ..Handlers::ORDINARY
};
pub(crate) const SPL_MIN_HEAP_HANDLERS: Handlers =
    Handlers { create: Some(|engine, class| create(engine, class, Order::SmallestFirst, 0)), ..SPL_HEAP_HANDLERS };
pub(crate) const SPL_PRIORITY_QUEUE_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| create(engine, class, Order::LargestFirst, EXTRACT_DATA)),
    ..SPL_HEAP_HANDLERS
};

static STEPS: Steps = Steps {
    rewind: |_, _| Ok(()),
    valid: |engine, this| Ok(valid(engine, this)),
    current: |engine, this| check_usable(engine, this, false).map(|()| current(engine, this).into()),
    key: |engine, this| Ok(key(engine, this).into()),
    next,
};

#[derive(Clone, Copy)]
enum Order {
    LargestFirst,
    SmallestFirst,
    Method(&'static Function),
}

#[derive(Clone)]
struct Heap {
    /// What is compared: a heap's values, or a queue's priorities.
    ranks: Vec<Value>,
    /// A queue's values, beside their priorities.
    data: Vec<Value>,
    order: Order,
    /// What a queue gives out; zero for a heap.
    flags: i64,
    is_corrupted: bool,
    is_changing: bool,
}

impl Payload for Heap {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.ranks.iter().chain(&self.data).for_each(|value| edges.value(value));
    }
}

impl Heap {
    fn swap(&mut self, first: usize, second: usize) {
        self.ranks.swap(first, second);
        if self.flags != 0 {
            self.data.swap(first, second);
        }
    }

    fn element(&self, index: usize, flags: i64) -> Option<Value> {
        let rank = self.ranks.get(index)?;
        Some(match flags {
            0 | EXTRACT_PRIORITY => rank.clone(),
            EXTRACT_DATA => self.data[index].clone(),
            _ => record([("data", self.data[index].clone()), ("priority", rank.clone())]).into(),
        })
    }

    fn listed(&self) -> Array {
        let flags = if self.flags == 0 { 0 } else { EXTRACT_DATA | EXTRACT_PRIORITY };
        (0..self.ranks.len()).map(|index| self.element(index, flags)).collect()
    }
}

fn create(engine: &mut Engine, class: &'static Class, order: Order, flags: i64) -> PhpResult<Object> {
    let order = class.method(b"compare").filter(|method| !method.is_builtin()).map_or(order, Order::Method);
    let heap = Heap { ranks: Vec::new(), data: Vec::new(), order, flags, is_corrupted: false, is_changing: false };
    engine.allocate_object_with(class, heap)
}

fn heap<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Heap {
    state(engine, this)
}

/// A heap that is being changed. Its length cannot change meanwhile.
struct Sifting<'a> {
    engine: &'a mut Engine,
    this: &'a Object,
}

impl Sifting<'_> {
    /// `Greater` if the first belongs nearer the top.
    fn compare(&mut self, first: usize, second: usize) -> PhpResult<Ordering> {
        let heap = heap(self.engine, self.this);
        let (left, right, order) = (&heap.ranks[first], &heap.ranks[second], heap.order);
        let (left, right) = if matches!(order, Order::SmallestFirst) { (right, left) } else { (left, right) };
        if let Order::Method(method) = order {
            let arguments = [left.clone(), right.clone()];
            let result = self.engine.call_method(self.this, method, arguments)?;
            return Ok(self.engine.to_int(&result)?.cmp(&0));
        }
        if let (Some(left), Some(right)) = (left.as_int(), right.as_int()) {
            return Ok(left.cmp(&right));
        }
        let (left, right) = (left.clone(), right.clone());
        self.engine.compare(&left, &right)
    }

    fn raise(&mut self, mut index: usize) -> PhpResult<()> {
        while index > 0 && self.compare((index - 1) / 2, index)?.is_lt() {
            heap(self.engine, self.this).swap((index - 1) / 2, index);
            index = (index - 1) / 2;
        }
        Ok(())
    }

    /// Sinks the top element. `length` is how many there are.
    fn sink(&mut self, length: usize) -> PhpResult<()> {
        let mut index = 0;
        while index < length / 2 {
            let left = index * 2 + 1;
            // PHP compares a lone child with the sinking element, which its array still holds in the next cell.
            let right = if left + 1 < length { left + 1 } else { index };
            let child = if self.compare(right, left)?.is_gt() { right } else { left };
            if self.compare(index, child)?.is_ge() || child == index {
                break;
            }
            heap(self.engine, self.this).swap(index, child);
            index = child;
        }
        Ok(())
    }
}

fn sift(engine: &mut Engine, this: &Object, step: impl FnOnce(&mut Sifting<'_>) -> PhpResult<()>) -> PhpResult<()> {
    heap(engine, this).is_changing = true;
    let outcome = step(&mut Sifting { engine, this });
    let heap = heap(engine, this);
    heap.is_changing = false;
    heap.is_corrupted |= outcome.is_err();
    outcome
}

fn check_usable(engine: &mut Engine, this: &Object, is_change: bool) -> PhpResult<()> {
    let heap = heap(engine, this);
    if heap.is_corrupted {
        Err(engine.throw("RuntimeException", "Heap is corrupted, heap properties are no longer ensured."))
    } else if is_change && heap.is_changing {
        Err(engine.throw("RuntimeException", "Heap cannot be changed when it is already being modified."))
    } else {
        Ok(())
    }
}

fn add(engine: &mut Engine, this: &Object, rank: &Value, data: Option<&Value>) -> PhpResult<bool> {
    check_usable(engine, this, true)?;
    let ranks = &heap(engine, this).ranks;
    let index = ranks.len();
    if index == ranks.capacity() {
        engine.reserve_memory(index * 2 * size_of::<Value>())?;
    }
    let heap = heap(engine, this);
    heap.ranks.push(rank.clone());
    heap.data.extend(data.cloned());
    sift(engine, this, |sifting| sifting.raise(index)).map(|()| true)
}

fn remove_top(engine: &mut Engine, this: &Object) -> PhpResult<Option<Value>> {
    check_usable(engine, this, true)?;
    let heap = heap(engine, this);
    let Some(top) = heap.element(0, heap.flags) else { return Ok(None) };
    let length = heap.ranks.len() - 1;
    heap.swap(0, length);
    drop((heap.ranks.pop(), heap.data.pop()));
    sift(engine, this, |sifting| sifting.sink(length)).map(|()| Some(top))
}

pub(crate) fn spl_heap_insert(engine: &mut Engine, this: &Object, value: &Value) -> PhpResult<bool> {
    add(engine, this, value, None)
}

pub(crate) fn spl_priority_queue_insert(
    engine: &mut Engine,
    this: &Object,
    value: &Value,
    priority: &Value,
) -> PhpResult<bool> {
    add(engine, this, priority, Some(value))
}

pub(crate) fn extract(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    remove_top(engine, this)?.ok_or_else(|| engine.throw("RuntimeException", "Can't extract from an empty heap"))
}

pub(crate) fn top(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    check_usable(engine, this, false)?;
    current(engine, this).ok_or_else(|| engine.throw("RuntimeException", "Can't peek at an empty heap"))
}

pub(crate) fn count(engine: &mut Engine, this: &Object) -> usize {
    heap(engine, this).ranks.len()
}

pub(crate) fn is_empty(engine: &mut Engine, this: &Object) -> bool {
    count(engine, this) == 0
}

pub(crate) fn rewind() {}

pub(crate) fn current(engine: &mut Engine, this: &Object) -> Option<Value> {
    let heap = heap(engine, this);
    heap.element(0, heap.flags)
}

pub(crate) fn key(engine: &mut Engine, this: &Object) -> i64 {
    count(engine, this) as i64 - 1
}

pub(crate) fn next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    remove_top(engine, this).map(drop)
}

pub(crate) fn valid(engine: &mut Engine, this: &Object) -> bool {
    !is_empty(engine, this)
}

pub(crate) fn recover_from_corruption(engine: &mut Engine, this: &Object) -> bool {
    heap(engine, this).is_corrupted = false;
    true
}

pub(crate) fn is_corrupted(engine: &mut Engine, this: &Object) -> bool {
    heap(engine, this).is_corrupted
}

pub(crate) fn compare(engine: &mut Engine, left: &Value, right: &Value) -> PhpResult<i64> {
    engine.compare(left, right).map(ordering_to_int)
}

pub(crate) fn spl_min_heap_compare(engine: &mut Engine, left: &Value, right: &Value) -> PhpResult<i64> {
    compare(engine, right, left)
}

pub(crate) fn set_extract_flags(engine: &mut Engine, this: &Object, flags: i64) -> PhpResult<i64> {
    let flags = flags & (EXTRACT_DATA | EXTRACT_PRIORITY);
    if flags == 0 {
        return Err(engine.throw("RuntimeException", "Must specify at least one extract flag"));
    }
    heap(engine, this).flags = flags;
    Ok(flags)
}

pub(crate) fn get_extract_flags(engine: &mut Engine, this: &Object) -> i64 {
    heap(engine, this).flags
}

pub(crate) fn debug_info(engine: &mut Engine, this: &Object) -> Array {
    let heap = heap(engine, this);
    let owner = if heap.flags == 0 { "SplHeap" } else { "SplPriorityQueue" };
    let fields =
        [("flags", heap.flags.into()), ("isCorrupted", heap.is_corrupted.into()), ("heap", heap.listed().into())];
    debug_fields(engine, this, owner, &fields)
}

pub(crate) fn serialize(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    check_usable(engine, this, false)?;
    let (properties, heap) = (engine.stored_properties(this), heap(engine, this));
    if heap.is_changing {
        return Err(engine.throw("RuntimeException", "Cannot serialize heap while it is being modified."));
    }
    Ok([properties, record([("flags", heap.flags.into()), ("heap_elements", heap.listed().into())])]
        .into_iter()
        .collect())
}

fn invalid_data(engine: &mut Engine, this: &Object) -> Thrown {
    engine.throw("Exception", text!["Invalid serialization data for ", this.class(), " object"])
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, data: &Array) -> PhpResult<()> {
    check_usable(engine, this, true)?;
    let is_queue = heap(engine, this).flags != 0;
    let parts = array_at(data, 0).zip(array_at(data, 1)).filter(|_| data.len() == 2).and_then(|(properties, saved)| {
        let flags = saved.get_named("flags")?.as_int()?;
        let flags = if is_queue { Some(flags & 3).filter(|&flags| flags != 0)? } else { (flags == 0).then_some(0)? };
        Some((properties, flags, saved.get_named("heap_elements")?.as_array()?.clone()))
    });
    let (properties, flags, elements) = parts.ok_or_else(|| invalid_data(engine, this))?;
    restore_properties(engine, this, &properties)?;
    heap(engine, this).flags = flags;
    for element in elements.values().map(Value::dereferenced) {
        let field = |name| Some(element.as_array()?.get_named(name)?.dereferenced());
        match field("priority").zip(field("data")) {
            _ if !is_queue => add(engine, this, &element, None)?,
            Some((priority, data)) => add(engine, this, &priority, Some(&data))?,
            None => return Err(invalid_data(engine, this)),
        };
    }
    Ok(())
}
