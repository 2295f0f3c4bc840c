//! Lists a unit as text. The unit need not be valid, and the text is printable ASCII whatever the unit holds.

mod field;
mod literal;

pub(crate) use self::field::Listed;
use crate::{Body, Const, Cv, FunctionDecl, Instruction, Outline, Region, RegionKind, Text, Tmp, Unit};

/// What a listing can show besides the unit itself.
pub struct Notes<'a> {
    pub source_line: &'a dyn Fn(u32) -> Option<String>,
    /// Where a slot is in a frame.
    pub slot_offset: &'a dyn Fn(u32) -> usize,
    /// By function: each op of the executed form, after the index of the last instruction that it covers.
    pub ops: &'a [Vec<(u32, &'static str)>],
}

fn each_function(unit: &Unit, list: impl Fn(usize, &Body) -> String) -> String {
    let functions = unit.outline.functions.iter().zip(titles(&unit.outline)).zip(&unit.bodies);
    let listings = functions.enumerate().map(|(id, ((function, title), code))| {
        let FunctionDecl { start_line, end_line, parameters, .. } = function;
        let (parameters, variables, temporaries) = (parameters.len(), code.variables.len(), code.temporary_count);
        let frame = format!("parameters {parameters}, variables {variables}, temporaries {temporaries}");
        format!("function#{id} {title}: lines {start_line}-{end_line}, {frame}\n{}", list(id, code))
    });
    listings.collect::<Vec<_>>().join("\n")
}

/// Lists every function, under a heading with its id, name and lines.
pub fn unit(unit: &Unit) -> String {
    each_function(unit, |_, code| body(code))
}

/// Like [`unit()`], with each function's slots and literals, and the notes among its instructions. The unit is valid.
pub fn annotated(unit: &Unit, notes: &Notes<'_>) -> String {
    each_function(unit, |id, code| {
        let named = |field: &dyn Listed| field.list(code).unwrap_or_default();
        let variables = (0..code.variables.len() as u32).map(|slot| named(&Cv(slot)));
        let slots = variables.chain((0..code.temporary_count).map(|number| named(&Tmp(number))));
        let mut text: String =
            slots.zip(0..).map(|(name, slot)| format!("  frame+{:<5} {name}\n", (notes.slot_offset)(slot))).collect();
        text.extend(
            (0..code.literals.len() as u32).map(|index| format!("  literal {index:<3} {}\n", named(&Const(index)))),
        );
        let mut ops = notes.ops.get(id).into_iter().flatten().peekable();
        let mut ops_of = |index: u32| {
            std::iter::from_fn(|| ops.next_if(|op| op.0 == index))
                .map(|op| format!("{:13}=> {}\n", "", op.1.replace(" :: ", "::")))
                .collect::<String>()
        };
        text += &ops_of(u32::MAX);
        for (index, &line) in code.lines.iter().enumerate() {
            if code.lines[..index].last() != Some(&line) {
                text.extend(
                    (notes.source_line)(line)
                        .filter(|source| !source.is_empty())
                        .map(|source| format!("{:11}; {source}\n", "")),
                );
            }
            text += &(numbered(code, index) + &ops_of(index as u32));
        }
        text + &regions(code)
    })
}

/// Lists instructions, each after its index and line, and then regions.
pub fn body(body: &Body) -> String {
    (0..body.instructions.len()).map(|index| numbered(body, index)).chain([regions(body)]).collect()
}

fn numbered(body: &Body, index: usize) -> String {
    let line = body.lines.get(index).map_or("?".to_owned(), u32::to_string);
    format!("{index:04} L{line:<4} {}\n", instruction(body, &body.instructions[index]))
}

fn regions(body: &Body) -> String {
    body.regions.iter().map(|each| region(body, each)).collect()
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
