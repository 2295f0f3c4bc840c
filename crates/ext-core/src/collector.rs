//! The cycle collector's functions.

use opline_runtime::{Array, Engine, PhpResult, heap};

/// The heap keeps no caches that could be given back, so nothing is freed.
pub(crate) fn gc_mem_caches() -> i64 {
    0
}

pub(crate) fn gc_collect_cycles(engine: &mut Engine) -> PhpResult<usize> {
    engine.collect_cycles()
}

pub(crate) fn gc_enabled(engine: &Engine) -> bool {
    engine.collector.enabled
}

pub(crate) fn gc_enable(engine: &mut Engine) {
    engine.change_setting(b"zend.enable_gc", "1".into());
}

pub(crate) fn gc_disable(engine: &mut Engine) {
    engine.change_setting(b"zend.enable_gc", "0".into());
}

pub(crate) fn gc_status(engine: &Engine) -> Array {
    let collector = &engine.collector;
    crate::record([
        ("running", collector.running.into()),
        ("protected", false.into()),
        ("full", false.into()),
        ("runs", collector.runs.into()),
        ("collected", collector.collected.into()),
        ("threshold", collector.threshold.into()),
        ("buffer_size", collector.threshold.max(heap::root_count()).next_power_of_two().into()),
        ("roots", heap::root_count().into()),
        ("application_time", collector.started.map_or(0.0, |started| started.elapsed().as_secs_f64()).into()),
        ("collector_time", collector.total_time.as_secs_f64().into()),
        ("destructor_time", collector.destructor_time.as_secs_f64().into()),
        ("free_time", collector.free_time.as_secs_f64().into()),
    ])
}
