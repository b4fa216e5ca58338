//! The directory of a member or a client.
//!
//! | file | holds |
//! |---|---|
//! | `identity.key` | the secret identity |
//! | `node.toml` | the operator's settings |
//! | `cluster.toml` | the definition that the operator has approved |
//! | `store.redb`, `store.count` | the locks, and the records of the key |
//! | `share-G.key`, `table-G.bin` | the secret keys and the public table of generation G |
//! | `public.key` | the XMSS public key, in SSZ |

use std::path::{Path, PathBuf};

use mpcith_field::Backend;
use mpcith_files::{Access, Existing, Target};
use mpcith_threshold::ceremony::Vault;
use mpcith_threshold::prss::Keys;
use mpcith_threshold::record::{Endorsement, Record};
use mpcith_threshold::signer::Signer;
use mpcith_threshold::table::Table;
use mpcith_threshold::wire::Status;

use crate::config::{self, DEFAULT_SETTINGS, Settings};
use crate::files::{self, TableFile, failure};
use crate::store::{Slot, Store};
use crate::{Cluster, Error, Identity, Result};

const IDENTITY: &str = "identity.key";
const SETTINGS: &str = "node.toml";
const CLUSTER: &str = "cluster.toml";
const STORE: &str = "store.redb";

/// Whether the bytes are an identity or a share, of whatever cluster.
pub fn is_secret(bytes: &[u8]) -> bool {
    let is_share = |id| Keys::from_bytes(bytes, id, Backend::default()).is_ok();
    // A share's file has a version, and then the identifier of its key.
    Identity::from_bytes(bytes).is_ok()
        || bytes.get(1..).and_then(<[u8]>::first_chunk).is_some_and(is_share)
}

/// A directory with an identity.
pub struct Home {
    pub(crate) directory: PathBuf,
    /// Who this is.
    pub identity: Identity,
}

impl Home {
    /// Makes an identity in the directory, unless there is one.
    pub fn init(directory: &Path) -> Result<Self> {
        let [identity, settings] = [IDENTITY, SETTINGS].map(|name| directory.join(name));
        if !identity.exists() {
            if directory.join(CLUSTER).exists() {
                let reason = "it has a cluster.toml but no identity.key; restore that file, or \
                              use a new directory";
                return Err(failure("use", directory)(reason));
            }
            files::create_directory(directory)?;
            files::write_linked(&identity, &Identity::generate(), Access::Secret, Existing::Keep)?;
        }
        let home = Self::open(directory)?;
        if !settings.exists() {
            let text = DEFAULT_SETTINGS.as_bytes();
            files::write_linked(&settings, text, Access::Private, Existing::Keep)?;
        }
        Ok(home)
    }

    /// Reads the identity.
    pub fn open(directory: &Path) -> Result<Self> {
        if !directory.join(SETTINGS).exists() && !directory.join(IDENTITY).exists() {
            return Err(failure("use", directory)("it has no identity; run `threshold init`"));
        }
        mpcith_files::sweep(directory);
        let identity = files::load(&directory.join(IDENTITY), Identity::from_bytes)?;
        Ok(Self { directory: directory.into(), identity })
    }

    /// Adopts a definition. A later one may differ only in names and addresses.
    pub fn approve(&self, definition: &Path, fingerprint: Option<&str>) -> Result<Cluster> {
        let parse = |bytes: &[u8]| Ok((Cluster::parse(bytes)?, config::text(bytes)?));
        let ((cluster, text), store) =
            (files::load(definition, parse)?, self.directory.join(STORE));
        let refuse = |reason| Err(failure("approve", definition)(reason));
        if fingerprint.is_some_and(|given| !given.eq_ignore_ascii_case(&cluster.fingerprint())) {
            return refuse(format!("its fingerprint is {}", cluster.fingerprint()));
        }
        let copy = self.directory.join(CLUSTER);
        check_link_to_definition(&copy)?;
        // Once there are shares, a store is never made again.
        let has_shares = self.generations()?.next().is_some();
        if has_shares {
            // A serving node holds its store, so that is opened only if the approved copy differs.
            if !self.cluster().is_ok_and(|approved| approved.plan.id == cluster.plan.id) {
                let store = Store::open(&store)?;
                let records = [store.record(Slot::Current)?, store.record(Slot::Pending)?];
                if records.iter().flatten().any(|record| record.plan != cluster.plan.id) {
                    return refuse("this node has shares for another; use a new directory".into());
                }
            }
        } else if cluster.number_of(self.identity.public_key()).is_some() && !store.exists() {
            Store::create(&store)?;
        }
        files::write_linked(&copy, text.as_bytes(), Access::Private, Existing::Replace)?;
        Ok(cluster)
    }

    /// The approved definition.
    pub fn cluster(&self) -> Result<Cluster> {
        let path = self.directory.join(CLUSTER);
        if !path.exists() {
            let reason = "it has no cluster definition; run `threshold approve`";
            return Err(failure("use", &self.directory)(reason));
        }
        Cluster::load(&path)
    }

    /// Opens a member's store, which no other process can then use.
    pub fn into_node(self, backend: Backend) -> Result<Node> {
        let cluster = self.cluster()?;
        let me = cluster.number_of(self.identity.public_key());
        let me =
            me.ok_or("its identity is not a member's").map_err(failure("use", &self.directory))?;
        let settings = files::load(&self.directory.join(SETTINGS), Settings::parse)?;
        let store = Store::open(&self.directory.join(STORE))?;
        let node = Node { home: self, cluster, settings, me, backend, store };
        let (current, pending) = (node.current()?, node.pending()?);
        if current.iter().chain(&pending).any(|record| record.plan != node.cluster.plan.id) {
            let reason = "its key was made for another definition than its cluster.toml";
            return Err(failure("use", &node.home.directory)(reason));
        }
        current.map_or(Ok(()), |current| node.tidy(&current))?;
        Ok(node)
    }

    /// The generations whose secret keys are here.
    fn generations(&self) -> Result<impl Iterator<Item = u32>> {
        let entries = self.directory.read_dir().map_err(failure("read", &self.directory))?;
        Ok(entries.filter_map(|entry| {
            entry
                .ok()?
                .file_name()
                .to_str()?
                .strip_prefix("share-")?
                .strip_suffix(".key")?
                .parse()
                .ok()
        }))
    }

    fn share(&self, generation: u32) -> PathBuf {
        self.directory.join(format!("share-{generation}.key"))
    }

    pub(crate) fn table(&self, generation: u32) -> PathBuf {
        self.directory.join(format!("table-{generation}.bin"))
    }
}

/// A link may lead anywhere, to a secret too, so only a definition is rewritten behind one.
fn check_link_to_definition(path: &Path) -> Result<()> {
    let is_definition = |bytes: &[u8]| Ok(bytes.is_empty() || config::is_definition(bytes));
    if !path.is_symlink() {
        return Ok(());
    }
    let target = Target::named(path).map_err(failure("write", path))?;
    let is_vacant = !path.exists() && target.directory().is_dir();
    if is_vacant || (path.is_file() && files::load(path, is_definition)?) {
        return Ok(());
    }
    Err(failure("write", path)("it is a link that does not lead to a definition; remove the link"))
}

/// A member, with its store open.
pub struct Node {
    pub(crate) home: Home,
    /// The approved definition.
    pub cluster: Cluster,
    pub(crate) settings: Settings,
    /// This member's number.
    pub(crate) me: usize,
    pub(crate) backend: Backend,
    pub(crate) store: Store,
}

impl Node {
    /// The current record, if there is one, or else what to do.
    pub fn record(&self) -> Result<Record> {
        let reason = match self.pending()? {
            Some(pending) => format!(
                "key generation has stopped before epoch {}; run `threshold dkg` to resume",
                pending.next
            ),
            None => "there is no key yet; run `threshold dkg` or `threshold import`".into(),
        };
        self.current()?.ok_or(Error::State(reason))
    }

    /// Whether a ceremony has stored work that it can go on from.
    pub fn can_resume(&self) -> bool {
        self.pending().is_ok_and(|pending| pending.is_some())
    }

    /// Checks the whole of the current generation.
    pub(crate) fn signer(&self) -> Result<Signer> {
        let record = self.record()?;
        let (keys, path) = (self.keys(&record)?, self.home.table(record.generation));
        let table = Box::new(TableFile::open(&path, false)?);
        Signer::new(&self.cluster.plan, record, keys, table).map_err(|error| match error {
            Error::Damaged(_) => {
                failure("use", &path)("it is damaged; copy it from another member")
            }
            error => error,
        })
    }

    /// Reads a file that must hold this member's keys of that generation.
    pub(crate) fn keys_in(&self, path: &Path, record: &Record) -> Result<Keys> {
        let keys = files::load(path, |bytes| Keys::from_bytes(bytes, &record.id, self.backend))?;
        if keys.member() != self.me {
            return Err(failure("use", path)("it is another member's"));
        }
        Ok(keys)
    }

    /// What this member says of its key.
    pub fn status(&self, record: &Record) -> Result<Status> {
        let public_key = record.public_key(&self.cluster.plan, self.backend).to_bytes();
        let next = self.store.next_epoch(record.floor)?;
        Ok(Status { generation: record.generation, dealt: record.dealt, next, public_key })
    }

    /// What follows a commit, and is done again after a crash.
    fn tidy(&self, current: &Record) -> Result<()> {
        for old in self.home.generations()?.filter(|&generation| generation < current.generation) {
            let _ = std::fs::remove_file(self.home.table(old));
            files::erase(&self.home.share(old))?;
        }
        let (path, key) =
            (self.home.directory.join("public.key"), self.status(current)?.public_key);
        if std::fs::read(&path).is_ok_and(|old| old == key) {
            Ok(())
        } else {
            files::put(Target::derived(&path), &key, Access::Private, Existing::Replace)
        }
    }
}

impl Vault for Node {
    fn current(&self) -> Result<Option<Record>> {
        self.store.record(Slot::Current)
    }

    fn pending(&self) -> Result<Option<Record>> {
        // An import that has failed leaves the dealer's keys. Key generation that resumed from them
        // would make the dealer's key again.
        let is_import = |record: &Record| record.dealt && record.generation == 0;
        Ok(self.store.record(Slot::Pending)?.filter(|record| !is_import(record)))
    }

    fn keys(&self, record: &Record) -> Result<Keys> {
        self.keys_in(&self.home.share(record.generation), record)
    }

    fn table(&self, record: &Record) -> Result<Box<Table>> {
        Ok(Box::new(TableFile::open(&self.home.table(record.generation), true)?))
    }

    fn begin(&mut self, record: &Record, keys: &Keys) -> Result<()> {
        self.store.set_pending(None)?;
        let share = self.home.share(record.generation);
        // What lies behind a link of this name may be a share that is in use elsewhere.
        if !share.is_symlink() {
            files::erase(&share)?;
        }
        files::write(&share, &keys.to_bytes(&record.id))?;
        TableFile::create(&self.home.table(record.generation))?;
        self.store.set_pending(Some(record))
    }

    fn save(&mut self, record: &Record) -> Result<()> {
        files::sync(&self.home.table(record.generation))?;
        self.store.set_pending(Some(record))
    }

    fn commit(&mut self, record: &Record) -> Result<()> {
        self.store.commit(record)?;
        self.tidy(record)
    }

    fn endorse(&self, statement: &[u8; 32]) -> Endorsement {
        self.home.identity.endorse(statement)
    }

    fn is_endorsed(&self, member: usize, statement: &[u8; 32], by: &Endorsement) -> bool {
        self.cluster.members[member - 1].key.has_endorsed(statement, by)
    }
}
