//! Runs php-src's phpt tests on a writable copy, and holds each test to its recorded result.

mod cause;
mod expectation;
mod phpt;

mod ratchet;
mod report;
mod runner;

use std::collections::BTreeMap;
use std::fs;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use self::ratchet::{Ratchet, Status};
use self::runner::{Mode, Outcome, Runner};
use crate::workspace;

#[derive(clap::Args)]
pub struct Options {
    /// The folder that holds Zend/, tests/ and ext/.
    folder: PathBuf,
    /// Runs only the tests whose path contains one of these.
    filters: Vec<String>,
    /// The program to test, in place of a fresh build of opline.
    #[arg(long)]
    engine: Option<PathBuf>,
    /// The Cargo profile to build.
    #[arg(long, default_value = "dev")]
    profile: String,
    #[arg(long, value_enum, default_value = "source")]
    mode: Mode,
    /// Records the results of the tests that ran in the list of known failures.
    #[arg(long)]
    update: bool,
    /// Prints a diff for each failure.
    #[arg(long)]
    show: bool,
    /// How many causes of failure to list.
    #[arg(long, default_value_t = 30)]
    causes: usize,
    /// Seconds allowed for each test.
    #[arg(long, default_value_t = 60)]
    timeout: u64,
    #[arg(long, default_value = "2")]
    jobs: NonZeroUsize,
}

/// How many changed results are checked by a second run, alone.
const MOST_RERUNS: usize = 20;

/// Outcomes by test name: the test's path below the corpus's root.
type Outcomes = BTreeMap<String, Outcome>;
/// Test names by the folder that holds them.
type Folders = BTreeMap<PathBuf, Vec<String>>;

pub fn run(options: &Options) -> Result<()> {
    ensure!(!options.update || options.mode == Mode::Source, "--update records only --mode source");
    let corpus = workspace::absolute(&options.folder)?;
    let files = list_files(&corpus)?;
    let folders = select(&files, &options.filters);
    ensure!(!folders.is_empty(), "no test in {} matches", corpus.display());
    let record = workspace::root().join("tests/conformance/known-failures.txt");
    let mut ratchet = Ratchet::parse(&workspace::read_text(&record)?);

    let engine = workspace::engine(options.engine.as_deref(), &options.profile)?;
    let scratch = tempfile::Builder::new().prefix("phpt").tempdir()?;
    let runner = Runner {
        engine,
        root: scratch.path().join("corpus"),
        temporary: scratch.path().join("tmp"),
        mode: options.mode,
        timeout: Duration::from_secs(options.timeout),
        keep_diffs: options.show,
    };
    fs::create_dir(&runner.temporary)?;
    copy(&corpus, &runner.root, &files, &folders)?;
    let mut outcomes = run_all(&runner, &folders, options.jobs.get())?;
    if !options.update {
        // Some tests time themselves or their sleeps, so a busy machine can change their result. A crash always counts.
        let is_news = |name: &str, outcome: &Outcome| ![ratchet.status(name), Status::Crash].contains(&outcome.status);
        for (name, outcome) in outcomes.iter_mut().filter(|(name, outcome)| is_news(name, outcome)).take(MOST_RERUNS) {
            *outcome = runner.run(name)?;
        }
    }

    report::print_diffs(&outcomes);
    report::print_causes(&outcomes, options.causes);
    report::print_rates(&outcomes);
    if options.filters.is_empty() && options.update {
        ratchet = Ratchet::default();
    }
    let changes: Vec<_> = outcomes.iter().filter_map(|(name, outcome)| ratchet.record(name, outcome.status)).collect();
    if options.mode == Mode::Heap {
        ensure!(outcomes.values().all(|outcome| outcome.status == Status::Pass), "the heap check failed");
        return Ok(());
    }
    if options.update {
        return workspace::write_atomically(&record, &ratchet.to_string());
    }
    report::print_changes(&changes);
    ensure!(changes.is_empty(), "{} results differ from the recorded ones; --update records them", changes.len());
    Ok(())
}

fn list_files(corpus: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(corpus).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(corpus)?.to_owned());
        }
    }
    Ok(files)
}

fn is_test(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "phpt")
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn select(files: &[PathBuf], filters: &[String]) -> Folders {
    let mut folders = Folders::new();
    for file in files.iter().filter(|file| is_test(file)) {
        let name = file.to_string_lossy().into_owned();
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            folders.entry(folder_of(file).to_owned()).or_default().push(name);
        }
    }
    folders
}

/// Copies every support file, since tests reach into other folders, but only the folders of tests that will run.
fn copy(corpus: &Path, copy: &Path, files: &[PathBuf], folders: &Folders) -> Result<()> {
    for file in files.iter().filter(|file| !is_test(file) || folders.contains_key(folder_of(file))) {
        fs::create_dir_all(copy.join(folder_of(file)))?;
        // `fs::copy` would keep a read-only mode.
        fs::write(copy.join(file), fs::read(corpus.join(file))?)?;
    }
    Ok(())
}

/// Each job takes a whole folder, because tests in one folder share scratch file names.
fn run_all(runner: &Runner, folders: &Folders, jobs: usize) -> Result<Outcomes> {
    let mut queue: Vec<_> = folders.values().collect();
    queue.sort_by_key(|names| std::cmp::Reverse(names.len()));
    let total: usize = queue.iter().map(|names| names.len()).sum();
    let next = AtomicUsize::new(0);
    let outcomes = Mutex::new(Outcomes::new());
    let work = || -> Result<()> {
        while let Some(&names) = queue.get(next.fetch_add(1, Ordering::Relaxed)) {
            for name in names {
                let outcome = runner.run(name).with_context(|| format!("cannot run {name}"))?;
                let mut outcomes = outcomes.lock().expect("no job panics");
                outcomes.insert(name.clone(), outcome);
                if std::io::stderr().is_terminal() {
                    eprint!("{}/{total}\r", outcomes.len());
                }
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("no job panics"))
    })?;
    Ok(outcomes.into_inner()?)
}
