//! Finding the classes that would fail to link, by linking them as a run would.
//!
//! A failure counts only if every class that was asked for is built in, or is declared exactly once and unconditionally.

use std::collections::{BTreeSet, HashMap};

use opline_bytecode::{ClassId, FunctionDecl, FunctionId, Instruction, Outline, Parameter, Role};
use opline_runtime::builtin::{Arguments, BuiltinFn};
use opline_runtime::{Bodies, Callee, Engine, Function, PhpResult, Unit, Unwinding, Value, text};

use super::Warning;

pub struct Declarations {
    outline: Outline,
    /// By class: whether loading the file is sure to declare it.
    is_certain: Vec<bool>,
}

impl Declarations {
    pub fn of(mut unit: opline_bytecode::Unit, is_broken: bool) -> Self {
        let mut is_certain = vec![false; unit.outline.classes.len()];
        let script = unit.bodies.first().filter(|_| !is_broken).map_or(&[][..], |script| &script.instructions);
        let may_leave = |instruction: &&Instruction| {
            instruction.role() == Role::Ends && !matches!(instruction, Instruction::Jump { .. })
        };
        for instruction in script.iter().take_while(|instruction| !may_leave(instruction)) {
            if let Instruction::DeclareClass { class } = instruction {
                is_certain[class.0 as usize] = unit.outline.classes[class.0 as usize].top_level;
            }
        }
        if is_certain.is_empty() {
            unit.outline = Outline::default();
        }
        Self { outline: unit.outline, is_certain }
    }
}

#[derive(Default)]
struct Classes {
    /// By lower-case name. `None` where it is in doubt.
    declared: HashMap<Vec<u8>, Option<(&'static Unit, ClassId)>>,
    has_met_doubt: bool,
}

fn autoload(engine: &mut Engine, arguments: Arguments) -> PhpResult<Value> {
    let name = arguments.parameters()[0].as_string().map(|name| name.to_ascii_lowercase()).unwrap_or_default();
    let classes = engine.state::<Classes>();
    match classes.declared.get(&name).copied().flatten() {
        Some((unit, id)) => drop(engine.declare_class(unit, id)?),
        None => classes.has_met_doubt = true,
    }
    Ok(Value::NULL)
}

fn install_autoloader(engine: &mut Engine) {
    static BODIES: [Option<BuiltinFn>; 1] = [Some(autoload)];
    let declared = FunctionDecl { parameters: vec![Parameter::default()], ..FunctionDecl::default() };
    let outline = Outline { functions: vec![declared], ..Outline::default() };
    let unit = engine.new_unit("".into(), outline, Bodies::Builtin { extension: "Core", functions: &BODIES });
    let function = engine.keep(Function::new(unit, FunctionId(0), "autoload".into(), None));
    engine.classes.autoloaders.push(Callee::of(function));
}

pub fn warnings(files: Vec<Declarations>) -> Vec<Warning> {
    let failures = opline::with_silent_engine(|engine| {
        install_autoloader(engine);
        let mut names = Vec::new();
        for (number, Declarations { outline, is_certain }) in
            files.into_iter().enumerate().filter(|file| !file.1.is_certain.is_empty())
        {
            // The path only has to tell which file an error is in.
            let unit = engine.new_unit(text![number].into(), outline, Bodies::Compiled(Default::default()));
            for ((class, is_certain), id) in unit.outline.classes.iter().zip(is_certain).zip(0..) {
                let entry = engine.state::<Classes>().declared.entry(class.name.to_ascii_lowercase());
                entry.and_modify(|known| *known = None).or_insert(is_certain.then_some((unit, ClassId(id))));
                names.extend(is_certain.then_some(&class.name));
            }
        }
        let mut failures = BTreeSet::new();
        for name in names {
            engine.state::<Classes>().has_met_doubt = false;
            let is_fatal =
                engine.find_class(name).is_err() && matches!(engine.unwinding.take(), Some(Unwinding::Fatal));
            let is_certain = is_fatal && !engine.state::<Classes>().has_met_doubt;
            if let Some(report) = engine.errors.last.take().filter(|_| is_certain) {
                let file = str::from_utf8(&report.file).ok().and_then(|number| number.parse::<usize>().ok());
                failures.extend(file.map(|file| (file, report.line, report.message.to_vec())));
            }
        }
        failures
    });
    let help = Some("this is a fatal error once the class is loaded");
    failures.into_iter().map(|(file, line, message)| Warning { file, code: "link", message, line, help }).collect()
}
