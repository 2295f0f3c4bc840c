//! Passing an error to the program's handler, or showing and logging it.

use std::io::Write;

use super::{ExceptionSlot, Level, Report, TraceOptions};
use crate::access::ReadMode;
use crate::{Engine, Object, ObjectExt, PhpResult, Str, Thrown, Unwinding, Value, parse_switch, text};

fn label(level: Level) -> &'static str {
    match level {
        Level::ERROR | Level::CORE_ERROR | Level::COMPILE_ERROR | Level::USER_ERROR => "Fatal error",
        Level::RECOVERABLE_ERROR => "Recoverable fatal error",
        Level::WARNING | Level::CORE_WARNING | Level::COMPILE_WARNING | Level::USER_WARNING => "Warning",
        Level::PARSE => "Parse error",
        Level::NOTICE | Level::USER_NOTICE => "Notice",
        Level::DEPRECATED | Level::USER_DEPRECATED => "Deprecated",
        _ => "Unknown error",
    }
}

fn escape_html(text: &[u8]) -> Vec<u8> {
    let escape = |byte: &u8| match byte {
        b'&' => b"&amp;".to_vec(),
        b'<' => b"&lt;".to_vec(),
        b'>' => b"&gt;".to_vec(),
        b'"' => b"&quot;".to_vec(),
        _ => vec![*byte],
    };
    text.iter().flat_map(escape).collect()
}

impl Engine {
    /// The file and line of the innermost PHP code.
    pub fn location(&self) -> (Str, u32) {
        match self.user_frame() {
            Some(frame) => (frame.function().unit.path.clone(), frame.line()),
            None => ("Unknown".into(), 0),
        }
    }

    #[cold]
    pub fn raise(&mut self, level: Level, message: &[u8]) -> PhpResult<()> {
        let (file, line) = self.location();
        self.raise_at(level, message, &file, line)
    }

    #[cold]
    /// Runs a step whose warnings the caller turns into an exception, and returns the first of them.
    pub fn capture_warning<R>(&mut self, step: impl FnOnce(&mut Self) -> PhpResult<R>) -> PhpResult<(R, Option<Str>)> {
        let outer = self.errors.captured.replace(Vec::new());
        let result = step(self);
        let captured = std::mem::replace(&mut self.errors.captured, outer);
        result.map(|result| (result, captured.into_iter().flatten().next()))
    }

    pub fn raise_at(&mut self, level: Level, message: &[u8], file: &Str, line: u32) -> PhpResult<()> {
        if level.is_in(Level::WARNING)
            && self.frame.is_some_and(|frame| frame.function().is_builtin())
            && let Some(captured) = &mut self.errors.captured
        {
            captured.push(Str::new(message));
            return Ok(());
        }
        let mut report = Report { level, message: Str::new(message), file: file.clone(), line, trace: None };
        if !level.is_in(Level::UNHANDLED) && self.call_error_handler(&report)? {
            return Ok(());
        }
        if level.is_in(Level::FATAL) && self.setting_is_on("fatal_error_backtraces") {
            let with_arguments = !self.setting_is_on("zend.exception_ignore_args");
            report.trace =
                Some(self.backtrace(TraceOptions { with_arguments, limit: 1000, ..TraceOptions::default() }));
        }
        if level.is_in(Level::FATAL) {
            self.abandon_destructors();
        }
        self.publish(report)
    }

    /// Tells whether the handler dealt with the error.
    fn call_error_handler(&mut self, report: &Report) -> PhpResult<bool> {
        let Some(handler) = self.errors.handler.take_if(|handler| report.level.is_in(Level(handler.1))) else {
            return Ok(false);
        };
        let arguments = [report.level.0.into(), (&report.message).into(), (&report.file).into(), report.line.into()];
        let result = self.require_callable(&handler.0).and_then(|callee| self.call(&callee, arguments));
        self.errors.handler.get_or_insert(handler);
        Ok(result?.as_bool() != Some(false))
    }

    fn publish(&mut self, report: Report) -> PhpResult<()> {
        let is_fatal = report.level.is_in(Level::FATAL);
        let is_repeated = self.repeats_last_error(&report);
        self.errors.last = Some(report.clone());
        let shown = if report.level.is_in(Level(self.core.error_reporting)) && !is_repeated {
            self.show(&report)
        } else {
            Ok(())
        };
        if !is_fatal {
            return shown;
        }
        self.exit_status = 255;
        self.unwinding = Some(Unwinding::Fatal);
        Err(Thrown)
    }

    fn repeats_last_error(&self, report: &Report) -> bool {
        let is_on = |name| self.changed_setting(name).is_some_and(|value| parse_switch(&value));
        self.errors.last.as_ref().is_some_and(|last| {
            last.message == report.message
                && is_on("ignore_repeated_errors")
                && (last.line == report.line && last.file == report.file || is_on("ignore_repeated_source"))
        })
    }

    fn show(&mut self, report: &Report) -> PhpResult<()> {
        let Report { level, message, file, line, trace } = report;
        let trace = trace.as_ref().map(|trace| self.describe_trace(trace, true)).transpose()?;
        let trace = trace.map(|trace| text!["\nStack trace:\n", trace]).unwrap_or_default();
        let (label, place) = (label(*level), text![" in ", file, " on line ", line, trace]);
        let display = self.setting("display_errors").unwrap_or_default();
        let to_stderr = display.eq_ignore_ascii_case(b"stderr") || *display == *b"2";
        if self.setting_is_on("log_errors") {
            let logs_to_stderr = self.log_error(&text!["PHP ", label, ":  ", message, place]);
            if logs_to_stderr && to_stderr {
                return Ok(());
            }
        }
        if !(to_stderr || parse_switch(&display) || display.eq_ignore_ascii_case(b"stdout")) {
            return Ok(());
        }
        if let Some(display) = self.errors.rich_display.filter(|_| self.output.buffers.is_empty()) {
            display(self, report);
            return Ok(());
        }
        if to_stderr {
            self.write_stderr(&text![label, ": ", message, place, "\n"]);
            return Ok(());
        }
        let body = if self.setting_is_on("html_errors") {
            let (message, file, trace) = (escape_html(message), escape_html(file), escape_html(&trace));
            text![
                "<br />\n<b>",
                label,
                "</b>:  ",
                message,
                " in <b>",
                file,
                "</b> on line <b>",
                line,
                "</b>",
                trace,
                "<br />\n"
            ]
        } else {
            text!["\n", label, ": ", message, place, "\n"]
        };
        let [before, after] =
            ["error_prepend_string", "error_append_string"].map(|name| self.setting(name).unwrap_or_default());
        if level.is_in(Level::FATAL) && std::mem::take(&mut self.output.in_handler) {
            self.output.buffers.clear();
        }
        self.write_output(&text![before, body, after])
    }

    pub fn write_stderr(&mut self, bytes: &[u8]) {
        self.flush_output();
        // There is nowhere left to report a failure to.
        let _ = std::io::stderr().write_all(bytes);
    }

    /// Writes a line to the `error_log` file, or else to stderr, in which case it returns true.
    pub fn log_error(&mut self, message: &[u8]) -> bool {
        use std::os::unix::ffi::OsStrExt;
        use std::os::unix::fs::OpenOptionsExt;
        let mode = self.setting("error_log_mode").map_or(0, |mode| crate::parse_quantity(&mode));
        let mode = if (1..=0o777).contains(&mode) { mode as u32 } else { 0o644 };
        let open = |path: Str| {
            std::fs::File::options().append(true).create(true).mode(mode).open(std::ffi::OsStr::from_bytes(&path)).ok()
        };
        let stamp = jiff::Timestamp::now().strftime("[%d-%b-%Y %H:%M:%S UTC] ").to_string();
        let logged = self
            .setting("error_log")
            .and_then(open)
            .is_some_and(|mut log| log.write_all(&text![stamp, message, "\n"]).is_ok());
        if !logged {
            self.write_stderr(&text![message, "\n"]);
        }
        !logged
    }

    /// Deals with whatever reached the bottom of the stack: an exception goes to its handler, or becomes a fatal error.
    /// Tells whether all is well after that.
    pub fn report_uncaught(&mut self, mut result: PhpResult<()>) -> bool {
        while result.is_err()
            && let Some(Unwinding::Exception(exception)) = self.unwinding.take()
        {
            // A failure leaves its own exception waiting, for the next round.
            result = match self.errors.exception_handler.take() {
                Some(handler) => self.require_callable(&handler).and_then(|callee| {
                    self.errors.earlier_exception_handlers.push(Some(handler));
                    self.call(&callee, [exception.into()])?;
                    if self.errors.exception_handler.is_none() {
                        self.errors.exception_handler = self.errors.earlier_exception_handlers.pop().flatten();
                    }
                    Ok(())
                }),
                None => self.report_exception(&exception),
            };
        }
        result.is_ok()
    }

    fn report_exception(&mut self, exception: &Object) -> PhpResult<()> {
        let mut read =
            |name: &str| self.read_property(exception, &name.into(), Some(exception.class()), ReadMode::Quiet);
        let (file, line) = (read("file")?, read("line")?);
        let (file, line) = (self.to_string(&file)?, self.to_int(&line)? as u32);
        let (level, message) = match exception.class().name.as_bytes() {
            name @ (b"ParseError" | b"CompileError") => {
                let level = if name == b"ParseError" { Level::PARSE } else { Level::COMPILE_ERROR };
                (level, self.to_string(&ExceptionSlot::Message.read(exception))?)
            }
            _ => (Level::ERROR, text!["Uncaught ", self.to_string(&Value::from(exception))?, "\n  thrown"].into()),
        };
        self.errors.uncaught = self.errors.rich_display.map(|_| exception.clone());
        let shown = self.publish(Report { level, message, file, line, trace: None });
        self.errors.uncaught = None;
        shown
    }
}
