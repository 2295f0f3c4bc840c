//! Results as a Markdown table. A ratio is PHP's time divided by Opline's, so higher is better.

use super::contender::{Contender, Role};
use super::measure::Sample;

pub struct Row {
    pub name: String,
    /// One for each contender; `None` where it failed.
    pub samples: Vec<Option<Sample>>,
}

const BASELINES: [(&str, &[Role]); 2] =
    [("interpreter", &[Role::PhpInterpreter]), ("best", &[Role::PhpInterpreter, Role::PhpOther])];

/// A heading, a cell for each row, and a cell for the means.
type Column = Vec<String>;

pub fn render(contenders: &[Contender], rows: &[Row]) -> String {
    let names = rows.iter().map(|row| row.name.clone());
    let mut columns = vec![column("Workload".into(), names, "Geometric mean".into())];
    for (index, contender) in contenders.iter().enumerate() {
        let cells = rows.iter().map(|row| match row.samples[index] {
            Some(Sample { seconds, mebibytes }) => format!("{seconds:.3} s, {mebibytes:.0} MiB"),
            None => "failed".into(),
        });
        columns.push(column(contender.name.into(), cells, String::new()));
        for (baseline, roles) in BASELINES.iter().filter(|_| contender.role == Role::Opline) {
            let ratio = |row: &Row| Some(fastest(contenders, row, roles)? / row.samples[index]?.seconds);
            let cells = rows.iter().map(|row| times(ratio(row)));
            columns.push(column(format!("vs {baseline}"), cells, times(geometric_mean(rows.iter().map(ratio)))));
        }
    }
    let line = |cells: Vec<&str>| format!("| {} |\n", cells.join(" | "));
    let mut lines: Vec<_> = (0..rows.len() + 2).map(|at| line(columns.iter().map(|it| &*it[at]).collect())).collect();
    lines.insert(1, line(vec!["---"; columns.len()]));
    lines.concat()
}

fn column(heading: String, cells: impl Iterator<Item = String>, mean: String) -> Column {
    [heading].into_iter().chain(cells).chain([mean]).collect()
}

fn times(ratio: Option<f64>) -> String {
    ratio.map_or("none".into(), |ratio| format!("{ratio:.2}×"))
}

fn fastest(contenders: &[Contender], row: &Row, roles: &[Role]) -> Option<f64> {
    let eligible = contenders.iter().zip(&row.samples).filter(|(contender, _)| roles.contains(&contender.role));
    eligible.filter_map(|(_, sample)| Some(sample.as_ref()?.seconds)).min_by(f64::total_cmp)
}

/// `None` if any workload failed: a mean of the rest would flatter.
fn geometric_mean(ratios: impl ExactSizeIterator<Item = Option<f64>>) -> Option<f64> {
    let count = ratios.len() as f64;
    Some((ratios.map(|ratio| ratio.map(f64::ln)).sum::<Option<f64>>()? / count).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_use_the_fastest_mode_for_each_workload() {
        let roles = [Role::PhpInterpreter, Role::PhpOther, Role::Opline];
        let contenders = roles.map(|role| Contender::new("mode", role, "program".as_ref()));
        let row = |times: [f64; 3]| Row {
            name: "job".into(),
            samples: times.map(|seconds| Some(Sample { seconds, mebibytes: 1.0 })).into(),
        };
        let mut rows = [row([8.0, 2.0, 1.0]), row([2.0, 4.0, 1.0])];
        assert!(render(&contenders, &rows).ends_with("| 4.00× | 2.00× |\n"));
        rows[0].samples[2] = None;
        assert!(render(&contenders, &rows).ends_with("| none | none |\n"));
    }
}
