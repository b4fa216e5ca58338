//! `threshold demo`: a whole cluster, as four processes on this machine.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use mpcith_node::{Home, LocalCluster};
use mpcith_xmss::signature::Verifier;
use mpcith_xmss::{Scheme, VerifyingKey};

use super::client::connect;
use super::verify::Signed;
use crate::Context;
use crate::error::{Error, Result};
use crate::files;

const MEMBERS: usize = 4;
const EPOCHS: u32 = 4;

#[derive(clap::Args)]
pub struct Args {
    /// lean-prod, lean-test, p1-wW-h18 or p2-wW-h18, with W = 1, 2, 4 or 8
    #[arg(long, value_name = "NAME", default_value_t)]
    scheme: Scheme,
    /// Print the scheme, public key, epoch, message and signature as JSON
    #[arg(long)]
    json: bool,
}

/// A member's process, which is killed on drop.
struct Process(Child);

impl Process {
    fn start(
        cluster: &LocalCluster,
        member: usize,
        subcommand: &str,
        cx: &Context,
    ) -> Result<Self> {
        let spawn = |program| {
            Command::new(program)
                .args(["--backend", cx.backend.name(), "threshold"])
                .args(subcommand.split(' '))
                .args(["--follow-parent", "--dir"])
                .arg(cluster.member(member))
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
        };
        let child = std::env::current_exe().and_then(spawn);
        child.map(Self).map_err(|error| Error::new(format_args!("cannot start a member: {error}")))
    }

    /// Reads the log until a line has the marker, or until the process has ended well.
    fn wait_for(&mut self, marker: Option<&str>) -> Result<()> {
        let mut last = String::new();
        for line in
            BufReader::new(self.0.stderr.take().expect("it is piped")).lines().map_while(|x| x.ok())
        {
            if marker.is_some_and(|marker| line.contains(marker)) {
                return Ok(());
            }
            last = line;
        }
        match self.0.wait() {
            Ok(status) if status.success() && marker.is_none() => Ok(()),
            _ => Err(Error::new(format_args!("a member has failed: {last}"))),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let say = |line: &str| if args.json { cx.out.note(line) } else { cx.out.status(line) };
    let scheme = args.scheme;
    let definition = format!("scheme = '{scheme}'\nfirst_epoch = 0\nepochs = {EPOCHS}");
    let cluster = LocalCluster::new(MEMBERS, &definition, "")?;
    let run_all = |subcommand, marker| {
        let start = |member| Process::start(&cluster, member, subcommand, cx);
        let mut processes = (1..=MEMBERS).map(start).collect::<Result<Vec<_>>>()?;
        processes.iter_mut().try_for_each(|process| process.wait_for(marker)).map(|()| processes)
    };

    say(&format!(
        "{MEMBERS} processes generate a {scheme} key for {EPOCHS} epochs; none of them sees it"
    ));
    run_all("dkg --wait 60", None)?;
    let key = files::read_small(&cluster.member(1).join("public.key"), "a key")?;
    let key = VerifyingKey::from_bytes(scheme, &key).map_err(Error::new)?.with_backend(cx.backend);
    say(&format!("public key {}", hex::encode(key.to_bytes())));

    let mut servers = run_all("serve", Some("INFO ready"))?;
    drop(servers.pop());
    say(&format!("all start serving, and member {MEMBERS} is killed"));

    let (epoch, mut message) = (EPOCHS - 1, [0; 32]);
    getrandom::fill(&mut message).map_err(Error::new)?;
    let client = connect(&Home::open(&cluster.client())?, 20, cx)?;
    let (_, signature) = client.sign(epoch, &message)?;
    key.verify(&message, &signature).map_err(|_| Error::invalid("the signature is not valid"))?;
    say(&format!("the other three sign {} in epoch {epoch}", hex::encode(message)));
    say(&format!("a single-signer verifier accepts the {} bytes", scheme.signature_len()));
    if args.json { cx.out.json(&Signed::new(&key, &message, &signature)) } else { Ok(()) }
}
