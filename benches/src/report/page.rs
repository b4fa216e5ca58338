//! The parts of the page that hold figures. Each lies between `<!-- NAME -->` and `<!-- end -->`.

use std::path::Path;

use mpcith::proof::study::Row;
use mpcith::{Backend, Scheme};

use crate::beside::Beside;
use crate::floor::Primitives;
use crate::peers::{Peers, YARDSTICK_SETS, geometric_mean};
use crate::programs::commit;
use crate::{Measurements, Result, local};

const OPS: [&str; 2] = ["sign", "verify"];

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

/// Both numbers with one decimal, or nothing.
fn pair([sign, verify]: [Option<f64>; 2]) -> String {
    sign.zip(verify).map_or(String::new(), |(sign, verify)| format!("{sign:.1} / {verify:.1}"))
}

fn least(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::INFINITY, f64::min)
}

impl Measurements {
    /// How many times as fast as its peer a scheme is.
    fn gain(&self, scheme: Scheme, op: &str) -> Option<f64> {
        Some(self.peers.listed(scheme, op)? * self.scale / self.ours.of(scheme, op)?)
    }
}

/// The line that says where and when a part was measured.
fn machine() -> Result<String> {
    let cpus = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let about = |key: &str| {
        let value =
            |line| Some(str::strip_prefix(line, key)?.trim_start().strip_prefix(':')?.trim());
        cpus.lines().find_map(value).unwrap_or("unknown")
    };
    Ok(format!(
        "- Machine: {} (family {}, model {}), {} cores, back end `{}`, commit {}.\n",
        about("model name"),
        about("cpu family"),
        about("model"),
        std::thread::available_parallelism()?,
        Backend::detect(),
        commit()?,
    ))
}

pub fn every_set(measurements: &Measurements) -> Result<[Part; 4]> {
    let costs = Primitives::measure();
    let facts = format!(
        "- The peers' times are scaled by {:.2}.\n\
         - The `faest` crate takes {} KiB of heap to sign `faest-v2-128s`.\n\
         - Nanoseconds here: {:.2} for an AES-128 block, {:.2} for a key schedule, {:.2} for a 64-bit carry-less product,\n  \
         and {:.0} for a Keccak permutation among many, or {:.0} alone.\n",
        measurements.scale,
        local::yardstick_heap()?.div_ceil(1024),
        costs.aes_blocks,
        costs.key_schedules,
        costs.products,
        costs.parallel_permutations,
        costs.serial_permutations,
    );
    Ok([
        ("machine", machine()? + &facts),
        ("families", families(|scheme, op| measurements.gain(scheme, op))),
        ("commitments", commitments(measurements)?),
        ("sets", sets(measurements, &costs)?),
    ])
}

pub fn beside(beside: &Beside, peers: &Peers) -> Result<Part> {
    let scale = |scheme, op| Some(beside.peer(scheme, op)? / peers.listed(scheme, op)?);
    let scales = Scheme::all().flat_map(|scheme| OPS.map(|op| scale(scheme, op)));
    let [small, fast] =
        YARDSTICK_SETS.map(|name| (name, pair(OPS.map(|op| beside.yardstick_gain(name, op)))));
    let text = format!(
        "{}- Against the `faest` crate, we sign / verify `{}` {} times as fast, and `{}` {}.\n\
         - The yardstick's scale is {:.2}, and the fastest peers take {:.2} times their listed times.\n\n{}",
        machine()?,
        small.0,
        small.1,
        fast.0,
        fast.1,
        peers.scale(&beside.theirs)?,
        geometric_mean(&scales.flatten().collect::<Vec<_>>()),
        families(|scheme, op| Some(beside.peer(scheme, op)? / beside.ours.of(scheme, op)?)),
    );
    Ok(("beside", text))
}

/// The mean and the least of each family's gains on its peer.
fn families(gain: impl Fn(Scheme, &str) -> Option<f64>) -> String {
    let mut backends: Vec<_> = Backend::available().collect();
    backends.reverse();
    let schemes: Vec<_> = Scheme::all().collect();
    let rows = schemes.chunk_by(|a, b| a.family() == b.family()).filter_map(|family| {
        let summary = |backend: Backend, summarise: fn(&[f64]) -> f64| {
            pair(OPS.map(|op| {
                let sets = family.iter().map(|scheme| scheme.with_backend(backend));
                let gains: Vec<_> = sets.filter_map(|set| gain(set, op)).collect();
                (!gains.is_empty()).then(|| summarise(&gains))
            }))
        };
        let means = backends.iter().map(|&backend| summary(backend, geometric_mean));
        let cells: Vec<_> = means.chain([summary(backends[0], least)]).collect();
        let has_peer = cells.iter().any(|cell| !cell.is_empty());
        has_peer.then(|| [vec![format!("`{}`", family[0].family())], cells].concat())
    });
    let least = format!("least set, {}", backends[0]);
    let names = backends.iter().map(|backend| backend.name());
    table(&["family"].into_iter().chain(names).chain([&*least]).collect::<Vec<_>>(), rows)
}

fn commitments(measurements: &Measurements) -> Result<String> {
    let levels = [16, 24, 32].map(|len| mpcith_benches::commitments(Backend::detect(), len));
    let rows = levels[0].iter().enumerate().map(|(kind, (name, _))| {
        let times = levels.iter().map(|level| format!("{:.0}", local::tree_ns(&*level[kind].1)));
        [(*name).into()].into_iter().chain(times).collect()
    });
    let gain = |set: &str| -> Result<f64> {
        let time = |family: &str| -> Result<f64> {
            Ok(measurements.ours.of(format!("{family}-{set}").parse()?, "sign").ok_or("no time")?)
        };
        Ok(time("faest-v1")? / time("faest-ht")?)
    };
    Ok(format!(
        "{}\nA whole signature over the half-tree is {:.1} times as fast as FAEST v1's at `128s`, {:.1} at `128f`,\n\
         {:.1} at `192s` and {:.1} at `256s`.\n",
        table(&["nanoseconds per leaf", "λ = 128", "192", "256"], rows),
        gain("128s")?,
        gain("128f")?,
        gain("192s")?,
        gain("256s")?,
    ))
}

/// The level-1 sets of NIST's three finalists, each with its lowest median of `passes`.
pub fn finalists(passes: usize) -> Result<Part> {
    const FAMILIES: [&str; 4] = ["faest-v2", "faest-v3", "sdith-v3", "mqom-v3"];
    let is_shown = |scheme: &Scheme| scheme.level() == 1 && FAMILIES.contains(&scheme.family());
    let schemes: Vec<_> = Scheme::all().filter(is_shown).collect();
    let mut times = vec![[f64::INFINITY; 2]; schemes.len()];
    // The machine's speed drifts, so the floors are taken in every pass too.
    let mut costs = Vec::new();
    for _ in 0..passes {
        costs.push(Primitives::measure());
        for (&scheme, lowest) in schemes.iter().zip(&mut times) {
            let [sign, verify] = local::sign_and_verify_us(scheme, 60)?;
            *lowest = [lowest[0].min(sign), lowest[1].min(verify)];
        }
    }
    let row = |(scheme, [sign, verify]): (Scheme, [f64; 2])| -> Result<_> {
        let counts = Primitives::count(scheme)?.ok_or("a set has no floor")?;
        let floor = least(&Vec::from_iter(costs.iter().map(|costs| counts.floor_us(costs))));
        Ok(vec![
            format!("`{scheme}`"),
            scheme.signature_len().to_string(),
            scheme.public_key_len().to_string(),
            format!("{:.2}", sign / 1e3),
            format!("{:.2}", verify / 1e3),
            format!("{:.1}", sign / floor),
            local::signing_heap(scheme)?.div_ceil(1024).to_string(),
        ])
    };
    let rows: Result<Vec<_>> = schemes.into_iter().zip(times).map(row).collect();
    let headings =
        ["set", "signature", "public key", "sign, ms", "verify, ms", "× floor", "heap, KiB"];
    Ok(("finalists", format!("{}\n{}", machine()?, table(&headings, rows?))))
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

fn sets(measurements: &Measurements, costs: &Primitives) -> Result<String> {
    let row = |scheme: Scheme| -> Result<_> {
        let time = |op| measurements.ours.of(scheme, op);
        let mut row = vec![format!("`{scheme}`"), scheme.signature_len().to_string()];
        for time in ["keygen", "sign", "sign-online", "verify"].map(time) {
            row.push(time.map_or(String::new(), |time| format!("{time:.0}")));
        }
        row.push(pair(OPS.map(|op| measurements.gain(scheme, op))));
        let floor = Primitives::count(scheme)?.map(|counts| counts.floor_us(costs));
        row.push(
            time("sign")
                .zip(floor)
                .map_or(String::new(), |(time, floor)| format!("{:.1}", time / floor)),
        );
        row.push(local::signing_heap(scheme)?.div_ceil(1024).to_string());
        Ok(row)
    };
    let headings =
        ["set", "bytes", "keygen", "sign", "online", "verify", "× peer", "× floor", "heap, KiB"];
    Ok(table(&headings, Scheme::all().map(row).collect::<Result<Vec<_>>>()?))
}
