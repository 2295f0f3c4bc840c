//! The engines and modes that are timed.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::workspace;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The faster of these is "PHP's interpreter".
    PhpInterpreter,
    /// These count only towards "PHP's best".
    PhpOther,
    Opline,
}

pub struct Contender {
    pub name: &'static str,
    pub role: Role,
    /// Needs one untimed run to be warm.
    pub has_cache: bool,
    program: PathBuf,
    settings: Vec<String>,
    jit: &'static str,
    /// Compiles the script beforehand, when the program runs only bytecode.
    compiler: Option<PathBuf>,
}

impl Contender {
    pub fn new(name: &'static str, role: Role, program: &Path) -> Self {
        Self { name, role, has_cache: false, program: program.into(), settings: Vec::new(), jit: "on", compiler: None }
    }

    /// The command that runs the script.
    pub fn prepare(&self, script: &Path, scratch: &Path) -> Result<Command> {
        let mut command = Command::new(&self.program);
        command.arg("-n").args(self.settings.iter().flat_map(|setting| ["-d", setting]));
        command.env("OPLINE_JIT", self.jit).env("OPLINE_CACHE", scratch.join(self.name));
        match &self.compiler {
            Some(compiler) => {
                let compiled = scratch.join("workload.opc");
                workspace::output_of(Command::new(compiler).arg("compile").arg(script).arg("-o").arg(&compiled))?;
                command.arg(compiled)
            }
            None => command.arg(script),
        };
        Ok(command)
    }
}

/// Plain PHP comes first: its output is what the others must print.
pub fn php_modes(php: &Path, scratch: &Path) -> Result<Vec<Contender>> {
    let cache = scratch.join("opcache");
    std::fs::create_dir(&cache)?;
    let opcache = |name, role, settings: &[&str]| Contender {
        settings: ["enable_cli=1"].iter().chain(settings).map(|setting| format!("opcache.{setting}")).collect(),
        ..Contender::new(name, role, php)
    };
    let file_cache = format!("file_cache={}", cache.display());
    Ok(vec![
        Contender::new("plain", Role::PhpInterpreter, php),
        opcache("optimized", Role::PhpInterpreter, &["jit=off"]),
        opcache("tracing", Role::PhpOther, &["jit=tracing", "jit_buffer_size=128M"]),
        opcache("function", Role::PhpOther, &["jit=function", "jit_buffer_size=128M"]),
        Contender { has_cache: true, ..opcache("file cache", Role::PhpOther, &[&file_cache, "file_cache_only=1"]) },
    ])
}

pub fn opline_modes(opline: &Path, jit_off: bool, bytecode: bool) -> Vec<Contender> {
    let mode = |name, program: &Path| Contender { has_cache: true, ..Contender::new(name, Role::Opline, program) };
    let mut modes = vec![mode("Opline", opline)];
    if jit_off {
        modes.push(Contender { jit: "off", ..mode("Opline, JIT off", opline) });
    }
    if bytecode {
        modes.push(Contender {
            compiler: Some(opline.into()),
            ..mode("opline-vm", &opline.with_file_name("opline-vm"))
        });
    }
    modes
}
