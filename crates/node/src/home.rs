//! The directory of a member or a client.
//!
//! | file | holds |
//! |---|---|
//! | `identity.key` | the secret identity |
//! | `node.toml` | the operator's settings |
//! | `cluster.toml` | the definition that the operator has approved |
//! | `store.redb`, `store.count` | the locks, the fences, and the records of the key |
//! | `share-G.key`, `table-G.bin` | the secret keys and the public table of generation G |
//! | `table-G.sums` | hashes of that table's segments |
//! | `public.key` | the XMSS public key, in SSZ |

mod node;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mpcith_field::Backend;
use mpcith_files::{Access, Existing, Target};
use mpcith_threshold::ceremony::Vault;
use mpcith_threshold::prss::Keys;
use mpcith_threshold::shelf::Shelf;
use mpcith_threshold::wire::Status;

pub use self::node::Node;
use crate::config::{self, DEFAULT_SETTINGS, Settings};
use crate::files::{self, failure};
use crate::store::Store;
use crate::{Cluster, Identity, Result};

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

fn is_for(shelf: &Shelf, cluster: &Cluster) -> bool {
    let mut records = shelf.current.iter().chain(&shelf.pending).chain(&shelf.aside);
    records.all(|record| record.plan == cluster.plan.id)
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

    /// Adopts a definition. Once there are shares, a later one must have the same plan.
    pub fn approve(&self, definition: &Path, fingerprint: Option<&str>) -> Result<Cluster> {
        let parse = |bytes: &[u8]| Ok((Cluster::parse(bytes)?, config::text(bytes)?));
        let ((cluster, text), store) =
            (files::load(definition, parse)?, self.directory.join(STORE));
        let refuse = |reason| Err(failure("approve", definition)(reason));
        if fingerprint.is_some_and(|given| !cluster.has_fingerprint(given)) {
            return refuse(format!("its fingerprint is {}", cluster.fingerprint()));
        }
        let copy = self.directory.join(CLUSTER);
        check_link_to_definition(&copy)?;
        // Once there are shares, a store is never made again.
        let has_shares = self.generations()?.next().is_some();
        if has_shares {
            // A serving node holds its store, so that is opened only if the approved copy differs.
            if !self.cluster().is_ok_and(|approved| approved.plan.id == cluster.plan.id)
                && !is_for(&Store::open(&store)?.shelf()?, &cluster)
            {
                return refuse("this node has shares for another; use a new directory".into());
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

    /// A member with a copy of its store, which is read without writing or locking anything.
    pub(crate) fn into_snapshot(self, backend: Backend) -> Result<Node> {
        // The copy is torn if a serving node commits meanwhile, which its checksums then show.
        self.with_store(backend, |path| {
            (1..5).fold(Store::snapshot(path), |copy, _| copy.or_else(|_| Store::snapshot(path)))
        })
    }

    /// What a member's store says.
    pub fn stored_status(self, backend: Backend) -> Result<Status> {
        let node = self.into_snapshot(backend)?;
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
        let fences = cluster.predecessor.as_ref().map_or(0, |x| x.handover.fences_needed());
        let (store, table_intact) =
            (store.with_rules(fences, cluster.clock)?, Arc::new(true.into()));
        let node = Node { home: self, cluster, settings, me, backend, store, table_intact };
        if !is_for(&node.shelf()?, &node.cluster) {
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
