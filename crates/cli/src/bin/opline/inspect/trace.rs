//! `opline trace`: after each instruction, what it did to the values that variables hold.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::mem::ManuallyDrop;
use std::process::ExitCode;
use std::rc::Rc;

use clap::{Arg, ArgAction};
use opline::Failure;
use opline_diagnostics::printable;
use opline_runtime::heap::HeapEvent;
use opline_runtime::{Engine, Frame, Function, Str, Type, Value};
use opline_vm::Observer;
use serde_json::json;

use super::{HEAP_EVENTS, Step};

/// With more values than this, only the running frame's are looked at after every instruction.
const MOST_WATCHED: usize = 256;

/// The number of the value that a copy was made from, if it is tracked, and the bytes copied.
type Copied = (Option<u64>, usize);

/// A value that is alive, and that a variable has held.
struct Tracked {
    /// It holds no count.
    value: ManuallyDrop<Value>,
    number: u64,
    count: u32,
    holder: Holder,
}

#[derive(Clone, Copy)]
struct Holder {
    name: &'static Str,
    slot: u32,
    frame: Frame,
}

/// The addresses in a variable: of its value or reference, and of what the reference holds.
type Contents = [usize; 2];

#[derive(Default)]
struct Tracer {
    is_json: bool,
    variables: Vec<String>,
    files: Vec<String>,
    previous: Option<Step>,
    /// By address.
    values: HashMap<usize, Tracked>,
    last_number: u64,
    /// By a frame's address: its variables when it last ran an instruction.
    frames: HashMap<usize, (*const Function, Vec<Contents>)>,
    /// What the last instruction did, as it will be printed.
    narration: String,
}

fn address(value: &Value) -> usize {
    if value.is_counted() { value.payload() as usize } else { 0 }
}

fn length(value: &Value) -> Option<usize> {
    value.as_string().map(|string| string.len()).or(value.as_array().map(|array| array.len()))
}

fn type_name(kind: Type) -> &'static str {
    ["string", "array", "object", "resource", "reference"][kind as usize - Type::String as usize]
}

impl Tracer {
    fn is_wanted(&self, function: &Function) -> bool {
        let path = String::from_utf8_lossy(&function.unit.path);
        self.files.is_empty() || self.files.iter().any(|part| path.contains(part))
    }

    /// A value that has been freed is not looked into.
    fn narrate(&mut self, step: Step, event: &str, tracked: &Tracked, copied: Option<Copied>) {
        let Tracked { number, count, holder: Holder { name, slot, .. }, value } = tracked;
        let name = format!("${}", printable(name));
        let (kind, length) = (type_name(value.kind()), (*count > 0).then(|| length(value)).flatten());
        if self.is_json {
            let mut object = json!({
                "line": step.line(), "event": event, "variable": name, "type": kind, "value": number, "refcount": count,
                "opline": step.index, "slot": slot,
            });
            length.inspect(|length| object["length"] = json!(length));
            copied.inspect(|(from, bytes)| (object["from"], object["bytes"]) = (json!(from), json!(bytes)));
            object["file"] = json!(String::from_utf8_lossy(&step.function.unit.path));
            return self.narration += &crate::json_line(&object);
        }
        let length = length.map(|length| format!(", length {length}")).unwrap_or_default();
        let source =
            |from: Option<u64>| from.map_or("a value that no variable holds".into(), |from| format!("#{from}"));
        let copied =
            copied.map(|(from, bytes)| format!(", {bytes} bytes copied from {}", source(from))).unwrap_or_default();
        self.narration +=
            &format!("    {event:<9} {name} (CV{slot})  {kind} #{number}: refcount {count}{length}{copied}\n");
    }

    fn narrate_known(&mut self, step: Step, event: &str, address: usize, copied: Option<Copied>) {
        if let Some(tracked) = self.values.remove(&address) {
            self.narrate(step, event, &tracked, copied);
            self.values.insert(address, tracked);
        }
    }

    /// Forgets what is gone. Gives the copies, by address, with what they were copied from, and the new roots.
    fn take_heap_events(&mut self, step: Step) -> (HashMap<usize, Copied>, Vec<usize>) {
        let (mut copies, mut roots) = (HashMap::new(), Vec::new());
        for event in HEAP_EVENTS.take() {
            match event {
                HeapEvent::Freed(address) => {
                    copies.remove(&address);
                    roots.retain(|&root| root != address);
                    if let Some(tracked) = self.values.remove(&address) {
                        self.narrate(step, "free", &Tracked { count: 0, ..tracked }, None);
                    }
                }
                HeapEvent::Moved { from, to } => {
                    if let Some(tracked) = self.values.remove(&from) {
                        // SAFETY: the same string is there now, and this takes no count of it.
                        let value = ManuallyDrop::new(unsafe { Value::from_parts(to as u64, tracked.value.tag()) });
                        self.values.insert(to, Tracked { value, ..tracked });
                    }
                }
                HeapEvent::Copied { from, to, bytes } => {
                    copies.insert(to, (self.values.get(&from).map(|source| source.number), bytes));
                }
                HeapEvent::Rooted(address) => roots.extend(self.values.contains_key(&address).then_some(address)),
                HeapEvent::Collected(freed) if self.is_json => {
                    self.narration += &crate::json_line(
                        &json!({ "line": step.line(), "event": "collect", "opline": step.index, "freed": freed }),
                    );
                }
                HeapEvent::Collected(freed) => self.narration += &format!("    collect   {freed} values freed\n"),
            }
        }
        (copies, roots)
    }

    /// Narrates the values that are new in a frame's variables, and gives all that those held before or hold now.
    fn look_at_variables(&mut self, step: Step, now: Step, copies: &HashMap<usize, Copied>) -> Vec<usize> {
        let (names, key) = (&now.function.body().expect("it is running").variables, now.frame.address() as usize);
        let is_entered = now.index == 0 && now.frame != step.frame;
        let known = self.frames.remove(&key).filter(|known| std::ptr::eq(known.0, now.function) && !is_entered);
        let (mut contents, mut touched) = (known.map_or(vec![[0; 2]; names.len()], |known| known.1), Vec::new());
        for (name, slot) in names.iter().zip(0..).filter(|_| self.is_wanted(now.function)).collect::<Vec<_>>() {
            if !self.variables.is_empty() && !self.variables.iter().any(|wanted| wanted.as_bytes() == name.as_bytes()) {
                continue;
            }
            // SAFETY: the frame is running, and no PHP code runs while these are borrowed.
            let outer = unsafe { &*now.frame.cell(slot) };
            // SAFETY: as above.
            let inner = outer.as_reference().map(|reference| unsafe { &*reference.cell() });
            let current = [address(outer), inner.map_or(0, address)];
            let before = std::mem::replace(&mut contents[slot as usize], current);
            let holder = || Holder { name, slot, frame: now.frame };
            for changed in before.iter().chain(&current).filter(|held| before.contains(held) != current.contains(held))
            {
                self.values.entry(*changed).and_modify(|tracked| tracked.holder = holder());
            }
            touched.extend(before.into_iter().chain(current));
            for value in [Some(outer), inner].into_iter().flatten() {
                let Some(count) = value.reference_count().filter(|_| !self.values.contains_key(&address(value))) else {
                    continue;
                };
                let copied = copies.get(&address(value)).copied();
                let event = match value.kind() {
                    _ if copied.is_some() => "separate",
                    Type::Reference => "reference",
                    _ if count == 1 => "alloc",
                    _ => "share",
                };
                self.last_number += 1;
                // SAFETY: the copy takes no count, and is forgotten when the heap says that the value is freed.
                let copy = ManuallyDrop::new(unsafe { std::ptr::read(value) });
                self.values
                    .insert(address(value), Tracked { value: copy, number: self.last_number, count, holder: holder() });
                self.narrate_known(step, event, address(value), copied);
            }
        }
        self.frames.insert(key, (now.function, contents));
        touched
    }

    /// Names each value after a variable that still holds it, for what happens to it next.
    fn find_holders(&mut self, now: Step) {
        let (names, contents) =
            (&now.function.body().expect("it is running").variables, &self.frames[&(now.frame.address() as usize)].1);
        for ((name, held), slot) in names.iter().zip(contents).zip(0..) {
            for address in held {
                let is_right = |holder: Holder| {
                    holder.frame == now.frame
                        && contents.get(holder.slot as usize).is_some_and(|held| held.contains(address))
                };
                if let Some(tracked) = self.values.get_mut(address).filter(|tracked| !is_right(tracked.holder)) {
                    tracked.holder = Holder { name, slot, frame: now.frame };
                }
            }
        }
    }

    fn step(&mut self, engine: &mut Engine, now: Step) {
        let step = self.previous.replace(now).unwrap_or(now);
        let (copies, roots) = self.take_heap_events(step);
        let mut watched = self.look_at_variables(step, now, &copies);
        if self.values.len() <= MOST_WATCHED {
            watched = self.values.keys().copied().collect();
        }
        watched.sort_by_key(|address| self.values.get(address).map(|tracked| tracked.number));
        for address in watched {
            let Some(tracked) = self.values.get_mut(&address) else { continue };
            let before = std::mem::replace(&mut tracked.count, tracked.value.reference_count().unwrap_or(0));
            if tracked.count != before {
                let event = if tracked.count > before { "share" } else { "release" };
                self.narrate_known(step, event, address, None);
            }
        }
        roots.into_iter().for_each(|address| self.narrate_known(step, "root", address, None));
        self.find_holders(now);
        let mut narration = std::mem::take(&mut self.narration);
        if narration.is_empty() || !self.is_wanted(step.function) {
            return;
        }
        if !self.is_json {
            let file = step.function.unit.path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
            let opline =
                opline_bytecode::disassemble::instruction(step.body(), &step.body().instructions[step.index as usize]);
            narration = format!("{}:{}  {:04} {opline}\n{narration}", printable(file), step.line(), step.index);
        }
        engine.write_stderr(narration.as_bytes());
    }
}

struct Narrator(RefCell<Tracer>);

impl Observer for Narrator {
    fn before(&self, engine: &mut Engine, frame: Frame, index: u32) {
        self.0.borrow_mut().step(engine, Step::new(frame, index));
    }
}

pub fn main(arguments: Vec<OsString>) -> Result<ExitCode, Failure> {
    let filter =
        |name: &'static str, value: &'static str| Arg::new(name).long(name).value_name(value).action(ArgAction::Append);
    let arguments =
        super::command("opline trace", "Runs a program, and narrates reference counts and copies on standard error")
            .args([
                Arg::new("format").long("format").value_parser(["text", "json"]).default_value("text"),
                filter("variable", "NAME").help("Follows only what variables of this name hold"),
                filter("file", "TEXT").help("Narrates only files with this in their path"),
            ])
            .get_matches_from(arguments);
    let all = |name| arguments.get_many::<String>(name).into_iter().flatten();
    let tracer = Tracer {
        is_json: all("format").any(|format| format == "json"),
        variables: all("variable").map(|name| name.trim_start_matches('$').into()).collect(),
        files: all("file").cloned().collect(),
        ..Tracer::default()
    };
    super::run(&arguments, Rc::new(Narrator(tracer.into())))
}
