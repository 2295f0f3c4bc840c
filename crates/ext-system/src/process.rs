//! Facts about the process and its script.

use std::ffi::OsStr;
use std::fs::Metadata;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;

use nix::sys::resource::UsageWho;
use nix::unistd::{User, getgid, getuid};
use opline_runtime::{Array, Engine, PhpResult, Str, text};

#[derive(Default)]
struct Title(Str);

pub(crate) fn getrusage(mode: i64) -> Option<Array> {
    let usage =
        nix::sys::resource::getrusage(if mode == 1 { UsageWho::RUSAGE_CHILDREN } else { UsageWho::RUSAGE_SELF })
            .ok()?;
    let usage = usage.as_ref();
    macro_rules! fields {
        ($($first:ident $(.$second:ident)?),*) => {
            crate::record([$((concat!(stringify!($first) $(, ".", stringify!($second))?), usage.$first$(.$second)?.into())),*])
        };
    }
    Some(fields![
        ru_oublock,
        ru_inblock,
        ru_msgsnd,
        ru_msgrcv,
        ru_maxrss,
        ru_ixrss,
        ru_idrss,
        ru_minflt,
        ru_majflt,
        ru_nsignals,
        ru_nvcsw,
        ru_nivcsw,
        ru_nswap,
        ru_utime.tv_usec,
        ru_utime.tv_sec,
        ru_stime.tv_usec,
        ru_stime.tv_sec
    ])
}

pub(crate) fn sys_getloadavg() -> Option<Array> {
    crate::ffi::load_averages().map(Array::from_iter)
}

/// A compiled program's script is its bytecode file.
fn script(engine: &Engine) -> Option<Metadata> {
    let source = || std::fs::metadata(OsStr::from_bytes(engine.included_files.first()?.0)).ok();
    engine.mount.as_ref().map_or_else(source, |mount| std::fs::metadata(&mount.file_name).ok())
}

pub(crate) fn getmyuid(engine: &Engine) -> u32 {
    script(engine).map_or(getuid().as_raw(), |script| script.uid())
}

pub(crate) fn getmygid(engine: &Engine) -> u32 {
    script(engine).map_or(getgid().as_raw(), |script| script.gid())
}

pub(crate) fn getmyinode(engine: &Engine) -> Option<i64> {
    script(engine).map(|script| script.ino() as i64)
}

pub(crate) fn getlastmod(engine: &Engine) -> Option<i64> {
    script(engine).map(|script| script.mtime())
}

pub(crate) fn get_current_user(engine: &Engine) -> String {
    User::from_uid(getmyuid(engine).into()).ok().flatten().map(|user| user.name).unwrap_or_default()
}

pub(crate) fn ftok(engine: &mut Engine, path: &[u8], project: &[u8]) -> PhpResult<i64> {
    opline_ext_file::refuse_null_bytes(engine, 1, path)?;
    let complaint = match (project, std::fs::metadata(OsStr::from_bytes(path))) {
        _ if path.is_empty() => return Err(engine.argument_value_error(1, "must not be empty")),
        (&[project], Ok(file)) => {
            return Ok(
                i32::from_be_bytes([project, file.dev() as u8, (file.ino() >> 8) as u8, file.ino() as u8]).into()
            );
        }
        ([_], Err(error)) => text!["ftok() failed - ", opline_ext_file::describe(&error)],
        _ => "Project identifier is invalid".into(),
    };
    engine.function_warning(complaint).map(|()| -1)
}

pub(crate) fn dl(engine: &mut Engine, name: &[u8]) -> PhpResult<bool> {
    let complaint = match name {
        _ if !engine.setting_is_on("enable_dl") => "Dynamically loaded extensions aren't enabled".into(),
        _ if name.len() >= libc::PATH_MAX as usize => {
            text!["Filename exceeds the maximum allowed length of ", libc::PATH_MAX, " characters"]
        }
        _ if name.contains(&b'/') => "Temporary module name should contain only filename".into(),
        _ => text!["Unable to load dynamic library '", name, "' (Opline cannot load PHP's native extensions)"],
    };
    engine.function_warning(complaint).map(|()| false)
}

/// The system shows the first 15 bytes as the process's name.
pub(crate) fn cli_set_process_title(engine: &mut Engine, title: &Str) -> bool {
    engine.state::<Title>().0 = title.clone();
    std::fs::write("/proc/self/comm", title).is_ok()
}

pub(crate) fn cli_get_process_title(engine: &mut Engine) -> Str {
    engine.state::<Title>().0.clone()
}
