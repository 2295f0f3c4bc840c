//! Forking, waiting and signals.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::sync::atomic::Ordering;

use nix::sys::signal::{SigSet, SigmaskHow, Signal};
use opline_runtime::{Array, Engine, PhpResult, Reference, Value, text, value_name};

use crate::ffi::{self, HIGHEST_SIGNAL, PENDING};
use crate::{noted, record};

#[derive(Default)]
struct Signals {
    handlers: BTreeMap<usize, Value>,
    is_async: bool,
    is_dispatching: bool,
}

pub(crate) fn at_interrupt(engine: &mut Engine) -> PhpResult<()> {
    let is_due = PENDING.iter().any(|count| count.load(Ordering::Relaxed) > 0) && engine.state::<Signals>().is_async;
    if is_due { pcntl_signal_dispatch(engine).map(drop) } else { Ok(()) }
}

pub(crate) fn pcntl_signal_dispatch(engine: &mut Engine) -> PhpResult<bool> {
    if std::mem::replace(&mut engine.state::<Signals>().is_dispatching, true) {
        return Ok(true);
    }
    let mut arrived = PENDING
        .iter()
        .enumerate()
        .flat_map(|(number, count)| std::iter::repeat_n(number, count.swap(0, Ordering::Relaxed) as usize));
    let result = arrived.try_for_each(|number| {
        let Some(handler) =
            engine.state::<Signals>().handlers.get(&number).filter(|handler| handler.as_int().is_none()).cloned()
        else {
            return Ok(());
        };
        let (handler, facts) =
            (engine.require_callable(&handler)?, record([("signo", number.into()), ("errno", 0i64.into())]));
        engine.call(&handler, [number.into(), facts.into()]).map(drop)
    });
    engine.state::<Signals>().is_dispatching = false;
    result.map(|()| true)
}

fn signal_number(engine: &mut Engine, signal: i64) -> PhpResult<usize> {
    match signal {
        ..1 => Err(engine.argument_value_error(1, "must be greater than or equal to 1")),
        _ if signal as usize > HIGHEST_SIGNAL => {
            Err(engine.argument_value_error(1, text!["must be less than or equal to ", HIGHEST_SIGNAL]))
        }
        _ => Ok(signal as usize),
    }
}

pub(crate) fn pcntl_signal(
    engine: &mut Engine,
    arguments: opline_runtime::builtin::Arguments,
    signal: i64,
    handler: &Value,
    restarts: bool,
) -> PhpResult<bool> {
    let number = signal_number(engine, signal)?;
    match handler.as_int() {
        Some(0 | 1) => {}
        Some(_) => {
            return Err(
                engine.argument_value_error(2, "must be either SIG_DFL or SIG_IGN when an integer value is given")
            );
        }
        None if engine.resolve_callable(handler)?.is_ok() => {}
        None => {
            return Err(
                engine.argument_type_error(2, text!["must be of type callable|int, ", value_name(handler), " given"])
            );
        }
    }
    // An alarm is meant to interrupt, unless the program says otherwise.
    let restarts = restarts && (number as i32 != libc::SIGALRM || arguments.count() > 2);
    if noted(engine, ffi::set_action(number as i32, handler.as_int().map(|choice| choice as usize), restarts)).is_none()
    {
        return engine.function_warning("Error assigning signal").map(|()| false);
    }
    engine.state::<Signals>().handlers.insert(number, handler.clone());
    Ok(true)
}

pub(crate) fn pcntl_signal_get_handler(engine: &mut Engine, signal: i64) -> PhpResult<Value> {
    let number = signal_number(engine, signal)?;
    Ok(engine.state::<Signals>().handlers.get(&number).cloned().unwrap_or(0i64.into()))
}

pub(crate) fn pcntl_async_signals(engine: &mut Engine, enable: Option<bool>) -> bool {
    let is_async = &mut engine.state::<Signals>().is_async;
    std::mem::replace(is_async, enable.unwrap_or(*is_async))
}

pub(crate) fn pcntl_sigprocmask(
    engine: &mut Engine,
    mode: i64,
    signals: &Array,
    earlier: Option<&Reference>,
) -> PhpResult<bool> {
    let how = [SigmaskHow::SIG_BLOCK, SigmaskHow::SIG_UNBLOCK, SigmaskHow::SIG_SETMASK]
        .into_iter()
        .find(|&how| how as i64 == mode)
        .ok_or_else(|| engine.argument_value_error(1, "must be one of SIG_BLOCK, SIG_UNBLOCK, or SIG_SETMASK"))?;
    let mut set = SigSet::empty();
    for signal in signals.values() {
        let signal = Signal::try_from(engine.to_int(&signal.dereferenced())? as i32);
        set.add(signal.map_err(|_| engine.argument_value_error(2, "signals must be between 1 and 31"))?);
    }
    let Some(blocked) = noted(engine, set.thread_swap_mask(how)) else { return Ok(false) };
    earlier
        .map(|earlier| engine.assign_reference(earlier, blocked.iter().map(|signal| signal as i64).collect::<Array>()))
        .transpose()
        .map(|_| true)
}

pub(crate) fn pcntl_alarm(seconds: i64) -> u32 {
    if seconds as u32 == 0 { nix::unistd::alarm::cancel() } else { nix::unistd::alarm::set(seconds as u32) }
        .unwrap_or(0)
}

pub(crate) fn pcntl_fork(engine: &mut Engine) -> PhpResult<i64> {
    engine.flush_output();
    match noted(engine, ffi::fork()) {
        Some(child) => Ok(child.into()),
        None => {
            let code = crate::posix::posix_get_last_error(engine);
            engine.function_warning(text!["Error ", code]).map(|()| -1)
        }
    }
}

pub(crate) fn pcntl_waitpid(
    engine: &mut Engine,
    process: i64,
    status: &Reference,
    flags: i64,
    _usage: Option<&Reference>,
) -> PhpResult<i64> {
    engine.flush_output();
    let (child, code) = noted(engine, ffi::wait(process as i32, flags as i32)).unwrap_or((-1, 0));
    engine.assign_reference(status, i64::from(code)).map(|_| child.into())
}

pub(crate) fn pcntl_wait(
    engine: &mut Engine,
    status: &Reference,
    flags: i64,
    usage: Option<&Reference>,
) -> PhpResult<i64> {
    pcntl_waitpid(engine, -1, status, flags, usage)
}

pub(crate) fn pcntl_exec(engine: &mut Engine, path: &[u8], arguments: &Array, variables: &Value) -> PhpResult<bool> {
    let mut command = std::process::Command::new(std::path::Path::new(".").join(OsStr::from_bytes(path)));
    for argument in arguments.values() {
        command.arg(OsStr::from_bytes(&engine.to_string(&argument.dereferenced())?));
    }
    let variables = variables
        .as_array()
        .filter(|given| !given.is_empty())
        .cloned()
        .unwrap_or_else(|| opline_ext_file::variables(engine));
    command.arg0(OsStr::from_bytes(path)).env_clear();
    for (name, value) in &variables {
        command.env(OsStr::from_bytes(&name.to_str()), OsStr::from_bytes(&engine.to_string(&value.dereferenced())?));
    }
    engine.flush_output();
    let error = command.exec();
    let code = error.raw_os_error().unwrap_or(0);
    engine.state::<crate::LastError>().0 = code;
    engine
        .function_warning(text!["Error has occurred: (errno ", code, ") ", opline_ext_file::describe(&error)])
        .map(|()| false)
}

pub(crate) fn pcntl_wifexited(status: i64) -> bool {
    libc::WIFEXITED(status as i32)
}

pub(crate) fn pcntl_wifstopped(status: i64) -> bool {
    libc::WIFSTOPPED(status as i32)
}

pub(crate) fn pcntl_wifcontinued(status: i64) -> bool {
    libc::WIFCONTINUED(status as i32)
}

pub(crate) fn pcntl_wifsignaled(status: i64) -> bool {
    libc::WIFSIGNALED(status as i32)
}

pub(crate) fn pcntl_wexitstatus(status: i64) -> i64 {
    libc::WEXITSTATUS(status as i32).into()
}

pub(crate) fn pcntl_wtermsig(status: i64) -> i64 {
    libc::WTERMSIG(status as i32).into()
}

pub(crate) fn pcntl_wstopsig(status: i64) -> i64 {
    libc::WSTOPSIG(status as i32).into()
}
