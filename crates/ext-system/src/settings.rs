//! Settings. Those for requests and uploads have no effect on a command line, but programs read them.

use opline_runtime::{Engine, Setting};

const SYSTEM: u8 = 4;
const AT_STARTUP: u8 = 6;

fn is_one_line(_engine: &mut Engine, value: &[u8]) -> bool {
    !value.iter().any(|byte| b"\0\r\n".contains(byte))
}

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::new("auto_append_file", None).with_access(AT_STARTUP),
    Setting::new("auto_globals_jit", Some("1")).with_access(AT_STARTUP),
    Setting::new("auto_prepend_file", None).with_access(AT_STARTUP),
    Setting::new("browscap", None).with_access(SYSTEM),
    Setting::new("default_charset", Some("UTF-8")).on_change(is_one_line),
    Setting::new("default_mimetype", Some("text/html")).on_change(is_one_line),
    Setting::new("doc_root", None).with_access(SYSTEM),
    Setting::new("docref_ext", Some("")),
    Setting::new("docref_root", Some("")),
    Setting::new("enable_dl", Some("1")).with_access(SYSTEM),
    Setting::new("enable_post_data_reading", Some("1")).with_access(AT_STARTUP),
    Setting::new("expose_php", Some("1")).with_access(SYSTEM),
    Setting::new("file_uploads", Some("1")).with_access(SYSTEM),
    Setting::new("highlight.comment", Some("#FF8000")),
    Setting::new("highlight.default", Some("#0000BB")),
    Setting::new("highlight.html", Some("#000000")),
    Setting::new("highlight.keyword", Some("#007700")),
    Setting::new("highlight.string", Some("#DD0000")),
    Setting::new("ignore_user_abort", Some("0")),
    Setting::new("implicit_flush", Some("1")),
    Setting::new("input_encoding", None),
    Setting::new("internal_encoding", None),
    Setting::new("mail.force_extra_parameters", None).with_access(AT_STARTUP),
    Setting::new("max_file_uploads", Some("20")).with_access(AT_STARTUP),
    Setting::new("max_input_time", Some("-1")).with_access(AT_STARTUP),
    Setting::new("max_multipart_body_parts", Some("-1")).with_access(AT_STARTUP),
    Setting::new("output_buffering", Some("0")).with_access(AT_STARTUP),
    Setting::new("output_encoding", None),
    Setting::new("output_handler", None).with_access(AT_STARTUP),
    Setting::new("post_max_size", Some("8M")).with_access(AT_STARTUP),
    Setting::new("realpath_cache_size", Some("4096K")).with_access(SYSTEM),
    Setting::new("realpath_cache_ttl", Some("120")).with_access(SYSTEM),
    Setting::new("register_argc_argv", Some("0")).with_access(AT_STARTUP),
    Setting::new("request_order", None).with_access(AT_STARTUP),
    Setting::new("sendmail_from", None),
    Setting::new("sendmail_path", Some("/usr/sbin/sendmail -t -i")).with_access(SYSTEM),
    Setting::new("SMTP", Some("localhost")),
    Setting::new("smtp_port", Some("25")),
    Setting::new("syslog.ident", Some("php")).with_access(SYSTEM),
    Setting::new("upload_max_filesize", Some("2M")).with_access(AT_STARTUP),
    Setting::new("upload_tmp_dir", None).with_access(SYSTEM),
    Setting::new("user_dir", None).with_access(SYSTEM),
    Setting::new("variables_order", Some("EGPCS")).with_access(AT_STARTUP),
];
