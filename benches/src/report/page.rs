//! The parts of the page that hold figures. Each lies between `<!-- NAME -->` and `<!-- end -->`.

use std::path::Path;
use std::process::Command;

use mpcith::proof::study::Row;
use mpcith::{Backend, Scheme, Status};

use crate::beside::{Comparison, output};
use crate::floor::Primitives;
use crate::timed::{Operation, Timed};
use crate::{Result, local, repository};

/// A part's name and text.
type Part = (&'static str, String);

pub fn rewrite(path: &Path, parts: &[Part]) -> Result<()> {
    let mut page = std::fs::read_to_string(path)?;
    for (name, text) in parts {
        let marker = format!("<!-- {name} -->\n");
        let start = page.find(&marker).ok_or(format!("the page lacks {marker}"))? + marker.len();
        let len = page[start..].find("<!-- end -->").ok_or("a part of the page has no end")?;
        page.replace_range(start..start + len, text);
    }
    Ok(std::fs::write(path, page)?)
}

/// A table whose first column is text and whose others are numbers.
fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rule = format!("|---|{}\n", "--:|".repeat(headings.len() - 1));
    let rows: String = rows.into_iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    format!("| {} |\n{rule}{rows}", headings.join(" | "))
}

fn least(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::INFINITY, f64::min)
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// What `/proc/cpuinfo` says of the processor.
fn processor(key: &str) -> String {
    let cpus = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let value = |line| Some(str::strip_prefix(line, key)?.trim_start().strip_prefix(':')?.trim());
    cpus.lines().find_map(value).unwrap_or("unknown").replace("(R)", "")
}

/// The line that says where and when a part was measured.
fn machine() -> Result<String> {
    let mut git = Command::new("git");
    git.current_dir(repository()).args(["rev-parse", "--short", "HEAD"]);
    Ok(format!(
        "Measured on {} (family {}, model {}) with {} cores, back end `{}`, at commit {}.\n",
        processor("model name"),
        processor("cpu family"),
        processor("model"),
        std::thread::available_parallelism()?,
        Backend::detect(),
        output(&mut git)?.trim(),
    ))
}

fn named<'a>(sets: &'a [Timed], name: &str) -> &'a Timed {
    sets.iter().find(|set| set.scheme.name() == name).expect("the report has every family")
}

/// The README's table.
pub fn headlines(sets: &[Timed]) -> Part {
    let names = ["faest-v2-128s", "faest-v2-128f", "sdith-v3-l1-short", "mqom-v3-l1-gf16-short-ot"];
    let rows = names.map(|name| {
        let millis = |operation| format!("{:.2} ms", named(sets, name).of(operation) / 1e3);
        vec![format!("`{name}`"), millis(Operation::Sign), millis(Operation::Verify)]
    });
    let (cpu, backend) = (processor("model name"), Backend::detect());
    let times = table(&["Set", "Sign", "Verify"], rows);
    (
        "speed",
        format!(
            "These times are for one core of an {cpu}, on the `{backend}` back end.\n\n{times}"
        ),
    )
}

pub fn every_set(sets: &[Timed], costs: &Primitives) -> Result<[Part; 5]> {
    let rates = format!(
        "An AES-128 block takes {:.2} ns, a key schedule adds {:.1} ns, and a 64-bit carry-less product takes {:.2} ns.\n\
         A Keccak permutation takes {:.0} ns among many, and {:.0} ns alone.\n",
        costs.aes_blocks,
        costs.new_key(),
        costs.products,
        costs.parallel_permutations,
        costs.serial_permutations,
    );
    let is_finalist = |set: &&Timed| set.scheme.status() == Status::Candidate;
    Ok([
        ("machine", machine()?),
        ("rates", rates),
        ("commitments", commitments(sets)),
        ("finalists", rows_of_sets(sets.iter().filter(is_finalist), costs)?),
        ("others", rows_of_sets(sets.iter().filter(|set| !is_finalist(set)), costs)?),
    ])
}

pub fn beside(comparisons: &[Comparison]) -> Result<Part> {
    let rows = comparisons.iter().map(|Comparison { peer, scheme, theirs, ours }| {
        let both = |times: &[f64; 2]| format!("{:.0} / {:.0}", times[0], times[1]);
        let ratios = format!("{:.1} / {:.1}", theirs[0] / ours[0], theirs[1] / ours[1]);
        vec![format!("`{scheme}` against {}", peer.name), both(theirs), both(ours), ratios]
    });
    let heap = local::faest_crate_heap()?.div_ceil(1024);
    let text = format!(
        "{}\n{}\nThe `faest` crate takes {heap} KiB of heap to sign with `faest-v2-128s`.\n",
        machine()?,
        table(&["sign / verify", "theirs, µs", "ours, µs", "ratio"], rows),
    );
    Ok(("beside", text))
}

fn commitments(sets: &[Timed]) -> String {
    let levels = [16, 24, 32].map(|len| mpcith_benches::commitments(Backend::detect(), len));
    let rows = levels[0].iter().enumerate().map(|(kind, (name, _))| {
        let times = levels.iter().map(|level| format!("{:.0}", local::tree_ns(&*level[kind].1)));
        [(*name).into()].into_iter().chain(times).collect()
    });
    let gain = |set: &str| {
        let time = |family: &str| named(sets, &format!("{family}-{set}")).of(Operation::Sign);
        time("faest-v1") / time("faest-ht")
    };
    format!(
        "{}\nA whole signature over the half-tree is {:.1} times as fast as FAEST v1's at `128s`, {:.1} at `128f`,\n\
         {:.1} at `192s` and {:.1} at `256s`.\n",
        table(&["nanoseconds per leaf", "λ = 128", "192", "256"], rows),
        gain("128s"),
        gain("128f"),
        gain("192s"),
        gain("256s"),
    )
}

pub fn parallel() -> Result<Part> {
    let is_small = |scheme: &Scheme| Row::of(*scheme).is_some() && scheme.name().ends_with('s');
    let schemes: Vec<_> = Scheme::all().filter(is_small).collect();
    let row = |family: &[Scheme]| -> Result<_> {
        let gains: Result<Vec<_>> = family.iter().copied().map(local::parallel_gains).collect();
        let (signing, verifying): (Vec<_>, Vec<_>) = gains?.into_iter().map(<(_, _)>::from).unzip();
        let cells = [signing, verifying]
            .map(|gains| format!("{:.2}, least {:.2}", geometric_mean(&gains), least(&gains)));
        Ok([format!("`{}`", family[0].family())].into_iter().chain(cells).collect())
    };
    let rows: Result<Vec<_>> = schemes.chunk_by(|a, b| a.family() == b.family()).map(row).collect();
    let gains = table(&["`s` sets of", "one signature", "verifying 16"], rows?);
    Ok(("parallel", format!("{}\n{gains}", machine()?)))
}

fn rows_of_sets<'a>(sets: impl Iterator<Item = &'a Timed>, costs: &Primitives) -> Result<String> {
    use Operation::{Keygen, Sign, SignKept, SignOnline, Verify};
    let row = |set: &Timed| -> Result<_> {
        let mut row = vec![format!("`{}`", set.scheme), set.scheme.signature_len().to_string()];
        for time in [Keygen, Sign, SignKept, SignOnline, Verify].map(|operation| set.of(operation))
        {
            row.push(if time.is_finite() { format!("{time:.0}") } else { String::new() });
        }
        let floor = Primitives::count(set.scheme)?.map(|counts| counts.floor_us(costs));
        row.push(floor.map_or(String::new(), |floor| format!("{:.1}", set.of(Sign) / floor)));
        row.push(local::signing_heap(set.scheme)?.div_ceil(1024).to_string());
        Ok(row)
    };
    let headings =
        ["set", "bytes", "keygen", "sign", "kept key", "online", "verify", "× floor", "heap, KiB"];
    Ok(table(&headings, sets.map(row).collect::<Result<Vec<_>>>()?))
}
