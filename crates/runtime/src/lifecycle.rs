//! Safe points and shutdown: where destructors run, cycles are collected and limits are enforced.

use std::any::Any;
use std::time::{Duration, Instant};

use opline_heap::{Interrupts, PausedFrees};

use crate::{Class, ClassConstant, Engine, Function, Modifiers, Object, ObjectExt, PhpResult, Property, Thrown};
use crate::{Unwinding, Value, heap, text};

const FIRST_THRESHOLD: usize = 10_001;
const LARGEST_THRESHOLD: usize = 1 << 23;

#[derive(Default)]
pub struct Collector {
    pub enabled: bool,
    pub running: bool,
    pub runs: usize,
    pub collected: usize,
    pub threshold: usize,
    pub started: Option<Instant>,
    /// All time spent on collections, of which the next two are parts.
    pub total_time: Duration,
    pub destructor_time: Duration,
    /// On what the garbage alone held. The cycles themselves are freed as they are found.
    pub free_time: Duration,
    /// Collects as soon as there is a root, unless the heap is large. For checking the engine.
    is_eager: bool,
    /// After a fatal error, no destructor runs.
    destructors_abandoned: bool,
}

impl Collector {
    pub fn become_eager(&mut self) {
        (self.is_eager, self.threshold) = (true, 1);
        self.set_enabled(self.enabled);
    }

    pub fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        self.started.get_or_insert_with(Instant::now);
        self.threshold = self.threshold.max(if self.is_eager { 1 } else { FIRST_THRESHOLD });
        heap::set_root_threshold(if enabled { self.threshold } else { usize::MAX });
    }
}

impl Engine {
    /// Does whatever the heap has asked for.
    #[cold]
    pub fn handle_interrupts(&mut self) -> PhpResult<()> {
        let interrupts = heap::take_interrupts();
        self.finish_paused_frees()?;
        self.enforce_time_limit()?;
        self.extensions.iter().filter_map(|extension| extension.at_interrupt).try_for_each(|react| react(self))?;
        if interrupts.contains(Interrupts::COLLECT) && heap::root_count() >= self.collector.threshold {
            self.collect_cycles()?;
        }
        if interrupts.contains(Interrupts::MEMORY) && !heap::can_allocate(0) {
            if self.collector.enabled {
                self.collect_cycles()?;
            }
            if !heap::can_allocate(heap::memory_limit() / 64) {
                return Err(self.memory_exhausted(4096));
            }
        }
        Ok(())
    }

    #[cold]
    pub fn memory_exhausted(&mut self, wanted: usize) -> Thrown {
        let limit = heap::memory_limit();
        // Reporting and shutdown functions need memory too.
        heap::set_memory_limit(heap::memory_used().saturating_add(limit));
        self.output.buffers.clear();
        if limit == usize::MAX {
            return self.fatal(text!["Out of memory (tried to allocate ", wanted, " bytes)"]);
        }
        self.fatal(text!["Allowed memory size of ", limit, " bytes exhausted (tried to allocate ", wanted, " bytes)"])
    }

    /// Runs the destructors that freeing has paused at.
    #[inline(always)]
    pub fn finish_paused_frees(&mut self) -> PhpResult<()> {
        if heap::has_paused_frees() { self.run_paused_destructors() } else { Ok(()) }
    }

    #[inline(never)]
    fn run_paused_destructors(&mut self) -> PhpResult<()> {
        let mut frees = PausedFrees::default();
        let mut result = Ok(());
        while let Some(object) = frees.next_destructor() {
            result = self.destruct(&object).and(result);
        }
        result
    }

    /// Runs an object's destructor, once. An exception that is on its way is set aside meanwhile, and becomes the
    /// previous one of any that the destructor throws.
    pub fn destruct(&mut self, object: &Object) -> PhpResult<()> {
        let needed = object.needs_destructor();
        object.set_needs_destructor(false);
        if !needed || self.collector.destructors_abandoned {
            return Ok(());
        }
        let outer = self.unwinding.take();
        let result = match object.class().handlers.destroy {
            Some(destroy) => destroy(self, object),
            None => self.call_destructor(object),
        };
        match (&self.unwinding, outer) {
            (None, outer) => self.unwinding = outer,
            (Some(Unwinding::Exception(new)), Some(Unwinding::Exception(previous))) => {
                crate::errors::chain_exceptions(new, previous);
            }
            _ => {}
        }
        result
    }

    fn call_destructor(&mut self, object: &Object) -> PhpResult<()> {
        let class = object.class();
        let Some(destructor) = class.magic.destruct else { return Ok(()) };
        let scope = self.scope();
        if !destructor.is_callable_from(scope) {
            let visibility = if destructor.modifiers.contains(Modifiers::PRIVATE) { "private " } else { "protected " };
            let call =
                text!["Call to ", visibility, class.name, "::__destruct() from ", crate::class::describe_scope(scope)];
            return if self.frame.is_some() {
                Err(self.error(call))
            } else {
                self.warn(text![call, " during shutdown ignored"])
            };
        }
        self.call_method(object, destructor, []).map(drop)
    }

    pub fn abandon_destructors(&mut self) {
        self.collector.destructors_abandoned = true;
        (1..=heap::object_id_limit()).filter_map(heap::live_object).for_each(|object| {
            object.set_needs_destructor(false);
            Value::from(object).unpin();
        });
    }

    /// Returns how many arrays and objects were freed.
    pub fn collect_cycles(&mut self) -> PhpResult<usize> {
        self.finish_paused_frees()?;
        if self.collector.running || heap::root_count() == 0 {
            return Ok(0);
        }
        self.collector.running = true;
        let (mut freed, mut result, started) = (0, Ok(()), Instant::now());
        // What had destructors is freed by a second pass, unless they have revived it.
        for pass in [heap::find_destructors, heap::collect_cycles] {
            let mut collection = pass(self);
            self.collector.runs += 1;
            freed += collection.freed;
            // Waiting for as many roots as there were survivors keeps the wasted work linear.
            self.collector.threshold = match self.collector.is_eager {
                true if collection.survivors < 1000 => 1,
                _ => collection.survivors.clamp(FIRST_THRESHOLD, LARGEST_THRESHOLD),
            };
            let found = Instant::now();
            let again = !collection.destructors.is_empty();
            result = self.finish_paused_frees().and(result);
            self.collector.free_time += found.elapsed();
            let released = Instant::now();
            // PHP goes through its roots in order, and there an object becomes one as soon as its constructor returns.
            collection
                .destructors
                .sort_by_key(|object| object.class().magic.construct.map_or(u32::MAX, |_| object.id()));
            // One destructor may free the next object, so these are not held meanwhile.
            let doomed: Vec<_> = collection.destructors.iter().map(Object::downgrade).collect();
            drop(collection);
            for object in doomed.iter().filter_map(heap::Weak::upgrade) {
                result = (self.executor.destruct_apart)(self, &object).and(result);
                freed += usize::from(object.reference_count() == 1);
                drop(object);
                result = self.finish_paused_frees().and(result);
            }
            self.collector.destructor_time += released.elapsed();
            result = self.finish_paused_frees().and(result);
            if !again {
                break;
            }
        }
        self.collector.running = false;
        self.collector.collected += freed;
        self.collector.total_time += started.elapsed();
        self.collector.set_enabled(self.collector.enabled);
        result.map(|()| freed)
    }

    /// Ends the program as PHP does, given how its script ended, and returns the exit status.
    pub fn shut_down(&mut self, script: PhpResult<()>) -> i32 {
        self.frame = None;
        self.report_uncaught(script);
        self.call_shutdown_functions();
        if self.destroy_objects().is_none() {
            self.abandon_destructors();
        }
        let ended = self.end_all_buffers().and_then(|()| self.announce_output());
        self.report_uncaught(ended);
        self.output.buffers.clear();
        for shut_down in self.extensions.iter().filter_map(|extension| extension.shut_down) {
            shut_down(self);
        }
        self.flush_output();
        self.exit_status
    }

    fn call_shutdown_functions(&mut self) {
        let mut next = 0;
        while let Some((callee, mut arguments)) = self.shutdown_functions.get(next).cloned() {
            next += 1;
            let result = self.call_with(&callee, &mut arguments).map(drop);
            if !self.report_uncaught(result) {
                return;
            }
        }
    }

    /// Ends one step of the shutdown. `None` if an exit or an error that nothing handled stops the rest.
    fn settle(&mut self, step: PhpResult<()>) -> Option<()> {
        let result = step.and_then(|()| self.finish_paused_frees());
        self.report_uncaught(result).then_some(())
    }

    /// First the globals that alone hold an object, last to first; then every other object, in order of id.
    fn destroy_objects(&mut self) -> Option<()> {
        self.settle(Ok(()))?;
        let objects = || (1..=heap::object_id_limit()).filter_map(heap::live_object);
        let needs_destructor = |object: Object| (object.needs_destructor(), Value::from(object).unpin()).0;
        if !objects().any(needs_destructor) {
            return Some(());
        }
        let mut released = true;
        while std::mem::take(&mut released) {
            for name in self.globals.names().rev().cloned().collect::<Vec<_>>() {
                let global = self.globals.get(&name).and_then(|value| value.into_object().ok());
                if global.is_some_and(|object| object.reference_count() == 2) {
                    self.globals.replace(&name, Value::UNDEFINED);
                    self.settle(Ok(()))?;
                    released = true;
                }
            }
        }
        let mut id = 0;
        while id < heap::object_id_limit() {
            id += 1;
            if let Some(object) = heap::live_object(id) {
                let result = self.destruct(&object);
                self.settle(result)?;
            }
        }
        self.settle(Ok(()))
    }
}

/// Empties the cells of something in the engine's arena.
pub(crate) fn release_values_of(kept: &dyn Any) {
    if let Some(function) = kept.downcast_ref::<Function>() {
        function.statics.take();
    } else if let Some(property) = kept.downcast_ref::<Property>() {
        property.static_value.set(Value::UNDEFINED);
    } else if let Some(constant) = kept.downcast_ref::<ClassConstant>() {
        constant.value.set(Value::UNDEFINED);
    } else if let Some(cell) = kept.downcast_ref::<crate::ValueCell>() {
        cell.set(Value::UNDEFINED);
    } else if let Some(class) = kept.downcast_ref::<Class>() {
        class.defaults.take();
        class.members.get().inspect(|members| drop(members.cases_by_value.set(Value::UNDEFINED)));
    }
}
