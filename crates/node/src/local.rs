//! The directories of a whole cluster on one machine, for the demonstration, tests and benchmarks.

use std::fs::{self, File};
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;

use tempfile::TempDir;

use crate::files::{self, failure};
use crate::{Home, Result, entry};

/// Members `node1`, `node2` and so on, on loopback, and a client that all of them allow. They
/// have approved a definition but have no key yet. Everything is removed on drop.
pub struct LocalCluster {
    directory: TempDir,
    _lock: File,
}

const PREFIX: &str = "mpcith-cluster-";
/// A file that is locked while its cluster is in use, and is empty until it has been locked.
const LOCK: &str = "lock";

/// Removes the clusters of processes that were killed, and their secrets with them.
fn sweep() {
    for entry in std::env::temp_dir().read_dir().into_iter().flatten().flatten() {
        let lock = entry.path().join(LOCK);
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && fs::symlink_metadata(&lock).is_ok_and(|meta| meta.is_file() && meta.len() > 0)
            && File::open(&lock).is_ok_and(|file| file.try_lock_shared().is_ok())
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// A free port. Closing a connection from its side leaves it in TIME_WAIT, so that for a minute
/// the system hands it to nobody who has not asked for it by number.
fn reserve_port() -> io::Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let _caller = TcpStream::connect(listener.local_addr()?)?;
    drop(listener.accept()?);
    listener.local_addr()
}

impl LocalCluster {
    fn empty() -> io::Result<Self> {
        sweep();
        let directory = tempfile::Builder::new().prefix(PREFIX).tempdir()?;
        let mut lock = File::create_new(directory.path().join(LOCK))?;
        if lock.lock().is_ok() {
            lock.write_all(b"1")?;
        }
        Ok(Self { directory, _lock: lock })
    }

    /// `definition` and `settings` are lines for the top of those two files.
    pub fn new(members: usize, definition: &str, settings: &str) -> Result<Self> {
        let cluster = Self::empty().map_err(failure("write in", &std::env::temp_dir()))?;
        let name = |name: &str| name.parse().expect("the names here are valid");
        let mut homes = vec![Home::init(&cluster.client())?];
        let client = entry(&name("client"), None, homes[0].identity.public_key());
        let mut text = format!("version = 1\n{definition}\n");
        for member in 1..=members {
            let home = Home::init(&cluster.member(member))?;
            let settings = format!("version = 1\n{settings}\n{client}");
            files::write(&home.directory.join("node.toml"), settings.as_bytes())?;
            let address = reserve_port().map_err(failure("find a port for", &home.directory))?;
            let address = address.to_string().parse().expect("it has a host and a port");
            text +=
                &entry(&name(&format!("node{member}")), Some(&address), home.identity.public_key());
            homes.push(home);
        }
        files::write(&cluster.path("cluster.toml"), text.as_bytes())?;
        for home in homes {
            home.approve(&cluster.path("cluster.toml"), None)?;
        }
        Ok(cluster)
    }

    /// A file in the directory that holds the others; `cluster.toml` is the definition.
    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// A member's directory.
    pub fn member(&self, member: usize) -> PathBuf {
        self.path(&format!("node{member}"))
    }

    /// The client's directory.
    pub fn client(&self) -> PathBuf {
        self.path("client")
    }
}
