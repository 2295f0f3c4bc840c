//! `opline check`

mod formats;
mod links;
mod missing;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgAction, Command, value_parser};
use opline::Failure;
use opline_diagnostics::{Diagnostic, Severity};
use rayon::prelude::*;

use self::formats::Format;
use crate::folder::{Content, Selection};
use crate::progress::Progress;

/// A warning that only all files together can give.
struct Warning {
    /// The position of its file among those checked.
    file: usize,
    code: &'static str,
    message: Vec<u8>,
    line: u32,
    help: Option<&'static str>,
}

fn command() -> Command {
    Command::new("opline check")
        .bin_name("opline check")
        .about("Reports every error in files or folders, without running them")
        .args([
            Arg::new("PATH").required(true).num_args(1..).value_parser(value_parser!(PathBuf)),
            Arg::new("format").long("format").value_parser(value_parser!(Format)).default_value("rich"),
            Arg::new("exclude")
                .long("exclude")
                .value_name("GLOB")
                .action(ArgAction::Append)
                .help("Leaves out these files and folders"),
            crate::compile::settings_argument(),
        ])
}

fn scripts_in(path: &Path, exclude: &globset::GlobSet) -> Result<Vec<PathBuf>, Failure> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let root = path.canonicalize().map_err(|error| Failure::about(path, error))?;
    let selection =
        Selection { root, entry: None, include: Default::default(), exclude: exclude.clone(), withholds_state: false };
    let scripts = selection.list()?.files.into_iter().filter(|(_, content)| matches!(content, Content::Script));
    Ok(scripts.map(|(inner, _)| if path == Path::new(".") { inner } else { path.join(inner) }).collect())
}

pub fn main(arguments: Vec<OsString>) -> Result<ExitCode, Failure> {
    let arguments = command().get_matches_from(arguments);
    let (options, exclude) =
        (crate::compile::options_from(&arguments), crate::compile::patterns(&arguments, "exclude")?);
    let (mut paths, mut listed) = (Vec::new(), std::collections::HashSet::new());
    for path in arguments.get_many::<PathBuf>("PATH").into_iter().flatten() {
        paths.extend(scripts_in(path, &exclude)?.into_iter().filter(|script| listed.insert(script.clone())));
    }

    let progress = Progress::new("Checked", paths.len());
    let read = |path: &PathBuf| std::fs::read(path).map_err(|error| Failure::about(path, error));
    let check = |path: &PathBuf| {
        let source = read(path)?;
        let (unit, diagnostics) = opline_compiler::check(&source, &options);
        let is_broken = diagnostics.iter().any(|diagnostic| diagnostic.severity.is_error());
        progress.advance();
        let calls = missing::Calls::of(&unit, is_broken);
        // A pipe cannot be read again.
        let source = (!diagnostics.is_empty() || !path.is_file()).then_some(source);
        Ok(((diagnostics, source), (links::Declarations::of(unit, is_broken), calls)))
    };
    let (mut unreadable, mut files, mut facts) = (None, Vec::new(), Vec::new());
    for (path, outcome) in paths.iter().zip(paths.par_iter().map(check).collect::<Vec<Result<_, Failure>>>()) {
        match outcome {
            Ok((found, declared)) => {
                files.push((path, found));
                facts.push(declared);
            }
            Err(failure) => unreadable = Some(failure.report("opline")),
        }
    }
    drop(progress);

    let (declarations, calls): (Vec<_>, Vec<_>) = facts.into_iter().unzip();
    for warning in missing::warnings(&calls).into_iter().chain(links::warnings(declarations)) {
        let (path, (diagnostics, source)) = &mut files[warning.file];
        let source = if let Some(source) = source { source } else { source.insert(read(path)?) };
        let span = opline::rich::line_content(source, warning.line).unwrap_or(0..0);
        let diagnostic = Diagnostic::new(Severity::Warning, warning.code, warning.message, warning.line, span);
        diagnostics.push(Diagnostic { help: warning.help.map(Into::into), ..diagnostic });
        diagnostics.sort_by_key(|diagnostic| diagnostic.span().start);
    }

    let reports = files
        .iter()
        .filter_map(|(path, (diagnostics, source))| Some((path.as_path(), &diagnostics[..], source.as_deref()?)));
    let format = *arguments.get_one::<Format>("format").expect("it has a default");
    crate::print(&format.render(reports))?;
    let all = || files.iter().flat_map(|(_, (diagnostics, _))| diagnostics);
    let errors = all().filter(|diagnostic| diagnostic.severity.is_error()).count();
    if format == Format::Rich {
        eprintln!("Files: {}. Errors: {errors}. Warnings: {}.", files.len(), all().count() - errors);
    }
    Ok(unreadable.unwrap_or(if errors == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }))
}
