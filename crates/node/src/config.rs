//! The two files that people write: the cluster's definition, and one node's settings.

mod predecessor;

use std::fmt;
use std::num::NonZeroU32;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use mpcith_threshold::Quorum;
use mpcith_threshold::clock::Clock;
use mpcith_threshold::plan::Plan;
use mpcith_xmss::Scheme;
use mpcith_xmss::prf::digest;
use mpcith_xmss::tree::Tree;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::predecessor::Predecessor;
use crate::{Error, PublicKey, Result, files};

/// What `init` writes.
pub(crate) const DEFAULT_SETTINGS: &str = r#"version = 1

# Where to accept connections. The default is loopback, at the port of this member's address.
# listen = "0.0.0.0:7401"

# Where Prometheus finds /metrics. There is no default, and no authentication.
# metrics = "127.0.0.1:9401"

# How long a connected peer may stay silent.
# timeout_seconds = 60

# Whether other members may fetch, for clients of their own, what a client here has had signed.
# members_may_collect = true

# Only the clients named here may ask for a signature.
# [[client]]
# name = "validator"
# key = "..."
"#;

/// A member's or a client's name. It is safe in a file's name, a log and a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

impl FromStr for Name {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, &'static str> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        let fits = (1..=32).contains(&name.len()) && name.chars().all(allowed);
        fits.then(|| Self(name.to_ascii_lowercase()))
            .ok_or("a name is 1 to 32 of a-z, 0-9, - and _")
    }
}

/// A host's name or IP address, and a port.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Address(String);

impl Address {
    pub(crate) fn port(&self) -> Option<u16> {
        let (host, port) = self.0.rsplit_once(':')?;
        let allowed = |c: char| c.is_ascii_alphanumeric() || "-_.:[]".contains(c);
        port.parse().ok().filter(|&port| port != 0 && !host.is_empty() && host.chars().all(allowed))
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, &'static str> {
        let address = Some(Self(text.trim().into())).filter(|address| address.port().is_some());
        address.ok_or("an address is HOST:PORT, such as signer.example.org:7401")
    }
}

macro_rules! as_text {
    ($($name:ident),*) => {$(
        impl TryFrom<String> for $name {
            type Error = &'static str;

            fn try_from(text: String) -> Result<Self, &'static str> {
                text.parse()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    )*};
}
as_text!(Name, Address);

/// One holder of shares.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    /// What messages call it.
    pub name: Name,
    /// Where others reach it.
    pub address: Address,
    /// Its identity.
    pub key: PublicKey,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    scheme: String,
    first_epoch: u32,
    epochs: u64,
    corrupt: Option<usize>,
    signers: Option<usize>,
    stride: Option<usize>,
    batch: Option<usize>,
    genesis_time: Option<u64>,
    seconds_per_epoch: Option<NonZeroU32>,
    ahead: Option<u32>,
    clock_error: Option<u32>,
    handover: Option<predecessor::Section>,
    #[serde(default)]
    member: Vec<Member>,
    #[serde(rename = "version")]
    _version: u32,
}

impl Definition {
    fn clock(&self) -> Result<Option<Clock>> {
        match (self.genesis_time, self.seconds_per_epoch, self.ahead.or(self.clock_error)) {
            (Some(genesis_time), Some(seconds_per_epoch), _) => {
                let [ahead, error] = [self.ahead, self.clock_error].map(|x| x.unwrap_or(1));
                Ok(Some(Clock { genesis_time, seconds_per_epoch, ahead, error }))
            }
            (None, None, None) => Ok(None),
            _ => Err(Error::Parameters(
                "a clock needs both genesis_time and seconds_per_epoch".into(),
            )),
        }
    }
}

fn quorum(members: usize, corrupt: Option<usize>) -> Result<Quorum> {
    Quorum::new(members, corrupt.unwrap_or((members.saturating_sub(1) / 3).max(1)))
}

/// A definition that has been checked.
#[derive(Clone, Debug)]
pub struct Cluster {
    /// All that can never change.
    pub plan: Plan,
    /// Member 1 comes first.
    pub members: Vec<Member>,
    /// How epochs follow the time, if they do.
    pub clock: Option<Clock>,
    /// Those who held the key before, if any.
    pub predecessor: Option<Predecessor>,
}

/// The text of a file: UTF-8, or what its byte order mark says.
pub(crate) fn text(bytes: &[u8]) -> Result<String> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        let cause = "it is binary, or has UTF-16 with no byte order mark; save it as UTF-8";
        return Err(Error::Io(cause.into()));
    }
    Ok(text.into())
}

/// Whether a file is meant as a definition, be it valid or not.
pub(crate) fn is_definition(bytes: &[u8]) -> bool {
    text(bytes).is_ok_and(|text| text.contains("first_epoch"))
}

/// The version is read first, so that a later format is not mistaken for a malformed one.
fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u8,
    }
    let text = &text(bytes)?;
    let describe = |error: toml::de::Error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        Error::Io(format!("line {line}: {}", error.message()))
    };
    match toml::from_str(text).map_err(describe)? {
        Versioned { version: 1 } => toml::from_str(text).map_err(describe),
        Versioned { version } => Err(Error::UnknownVersion("it", version)),
    }
}

fn require_distinct<'a>(
    mut all: impl Iterator<Item = (&'a Name, PublicKey)> + Clone,
) -> Result<()> {
    while let Some((name, key)) = all.next() {
        if let Some((other, _)) = all.clone().find(|other| other.0 == name || other.1 == key) {
            return Err(Error::Parameters(format!("{name} and {other} share a name or a key")));
        }
    }
    Ok(())
}

impl Cluster {
    /// Reads a definition.
    pub fn load(path: &Path) -> Result<Self> {
        files::load(path, Self::parse)
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        let definition: Definition = parse(bytes)?;
        let clock = definition.clock()?;
        let Definition { first_epoch, epochs, signers, stride, batch, member, .. } = definition;
        let scheme = definition.scheme.trim().parse::<Scheme>()?;
        let quorum = quorum(member.len(), definition.corrupt)?;
        let quorum = quorum.with_signers(signers.unwrap_or(quorum.signers()))?;
        require_distinct(member.iter().map(|member| (&member.name, member.key)))?;
        let last =
            epochs.checked_sub(1).and_then(|more| first_epoch.checked_add(more.try_into().ok()?));
        let last = last.ok_or(mpcith_xmss::Error::BadWindow { lifetime: scheme.lifetime() })?;
        let tree = Tree::new(scheme, first_epoch..=last)?;
        let predecessor =
            definition.handover.map(|x| Predecessor::new(x, &member, tree)).transpose()?;
        let keys = member.iter().map(|member| member.key.0);
        let keys: Vec<_> = keys.chain(predecessor.as_ref().map(Predecessor::id)).collect();
        let keys: Vec<_> = keys.iter().map(|key| &key[..]).collect();
        let plan = Plan::new(&keys, quorum, tree, stride.unwrap_or(1), batch)?;
        Ok(Self { plan, members: member, clock, predecessor })
    }

    /// What the operators compare before they approve. It covers all but names and addresses.
    pub fn fingerprint(&self) -> String {
        let mut hash = self.plan.id;
        if let Some(Clock { genesis_time, seconds_per_epoch, ahead, error }) = self.clock {
            let epochs = [seconds_per_epoch.get(), ahead, error].map(u32::to_le_bytes);
            hash = digest("clock", &[&hash, &genesis_time.to_le_bytes(), epochs.as_flattened()]);
        }
        if let Some(before) = &self.predecessor {
            hash = digest("handover", &[&hash, &before.handover.roles()]);
        }
        hex::encode(hash)
    }

    /// Whether that is the fingerprint, as an operator has copied it.
    pub fn has_fingerprint(&self, given: &str) -> bool {
        given.trim().eq_ignore_ascii_case(&self.fingerprint())
    }

    /// The epochs of the window from `next` on that the clock, if any, has not passed.
    pub fn epochs_left(&self, next: u64) -> u64 {
        let now = self.clock.map_or(0, |clock| clock.epoch(crate::store::now().wall, 0));
        self.plan.window().end.saturating_sub(next.max(now))
    }

    /// Fails if the members are to take over a key.
    pub(crate) fn require_new_key(&self) -> Result<()> {
        let reason = "the definition has a [handover], so its key comes from `threshold handover`";
        if self.predecessor.is_some() { Err(Error::State(reason.into())) } else { Ok(()) }
    }

    /// The members that a signature needs. A stride above 1 takes all of them.
    pub fn signers_needed(&self) -> usize {
        if self.plan.walks() { self.members.len() } else { self.plan.quorum.signers() }
    }

    /// The number of the member with that identity.
    pub fn number_of(&self, key: PublicKey) -> Option<usize> {
        self.members.iter().position(|member| member.key == key).map(|index| index + 1)
    }

    /// The names and identities of the members, and then of the members before them. A place in
    /// this list, counted from 1, is a *slot*.
    pub(crate) fn slots(&self) -> impl Iterator<Item = (&Name, PublicKey)> + Clone {
        let old = self.predecessor.iter().flat_map(|before| &before.members);
        self.members.iter().map(|x| (&x.name, x.key)).chain(old.map(|x| (&x.name, x.key)))
    }

    /// How messages name whoever has that slot.
    pub(crate) fn title(&self, slot: usize) -> String {
        let (name, _) = self.slots().nth(slot - 1).expect("it is a slot");
        match slot.saturating_sub(self.members.len()) {
            0 => format!("member {slot} ({name})"),
            old => format!("old member {old} ({name})"),
        }
    }
}

/// How an identity is written in a definition or, with no address, among a node's clients.
pub fn entry(name: &Name, address: Option<&Address>, key: PublicKey) -> String {
    let (table, address) = match address {
        Some(address) => ("member", format!("address = \"{address}\"\n")),
        None => ("client", String::new()),
    };
    format!("[[{table}]]\nname = \"{name}\"\n{address}key = \"{key}\"\n")
}

/// Somebody who may ask for signatures.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Allowed {
    pub name: Name,
    pub key: PublicKey,
}

/// What each operator decides alone.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub listen: Option<String>,
    pub metrics: Option<String>,
    timeout_seconds: Option<NonZeroU32>,
    #[serde(default)]
    pub members_may_collect: bool,
    #[serde(default, rename = "client")]
    pub clients: Vec<Allowed>,
    #[serde(rename = "version")]
    _version: u32,
}

impl Settings {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        let settings: Self = parse(bytes)?;
        require_distinct(settings.clients.iter().map(|client| (&client.name, client.key)))?;
        let has_port = |address: &&String| {
            address.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok())
        };
        match settings.listen.iter().chain(&settings.metrics).find(|address| !has_port(address)) {
            Some(address) => Err(Error::Io(format!("{address:?} is not HOST:PORT"))),
            None => Ok(settings),
        }
    }

    pub(crate) fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.map_or(60, |seconds| seconds.get().into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn definition(members: usize, head: &str) -> String {
        let member =
            |i| format!("[[member]]\nname = \"m{i}\"\naddress = \"h:1\"\nkey = \"{i:a>64}\"\n");
        let members: String = (1..=members).map(member).collect();
        format!(
            "version = 1\nscheme = \"lean-prod\"\nfirst_epoch = 9\nepochs = 5\n{head}\n{members}"
        )
    }

    /// With more lines for the first and the second old member.
    fn successor(first: &str, second: &str) -> String {
        let member =
            |(more, i)| format!("[[handover.member]]\nname = 'o{i}'\nkey = '{i:b>64}'\n{more}\n");
        let old: String = [first, second, "", ""].into_iter().zip(1..).map(member).collect();
        format!(
            "{}[handover]\nfrom = 9\npublic_key = '{}'\n{old}",
            definition(4, ""),
            "00".repeat(52)
        )
    }

    #[test]
    fn who_takes_part_in_a_handover_changes_the_fingerprint_but_not_the_plan() {
        let parse = |text: String| Cluster::parse(text.as_bytes()).unwrap();
        let [all, fewer] = ["", "absent = true"].map(|first| parse(successor(first, "")));
        assert!(all.plan == fewer.plan && all.fingerprint() != fewer.fingerprint());
        assert_ne!(all.plan, parse(successor("", "").replace("b4", "b5")).plan);
    }

    fn fingerprint(text: &str) -> Result<String> {
        Cluster::parse(text.as_bytes()).map(|cluster| cluster.fingerprint())
    }

    #[test]
    fn the_fingerprint_follows_the_meaning_and_never_changes() {
        let text = definition(4, "");
        let pinned = fingerprint(&text).unwrap();
        assert_eq!(pinned, "d978c6ca07552293c911d97bcfed1105860ebdb917a36816a1c2b44e9141da80");
        for same in [
            format!("\u{feff}# ours\n\n{text}\n\n").replace('\n', "\r\n"),
            text.replace("lean-prod", "Lean-Prod").replace("aaa", "AAA"),
            text.replace("h:1", "[::1]:2").replace("m1", "Other"),
            definition(4, "signers = 3\ncorrupt = 1\nstride = 1"),
        ] {
            assert_eq!(fingerprint(&same).unwrap(), pinned);
        }
        let wide =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        assert_eq!(Cluster::parse(&wide).unwrap().fingerprint(), pinned);
        let edits = [("= 9", "= 8"), ("= 5", "= 6"), ("a4", "a5"), ("lean-prod", "p1-w1-h18")];
        let clock = "genesis_time = 7\nseconds_per_epoch = 4";
        let heads =
            ["signers = 4", "stride = 2", "batch = 1", clock].map(|head| definition(4, head));
        for other in edits.map(|(from, to)| text.replace(from, to)).into_iter().chain(heads) {
            assert_ne!(fingerprint(&other).unwrap(), pinned, "{other}");
        }
    }

    #[test]
    fn a_bad_definition_is_refused_with_its_cause() {
        let text = definition(4, "");
        for (text, cause) in [
            (definition(3, "signers = 2"), "2 of 3 is unsafe"),
            (definition(5, "signers = 3"), "3 of 5 is unsafe"),
            (definition(0, ""), "3 to 10 members"),
            (definition(4, "stride = 9"), "from 1 to 8"),
            (definition(4, "batch = 0"), "a batch"),
            (definition(4, "ahead = 2"), "a clock needs both"),
            (definition(4, "genesis_time = 7\nseconds_per_epoch = 0"), "nonzero"),
            (successor("absent = true", "absent = true"), "needs 3 old members, and only 2"),
            (successor("stand_in = 'm9'", "absent = true"), "m9 is no new member"),
            (
                successor("", "").replace("bbb1", "aaa1").replace("bbb", "aaa"),
                "needs a new directory",
            ),
            (successor("", "").replace("from = 9", "from = 8"), "outside the key's window"),
            (successor("", "").replace("'00", "'"), "public_key is not a key"),
            (definition(4, "quorum = 3"), "line 5: unknown field `quorum`"),
            (definition(4, "quorum = 3").replace("version = 1", "version = 2"), "format version 2"),
            (text.replace("= 5", "= 0"), "at least one epoch"),
            (text.replace("= 5", "= 4294967290"), "only epochs below"),
            (text.replace("= 5", "= 400000000"), "at most 268435456 epochs"),
            (text.replace("a4", "a3"), "m3 and m4 share"),
            (text.replace("a4", "a"), "64 hexadecimal digits"),
            (text.replace("m2", "../m"), "a name is"),
            (text.replace("h:1", "h"), "HOST:PORT"),
        ] {
            let error = fingerprint(&text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn the_default_settings_allow_nobody_and_their_examples_are_valid() {
        let settings = Settings::parse(DEFAULT_SETTINGS.as_bytes()).unwrap();
        assert!(settings.clients.is_empty() && settings.listen.or(settings.metrics).is_none());
        let examples = DEFAULT_SETTINGS.lines().filter(|line| line.contains(['=', '[']));
        let text: String = examples.map(|line| line.replace("# ", "") + "\n").collect();
        let settings = Settings::parse(text.replace("...", &"0".repeat(64)).as_bytes()).unwrap();
        assert_eq!((settings.clients.len(), settings.timeout()), (1, Duration::from_secs(60)));
    }
}
