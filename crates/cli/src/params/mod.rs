//! `params`: the parameter points of a statement, with their size, soundness and time.

mod catalogue;
mod clock;
mod fixed;
mod hypercube;
mod plot;
mod point;
mod soundness;
mod vole;

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use mpcith::Backend;
use mpcith::proof::Level;
use mpcith::proof::study::Workload;

use self::catalogue::{Statement, Trees};
use self::fixed::Fixed;
use self::point::Point;
use crate::destination::{Content, Destination, Rules};
use crate::error::{Error, Result};
use crate::{Context, files};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mpcith-sign params --statement aes --commitment ggm,bavc --as-published --svg faester.svg
  mpcith-sign params --statement sd-m256
  mpcith-sign params --witness-bytes 138 --degree 7 --commitment bavc --level 3 --json")]
pub struct Args {
    /// What is proved [default: aes]
    #[arg(long = "statement", value_name = "NAME", value_delimiter = ',', ignore_case = true)]
    statements: Vec<Statement>,

    /// Also, or instead, a statement of your own with a witness this long
    #[arg(long, value_name = "N", requires = "degree")]
    witness_bytes: Option<usize>,

    /// The degree of that statement
    #[arg(long, value_name = "D", requires = "witness_bytes")]
    degree: Option<usize>,

    /// How seeds are committed [default: all that the statement has]
    #[arg(long = "commitment", value_name = "NAME", value_delimiter = ',', ignore_case = true)]
    commitments: Vec<Trees>,

    /// NIST security category
    #[arg(long, default_value = "1", value_parser = PossibleValuesParser::new(["1", "3", "5"]).try_map(|level| level.parse::<u8>()))]
    level: u8,

    /// Only these numbers of vectors or repetitions
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = RangedU64ValueParser::<usize>::new().range(1..=128))]
    tau: Vec<usize>,

    /// These grinding bits [default: the even numbers up to 14]
    #[arg(short, value_name = "BITS", value_delimiter = ',', value_parser = RangedU64ValueParser::<usize>::new().range(0..=24))]
    w: Vec<usize>,

    /// Let only the interleaved tree grind, as in the papers
    #[arg(long)]
    as_published: bool,

    /// List every point that was considered, not the best for each tau
    #[arg(long)]
    all: bool,

    /// Time each point that can be run, instead of estimating
    #[arg(long, conflicts_with = "all")]
    measure: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Also plot size against time, into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Replace that file if it exists
    #[arg(long, requires = "svg")]
    force: bool,
}

/// One statement over one commitment: a curve of the plot.
struct Series<'a> {
    args: &'a Args,
    backend: Backend,
    statement: String,
    trees: Trees,
}

impl Args {
    fn security(&self) -> Level {
        match self.level {
            1 => Level::One,
            3 => Level::Three,
            _ => Level::Five,
        }
    }

    fn allows_tau(&self, tau: usize) -> bool {
        self.tau.is_empty() || self.tau.contains(&tau)
    }
}

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let rules = Rules { content: Content::Public, force: args.force, others: &[] };
    let plot_file = args.svg.as_ref().map(|path| Destination::named(path, rules)).transpose()?;
    let plots_to_stdout = args.svg.as_deref().is_some_and(files::is_stdio);
    if args.json && plots_to_stdout {
        return Err(Error::new("the plot and the JSON cannot share standard output; name a file"));
    }
    let mut points = mpcith::on_one_thread(|| explore(args, cx.backend))?;
    point::mark_pareto_front(&mut points);

    if let Some(file) = plot_file {
        file.write(plot::svg(&points, cx.backend).map_err(Error::new)?.as_bytes())?;
        if plots_to_stdout {
            return Ok(());
        }
    }
    if args.json {
        return cx.out.json(&points);
    }
    cx.out.table(point::HEADING, &points.iter().map(Point::row).collect::<Vec<_>>())?;
    cx.out.note(format_args!(
        "times are for one thread of this machine, back end {}; \"front\" marks the points that no other beats in both size and signing time",
        cx.backend
    ));
    Ok(())
}

fn explore(args: &Args, backend: Backend) -> Result<Vec<Point>> {
    let own = args.witness_bytes.zip(args.degree);
    let own =
        own.map(|(len, degree)| Workload::stand_in(len, degree)).transpose().map_err(Error::new)?;
    let mut statements = distinct(&args.statements, &[]);
    if statements.is_empty() && own.is_none() {
        statements.push(Statement::Aes);
    }
    let series = |statement: &str| {
        let statement = statement.to_owned();
        let of = move |trees| Series { args, backend, statement: statement.clone(), trees };
        distinct(&args.commitments, &Trees::ALL).into_iter().map(of)
    };

    let mut points = Vec::new();
    let mut add = |name: &str, found: Vec<Point>| {
        let none = found.is_empty();
        points.extend(found);
        let hint =
            "it lacks that level or commitment, or tau or w is out of range; give fewer options";
        if none {
            Err(Error::new(format_args!("{name} has no such point: {hint}")))
        } else {
            Ok(())
        }
    };
    for statement in statements {
        let (name, sets) = (catalogue::name(statement), statement.sets(args.level, backend));
        let workload = sets.first().and_then(|&set| Workload::of(set));
        let explore = |series: Series| {
            let sets: Vec<_> =
                sets.iter().copied().filter(|&set| Trees::of(set) == series.trees).collect();
            match &workload {
                Some(workload) => vole::points(&series, workload, &sets),
                None if sets.iter().any(|&set| Fixed::of(set).is_some()) => {
                    fixed::points(&series, &sets)
                }
                None => hypercube::points(&series, &sets),
            }
        };
        add(&name, series(&name).flat_map(explore).collect())?;
    }
    if let Some(workload) = own {
        add("custom", series("custom").flat_map(|s| vole::points(&s, &workload, &[])).collect())?;
    }
    Ok(points)
}

/// Each of `given` once, or else `default`.
fn distinct<T: Copy + Ord>(given: &[T], default: &[T]) -> Vec<T> {
    let values = if given.is_empty() { default } else { given };
    std::collections::BTreeSet::from_iter(values.iter().copied()).into_iter().collect()
}
