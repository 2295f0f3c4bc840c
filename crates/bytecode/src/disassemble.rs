//! Lists a unit as text. The unit need not be valid, and the text is printable ASCII whatever the unit holds.

mod field;
mod literal;

pub(crate) use self::field::Listed;
use crate::{Body, FunctionDecl, Instruction, Outline, Region, RegionKind, Text, Unit};

/// Lists every function, under a heading with its id, name and lines.
pub fn unit(unit: &Unit) -> String {
    let functions = unit.outline.functions.iter().zip(titles(&unit.outline)).zip(&unit.bodies);
    let listings = functions.enumerate().map(|(id, ((function, title), code))| {
        let FunctionDecl { start_line, end_line, parameters, .. } = function;
        let (parameters, variables, temporaries) = (parameters.len(), code.variables.len(), code.temporary_count);
        let frame = format!("parameters {parameters}, variables {variables}, temporaries {temporaries}");
        format!("function#{id} {title}: lines {start_line}-{end_line}, {frame}\n{}", body(code))
    });
    listings.collect::<Vec<_>>().join("\n")
}

/// Lists instructions, each after its index and line, and then regions.
pub fn body(body: &Body) -> String {
    let instructions = body.instructions.iter().enumerate().map(|(index, code)| {
        let line = body.lines.get(index).map_or("?".to_owned(), u32::to_string);
        format!("{index:04} L{line:<4} {}\n", instruction(body, code))
    });
    instructions.chain(body.regions.iter().map(|each| region(body, each))).collect()
}

/// For example `T0 = ADD CV0($a) int(1)`.
pub fn instruction(body: &Body, instruction: &Instruction) -> String {
    let mut words = vec![upper_snake_case(instruction.name())];
    let mut result = String::new();
    for (name, field) in instruction.fields() {
        let Some(text) = field.list(body) else { continue };
        match (instruction, name) {
            (_, "result") => result = text + " = ",
            (Instruction::AssignOp { .. }, "op") => words.push(format!("({text})")),
            (_, "op" | "kind") => words[0] = text,
            (Instruction::Branch { when, .. }, "when") => words[0] += if *when { "_IF_TRUE" } else { "_IF_FALSE" },
            _ => words.extend(field.labelled(name, text)),
        }
    }
    result + &words.join(" ")
}

fn region(body: &Body, Region { start, end, kind }: &Region) -> String {
    let list = |field: &dyn Listed| field.list(body).unwrap_or_default();
    let description = match kind {
        RegionKind::Catch(handler) => format!("catch {}", list(handler)),
        RegionKind::Finally(handler) => format!("finally {}", list(handler)),
        RegionKind::FinallyBody { pending } => format!("finally body, pending {}", list(pending)),
        RegionKind::Silence { level } => format!("silence, level {}", list(level)),
    };
    format!("region {start:04}..{end:04} {description}\n")
}

fn titles(outline: &Outline) -> Vec<String> {
    let name = |name: &Text, unnamed: &str| if name.is_empty() { unnamed.to_owned() } else { literal::name(name) };
    let mut owners = vec![None; outline.functions.len()];
    for class in &outline.classes {
        let hooks = class.properties.iter().flat_map(|property| [property.get_hook, property.set_hook]).flatten();
        for method in class.methods.iter().copied().chain(hooks) {
            if let Some(owner) = owners.get_mut(method.0 as usize) {
                *owner = Some(&class.name);
            }
        }
    }
    let titles = outline.functions.iter().zip(owners).enumerate().map(|(id, (function, owner))| {
        let class = owner.map(|class| name(class, "class@anonymous") + "::").unwrap_or_default();
        class + &name(&function.name, if id == 0 { "{main}" } else { "{closure}" })
    });
    titles.collect()
}

fn upper_snake_case(name: &str) -> String {
    let mut text = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !text.is_empty() {
            text.push('_');
        }
        text.push(letter.to_ascii_uppercase());
    }
    text
}
