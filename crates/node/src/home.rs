//! The directory of a member or a client.
//!
//! | file | holds |
//! |---|---|
//! | `identity.key` | the secret identity |
//! | `node.toml` | the operator's settings |
//! | `cluster.toml` | the definition that the operator has approved |
//! | `store.redb`, `store.count` | the locks, and the records of the key |
//! | `share-G.key`, `table-G.bin` | the secret keys and the public table of generation G |
//! | `table-G.sums` | hashes of that table's segments |
//! | `public.key` | the XMSS public key, in SSZ |

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use mpcith_field::Backend;
use mpcith_files::{Access, Existing, Target};
use mpcith_threshold::ceremony::Vault;
use mpcith_threshold::prss::Keys;
use mpcith_threshold::record::{Endorsement, Record};
use mpcith_threshold::signer::Signer;
use mpcith_threshold::table::Table;
use mpcith_threshold::wire::Status;

use crate::checked_table::CheckedTable;
use crate::config::{self, DEFAULT_SETTINGS, Settings};
use crate::files::{self, TableFile, failure};
use crate::store::{Slot, Store};
use crate::{Cluster, Error, Identity, Result};

const IDENTITY: &str = "identity.key";
const SETTINGS: &str = "node.toml";
const CLUSTER: &str = "cluster.toml";
const PUBLIC_KEY: &str = "public.key";
const STORE: &str = "store.redb";

/// Whether the bytes are an identity or a share, of whatever cluster.
pub fn is_secret(bytes: &[u8]) -> bool {
    Identity::from_bytes(bytes).is_ok() || is_share(bytes)
}

fn is_share(bytes: &[u8]) -> bool {
    // A share's file has a version, and then the identifier of its key.
    let id = bytes.get(1..).and_then(<[u8]>::first_chunk);
    id.is_some_and(|id| Keys::from_bytes(bytes, id, Backend::default()).is_ok())
}

/// The generation of a file with the name of a share.
fn generation_of(name: &str) -> Option<u32> {
    name.strip_prefix("share-")?.strip_suffix(".key")?.parse().ok()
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
        } else if cluster.number_of(self.identity.public_key()).is_some() {
            // A public key shows that the shares were lost, and the store may then hold locks.
            if !store.exists() || !self.directory.join(PUBLIC_KEY).exists() {
                Store::create_unless_sound(&store)?;
            }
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
        let node = self.with_store(backend, Store::open)?;
        node.current()?.map_or(Ok(()), |current| node.tidy(&current))?;
        Ok(node)
    }

    /// What a member's store says, read without writing or locking anything.
    pub fn stored_status(self, backend: Backend) -> Result<Status> {
        let node = self.with_store(backend, Store::snapshot)?;
        node.status(&node.record()?)
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        files::load(&self.directory.join(SETTINGS), Settings::parse)
    }

    fn with_store(self, backend: Backend, open: fn(&Path) -> Result<Store>) -> Result<Node> {
        let cluster = self.cluster()?;
        let me = cluster.number_of(self.identity.public_key());
        let me =
            me.ok_or("its identity is not a member's").map_err(failure("use", &self.directory))?;
        let (settings, store) = (self.settings()?, open(&self.directory.join(STORE))?);
        let table_intact = Arc::new(true.into());
        let node = Node { home: self, cluster, settings, me, backend, store, table_intact };
        let (current, pending) = (node.current()?, node.pending()?);
        if current.iter().chain(&pending).any(|record| record.plan != node.cluster.plan.id) {
            let reason = "its key was made for another definition than its cluster.toml";
            return Err(failure("use", &node.home.directory)(reason));
        }
        Ok(node)
    }

    /// The generations whose secret keys are here.
    fn generations(&self) -> Result<impl Iterator<Item = u32>> {
        let entries = self.directory.read_dir().map_err(failure("read", &self.directory))?;
        Ok(entries.filter_map(|entry| generation_of(entry.ok()?.file_name().to_str()?)))
    }

    /// The share goes last, so that after a crash its name shows what is still to do.
    fn erase_generation(&self, generation: u32) -> Result<()> {
        let table = self.table(generation);
        for path in [table.with_extension("sums"), table] {
            let _ = std::fs::remove_file(path);
        }
        files::erase(&self.share(generation))
    }

    /// Erases the shares that a killed command of release 0.1.0 left under temporary names. Any
    /// other copy is the operator's, and gets a warning.
    fn erase_stray_shares(&self) -> Result<()> {
        let entries = self.directory.read_dir().map_err(failure("read", &self.directory))?;
        for entry in entries.flatten() {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            if generation_of(&name).is_some()
                || name == STORE
                || !entry.file_type().is_ok_and(|kind| kind.is_file())
                || files::load(&path, |bytes| Ok(is_share(bytes))) != Ok(true)
            {
                continue;
            }
            if name.starts_with(".tmp") {
                files::erase(&path)?;
            } else {
                tracing::warn!(file = %path.display(), "a copy of a share, which no refresh erases");
            }
        }
        Ok(())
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
    pub(crate) table_intact: Arc<AtomicBool>,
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

    /// Whether key generation has stored work that it can go on from.
    pub fn can_resume(&self) -> bool {
        self.pending().is_ok_and(|pending| pending.is_some_and(|record| record.generation == 0))
    }

    /// The current generation. Its table is read whole only if it has changed since it last was.
    pub(crate) fn signer(&self) -> Result<Signer> {
        let record = self.record()?;
        let (keys, table) = (self.keys(&record)?, CheckedTable::open(self, &record)?);
        Ok(Signer::of_checked_table(&self.cluster.plan, record, keys, Box::new(table)))
    }

    /// [`Vault::commit`], for a node that goes on serving meanwhile.
    pub(crate) fn make_current(&self, record: &Record) -> Result<()> {
        self.store.commit(record)?;
        self.tidy(record)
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
            self.home.erase_generation(old)?;
        }
        self.home.erase_stray_shares()?;
        let (path, key) = (self.home.directory.join(PUBLIC_KEY), self.status(current)?.public_key);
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

    fn sealed(&self) -> Result<Vec<Record>> {
        self.store.sealed()
    }

    fn keys(&self, record: &Record) -> Result<Keys> {
        self.keys_in(&self.home.share(record.generation), record)
    }

    fn table(&self, record: &Record) -> Result<Box<Table>> {
        Ok(Box::new(TableFile::open(&self.home.table(record.generation), true)?))
    }

    fn begin(&mut self, record: &Record, keys: &Keys) -> Result<()> {
        self.store.clear_pending()?;
        let kept: Vec<_> =
            self.sealed()?.iter().chain(&self.current()?).map(|kept| kept.generation).collect();
        for dropped in self.home.generations()?.filter(|generation| !kept.contains(generation)) {
            // What lies behind a link of this name may be a share that is in use elsewhere.
            if !self.home.share(dropped).is_symlink() {
                self.home.erase_generation(dropped)?;
            }
        }
        let share = self.home.share(record.generation);
        files::write(&share, &keys.to_bytes(&record.id))?;
        TableFile::create(&self.home.table(record.generation))?;
        self.store.set_pending(record)
    }

    fn save(&mut self, record: &Record) -> Result<()> {
        files::sync(&self.home.table(record.generation))?;
        self.store.set_pending(record)
    }

    fn commit(&mut self, record: &Record) -> Result<()> {
        self.make_current(record)
    }

    fn endorse(&self, statement: &[u8; 32]) -> Endorsement {
        self.home.identity.endorse(statement)
    }

    fn is_endorsed(&self, member: usize, statement: &[u8; 32], by: &Endorsement) -> bool {
        self.cluster.members[member - 1].key.has_endorsed(statement, by)
    }
}
