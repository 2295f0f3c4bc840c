//! The system's log.

use opline_runtime::Engine;

use crate::ffi;

#[derive(Default)]
struct IsOpen(bool);

pub(crate) fn openlog(engine: &mut Engine, prefix: &[u8], flags: i64, facility: i64) -> bool {
    ffi::open_log(prefix, flags as i32, facility as i32);
    engine.state::<IsOpen>().0 = true;
    true
}

pub(crate) fn closelog(engine: &mut Engine) -> bool {
    ffi::close_log();
    engine.state::<IsOpen>().0 = false;
    true
}

/// Each line is an entry of its own, with control characters spelt out.
pub(crate) fn syslog(engine: &mut Engine, priority: i64, message: &[u8]) -> bool {
    if !engine.state::<IsOpen>().0 {
        let name = engine.setting("syslog.ident").unwrap_or_default();
        openlog(engine, &name, 0, libc::LOG_USER.into());
    }
    engine.flush_output();
    for line in message.split(|&byte| byte == b'\n') {
        let spelt = |&byte: &u8| if byte.is_ascii_control() { format!("\\x{byte:02x}").into() } else { vec![byte] };
        ffi::write_log(priority as i32, &line.iter().flat_map(spelt).collect::<Vec<u8>>());
    }
    true
}
