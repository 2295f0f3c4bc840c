//! Stream contexts: options, filed by wrapper.

use opline_runtime::{Array, Engine, Key, PhpResult, Resource, Str, Value, text};

use super::handle::slot_of;
use super::with_stream;

#[derive(Default)]
struct Options {
    by_wrapper: Array,
    notification: Option<Value>,
}

#[derive(Default)]
struct DefaultContext(Option<Resource>);

fn new_context(engine: &mut Engine) -> Resource {
    engine.new_resource("stream-context", Box::new(Options::default()))
}

/// The context that was given, or else the default one.
pub(crate) fn choose_context(engine: &mut Engine, given: Option<&Resource>) -> PhpResult<Resource> {
    match given.cloned().or_else(|| engine.state::<DefaultContext>().0.clone()) {
        Some(context) if context.contents::<Options>(engine).is_some() => Ok(context),
        Some(_) => {
            let function = engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default();
            Err(engine.type_error(text![function, "(): supplied resource is not a valid Stream-Context resource"]))
        }
        None => {
            let context = new_context(engine);
            Ok(engine.state::<DefaultContext>().0.insert(context).clone())
        }
    }
}

fn context_of(engine: &mut Engine, resource: &Resource) -> PhpResult<Resource> {
    if resource.contents::<Options>(engine).is_some() {
        return Ok(resource.clone());
    }
    if slot_of(engine, resource).is_none() {
        return Err(engine.argument_type_error(1, "must be a valid stream/context"));
    }
    with_stream(engine, resource, |engine, stream| {
        Ok(stream.context.get_or_insert_with(|| new_context(engine)).clone())
    })
}

fn set_option(engine: &mut Engine, context: &Resource, wrapper: &Str, name: &Str, value: Value) {
    if let Some(Options { by_wrapper: options, .. }) = context.contents_mut(engine) {
        let mut group = options.get(Key::String(wrapper)).and_then(Value::as_array).cloned().unwrap_or_default();
        group.set(Key::String(name), value);
        options.set(Key::String(wrapper), group);
    }
}

pub(crate) fn stream_context_set_options(engine: &mut Engine, context: &Resource, options: &Array) -> PhpResult<bool> {
    let context = context_of(engine, context)?;
    for (wrapper, group) in options {
        let (Key::String(wrapper), Ok(group)) = (wrapper, group.dereferenced().into_array()) else {
            return Err(engine.value_error(r#"Options should have the form ["wrappername"]["optionname"] = $value"#));
        };
        for (name, value) in &group {
            if let Key::String(name) = name {
                set_option(engine, &context, wrapper, name, value.dereferenced());
            }
        }
    }
    Ok(true)
}

pub(crate) fn stream_context_set_option(
    engine: &mut Engine,
    arguments: opline_runtime::builtin::Arguments,
    context: &Resource,
    wrapper: &Value,
    name: Option<&Str>,
    value: Option<&Value>,
) -> PhpResult<bool> {
    let context = context_of(engine, context)?;
    if name.is_none() && value.is_none() && arguments.count() == 2 {
        engine.deprecate("Calling stream_context_set_option() with 2 arguments is deprecated, use stream_context_set_options() instead")?;
    }
    let when = |kind| format!(" when argument #2 ($wrapper_or_options) is {kind}");
    match (wrapper.as_array(), name, value) {
        (Some(options), None, None) => stream_context_set_options(engine, &context, options),
        (Some(_), Some(_), _) => Err(engine.argument_value_error(3, format!("must be null{}", when("an array")))),
        (Some(_), None, _) => Err(engine.argument_value_error(4, format!("cannot be provided{}", when("an array")))),
        (None, None, _) => Err(engine.argument_value_error(3, format!("cannot be null{}", when("a string")))),
        (None, _, None) => Err(engine.argument_value_error(4, format!("must be provided{}", when("a string")))),
        (None, Some(name), Some(value)) => {
            let wrapper = engine.to_string(wrapper)?;
            set_option(engine, &context, &wrapper, name, value.clone());
            Ok(true)
        }
    }
}

pub(crate) fn stream_context_get_options(engine: &mut Engine, context: &Resource) -> PhpResult<Array> {
    let context = context_of(engine, context)?;
    Ok(context.contents::<Options>(engine).map(|options| options.by_wrapper.clone()).unwrap_or_default())
}

pub fn option(engine: &Engine, context: &Resource, wrapper: &str, name: &str) -> Option<Value> {
    context.contents::<Options>(engine)?.by_wrapper.get_named(wrapper)?.as_array()?.get_named(name).cloned()
}

pub(crate) fn stream_context_set_params(
    engine: &mut Engine,
    context: &Resource,
    parameters: &Array,
) -> PhpResult<bool> {
    let context = context_of(engine, context)?;
    if let Some(callback) = parameters.get_named("notification").map(Value::dereferenced) {
        if let Err(why) = engine.resolve_callable(&callback)? {
            return Err(engine.argument_type_error(1, text!["must be an array with valid callbacks as values, ", why]));
        }
        context
            .contents_mut::<Options>(engine)
            .into_iter()
            .for_each(|options| options.notification = Some(callback.clone()));
    }
    match parameters.get_named("options").map(|options| options.dereferenced().into_array()) {
        Some(Ok(options)) => stream_context_set_options(engine, &context, &options),
        Some(Err(_)) => Err(engine.type_error("Invalid stream/context parameter")),
        None => Ok(true),
    }
}

pub(crate) fn stream_context_get_params(engine: &mut Engine, context: &Resource) -> PhpResult<Array> {
    let (context, mut parameters) = (context_of(engine, context)?, Array::new());
    if let Some(Options { by_wrapper, notification }) = context.contents(engine) {
        notification.iter().for_each(|callback| parameters.set_named("notification", callback.clone()));
        parameters.set_named("options", by_wrapper);
    }
    Ok(parameters)
}

pub(crate) fn stream_context_create(
    engine: &mut Engine,
    options: Option<&Array>,
    parameters: Option<&Array>,
) -> PhpResult<Resource> {
    let context = new_context(engine);
    options.map(|options| stream_context_set_options(engine, &context, options)).transpose()?;
    parameters.map(|parameters| stream_context_set_params(engine, &context, parameters)).transpose()?;
    Ok(context)
}

pub(crate) fn stream_context_get_default(engine: &mut Engine, options: Option<&Array>) -> PhpResult<Resource> {
    stream_context_set_default(engine, options.unwrap_or(&Array::new()))
}

pub(crate) fn stream_context_set_default(engine: &mut Engine, options: &Array) -> PhpResult<Resource> {
    let context = choose_context(engine, None)?;
    stream_context_set_options(engine, &context, options)?;
    Ok(context)
}
