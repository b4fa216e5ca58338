//! Frames over TLS, with a time limit on every read and write.

use std::io;
use std::time::Duration;

use mpcith_threshold::session::Kind;
use mpcith_threshold::wire::{Frame, Header, MAX_BODY, body_len, round_header};
use tokio::io::{
    AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader, ReadHalf, WriteHalf,
};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsStream;
use zeroize::Zeroizing;

use super::tls::explain;
use super::uplink::Socket;
use crate::{Error, Result};

/// How long to go on reading after a last word.
const LINGER: Duration = Duration::from_secs(1);
/// Shorter messages are copied behind their header, so that both leave in one packet.
const SHORT: usize = 1 << 14;

/// An authenticated link. Its errors speak of the other side as "it".
pub struct Connection {
    reader: Reader,
    writer: Writer,
}

struct Reader {
    /// Its buffer of one byte serves [`Connection::speaks`], and every other read bypasses it.
    half: BufReader<ReadHalf<TlsStream<Socket>>>,
    limit: Duration,
}

struct Writer {
    half: WriteHalf<TlsStream<Socket>>,
    limit: Duration,
    /// Whether a frame has been begun and not ended.
    torn: bool,
}

async fn within<T>(limit: Duration, work: impl Future<Output = io::Result<T>>) -> Result<T> {
    let silent = |_| Error::Io(format!("it has been silent for {} s", limit.as_secs()));
    timeout(limit, work).await.map_err(silent)?.map_err(explain)
}

/// Closing a socket with unread bytes resets it, and the other side may then lose our last words.
pub(super) async fn linger(mut stream: impl AsyncRead + Unpin) {
    let _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

impl Reader {
    async fn header(&mut self) -> Result<Header> {
        let mut header = Header::default();
        within(self.limit, self.half.read_exact(&mut header)).await?;
        Ok(header)
    }

    async fn frame(&mut self, header: &Header) -> Result<Frame> {
        let mut body = Zeroizing::new(vec![0; body_len(header)?]);
        within(self.limit, self.half.read_exact(&mut body)).await?;
        match Frame::decode(header, &body)? {
            Frame::Refusal(reason) => Err(Error::Refusal(reason)),
            frame => Ok(frame),
        }
    }

    async fn round(&mut self, kind: Kind, message: &mut [u8]) -> Result<()> {
        for piece in message.chunks_mut(MAX_BODY) {
            let header = self.header().await?;
            if header != round_header(kind, piece.len()) {
                self.frame(&header).await?;
                return Err(Error::Io(format!(
                    "it sent a frame out of turn ({kind}); is it of another release?"
                )));
            }
            within(self.limit, self.half.read_exact(piece)).await?;
        }
        Ok(())
    }
}

impl Writer {
    async fn write(&mut self, parts: &[&[u8]]) -> Result<()> {
        self.torn = true;
        let write = async {
            for part in parts {
                self.half.write_all(part).await?;
            }
            self.half.flush().await
        };
        within(self.limit, write).await?;
        self.torn = false;
        Ok(())
    }

    async fn round(&mut self, kind: Kind, message: &[u8]) -> Result<()> {
        for piece in message.chunks(MAX_BODY) {
            let (start, rest) = piece.split_at(piece.len().min(SHORT - size_of::<Header>()));
            let start = Zeroizing::new([&round_header(kind, piece.len())[..], start].concat());
            self.write(&[&start, rest]).await?;
        }
        Ok(())
    }
}

impl Connection {
    pub(super) fn new(stream: TlsStream<Socket>, limit: Duration) -> Self {
        let (reader, writer) = tokio::io::split(stream);
        Self {
            reader: Reader { half: BufReader::with_capacity(1, reader), limit },
            writer: Writer { half: writer, limit, torn: false },
        }
    }

    /// Sends bytes as they are.
    pub async fn send_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write(&[bytes]).await
    }

    /// Sends a frame.
    pub async fn send(&mut self, frame: &Frame) -> Result<()> {
        self.send_bytes(&frame.encode()).await
    }

    /// The next frame. A refusal is an error.
    pub async fn receive(&mut self) -> Result<Frame> {
        let header = self.reader.header().await?;
        self.reader.frame(&header).await
    }

    /// The next frame, or `None` if the caller has left or gone idle.
    pub(crate) async fn next_request(&mut self) -> Option<Result<Frame>> {
        let header = self.reader.header().await.ok()?;
        Some(self.reader.frame(&header).await)
    }

    /// Waits for the other side to send more, or else to hang up. It consumes nothing.
    pub(super) async fn speaks(&mut self) -> bool {
        self.reader.half.fill_buf().await.is_ok_and(|bytes| !bytes.is_empty())
    }

    /// Returns if the other side hangs up without sending anything more.
    pub(super) async fn closed(&mut self) {
        if self.speaks().await {
            std::future::pending().await
        }
    }

    /// Sends a frame, and receives the answer.
    pub async fn ask(&mut self, request: &Frame) -> Result<Frame> {
        // If the other side has hung up, what it said before is the better error.
        let sent = self.send(request).await;
        self.receive().await.and_then(|answer| sent.map(|()| answer))
    }

    /// Sends one message of a round while receiving the other, so that neither side blocks.
    pub(crate) async fn exchange(
        &mut self,
        kind: Kind,
        outgoing: &[u8],
        incoming: &mut [u8],
    ) -> Result<()> {
        let send = async {
            let sent = self.writer.round(kind, outgoing).await;
            if sent.is_err() {
                // The reader may be about to find the other side's reason.
                sleep(LINGER / 4).await;
            }
            sent
        };
        tokio::try_join!(send, self.reader.round(kind, incoming)).map(drop)
    }

    /// Gives the reason, as far as the other side listens, and hangs up.
    pub(crate) async fn refuse(mut self, reason: impl ToString) {
        let frame = Frame::refusal(reason);
        let say = async {
            if !self.writer.torn && self.writer.write(&[&frame.encode()]).await.is_ok() {
                let _ = self.writer.half.shutdown().await;
            }
        };
        let _ = tokio::join!(timeout(LINGER, say), linger(&mut self.reader.half));
    }
}
