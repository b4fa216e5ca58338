//! Links between members, and from clients to members.

mod connection;
pub(crate) mod http;
pub(crate) mod mesh;
pub(crate) mod seats;
mod tls;
mod uplink;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use connection::Connection;
use futures_util::future::join_all;
use mpcith_threshold::wire::Frame;
use tokio::net::{TcpListener, TcpStream, lookup_host};
use tokio::time::{sleep, timeout};
use tokio_rustls::{TlsAcceptor, TlsConnector};
pub use uplink::Uplink;

use self::seats::{Seat, Seats};
pub(crate) use self::tls::we_are_unknown;
use crate::{Address, Cluster, Error, Identity, Node, PublicKey, Result};

/// The most time that connecting, the handshake and the greeting may take.
const HANDSHAKE: Duration = Duration::from_secs(10);
/// The most connections that have yet to prove who they are.
const STRANGERS: usize = 256;
/// The most that have proved it.
const KNOWN: usize = 256;

/// A runtime that does not wait for a stuck name lookup when it is dropped.
pub struct Runtime(Option<tokio::runtime::Runtime>);

impl Runtime {
    /// Blocks until Ctrl-C or SIGTERM.
    pub(crate) fn wait_for_stop(&self) -> Result<()> {
        let signal = async {
            #[cfg(unix)]
            {
                use tokio::signal::unix::{SignalKind, signal};
                let mut terminate = signal(SignalKind::terminate())?;
                tokio::select! { _ = terminate.recv() => Ok(()), other = tokio::signal::ctrl_c() => other }
            }
            #[cfg(not(unix))]
            tokio::signal::ctrl_c().await
        };
        self.block_on(signal)
            .map_err(|error| Error::Io(format!("cannot wait for signals: {error}")))?;
        tracing::info!("stopping");
        Ok(())
    }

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
    pub(crate) me: PublicKey,
    connectors: Vec<TlsConnector>,
    acceptor: Mutex<TlsAcceptor>,
    pub(crate) uplink: Arc<Uplink>,
    /// How long a peer may stay silent.
    timeout: Duration,
}

impl Endpoint {
    /// It accepts calls from the members, from those before them, and from `clients`.
    pub fn new(
        identity: &Identity,
        cluster: &Cluster,
        clients: impl IntoIterator<Item = PublicKey>,
        uplink: Arc<Uplink>,
        timeout: Duration,
    ) -> Arc<Self> {
        let members = cluster.members.iter().map(|member| member.key);
        let callers = cluster.slots().map(|(_, key)| key).chain(clients);
        let (connectors, acceptor) = tls::configure(identity, members, callers);
        let (me, acceptor) = (identity.public_key(), Mutex::new(acceptor));
        Arc::new(Self { cluster: cluster.clone(), me, connectors, acceptor, uplink, timeout })
    }

    /// From now on these are its clients.
    #[cfg(unix)]
    pub(crate) fn admit(&self, identity: &Identity, clients: impl Iterator<Item = PublicKey>) {
        let callers = self.cluster.slots().map(|(_, key)| key).chain(clients);
        let (_, acceptor) = tls::configure(identity, [].into_iter(), callers);
        *self.acceptor.lock().expect("no holder panics") = acceptor;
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

    /// One request to each member but `me`, on connections of its own.
    pub(crate) async fn ask_all(
        &self,
        me: Option<usize>,
        request: &Frame,
    ) -> Vec<(usize, Result<Frame>)> {
        let late = |_| Error::Io(format!("no answer within {} s", HANDSHAKE.as_secs()));
        let ask = async |member| {
            let answer =
                timeout(HANDSHAKE, async { self.call(member, None).await?.ask(request).await });
            (member, answer.await.map_err(late).flatten())
        };
        join_all((1..=self.cluster.members.len()).filter(|&member| Some(member) != me).map(ask))
            .await
    }

    /// Completes the handshake, and reads the greeting: who calls, and for which session.
    pub async fn answer(
        &self,
        socket: TcpStream,
    ) -> Result<(PublicKey, Option<[u8; 32]>, Connection)> {
        let acceptor = self.acceptor.lock().expect("no holder panics").clone();
        let greet = async {
            let stream = match acceptor.accept(self.uplink.carry(socket)).into_fallible().await {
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

pub(crate) fn bind(runtime: &Runtime, address: &str) -> Result<(TcpListener, SocketAddr)> {
    let bound = runtime.block_on(TcpListener::bind(address)).and_then(|x| Ok((x.local_addr()?, x)));
    let (address, listener) =
        bound.map_err(|error| Error::Io(format!("cannot listen on {address}: {error}")))?;
    Ok((listener, address))
}

/// Whose a connection is, before it has proved anything. One IPv6 host commonly has a whole /64.
fn source(from: SocketAddr) -> IpAddr {
    match from.ip().to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// Accepts for ever. Each connection comes with one of `limit` seats.
async fn accept_each<F: Future<Output = ()> + Send + 'static>(
    listener: TcpListener,
    limit: usize,
    serve: impl Fn(TcpStream, SocketAddr, Seat) -> F,
) {
    let seats = Seats::new(limit);
    loop {
        match listener.accept().await {
            Ok((socket, from)) => drop(tokio::spawn(serve(socket, from, seats.take(source(from))))),
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(200)).await;
            }
        }
    }
}

/// A member's own address if that is on loopback, and otherwise 127.0.0.1 at its port.
async fn default_listen(public: &Address) -> SocketAddr {
    let found = timeout(HANDSHAKE, lookup_host(public.to_string())).await;
    let local = found.into_iter().flatten().flatten().filter(|address| address.ip().is_loopback());
    local.min_by_key(SocketAddr::is_ipv6).unwrap_or_else(|| {
        tracing::warn!(%public, "only this machine can connect; set `listen` in node.toml");
        (Ipv4Addr::LOCALHOST, public.port().expect("it was checked")).into()
    })
}

/// Hands every known caller to `serve`, for as long as the runtime lives.
pub(crate) fn listen<F: Future<Output = ()> + Send + 'static>(
    runtime: &Runtime,
    node: &Node,
    endpoint: &Arc<Endpoint>,
    serve: impl Fn(PublicKey, Option<[u8; 32]>, Connection) -> F + Send + Sync + 'static,
) -> Result<()> {
    let public = &node.cluster.members[node.me - 1].address;
    let default = || runtime.block_on(default_listen(public)).to_string();
    let (listener, address) = bind(runtime, &node.settings.listen.clone().unwrap_or_else(default))?;
    tracing::info!(%address, "listening");
    let (endpoint, serve, known) = (endpoint.clone(), Arc::new(serve), Seats::new(KNOWN));
    runtime.spawn(accept_each(listener, STRANGERS, move |socket, from, mut seat| {
        let (endpoint, serve, known) = (endpoint.clone(), serve.clone(), known.clone());
        async move {
            let answered = seat.hold(endpoint.answer(socket)).await;
            drop(seat);
            match answered {
                Some(Ok((caller, session, connection))) => {
                    known.take(caller).hold(serve(caller, session, connection)).await;
                }
                Some(Err(error)) => tracing::warn!(%from, %error, "connection refused"),
                None => {}
            }
        }
    }));
    Ok(())
}
