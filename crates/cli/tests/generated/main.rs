//! Generated programs print the same with native code on and off.

mod program;

use std::path::Path;
use std::process::Command;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Starting a process costs more than running a program.
const PROGRAMS_IN_A_CASE: usize = 10;

fn printed(jit: &str, script: &Path) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opline"));
    let output = command.args(["-n", "-d", "zend.enable_gc=0"]).arg(script).env("OPLINE_JIT", jit).output().unwrap();
    format!("{}\n{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), output.status)
}

fn first_difference(left: &str, right: &str) -> Option<String> {
    let (left, right) = left.lines().zip(right.lines()).find(|(left, right)| left != right)?;
    Some(format!("{left}\n{right}"))
}

fn config() -> ProptestConfig {
    let base = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    match base.rng_seed {
        RngSeed::Random => ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), ..base },
        RngSeed::Fixed(_) => ProptestConfig { cases: base.cases.div_ceil(PROGRAMS_IN_A_CASE as u32), ..base },
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn property_programs_agree(programs in vec(vec(any::<u8>(), 200).no_shrink(), PROGRAMS_IN_A_CASE)) {
        let scratch = tempfile::tempdir().unwrap();
        let script = scratch.path().join("program.php");
        let check = |programs: &[Vec<u8>]| {
            let source: String = programs.iter().map(|choices| program::program(choices)).collect();
            std::fs::write(&script, [include_str!("prelude.php"), &source].concat()).unwrap();
            let interpreted = printed("off", &script);
            let difference = first_difference(&interpreted, &printed("eager", &script))
                .map(|lines| format!("interpreted, then native:\n{lines}"))
                .or_else(|| (!interpreted.ends_with("exit status: 0")).then_some(interpreted));
            difference.map(|difference| format!("{source}\n{difference}"))
        };
        if let Some(failure) = check(&programs) {
            prop_assert!(false, "{}", programs.chunks(1).find_map(check).unwrap_or(failure));
        }
    }
}
