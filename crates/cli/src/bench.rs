//! `bench`: times each operation as NIST's byte API would, from bytes to bytes.

use std::hint::black_box;
use std::time::{Duration, Instant};

use getrandom::SysRng;
use mpcith::Scheme;
use mpcith::signature::{Keypair, RandomizedSigner, Verifier};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::{Context, names};

/// Signing and verifying cycle through this many keys and signatures.
const POOL: usize = 32;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mpcith-sign bench --scheme faest-v2-128s --scheme faest-v2-128f
  mpcith-sign bench --scheme mirith --scheme 'faest*-128f' --op sign,verify --json
  mpcith-sign --backend portable bench --scheme faest-v2 --millis 1000")]
pub struct Args {
    /// A scheme, a family, or a pattern with * [default: every scheme]
    #[arg(long = "scheme", value_name = "NAME", value_delimiter = ',')]
    patterns: Vec<String>,

    /// Only these operations [default: all]
    #[arg(long = "op", value_name = "OP", value_delimiter = ',')]
    ops: Vec<Op>,

    /// How long to repeat each operation; it runs at least three times, or once if this is 0
    #[arg(long, value_name = "MS", default_value_t = 100)]
    millis: u32,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Op {
    Keygen,
    Sign,
    Verify,
    SignOnline,
}

const OPS: [Op; 4] = [Op::Keygen, Op::Sign, Op::Verify, Op::SignOnline];

#[derive(Serialize)]
struct Timing {
    scheme: &'static str,
    backend: &'static str,
    op: Op,
    median_us: f64,
    min_us: f64,
    runs: usize,
}

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let schemes = names::select(&args.patterns)?;
    let width = schemes.iter().map(|scheme| scheme.name().len()).max().unwrap_or(0);
    let row = |name: &str, [a, b, c, d]: [String; 4]| {
        cx.out.line(format_args!("{name:width$} {a:>11} {b:>11} {c:>11} {d:>11}"))
    };
    if !args.json {
        cx.out.line(format_args!("Median microseconds on one thread, back end {}.", cx.backend))?;
        row("scheme", ["keygen", "sign", "verify", "sign-online"].map(String::from))?;
    }
    let mut all = Vec::new();
    for scheme in schemes {
        let timings = mpcith::on_one_thread(|| time_scheme(scheme.with_backend(cx.backend), args))?;
        if !args.json {
            let cell =
                |op| timings.iter().find(|t| t.op == op).map(|t| format!("{:.1}", t.median_us));
            row(scheme.name(), OPS.map(|op| cell(op).unwrap_or("-".into())))?;
        }
        all.extend(timings);
    }
    if args.json { cx.out.json(&all) } else { Ok(()) }
}

/// Repeats operations and keeps their timings.
struct Clock<'a> {
    scheme: Scheme,
    args: &'a Args,
    timings: Vec<Timing>,
}

impl Clock<'_> {
    fn wants(&self, op: Op) -> bool {
        self.args.ops.is_empty() || self.args.ops.contains(&op)
    }

    /// Times `work` on inputs from `prepare`, which gets the run's number, and gives the first
    /// outputs. An operation that was not asked for runs once, for its output.
    fn measure<I, O>(
        &mut self,
        op: Op,
        mut prepare: impl FnMut(usize) -> Result<I>,
        mut work: impl FnMut(I) -> Result<O>,
    ) -> Result<Vec<O>> {
        let budget =
            Duration::from_millis(if self.wants(op) { self.args.millis.into() } else { 0 });
        let least = if budget.is_zero() { 1 } else { 3 };
        let (mut times, mut outputs, start) = (Vec::new(), Vec::new(), Instant::now());
        while times.len() < least || start.elapsed() < budget {
            let input = black_box(prepare(times.len())?);
            let before = Instant::now();
            let output = black_box(work(input)?);
            times.push(before.elapsed());
            if outputs.len() < POOL {
                outputs.push(output);
            }
        }
        times.sort();
        let micros = |time: Duration| time.as_nanos() as f64 / 1e3;
        if self.wants(op) {
            self.timings.push(Timing {
                scheme: self.scheme.name(),
                backend: self.scheme.backend().name(),
                op,
                median_us: micros(times[times.len() / 2]),
                min_us: micros(times[0]),
                runs: times.len(),
            });
        }
        Ok(outputs)
    }
}

fn fresh_message() -> Result<[u8; 32]> {
    let mut message = [0; 32];
    getrandom::fill(&mut message).map_err(Error::new)?;
    Ok(message)
}

fn time_scheme(scheme: Scheme, args: &Args) -> Result<Vec<Timing>> {
    let mut clock = Clock { scheme, args, timings: Vec::new() };
    let keys = clock.measure(Op::Keygen, Ok, |_| {
        let key = scheme.generate_key(&mut SysRng)?;
        Ok((key.to_bytes(), key.verifying_key().as_bytes().to_vec()))
    })?;

    let mut signed = Vec::new();
    if clock.wants(Op::Sign) || clock.wants(Op::Verify) {
        let prepare = |run: usize| Ok((&keys[run % keys.len()], fresh_message()?));
        signed = clock.measure(Op::Sign, prepare, |((secret, public), message)| {
            let key = scheme.signing_key_from_bytes(secret)?;
            let signature = key.try_sign_with_rng(&mut SysRng, &message).map_err(Error::new)?;
            Ok((public, message, Vec::from(signature)))
        })?;
    }
    if clock.wants(Op::Verify) {
        let prepare = |run: usize| Ok(&signed[run % signed.len()]);
        clock.measure(Op::Verify, prepare, |(public, message, signature)| {
            let key = scheme.verifying_key_from_bytes(public)?;
            key.verify(message, &scheme.signature_from_bytes(signature)?)
                .map_err(|_| Error::invalid(format_args!("{scheme} refused its own signature")))
        })?;
    }
    if clock.wants(Op::SignOnline) && scheme.can_precompute() {
        let key = scheme.signing_key_from_bytes(&keys[0].0)?;
        let prepare = |_| Ok((key.try_precompute(&mut SysRng)?, fresh_message()?));
        clock.measure(Op::SignOnline, prepare, |(ready, message)| Ok(ready.sign(&message)))?;
    }
    Ok(clock.timings)
}
