//! Filters that a program defines as a class.

use opline_runtime::access::Lookup;
use opline_runtime::{Engine, NameMap, Object, ObjectExt, PhpResult, Reference, Str, Value, text};

use super::bucket::Brigade;
use super::{Filter, Flush, Verdict, built_in};
use crate::including::warn;
use crate::stream::Stream;

const FEED_ME: i64 = 1;
const PASS_ON: i64 = 2;

/// Class names, by the name of their filter.
#[derive(Default)]
struct Registered(NameMap<Str>);

struct UserFilter(Object);

pub(super) fn class_for(engine: &mut Engine, name: &[u8]) -> Option<Str> {
    engine.state::<Registered>().0.get(name).cloned()
}

pub(super) fn names(engine: &mut Engine) -> Vec<Str> {
    engine.state::<Registered>().0.keys().cloned().collect()
}

pub(crate) fn stream_filter_register(engine: &mut Engine, name: &Str, class: &Str) -> PhpResult<bool> {
    if name.is_empty() || class.is_empty() {
        return Err(engine.argument_value_error(if name.is_empty() { 1 } else { 2 }, "must be a non-empty string"));
    }
    let is_free = class_for(engine, name).is_none() && !built_in::NAMES.iter().any(|known| *known.as_bytes() == **name);
    Ok(is_free && engine.state::<Registered>().0.insert(name.clone(), class.clone()).is_none())
}

impl UserFilter {
    fn set(&self, engine: &mut Engine, name: &str, value: Value) -> PhpResult<()> {
        engine.write_property(&self.0, &name.into(), Some(self.0.class()), value).map(drop)
    }

    fn call_if_defined(&self, engine: &mut Engine, method: &str) -> PhpResult<Value> {
        let method = self.0.class().method(method.as_bytes());
        method.map_or(Ok(Value::NULL), |method| engine.call_method(&self.0, method, []))
    }
}

pub(super) fn create(
    engine: &mut Engine,
    name: &Str,
    class: &Str,
    parameters: Option<&Value>,
) -> PhpResult<Option<Box<dyn Filter>>> {
    let Some(found) = engine.find_class(class)? else {
        return warn(
            engine,
            text!["User-filter \"", name, "\" requires class \"", class, "\", but that class is not defined"],
        )
        .map(|()| None);
    };
    let filter = UserFilter(engine.instantiate(found)?);
    filter.set(engine, "filtername", name.into())?;
    parameters.map(|parameters| filter.set(engine, "params", parameters.clone())).transpose()?;
    let is_refused = filter.call_if_defined(engine, "oncreate")?.as_bool() == Some(false);
    Ok((!is_refused).then(|| Box::new(filter) as _))
}

impl Filter for UserFilter {
    fn run(
        &mut self,
        engine: &mut Engine,
        stream: &mut Stream,
        input: Vec<Str>,
        flush: Flush,
        consumed: Option<&mut usize>,
    ) -> PhpResult<Verdict> {
        let class = self.0.class();
        let has_stream_property = matches!(class.lookup_property(b"stream", Some(class)), Lookup::Declared(_));
        let [input, output] = [input, Vec::new()].map(|buckets| Brigade::resource(engine, buckets));
        let count = Reference::new(consumed.is_some().then_some(0i64).into());
        let is_by_reference = class.method(b"filter").is_some_and(|method| method.takes_reference(2));
        let third = if is_by_reference { (&count).into() } else { count.get() };
        let result = stream.while_released(engine, |engine, resource| {
            if has_stream_property {
                self.set(engine, "stream", resource.into())?;
            }
            let arguments = [(&input).into(), (&output).into(), third, (flush == Flush::Close).into()];
            let result = engine.call_method_named(&self.0, "filter", arguments);
            // The property would keep the stream alive.
            if let Lookup::Declared(property) = class.lookup_property(b"stream", Some(class)) {
                property.slot.map(|slot| self.0.replace_slot(slot, Value::NULL));
            }
            engine.to_int(&result?)
        })?;
        if let Some(consumed) = consumed {
            *consumed = engine.to_int(&count.get())?.max(0) as usize;
        }
        if !Brigade::drain(engine, &input).is_empty() {
            warn(engine, "Unprocessed filter buckets remaining on input brigade")?;
        }
        Ok(match result {
            PASS_ON => Verdict::Pass(Brigade::drain(engine, &output)),
            FEED_ME => Verdict::Hold,
            _ => Verdict::Fail,
        })
    }

    fn close(&mut self, engine: &mut Engine) -> PhpResult<()> {
        self.call_if_defined(engine, "onclose").map(drop)
    }
}

pub(crate) fn php_user_filter_filter(_input: &Value, _output: &Value, _consumed: &Value, _closing: bool) -> i64 {
    0
}

pub(crate) fn php_user_filter_on_create() -> bool {
    true
}

pub(crate) fn php_user_filter_on_close() {}
