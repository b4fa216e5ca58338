//! Links between members, and from clients to members.

mod connection;
pub(crate) mod mesh;
mod tls;
mod uplink;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

pub use connection::Connection;
use mpcith_threshold::wire::Frame;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_rustls::{TlsAcceptor, TlsConnector};
pub use uplink::Uplink;

use crate::{Cluster, Error, Identity, Node, PublicKey, Result};

/// The most time that connecting, the handshake and the greeting may take.
const HANDSHAKE: Duration = Duration::from_secs(10);
/// The most connections that have yet to prove who they are.
const STRANGERS: usize = 256;

/// A runtime that does not wait for a stuck name lookup when it is dropped.
pub struct Runtime(Option<tokio::runtime::Runtime>);

impl Runtime {
    /// Starts its threads.
    pub fn new() -> Result<Self> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
        runtime
            .map(Some)
            .map(Self)
            .map_err(|error| Error::Io(format!("cannot start threads: {error}")))
    }
}

impl std::ops::Deref for Runtime {
    type Target = tokio::runtime::Runtime;

    fn deref(&self) -> &Self::Target {
        self.0.as_ref().expect("it is taken only on drop")
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.0
            .take()
            .into_iter()
            .for_each(|runtime| runtime.shutdown_timeout(Duration::from_secs(2)));
    }
}

/// What it takes to call a member or to be called.
pub struct Endpoint {
    pub(crate) cluster: Cluster,
    connectors: Vec<TlsConnector>,
    acceptor: TlsAcceptor,
    pub(crate) uplink: Arc<Uplink>,
    /// How long a peer may stay silent.
    timeout: Duration,
}

impl Endpoint {
    /// It accepts calls from the members and from `clients`.
    pub fn new(
        identity: &Identity,
        cluster: &Cluster,
        clients: impl IntoIterator<Item = PublicKey>,
        uplink: Arc<Uplink>,
        timeout: Duration,
    ) -> Arc<Self> {
        let members = cluster.members.iter().map(|member| member.key);
        let (connectors, acceptor) =
            tls::configure(identity, members.clone(), members.chain(clients));
        Arc::new(Self { cluster: cluster.clone(), connectors, acceptor, uplink, timeout })
    }

    pub(crate) fn of_member(
        node: &Node,
        clients: impl IntoIterator<Item = PublicKey>,
        uplink: Arc<Uplink>,
    ) -> Arc<Self> {
        Self::new(&node.home.identity, &node.cluster, clients, uplink, node.settings.timeout())
    }

    pub(crate) fn hello(&self, session: Option<[u8; 32]>) -> Frame {
        Frame::Hello { plan: self.cluster.plan.id, session }
    }

    /// Connects to a member and greets it. A refusal shows at the first read.
    pub async fn call(&self, member: usize, session: Option<[u8; 32]>) -> Result<Connection> {
        let address = self.cluster.members[member - 1].address.to_string();
        let connect = async {
            let socket = TcpStream::connect(&address).await;
            let socket =
                socket.map_err(|error| Error::Io(format!("cannot reach {address}: {error}")))?;
            self.uplink.round_trip().await;
            let stream =
                self.connectors[member - 1].connect(tls::any_name(), self.uplink.carry(socket));
            let mut connection =
                Connection::new(stream.await.map_err(tls::explain)?.into(), self.timeout);
            connection.send(&self.hello(session)).await?;
            Ok(connection)
        };
        self.in_time(connect).await
    }

    /// Completes the handshake, and reads the greeting: who calls, and for which session.
    pub async fn answer(
        &self,
        socket: TcpStream,
    ) -> Result<(PublicKey, Option<[u8; 32]>, Connection)> {
        let greet = async {
            let stream = match self.acceptor.accept(self.uplink.carry(socket)).into_fallible().await
            {
                Ok(stream) => stream,
                Err((error, socket)) => {
                    tokio::spawn(connection::linger(socket));
                    return Err(tls::explain(error));
                }
            };
            let certificates = stream.get_ref().1.peer_certificates().unwrap_or_default();
            let caller =
                certificates.first().and_then(tls::key_of).expect("the verifier has pinned it");
            let mut connection = Connection::new(stream.into(), self.timeout);
            let reason = match connection.receive().await {
                Ok(Frame::Hello { plan, session }) if plan == self.cluster.plan.id => {
                    return Ok((caller, session, connection));
                }
                Ok(Frame::Hello { .. }) => {
                    "the two sides have approved different cluster definitions".into()
                }
                Ok(_) => "the first frame is not a greeting".into(),
                Err(error) => error.to_string(),
            };
            tokio::spawn(connection.refuse(reason.clone()));
            Err(Error::Io(format!("caller {caller}: {reason}")))
        };
        self.in_time(greet).await
    }

    async fn in_time<T>(&self, handshake: impl Future<Output = Result<T>>) -> Result<T> {
        let limit = HANDSHAKE.min(self.timeout);
        let late = |_| Error::Io(format!("no handshake within {} s", limit.as_secs()));
        timeout(limit, handshake).await.map_err(late)?
    }
}

pub(crate) fn bind(runtime: &Runtime, address: SocketAddr) -> Result<(TcpListener, SocketAddr)> {
    let bound = runtime.block_on(TcpListener::bind(address)).and_then(|x| Ok((x.local_addr()?, x)));
    let (address, listener) =
        bound.map_err(|error| Error::Io(format!("cannot listen on {address}: {error}")))?;
    Ok((listener, address))
}

/// Accepts for ever. Each connection comes with a permit, of which there are only so many.
pub(crate) async fn accept_each<F: Future<Output = ()> + Send + 'static>(
    listener: TcpListener,
    serve: impl Fn(TcpStream, SocketAddr, tokio::sync::OwnedSemaphorePermit) -> F,
) {
    let permits = Arc::new(Semaphore::new(STRANGERS));
    while let Ok(permit) = permits.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((socket, from)) => drop(tokio::spawn(serve(socket, from, permit))),
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(200)).await;
            }
        }
    }
}

/// Hands every known caller to `serve`, for as long as the runtime lives.
pub(crate) fn listen<F: Future<Output = ()> + Send + 'static>(
    runtime: &Runtime,
    node: &Node,
    endpoint: &Arc<Endpoint>,
    serve: impl Fn(PublicKey, Option<[u8; 32]>, Connection) -> F + Send + Sync + 'static,
) -> Result<()> {
    let public = &node.cluster.members[node.me - 1].address;
    let loopback = SocketAddr::from((Ipv4Addr::LOCALHOST, public.port().expect("it was checked")));
    let (listener, address) = bind(runtime, node.settings.listen.unwrap_or(loopback))?;
    tracing::info!(%address, "listening");
    let is_local =
        ["127.0.0.1:", "localhost:"].iter().any(|host| public.to_string().starts_with(host));
    if node.settings.listen.is_none() && !is_local {
        tracing::warn!(%public, "only this machine can connect; set `listen` in node.toml");
    }
    let (endpoint, serve) = (endpoint.clone(), Arc::new(serve));
    runtime.spawn(accept_each(listener, move |socket, from, permit| {
        let (endpoint, serve) = (endpoint.clone(), serve.clone());
        async move {
            let answered = endpoint.answer(socket).await;
            drop(permit);
            match answered {
                Ok((caller, session, connection)) => serve(caller, session, connection).await,
                Err(error) => tracing::warn!(%from, %error, "connection refused"),
            }
        }
    }));
    Ok(())
}
