//! Users, groups, terminals and limits.

use nix::unistd::{self, AccessFlags, Gid, Group, Pid, Uid, User};
use opline_ext_file::refuse_null_bytes;
use opline_runtime::{Array, Engine, PhpResult, Value, text};

use crate::{LastError, ffi, noted, record};

const LIMITS: [(&str, i64); 10] = [
    ("core", libc::RLIMIT_CORE as i64),
    ("data", libc::RLIMIT_DATA as i64),
    ("stack", libc::RLIMIT_STACK as i64),
    ("totalmem", libc::RLIMIT_AS as i64),
    ("rss", libc::RLIMIT_RSS as i64),
    ("maxproc", libc::RLIMIT_NPROC as i64),
    ("memlock", libc::RLIMIT_MEMLOCK as i64),
    ("cpu", libc::RLIMIT_CPU as i64),
    ("filesize", libc::RLIMIT_FSIZE as i64),
    ("openfiles", libc::RLIMIT_NOFILE as i64),
];

fn pid(number: i64) -> Pid {
    Pid::from_raw(number as i32)
}

pub(crate) fn posix_kill(engine: &mut Engine, process: i64, signal: i64) -> PhpResult<bool> {
    let process = i32::try_from(process)
        .map_err(|_| engine.argument_value_error(1, text!["must be between ", i32::MIN, " and ", i32::MAX]))?;
    engine.flush_output();
    let is_sent = noted(engine, ffi::kill(process, signal as i32)).is_some();
    crate::pcntl::at_interrupt(engine).map(|()| is_sent)
}

pub(crate) fn posix_getpid() -> u32 {
    std::process::id()
}

pub(crate) fn posix_getppid() -> i64 {
    unistd::getppid().as_raw().into()
}

pub(crate) fn posix_getpgrp() -> i64 {
    unistd::getpgrp().as_raw().into()
}

pub(crate) fn posix_getuid() -> u32 {
    unistd::getuid().as_raw()
}

pub(crate) fn posix_geteuid() -> u32 {
    unistd::geteuid().as_raw()
}

pub(crate) fn posix_getgid() -> u32 {
    unistd::getgid().as_raw()
}

pub(crate) fn posix_getegid() -> u32 {
    unistd::getegid().as_raw()
}

pub(crate) fn posix_setuid(engine: &mut Engine, user: i64) -> bool {
    noted(engine, unistd::setuid(Uid::from_raw(user as u32))).is_some()
}

pub(crate) fn posix_seteuid(engine: &mut Engine, user: i64) -> bool {
    noted(engine, unistd::seteuid(Uid::from_raw(user as u32))).is_some()
}

pub(crate) fn posix_setgid(engine: &mut Engine, group: i64) -> bool {
    noted(engine, unistd::setgid(Gid::from_raw(group as u32))).is_some()
}

pub(crate) fn posix_setegid(engine: &mut Engine, group: i64) -> bool {
    noted(engine, unistd::setegid(Gid::from_raw(group as u32))).is_some()
}

pub(crate) fn posix_setsid(engine: &mut Engine) -> i64 {
    noted(engine, unistd::setsid()).map_or(-1, |session| session.as_raw().into())
}

pub(crate) fn posix_setpgid(engine: &mut Engine, process: i64, group: i64) -> bool {
    noted(engine, unistd::setpgid(pid(process), pid(group))).is_some()
}

pub(crate) fn posix_getpgid(engine: &mut Engine, process: i64) -> Option<i64> {
    noted(engine, unistd::getpgid(Some(pid(process)))).map(|group| group.as_raw().into())
}

pub(crate) fn posix_getsid(engine: &mut Engine, process: i64) -> Option<i64> {
    noted(engine, unistd::getsid(Some(pid(process)))).map(|session| session.as_raw().into())
}

pub(crate) fn posix_getgroups(engine: &mut Engine) -> Option<Array> {
    noted(engine, unistd::getgroups()).map(|groups| groups.into_iter().map(Gid::as_raw).collect())
}

pub(crate) fn posix_getlogin(engine: &mut Engine) -> Option<Vec<u8>> {
    noted(engine, ffi::login_name())
}

fn describe_user(engine: &mut Engine, found: nix::Result<Option<User>>) -> Option<Array> {
    let user = noted(engine, found)??;
    Some(record([
        ("name", user.name.into()),
        ("passwd", user.passwd.as_bytes().into()),
        ("uid", user.uid.as_raw().into()),
        ("gid", user.gid.as_raw().into()),
        ("gecos", user.gecos.as_bytes().into()),
        ("dir", user.dir.as_os_str().as_encoded_bytes().into()),
        ("shell", user.shell.as_os_str().as_encoded_bytes().into()),
    ]))
}

fn describe_group(engine: &mut Engine, found: nix::Result<Option<Group>>) -> Option<Array> {
    let group = noted(engine, found)??;
    let members = group.mem.into_iter().collect::<Array>().into();
    Some(record([
        ("name", group.name.into()),
        ("passwd", group.passwd.as_bytes().into()),
        ("members", members),
        ("gid", group.gid.as_raw().into()),
    ]))
}

pub(crate) fn posix_getpwnam(engine: &mut Engine, name: &[u8]) -> Option<Array> {
    describe_user(engine, User::from_name(&String::from_utf8_lossy(name)))
}

pub(crate) fn posix_getpwuid(engine: &mut Engine, user: i64) -> Option<Array> {
    describe_user(engine, User::from_uid(Uid::from_raw(user as u32)))
}

pub(crate) fn posix_getgrnam(engine: &mut Engine, name: &[u8]) -> Option<Array> {
    describe_group(engine, Group::from_name(&String::from_utf8_lossy(name)))
}

pub(crate) fn posix_getgrgid(engine: &mut Engine, group: i64) -> Option<Array> {
    describe_group(engine, Group::from_gid(Gid::from_raw(group as u32)))
}

pub(crate) fn posix_uname(engine: &mut Engine) -> Option<Array> {
    let system = noted(engine, nix::sys::utsname::uname())?;
    let parts = [
        ("sysname", system.sysname()),
        ("nodename", system.nodename()),
        ("release", system.release()),
        ("version", system.version()),
        ("machine", system.machine()),
        ("domainname", system.domainname()),
    ];
    Some(record(parts.map(|(name, part)| (name, part.as_encoded_bytes().into()))))
}

pub(crate) fn posix_times() -> Array {
    let (ticks, times) = ffi::times();
    record(
        [
            ("ticks", ticks),
            ("utime", times.tms_utime),
            ("stime", times.tms_stime),
            ("cutime", times.tms_cutime),
            ("cstime", times.tms_cstime),
        ]
        .map(|(name, time)| (name, time.into())),
    )
}

pub(crate) fn posix_ctermid() -> &'static str {
    "/dev/tty"
}

/// A stream or a number. `None` follows a warning.
fn descriptor(engine: &mut Engine, file: &Value) -> PhpResult<Option<i32>> {
    let Some(stream) = file.as_resource() else { return Ok(Some(engine.to_int(file)?.try_into().unwrap_or(-1))) };
    let found = opline_ext_file::descriptor_of(engine, stream)?;
    found.map_or_else(
        |kind| engine.function_warning(text!["Could not use stream of type '", kind, "'"]).map(|()| None),
        |number| Ok(Some(number)),
    )
}

pub(crate) fn posix_ttyname(engine: &mut Engine, file: &Value) -> PhpResult<Option<Vec<u8>>> {
    Ok(descriptor(engine, file)?.and_then(|number| noted(engine, ffi::terminal_name(number))))
}

pub(crate) fn posix_isatty(engine: &mut Engine, file: &Value) -> PhpResult<bool> {
    Ok(descriptor(engine, file)?.and_then(|number| noted(engine, ffi::is_terminal(number))).is_some())
}

pub(crate) fn posix_getcwd(engine: &mut Engine) -> Option<Vec<u8>> {
    noted(engine, unistd::getcwd()).map(|path| path.into_os_string().into_encoded_bytes())
}

pub(crate) fn posix_mkfifo(engine: &mut Engine, path: &[u8], mode: i64) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, path)?;
    Ok(noted(engine, unistd::mkfifo(path, nix::sys::stat::Mode::from_bits_truncate(mode as _))).is_some())
}

pub(crate) fn posix_access(engine: &mut Engine, path: &[u8], flags: i64) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, path)?;
    Ok(noted(engine, unistd::access(path, AccessFlags::from_bits_truncate(flags as i32))).is_some())
}

pub(crate) fn posix_getrlimit(engine: &mut Engine, resource: Option<i64>) -> Option<Array> {
    let mut read = |resource| {
        Some(
            noted(engine, ffi::limits(resource))?
                .map(|limit| i64::try_from(limit).map_or("unlimited".into(), Value::from)),
        )
    };
    let mut all = Array::new();
    for (name, resource) in LIMITS.into_iter().filter(|_| resource.is_none()) {
        ["soft ", "hard "]
            .into_iter()
            .zip(read(resource)?)
            .for_each(|(kind, limit)| all.set_named(text![kind, name], limit));
    }
    resource.map_or(Some(all), |resource| read(resource).map(Array::from_iter))
}

pub(crate) fn posix_setrlimit(engine: &mut Engine, resource: i64, soft: i64, hard: i64) -> bool {
    noted(engine, ffi::set_limits(resource, [soft as u64, hard as u64])).is_some()
}

pub(crate) fn posix_sysconf(name: i64) -> i64 {
    ffi::system_value(name as i32)
}

pub(crate) fn posix_get_last_error(engine: &mut Engine) -> i64 {
    engine.state::<LastError>().0.into()
}

pub(crate) fn posix_strerror(code: i64) -> String {
    opline_ext_file::describe(&std::io::Error::from_raw_os_error(code as i32))
}
