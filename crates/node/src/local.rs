//! The directories of a whole cluster on one machine, for the demonstration, tests and benchmarks.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;

use tempfile::TempDir;

use crate::files::{self, failure};
use crate::{Home, Result, entry};

/// Members `node1`, `node2` and so on, on loopback, and a client that all of them allow. They
/// have approved a definition but have no key yet. Everything is removed on drop.
pub struct LocalCluster(TempDir);

/// A free port. Closing a connection from its side leaves it in TIME_WAIT, so that for a minute
/// the system hands it to nobody who has not asked for it by number.
fn reserve_port() -> io::Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let _caller = TcpStream::connect(listener.local_addr()?)?;
    drop(listener.accept()?);
    listener.local_addr()
}

impl LocalCluster {
    /// `definition` and `settings` are lines for the top of those two files.
    pub fn new(members: usize, definition: &str, settings: &str) -> Result<Self> {
        let directory = tempfile::Builder::new().prefix("mpcith-cluster-").tempdir();
        let cluster = Self(directory.map_err(failure("write in", &std::env::temp_dir()))?);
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
        self.0.path().join(name)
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
