//! `SplFileInfo`.

use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Class, Engine, Handlers, Object, PhpResult, Str, Thrown, Value, text};

use super::{Entry, call_or_throw, entry, path_name, refuse_null_bytes};
use crate::support::debug_fields;

pub(crate) const SPL_FILE_INFO_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Entry::default())),
    clone: Some(|engine, source, copy| {
        *entry(engine, copy) = entry(engine, source).clone();
        Ok(())
    }),
    is_serializable: false,
    ..Handlers::ORDINARY
};

pub(super) fn without_final_slashes(path: &Str) -> Str {
    path.slice(0..path.iter().rposition(|&byte| byte != b'/').map_or(path.len().min(1), |last| last + 1))
}

pub(super) fn folder_of(path: &Str) -> Str {
    path.slice(0..path.iter().rposition(|&byte| byte == b'/').unwrap_or(0))
}

fn set_name(entry: &mut Entry, name: &Str) {
    let name = without_final_slashes(name);
    (entry.folder, entry.name) = (folder_of(&name), Some(name));
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, filename: &Str) -> PhpResult<()> {
    refuse_null_bytes(engine, filename).map(|()| set_name(entry(engine, this), filename))
}

pub(crate) fn get_path(engine: &mut Engine, this: &Object) -> Str {
    let entry = entry(engine, this);
    entry.listing.as_ref().map_or_else(|| entry.folder.clone(), |listing| listing.folder(&entry.folder))
}

pub(crate) fn get_filename(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    let (name, folder) = (path_name(engine, this)?, get_path(engine, this).len());
    Ok(if (1..name.len()).contains(&folder) { name.slice(folder + 1..name.len()) } else { name })
}

pub(super) fn base_name(name: &Str, suffix: &[u8]) -> Str {
    let name = without_final_slashes(name);
    let base = name.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    Str::new(base.strip_suffix(suffix).filter(|stem| !stem.is_empty()).unwrap_or(base))
}

pub(super) fn extension_of(name: &Str) -> Str {
    let base = base_name(name, b"");
    base.slice(base.iter().rposition(|&byte| byte == b'.').map_or(base.len(), |dot| dot + 1)..base.len())
}

pub(crate) fn get_extension(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    get_filename(engine, this).map(|name| extension_of(&name))
}

pub(crate) fn get_basename(engine: &mut Engine, this: &Object, suffix: &[u8]) -> PhpResult<Str> {
    get_filename(engine, this).map(|name| base_name(&name, suffix))
}

pub(crate) fn get_pathname(engine: &mut Engine, this: &Object) -> Str {
    let entry = entry(engine, this);
    entry.path_name().filter(|_| entry.listing.as_ref().is_none_or(|listing| listing.is_valid())).unwrap_or_default()
}

/// Answers with the function that corresponds to the method: `filesize` for `getSize`, `is_dir` for `isDir`.
pub(crate) fn query_status(engine: &mut Engine, this: &Object, arguments: Arguments) -> PhpResult<Value> {
    let method = String::from_utf8_lossy(&arguments.frame().function().name).to_ascii_lowercase();
    let function =
        method.strip_prefix("get").map_or_else(|| method.replacen("is", "is_", 1), |field| format!("file{field}"));
    let name = path_name(engine, this)?;
    call_or_throw(engine, &function, &mut [name.into()], "RuntimeException")
}

pub(crate) fn get_link_target(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let name = path_name(engine, this)?;
    match engine.capture_warning(|engine| engine.call_builtin_named("readlink", &mut [(&name).into()]))? {
        (target, None) => Ok(target),
        (_, Some(warning)) => {
            let reason = warning.strip_prefix(b"readlink(): ").unwrap_or(&warning);
            Err(engine.throw("RuntimeException", text!["Unable to read link ", name, ", error: ", reason]))
        }
    }
}

pub(crate) fn get_real_path(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let name = entry(engine, this).path_name();
    name.map_or(Ok(Value::FALSE), |name| engine.call_builtin_named("realpath", &mut [name.into()]))
}

fn subclass_argument(engine: &mut Engine, name: &[u8], base: &str, alternative: &str) -> PhpResult<&'static Class> {
    let base_class = engine.builtin_class(base)?;
    engine.find_class(name)?.filter(|class| class.is_a(base_class)).ok_or_else(|| {
        engine.argument_type_error(
            1,
            text!["must be a class name derived from ", base, alternative, ", ", name, " given"],
        )
    })
}

/// An object of the same family, whose constructor has not run.
pub(super) fn new_relative(engine: &mut Engine, this: &Object, class: &'static Class) -> PhpResult<Object> {
    let object = engine.instantiate(class)?;
    let Entry { info_class, file_class, .. } = *entry(engine, this);
    let relative = entry(engine, &object);
    (relative.info_class, relative.file_class) = (info_class, file_class);
    Ok(object)
}

fn new_info(engine: &mut Engine, this: &Object, class: Option<&[u8]>, name: &Str) -> PhpResult<Object> {
    let class = match class {
        Some(name) => subclass_argument(engine, name, "SplFileInfo", " or null")?,
        None => entry(engine, this).info_class.map_or_else(|| engine.builtin_class("SplFileInfo"), Ok)?,
    };
    let info = new_relative(engine, this, class)?;
    match class.magic.construct.filter(|constructor| constructor.scope.is_some_and(|owner| owner.parent.is_some())) {
        Some(constructor) => drop(engine.call_method(&info, constructor, [name.into()])?),
        None => set_name(entry(engine, &info), name),
    }
    Ok(info)
}

fn existing_name(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    if entry(engine, this).listing.as_ref().is_some_and(|listing| !listing.is_valid()) {
        return Err(engine.throw("RuntimeException", "Could not open file"));
    }
    path_name(engine, this)
}

pub(crate) fn get_file_info(engine: &mut Engine, this: &Object, class: Option<&[u8]>) -> PhpResult<Object> {
    let name = existing_name(engine, this)?;
    new_info(engine, this, class, &name)
}

pub(crate) fn get_path_info(engine: &mut Engine, this: &Object, class: Option<&[u8]>) -> PhpResult<Option<Object>> {
    let name = get_pathname(engine, this);
    if name.is_empty() {
        return Ok(None);
    }
    let folder = engine.call_builtin_named("dirname", &mut [name.into()])?.into_string().unwrap_or_default();
    new_info(engine, this, class, &folder).map(Some)
}

pub(crate) fn open_file(
    engine: &mut Engine,
    this: &Object,
    mode: &Str,
    use_include_path: bool,
    context: &Value,
) -> PhpResult<Object> {
    let name = existing_name(engine, this)?;
    let class = entry(engine, this).file_class.map_or_else(|| engine.builtin_class("SplFileObject"), Ok)?;
    let file = new_relative(engine, this, class)?;
    match class.magic.construct.filter(|constructor| !constructor.is_builtin()) {
        Some(constructor) => drop(engine.call_method(&file, constructor, [name.into(), mode.into()])?),
        None => super::object::spl_file_object_construct(engine, &file, &name, mode, use_include_path, context)?,
    }
    Ok(file)
}

pub(crate) fn set_file_class(engine: &mut Engine, this: &Object, class: &[u8]) -> PhpResult<()> {
    entry(engine, this).file_class = Some(subclass_argument(engine, class, "SplFileObject", "")?);
    Ok(())
}

pub(crate) fn set_info_class(engine: &mut Engine, this: &Object, class: &[u8]) -> PhpResult<()> {
    entry(engine, this).info_class = Some(subclass_argument(engine, class, "SplFileInfo", "")?);
    Ok(())
}

pub(crate) fn debug_info(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let Entry { name, listing, file, .. } = entry(engine, this).clone();
    let mut fields = vec![("pathName", Value::FALSE)];
    if listing.as_ref().map_or(name.is_some(), |listing| listing.is_valid()) {
        fields = vec![("pathName", path_name(engine, this)?.into()), ("fileName", get_filename(engine, this)?.into())];
    }
    let mut info = debug_fields(engine, this, "SplFileInfo", &fields);
    listing.iter().for_each(|listing| listing.describe(&mut info));
    file.iter().for_each(|file| file.describe(&mut info));
    Ok(info)
}

pub(crate) fn bad_state_ex(engine: &mut Engine) -> Thrown {
    engine.error("The parent constructor was not called: the object is in an invalid state")
}
