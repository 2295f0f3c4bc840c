//! `RecursiveIteratorIterator`.

use std::rc::Rc;

use opline_runtime::{Edges, Engine, Handlers, Object, ObjectExt, Payload, PhpResult, Str, Value, text};

use super::{Source, not_constructed, tolerate, unwrap_aggregate};
use crate::support::{Steps, has_plain_walk, overrides, state};

const LEAVES_ONLY: i64 = 0;
const SELF_FIRST: i64 = 1;
const CHILD_FIRST: i64 = 2;
const CATCH_GET_CHILD: i64 = 16;

pub(crate) const RECURSIVE_ITERATOR_ITERATOR_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Descent::default())),
    delegate: Some(|engine, this| match descent(engine, this).levels.last() {
        Some((source, _)) => Ok(Some(source.object.clone())),
        None => Err(engine.error(text!["The ", this.class(), " instance wasn't initialized properly"])),
    }),
    iterate: Some(|engine, this, by_reference| {
        if descent(engine, this).levels.is_empty() && has_plain_walk(this) {
            return Err(engine.error("Object is not initialized"));
        }
        if engine.is_instance(this, "RecursiveTreeIterator") {
            Ok(None)
        } else {
            STEPS.walk(engine, this, by_reference)
        }
    }),
    is_cloneable: false,
    ..Handlers::ORDINARY
};

static STEPS: Steps = Steps { rewind, valid, current, key, next };

/// What a level does next.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    Advance,
    CheckValid,
    CheckChildren,
    YieldParent,
    EnterChildren,
}

#[derive(Default)]
pub(super) struct Descent {
    /// From the root down; empty until the constructor has run.
    pub levels: Vec<(Rc<Source>, Stage)>,
    mode: i64,
    pub flags: i64,
    max_depth: Option<usize>,
    is_iterating: bool,
    /// Of a `RecursiveTreeIterator`: the six parts of the prefix, then the postfix.
    pub decorations: [Str; 7],
}

impl Payload for Descent {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.levels.iter().for_each(|(source, _)| source.edges(edges));
    }
}

pub(super) fn descent<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Descent {
    state(engine, this)
}

pub(super) fn innermost(engine: &mut Engine, this: &Object) -> PhpResult<Rc<Source>> {
    descent(engine, this).levels.last().map(|level| level.0.clone()).ok_or_else(|| not_constructed(engine))
}

fn set_stage(engine: &mut Engine, this: &Object, stage: Stage) {
    if let Some(level) = descent(engine, this).levels.last_mut() {
        level.1 = stage;
    }
}

/// Calls a method that does nothing unless a subclass overrides it.
fn notify(engine: &mut Engine, this: &Object, lower_name: &str) -> PhpResult<()> {
    if overrides(this, lower_name) { engine.call_method_named(this, lower_name, []).map(drop) } else { Ok(()) }
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, iterator: &Object, mode: i64, flags: i64) -> PhpResult<()> {
    let root = unwrap_aggregate(engine, iterator)?;
    if !engine.is_instance(&root, "RecursiveIterator") {
        let complaint = "An instance of RecursiveIterator or IteratorAggregate creating it is required";
        return Err(engine.throw("InvalidArgumentException", complaint));
    }
    let levels = vec![(Source::new(engine, &root)?, Stage::CheckValid)];
    let decorations = ["", "| ", "  ", "|-", "\\-", "", ""].map(Str::from);
    *descent(engine, this) = Descent { levels, mode, flags, decorations, ..Descent::default() };
    Ok(())
}

pub(crate) fn rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    innermost(engine, this)?;
    while get_depth(engine, this) > 0 {
        descent(engine, this).levels.pop();
        notify(engine, this, "endchildren")?;
    }
    set_stage(engine, this, Stage::CheckValid);
    innermost(engine, this)?.rewind(engine)?;
    if !std::mem::replace(&mut descent(engine, this).is_iterating, true) {
        notify(engine, this, "beginiteration")?;
    }
    next(engine, this)
}

pub(crate) fn valid(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    innermost(engine, this)?;
    for depth in (0..descent(engine, this).levels.len()).rev() {
        if let Some((source, _)) = descent(engine, this).levels.get(depth).cloned()
            && source.valid(engine)?
        {
            return Ok(true);
        }
    }
    if descent(engine, this).is_iterating {
        notify(engine, this, "enditeration")?;
    }
    descent(engine, this).is_iterating = false;
    Ok(false)
}

pub(crate) fn next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    loop {
        let (depth, descent) = (get_depth(engine, this), descent(engine, this));
        let Some((source, stage)) = descent.levels.last().cloned() else { return Err(not_constructed(engine)) };
        let (mode, catches) = (descent.mode, descent.flags & CATCH_GET_CHILD != 0);
        let may_descend = descent.max_depth.is_none_or(|limit| depth < limit);
        match stage {
            Stage::Advance => {
                let moved = source.next(engine);
                tolerate(engine, catches, moved)?;
                set_stage(engine, this, Stage::CheckValid);
            }
            Stage::CheckValid if source.valid(engine)? => set_stage(engine, this, Stage::CheckChildren),
            Stage::CheckValid if depth == 0 => return Ok(()),
            Stage::CheckValid => {
                drop(source);
                let ended = notify(engine, this, "endchildren");
                tolerate(engine, catches, ended)?;
                let levels = &mut self::descent(engine, this).levels;
                levels.truncate(levels.len().max(2) - 1);
            }
            Stage::CheckChildren => {
                set_stage(engine, this, Stage::Advance);
                let answer = through_hook(engine, this, "callhaschildren", "haschildren");
                let has_children =
                    tolerate(engine, catches, answer)?.is_some_and(|answer| opline_runtime::is_true(&answer));
                if has_children && may_descend {
                    set_stage(engine, this, if mode == SELF_FIRST { Stage::YieldParent } else { Stage::EnterChildren });
                } else if !has_children || mode != LEAVES_ONLY {
                    let told = notify(engine, this, "nextelement");
                    return tolerate(engine, catches, told).map(drop);
                }
            }
            Stage::YieldParent => {
                set_stage(engine, this, if mode == SELF_FIRST { Stage::EnterChildren } else { Stage::Advance });
                return notify(engine, this, "nextelement");
            }
            Stage::EnterChildren => enter_children(engine, this, mode, catches)?,
        }
    }
}

fn through_hook(engine: &mut Engine, this: &Object, hook: &str, method: &str) -> PhpResult<Value> {
    if overrides(this, hook) {
        return engine.call_method_named(this, hook, []);
    }
    let source = innermost(engine, this)?;
    engine.call_method_named(&source.object, method, [])
}

fn enter_children(engine: &mut Engine, this: &Object, mode: i64, catches: bool) -> PhpResult<()> {
    let children = through_hook(engine, this, "callgetchildren", "getchildren");
    let Some(children) = tolerate(engine, catches, children)? else {
        set_stage(engine, this, Stage::Advance);
        return Ok(());
    };
    let Some(children) = children.as_object().filter(|children| engine.is_instance(children, "RecursiveIterator"))
    else {
        let complaint = "Objects returned by RecursiveIterator::getChildren() must implement RecursiveIterator";
        return Err(engine.throw("UnexpectedValueException", complaint));
    };
    set_stage(engine, this, if mode == CHILD_FIRST { Stage::YieldParent } else { Stage::Advance });
    let source = Source::new(engine, children)?;
    descent(engine, this).levels.push((source.clone(), Stage::CheckValid));
    source.rewind(engine)?;
    let told = notify(engine, this, "beginchildren");
    tolerate(engine, catches, told).map(drop)
}

pub(crate) fn key(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    innermost(engine, this)?.key(engine)
}

pub(crate) fn current(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    innermost(engine, this)?.current(engine)
}

pub(crate) fn get_depth(engine: &mut Engine, this: &Object) -> usize {
    descent(engine, this).levels.len().saturating_sub(1)
}

pub(crate) fn get_sub_iterator(engine: &mut Engine, this: &Object, level: Option<i64>) -> PhpResult<Option<Object>> {
    innermost(engine, this)?;
    let level = level.map_or_else(|| get_depth(engine, this), |level| level as usize);
    Ok(descent(engine, this).levels.get(level).map(|level| level.0.object.clone()))
}

pub(crate) fn get_inner_iterator(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    Ok(innermost(engine, this)?.object.clone())
}

pub(crate) fn begin_iteration() {}

pub(crate) fn end_iteration() {}

pub(crate) fn begin_children() {}

pub(crate) fn end_children() {}

pub(crate) fn next_element() {}

pub(crate) fn call_has_children(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let Some((source, _)) = descent(engine, this).levels.last().cloned() else { return Ok(Value::FALSE) };
    engine.call_method_named(&source.object, "hasChildren", [])
}

pub(crate) fn call_get_children(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let source = innermost(engine, this)?;
    engine.call_method_named(&source.object, "getChildren", [])
}

pub(crate) fn set_max_depth(engine: &mut Engine, this: &Object, max_depth: i64) -> PhpResult<()> {
    if max_depth < -1 {
        return Err(engine.argument_value_error(1, "must be greater than or equal to -1"));
    }
    descent(engine, this).max_depth = usize::try_from(max_depth.min(i32::MAX.into())).ok();
    Ok(())
}

pub(crate) fn get_max_depth(engine: &mut Engine, this: &Object) -> Option<usize> {
    descent(engine, this).max_depth
}
