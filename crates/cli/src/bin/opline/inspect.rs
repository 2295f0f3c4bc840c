//! What `opline trace` and `opline profile` share: running a program one instruction at a time.

pub mod profile;
pub mod trace;

use std::cell::RefCell;
use std::ffi::OsString;
use std::process::ExitCode;
use std::rc::Rc;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use opline::{Failure, Options};
use opline_diagnostics::printable;
use opline_runtime::heap::{self, HeapEvent};
use opline_runtime::{Frame, Function};
use opline_vm::Observer;

thread_local! {
    static HEAP_EVENTS: RefCell<Vec<HeapEvent>> = const { RefCell::new(Vec::new()) };
}

/// An instruction that is running, or has just run.
#[derive(Clone, Copy)]
struct Step {
    /// It may have ended since.
    frame: Frame,
    function: &'static Function,
    index: u32,
}

impl Step {
    fn new(frame: Frame, index: u32) -> Self {
        Self { frame, function: frame.function(), index }
    }

    fn body(self) -> &'static opline_bytecode::Body {
        &self.function.body().expect("it has run").stored
    }

    fn line(self) -> u32 {
        self.body().lines[self.index as usize]
    }
}

fn function_name(function: &Function) -> String {
    if function.name.is_empty() { printable(&function.unit.path) } else { printable(&function.qualified_name()) }
}

fn command(name: &'static str, about: &'static str) -> Command {
    Command::new(name).bin_name(name).about(about).args([
        crate::compile::settings_argument(),
        Arg::new("no-ini").short('n').action(ArgAction::SetTrue).help("Reads no php.ini"),
        Arg::new("FILE")
            .required(true)
            .num_args(1..)
            .trailing_var_arg(true)
            .value_parser(value_parser!(OsString))
            .help("The script, and then its arguments"),
    ])
}

fn run(arguments: &ArgMatches, observer: Rc<dyn Observer>) -> Result<ExitCode, Failure> {
    heap::observe(|event| HEAP_EVENTS.with_borrow_mut(|events| events.push(event)));
    let mut program = arguments.get_many::<OsString>("FILE").into_iter().flatten().cloned();
    let (settings, skips_ini) = (crate::compile::settings_from(arguments), arguments.get_flag("no-ini"));
    crate::run::run(
        &Options { settings, skips_ini, file: program.next(), arguments: program.collect(), ..Options::default() },
        Some(observer),
    )
}
