//! What lies under TLS: a count of the bytes sent and, for benchmarks, a simulated slow link.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use tokio::io::{AsyncWrite, AsyncWriteExt, Join};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};

/// One party's way out, which all of its connections share.
#[derive(Default)]
pub struct Uplink {
    sent: AtomicU64,
    simulated: Option<Simulated>,
}

struct Simulated {
    delay: Duration,
    bits_per_second: f64,
    busy_until: Mutex<Instant>,
}

/// A TCP stream whose writes go through an [`Uplink`].
pub(super) type Socket = Join<OwnedReadHalf, Writer>;

impl Uplink {
    /// Bytes leave one after another at that rate, and arrive `delay` later.
    pub fn simulated(delay: Duration, bits_per_second: f64) -> Self {
        let simulated =
            Simulated { delay, bits_per_second, busy_until: Mutex::new(Instant::now()) };
        Self { sent: 0.into(), simulated: Some(simulated) }
    }

    /// Bytes handed to TCP so far, with all of TLS's own.
    pub fn sent(&self) -> u64 {
        self.sent.load(Ordering::Relaxed)
    }

    /// The time that TCP's handshake takes on a simulated link.
    pub(super) async fn round_trip(&self) {
        if let Some(simulated) = &self.simulated {
            tokio::time::sleep(2 * simulated.delay).await;
        }
    }

    pub(super) fn carry(self: &Arc<Self>, socket: TcpStream) -> Socket {
        // A failure here only costs time, and shows again at the first read.
        let _ = socket.set_nodelay(true);
        let (reader, writer) = socket.into_split();
        let path = if self.simulated.is_some() {
            Path::Queue(deliver(writer))
        } else {
            Path::Direct(writer)
        };
        tokio::io::join(reader, Writer { uplink: self.clone(), path })
    }
}

/// A thread that writes each piece when it is due. tokio's timers would be a millisecond late.
fn deliver(mut writer: OwnedWriteHalf) -> mpsc::Sender<(Instant, Vec<u8>)> {
    let ((queue, pieces), runtime) =
        (mpsc::channel::<(Instant, Vec<u8>)>(), tokio::runtime::Handle::current());
    std::thread::spawn(move || {
        pieces.into_iter().try_for_each(|(due, bytes)| {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            runtime.block_on(writer.write_all(&bytes))
        })
    });
    queue
}

enum Path {
    Direct(OwnedWriteHalf),
    Queue(mpsc::Sender<(Instant, Vec<u8>)>),
}

pub(super) struct Writer {
    uplink: Arc<Uplink>,
    path: Path,
}

impl AsyncWrite for Writer {
    fn poll_write_vectored(
        self: Pin<&mut Self>,
        cx: &mut Context,
        pieces: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let Self { uplink, path } = self.get_mut();
        let len = match path {
            Path::Direct(writer) => ready!(Pin::new(writer).poll_write_vectored(cx, pieces))?,
            Path::Queue(queue) => {
                let link = uplink.simulated.as_ref().expect("only such a link has queues");
                let bytes = pieces.iter().map(|piece| &piece[..]).collect::<Vec<_>>().concat();
                let (len, mut busy_until) =
                    (bytes.len(), link.busy_until.lock().expect("no holder panics"));
                let time = Duration::from_secs_f64(8.0 * len as f64 / link.bits_per_second);
                *busy_until = Instant::now().max(*busy_until) + time;
                queue
                    .send((*busy_until + link.delay, bytes))
                    .map_err(|_| io::ErrorKind::BrokenPipe)?;
                len
            }
        };
        uplink.sent.fetch_add(len as u64, Ordering::Relaxed);
        Poll::Ready(Ok(len))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_write(self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        match &mut self.get_mut().path {
            Path::Direct(writer) => Pin::new(writer).poll_shutdown(cx),
            Path::Queue(_) => Poll::Ready(Ok(())),
        }
    }
}
