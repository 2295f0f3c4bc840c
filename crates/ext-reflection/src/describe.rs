//! What reflectors give as their string form.

mod expression;

use opline_runtime::call::CallTraits;
use opline_runtime::class::visibility_name;
use opline_runtime::{Class, ClassConstant, ClassKind, Constant, Context, Engine, Function, FunctionFlags, Modifiers};
use opline_runtime::{Object, PhpResult, Str, Value, View, text, type_name};

use self::expression::default_value;
use crate::class::instances::has_own_iteration;
use crate::class::members;
use crate::extension;
use crate::parameter::known_default;
use crate::property::{Member, has_default, hooks, modifiers_of};
use crate::routine::Routine;

fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

fn doc_line(annotations: &opline_bytecode::Annotations, indent: &str) -> Vec<u8> {
    annotations.doc_comment.as_ref().map(|comment| text![indent, comment, "\n"]).unwrap_or_default()
}

pub(crate) fn parameter(engine: &mut Engine, function: &'static Function, position: u32) -> Vec<u8> {
    let parameter = &function.signature().parameters[position as usize];
    let (declared, is_required) = (parameter.declared, position < function.required_count);
    let hint = parameter.hint.as_ref().map(|hint| text![hint, " "]).unwrap_or_default();
    let default = match known_default(function, position) {
        _ if is_required || declared.variadic => Vec::new(),
        Some(default) => text![" = ", default_value(engine, default, Context::of(function))],
        None => text![" = <default>"],
    };
    let name = text![when(declared.by_reference, "&"), when(declared.variadic, "..."), "$", declared.name];
    text![
        "Parameter #",
        position,
        if is_required { " [ <required> " } else { " [ <optional> " },
        hint,
        name,
        default,
        " ]"
    ]
}

/// What stands between a routine's angle brackets.
fn origin(routine: &Routine) -> Vec<u8> {
    let function = routine.function;
    let kind = if routine.is_internal() { "internal" } else { "user" };
    let mut out = text![kind, when(function.traits.contains(CallTraits::DEPRECATED), ", deprecated")];
    out.extend(routine.extension().map(|name| text![":", name]).unwrap_or_default());
    if let (Some(class), Some(scope)) = (routine.class, function.scope) {
        let overridden = scope.parent.and_then(|parent| parent.method(&function.name));
        if !scope.is(class) {
            out.extend(text![", inherits ", scope]);
        } else if let Some(owner) =
            overridden.filter(|other| !other.modifiers.contains(Modifiers::PRIVATE)).and_then(|other| other.scope)
        {
            out.extend(text![", overwrites ", owner]);
        }
    }
    out.extend(
        routine
            .prototype()
            .and_then(|prototype| prototype.scope)
            .map(|owner| text![", prototype ", owner])
            .unwrap_or_default(),
    );
    text![out, when(routine.is_constructor(), ", ctor")]
}

pub(crate) fn routine(engine: &mut Engine, routine: &Routine, indent: &str) -> PhpResult<Vec<u8>> {
    let (function, declared) = (routine.function, routine.function.declared);
    let has = |modifier, word| when(function.modifiers.contains(modifier), word);
    let (title, noun) = match function.scope {
        Some(_) => ("Method", text![visibility_name(function.modifiers), " method "]),
        None => ("Function", text!["function "]),
    };
    let mut out = if routine.is_internal() { Vec::new() } else { doc_line(&declared.annotations, indent) };
    out.extend(text![indent, if routine.is_closure() { "Closure" } else { title }, " [ <", origin(routine), "> "]);
    out.extend(text![
        has(Modifiers::ABSTRACT, "abstract "),
        has(Modifiers::FINAL, "final "),
        has(Modifiers::STATIC, "static ")
    ]);
    out.extend(text![noun, when(function.returns_reference(), "&"), function.name, " ] {\n"]);
    if !routine.is_internal() {
        out.extend(text![
            indent,
            "  @@ ",
            function.unit.path,
            " ",
            declared.start_line,
            " - ",
            declared.end_line,
            "\n"
        ]);
    }
    if routine.is_closure() && !routine.is_internal() {
        let statics = &engine.load_body(function.unit, function.id)?.stored.statics;
        let names =
            declared.captures.iter().map(|capture| &capture.name).chain(statics.iter().map(|variable| &variable.name));
        let lines: Vec<_> = names
            .zip(0..)
            .map(|(name, number)| text![indent, "      Variable #", number, " [ $", name, " ]\n"])
            .collect();
        if !lines.is_empty() {
            out.extend(section("Bound Variables", &lines, indent));
        }
    }
    let result = function.signature().return_type.as_ref();
    if !declared.parameters.is_empty() || routine.extension().is_some() || result.is_some() {
        let line = |position| text![indent, "    ", parameter(engine, function, position), "\n"];
        out.extend(section("Parameters", &(0..declared.parameters.len() as u32).map(line).collect::<Vec<_>>(), indent));
    }
    if let Some(result) = result {
        let is_tentative = declared.flags.contains(FunctionFlags::TENTATIVE_RETURN_TYPE);
        out.extend(text![
            indent,
            if is_tentative { "  - Tentative return [ " } else { "  - Return [ " },
            result,
            " ]\n"
        ]);
    }
    Ok(text![out, indent, "}\n"])
}

fn section(title: &str, entries: &[Vec<u8>], indent: &str) -> Vec<u8> {
    let separator = when(title.ends_with("ethods"), "\n").as_bytes();
    text!["\n", indent, "  - ", title, " [", entries.len(), "] {\n", entries.join(separator), indent, "  }\n"]
}

pub(crate) fn property(engine: &mut Engine, member: &Member, indent: &str) -> Vec<u8> {
    let Some(property) = member.declared else {
        return text![indent, "Property [ <dynamic> public $", member.name, " ]\n"];
    };
    let has = |modifier, word| when(modifiers_of(property).contains(modifier), word);
    let mut out = text![doc_line(&property.declared.annotations, indent), indent, "Property [ "];
    out.extend(text![
        has(Modifiers::ABSTRACT, "abstract "),
        has(Modifiers::FINAL, "final "),
        visibility_name(property.modifiers),
        " "
    ]);
    out.extend(text![has(Modifiers::PRIVATE_SET, "private(set) "), has(Modifiers::PROTECTED_SET, "protected(set) ")]);
    out.extend(text![
        has(Modifiers::STATIC, "static "),
        has(Modifiers::READONLY, "readonly "),
        has(Modifiers::VIRTUAL, "virtual ")
    ]);
    out.extend(text![property.hint.as_ref().map(|hint| text![hint, " "]).unwrap_or_default(), "$", property.name]);
    match &property.declared.default {
        Some(default) => out.extend(text![" = ", expression::export(engine, default, property.context())]),
        None => out.extend(when(has_default(property), " = NULL").bytes()),
    }
    if property.has_hooks() {
        let hooks = hooks(Some(property))
            .flat_map(|(name, hook)| text![when(hook.modifiers.contains(Modifiers::FINAL), " final"), " ", name, ";"]);
        out.extend(text![" {", hooks.collect::<Vec<_>>(), " }"]);
    }
    text![out, " ]\n"]
}

fn short_value(engine: &mut Engine, value: &Value) -> PhpResult<Str> {
    match value.view() {
        View::Array(_) => Ok("Array".into()),
        View::Object(_) => Ok("Object".into()),
        _ => engine.to_string(value),
    }
}

pub(crate) fn class_constant(
    engine: &mut Engine,
    constant: &'static ClassConstant,
    indent: &str,
) -> PhpResult<Vec<u8>> {
    let value = engine.class_constant_value(constant)?;
    let kind = constant.hint.as_ref().map_or_else(|| text![type_name(&value)], |hint| text![hint]);
    let modifiers =
        text![when(constant.modifiers.contains(Modifiers::FINAL), "final "), visibility_name(constant.modifiers)];
    let head =
        text![doc_line(&constant.declared.annotations, indent), indent, "Constant [ ", modifiers, " ", kind, " "];
    Ok(text![head, constant.name, " ] { ", short_value(engine, &value)?, " }\n"])
}

fn enum_case(engine: &mut Engine, case: &'static ClassConstant, indent: &str) -> PhpResult<Vec<u8>> {
    let object = engine.class_constant_value(case)?.into_object().ok().filter(|object| object.slot_count() > 1);
    let value = object.map(|object| engine.to_string(&object.slot(1))).transpose()?.map(|value| text![" = ", value]);
    Ok(text![doc_line(&case.declared.annotations, indent), indent, "Case ", case.name, value.unwrap_or_default(), "\n"])
}

pub(crate) fn constant(engine: &mut Engine, constant: &Constant, indent: &str) -> PhpResult<Vec<u8>> {
    let is_builtin = constant.declaration.is_some_and(|(unit, _)| unit.extension().is_some());
    let flags = match (is_builtin && constant.value.as_resource().is_none(), constant.is_silent()) {
        (true, true) => "<persistent> ",
        (true, false) => "<persistent, deprecated> ",
        (false, true) => "",
        (false, false) => "<deprecated> ",
    };
    let value = short_value(engine, &constant.value)?;
    Ok(text![indent, "Constant [ ", flags, type_name(&constant.value), " ", constant.name, " ] { ", value, " }\n"])
}

fn class_heading(class: &Class, is_object: bool) -> Vec<u8> {
    let title = match class.kind {
        _ if is_object => "Object of class",
        ClassKind::Class => "Class",
        ClassKind::Interface => "Interface",
        ClassKind::Trait => "Trait",
        ClassKind::Enum => "Enum",
    };
    let origin = class.unit.extension().map_or_else(|| text!["user"], |name| text!["internal:", name]);
    let has = |modifier, word| when(class.kind == ClassKind::Class && class.modifiers.contains(modifier), word);
    let mut out = text![title, " [ <", origin, "> ", when(has_own_iteration(class), "<iterateable> ")];
    out.extend(text![
        has(Modifiers::ABSTRACT, "abstract "),
        has(Modifiers::FINAL, "final "),
        has(Modifiers::READONLY, "readonly ")
    ]);
    out.extend(text![
        class.keyword(),
        " ",
        class,
        class.parent.map(|parent| text![" extends ", parent]).unwrap_or_default()
    ]);
    if let Some(backing) = class.declared.backing_type {
        out.extend(if backing == opline_runtime::TypeMask::INT { ": int" } else { ": string" }.bytes());
    }
    let first = if class.kind == ClassKind::Interface { " extends " } else { " implements " };
    for (position, interface) in class.interfaces.iter().enumerate() {
        out.extend(text![if position == 0 { first } else { ", " }, interface]);
    }
    text![out, " ] {\n"]
}

pub(crate) fn class(
    engine: &mut Engine,
    class: &'static Class,
    object: Option<&Object>,
    indent: &str,
) -> PhpResult<Vec<u8>> {
    let (declared, inner) = (class.declared, format!("{indent}    "));
    let mut out = text![doc_line(&declared.annotations, indent), indent, class_heading(class, object.is_some())];
    if !class.is_builtin() {
        out.extend(text![indent, "  @@ ", class.unit.path, " ", declared.start_line, "-", declared.end_line, "\n"]);
    }
    let (mut cases, mut constants) = (Vec::new(), Vec::new());
    for constant in class.constants.values() {
        if constant.declared.is_enum_case {
            cases.push(enum_case(engine, constant, &inner)?);
        } else {
            constants.push(class_constant(engine, constant, &inner)?);
        }
    }
    if !cases.is_empty() {
        out.extend(section("Enum cases", &cases, indent));
    }
    out.extend(section("Constants", &constants, indent));
    let mut methods = members::methods(engine, class, None);
    methods.retain(|method| !method.is_closure_invoke());
    for (is_static, properties_title, methods_title) in
        [(true, "Static properties", "Static methods"), (false, "Properties", "Methods")]
    {
        let properties = members::properties(class).filter(|property| property.is_static() == is_static);
        let properties: Vec<_> = properties.map(|found| property(engine, &Member::declared(found), &inner)).collect();
        out.extend(section(properties_title, &properties, indent));
        if object.is_some() && !is_static {
            let names = members::dynamic_names(engine, object).into_iter();
            let lines: Vec<_> =
                names.map(|name| property(engine, &Member { name, class, declared: None }, &inner)).collect();
            out.extend(section("Dynamic properties", &lines, indent));
        }
        let methods = methods.iter().filter(|method| method.function.is_static() == is_static);
        let methods: Vec<_> = methods.map(|method| routine(engine, method, &inner)).collect::<PhpResult<_>>()?;
        out.extend(section(methods_title, &methods, indent));
    }
    Ok(text![out, indent, "}\n"])
}

pub(crate) fn attribute(engine: &mut Engine, attribute: &opline_bytecode::Attribute, context: Context) -> Vec<u8> {
    let mut out = text!["Attribute [ ", attribute.name, " ]"];
    if !attribute.arguments.is_empty() {
        let lines = attribute.arguments.iter().zip(0..).map(|(argument, number)| {
            let name = argument.name.as_ref().map(|name| text![name, " = "]).unwrap_or_default();
            text!["    Argument #", number, " [ ", name, expression::export(engine, &argument.value, context), " ]\n"]
        });
        out.extend(text![" {", section("Arguments", &lines.collect::<Vec<_>>(), ""), "}"]);
    }
    text![out, "\n"]
}

fn setting(engine: &Engine, setting: &opline_runtime::Setting) -> Vec<u8> {
    let modes = [(1, "USER"), (2, "PERDIR"), (4, "SYSTEM")].into_iter().filter(|(bit, _)| setting.access & bit != 0);
    let modes =
        if setting.access == 7 { "ALL".into() } else { modes.map(|(_, mode)| mode).collect::<Vec<_>>().join(",") };
    let (current, first) = (engine.setting(setting.name), engine.startup_setting(setting.name.as_bytes()));
    let default =
        if current == first { Vec::new() } else { text!["      Default = '", first.unwrap_or_default(), "'\n"] };
    text![
        "    Entry [ ",
        setting.name,
        " <",
        modes,
        "> ]\n      Current = '",
        current.unwrap_or_default(),
        "'\n",
        default,
        "    }\n"
    ]
}

pub(crate) fn extension(engine: &mut Engine, name: &str) -> PhpResult<Vec<u8>> {
    let number = engine.extension_names().iter().position(|other| *other == name).unwrap_or(0);
    let version = extension::php_version(engine)?.into_string().unwrap_or_default();
    let mut out = text!["Extension [ <persistent> extension #", number, " ", name, " version ", version, " ] {\n"];
    let mut add = |title: &str, entries: Vec<Vec<u8>>, is_counted: bool| {
        if !entries.is_empty() {
            let count = if is_counted { text![" [", entries.len(), "]"] } else { Vec::new() };
            out.extend(text![
                "\n  - ",
                title,
                count,
                " {\n",
                entries.join(when(title == "Classes", "\n").as_bytes()),
                "  }\n"
            ]);
        }
    };
    add("INI", extension::settings(engine, name).iter().map(|found| setting(engine, found)).collect(), false);
    let constants = extension::constants(engine, name)?;
    add("Constants", constants.iter().map(|found| constant(engine, found, "    ")).collect::<PhpResult<_>>()?, true);
    let functions = extension::functions(engine, name).into_iter().map(|function| Routine::of(function, None));
    add("Functions", functions.map(|found| routine(engine, &found, "    ")).collect::<PhpResult<_>>()?, false);
    let classes = extension::classes(engine, name);
    add("Classes", classes.iter().map(|found| class(engine, found, None, "    ")).collect::<PhpResult<_>>()?, true);
    Ok(text![out, "}\n"])
}
