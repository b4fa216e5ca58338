//! Signatures over HTTP, for a validator on the same machine.

mod request;

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

use aws_lc_rs::constant_time::verify_slices_are_equal;
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::State;
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use mpcith_xmss::prf::digest;
use mpcith_xmss::{Signature, VerifyingKey};
use serde_json::{Value, json};
use zeroize::Zeroizing;

use self::request::{Request, bearer};
use crate::client::{Failure, Inquiry};
use crate::metrics::{self, Lies};
use crate::net::{Runtime, bind, http};
use crate::{Client, Error, Result, config, files};

const MAX_BODY: usize = 4096;
const MAX_CONNECTIONS: usize = 256;
/// How long the replies that a signature did not need may take, and how many signatures may wait.
const GRACE: Duration = Duration::from_secs(1);
const MAX_INQUIRIES: usize = 1024;

/// Makes the body of a success.
type Render = fn(&VerifyingKey, &[u8; 32], &Signature) -> Value;

/// It serves until this is dropped.
pub struct Gateway {
    runtime: Runtime,
    /// Each client has a runtime, which must not be dropped on a thread of another.
    _service: Arc<Service>,
}

struct Service {
    clients: Vec<Arc<Client>>,
    /// A hash, so that comparing takes the same time whatever the token's length.
    token: [u8; 32],
    render: Render,
    inquiries: SyncSender<(Arc<Client>, u32, Inquiry)>,
    lies: Arc<Lies>,
}

struct Refusal(StatusCode, String);

fn bad(reason: impl ToString) -> Refusal {
    Refusal(StatusCode::BAD_REQUEST, reason.to_string())
}

fn respond(body: Value) -> Response {
    ([(CONTENT_TYPE, "application/json")], format!("{body}\n")).into_response()
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Self(status, error) = self;
        tracing::warn!(status = status.as_u16(), error, "request");
        let challenge =
            (status == StatusCode::UNAUTHORIZED).then_some([(WWW_AUTHENTICATE, "Bearer")]);
        (status, challenge, respond(json!({ "error": error }))).into_response()
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Outside(error) => bad(error),
            Failure::Lost(error) => Self(StatusCode::CONFLICT, error.to_string()),
            Failure::Unavailable(error) => Self(StatusCode::SERVICE_UNAVAILABLE, error.to_string()),
        }
    }
}

fn parse_token(bytes: &[u8]) -> Result<[u8; 32]> {
    let text = Zeroizing::new(config::text(bytes)?);
    match text.trim().as_bytes() {
        token if !token.is_empty() && token.iter().all(u8::is_ascii_graphic) => {
            Ok(digest("token", &[token]))
        }
        _ => Err(Error::Io("it must hold the token alone: one word of printable ASCII".into())),
    }
}

impl Gateway {
    /// Signs with each client's key for whoever shows the token in that file.
    pub fn start(
        clients: Vec<Client>,
        address: &str,
        token: &Path,
        render: Render,
    ) -> Result<Self> {
        let (token, runtime) = (files::load(token, parse_token)?, Runtime::new()?);
        let (listener, address) = bind(&runtime, address)?;
        if !address.ip().is_loopback() {
            tracing::warn!("other machines can connect, and the token travels unencrypted");
        }
        clients.iter().for_each(Client::keep_warm);
        let ((inquiries, waiting), lies) = (sync_channel(MAX_INQUIRIES), Arc::new(Lies::new()));
        let clients = clients.into_iter().map(Arc::new).collect();
        let service = Arc::new(Service { clients, token, render, inquiries, lies: lies.clone() });
        std::thread::spawn(move || inquire(waiting, &lies));

        let unknown =
            |status| async move { Refusal(status, "see POST /v1/sign and GET /healthz".into()) };
        let router = Router::new()
            .route("/v1/sign", post(sign))
            .route("/healthz", get(|| async { respond(json!({ "status": "ok" })) }))
            .route("/metrics", get(show_metrics))
            .method_not_allowed_fallback(move || unknown(StatusCode::METHOD_NOT_ALLOWED))
            .fallback(move || unknown(StatusCode::NOT_FOUND));
        runtime.spawn(http::serve(
            listener,
            MAX_CONNECTIONS,
            true,
            router.with_state(service.clone()),
        ));
        tracing::info!(%address, "ready");
        Ok(Self { runtime, _service: service })
    }

    /// Serves until Ctrl-C or SIGTERM.
    pub fn wait(self) -> Result<()> {
        self.runtime.wait_for_stop()
    }
}

/// Judges each signature's replies, after its caller has been answered.
fn inquire(waiting: Receiver<(Arc<Client>, u32, Inquiry)>, lies: &Lies) {
    for (client, epoch, inquiry) in waiting {
        let (findings, cluster) = (client.inquire(inquiry, GRACE), client.cluster().fingerprint());
        for member in &findings.liars {
            lies.count(&cluster, member);
            tracing::warn!(%member, epoch, cluster, "a member has sent a wrong reply");
        }
        for member in &findings.stale {
            tracing::warn!(%member, epoch, cluster, "a member holds another generation");
        }
        for member in &findings.silent {
            tracing::info!(%member, epoch, cluster, "a member has not replied");
        }
    }
}

async fn sign(
    State(service): State<Arc<Service>>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    service.authorize(&headers)?;
    let body = to_bytes(body, MAX_BODY).await;
    let body = body.map_err(|_| bad(format!("the body is cut, or over {MAX_BODY} bytes")))?;
    let request = Request::parse(&body).map_err(bad)?;
    let signed = tokio::task::spawn_blocking(move || service.sign(&request)).await;
    signed.map_err(|error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
}

async fn show_metrics(
    State(service): State<Arc<Service>>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    service.authorize(&headers).map(|()| metrics::page(service.lies.render()))
}

impl Service {
    fn authorize(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let given = headers.get(AUTHORIZATION).and_then(|header| bearer(header.as_bytes()));
        given
            .and_then(|token| verify_slices_are_equal(&digest("token", &[token]), &self.token).ok())
            .ok_or_else(|| {
                Refusal(StatusCode::UNAUTHORIZED, "the bearer token is missing or wrong".into())
            })
    }

    /// Around a handover two clusters have one key, and at most one of them signs in any epoch.
    fn sign(&self, Request { key, epoch, message }: &Request) -> Result<Response, Refusal> {
        let mut refusal = None;
        for client in self.clients_of(key.as_deref())? {
            match client.try_sign(*epoch, message) {
                Ok((key, signature, inquiry)) => {
                    drop(self.inquiries.try_send((client.clone(), *epoch, inquiry)));
                    tracing::info!(status = 200, epoch, msg = hex::encode(message), "request");
                    return Ok(respond((self.render)(&key, message, &signature)));
                }
                Err(failure) => refusal = Some(failure.into()),
            }
        }
        Err(refusal.expect("some client has the key"))
    }

    /// Members are asked for their key only if no cluster is known to have this one, so that a
    /// cluster that is down delays no other.
    fn clients_of(&self, key: Option<&[u8]>) -> Result<Vec<&Arc<Client>>, Refusal> {
        let all = || self.clients.iter();
        let with = |key| all().filter(|client| client.known_key() == Some(key)).collect::<Vec<_>>();
        match key {
            None if self.clients.len() == 1 => return Ok(all().collect()),
            Some(key) if !with(key).is_empty() => {}
            _ => all().for_each(|client| client.learn_key()),
        }
        let found = key.or(self.clients[0].known_key()).map_or(vec![], with);
        match key {
            Some(_) if !found.is_empty() => Ok(found),
            None if found.len() == self.clients.len() => Ok(found),
            _ if all().any(|client| client.known_key().is_none()) => {
                let reason = "too few members answer to tell their key";
                Err(Refusal(StatusCode::SERVICE_UNAVAILABLE, reason.into()))
            }
            Some(_) => Err(bad("pk is not a key of this gateway")),
            None => Err(bad("there are several keys, so pk must name one")),
        }
    }
}
