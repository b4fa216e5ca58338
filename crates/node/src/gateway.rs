//! Signatures over HTTP, for a validator on the same machine.

use std::path::Path;
use std::sync::Arc;

use aws_lc_rs::constant_time::verify_slices_are_equal;
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::header::{ALLOW, AUTHORIZATION, CONTENT_TYPE, WWW_AUTHENTICATE};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Method, Response, StatusCode};
use hyper_util::rt::TokioIo;
use mpcith_xmss::prf::digest;
use mpcith_xmss::{Signature, VerifyingKey};
use serde::Deserialize;
use serde_json::{Value, json};
use zeroize::Zeroizing;

use crate::client::Failure;
use crate::net::{Runtime, accept_each, bind};
use crate::{Client, Error, Result, config, files};

const MAX_BODY: usize = 4096;
const MAX_CONNECTIONS: usize = 256;

/// Makes the body of a success.
type Render = fn(&VerifyingKey, &[u8; 32], &Signature) -> Value;
type Refusal = (StatusCode, String);

/// It serves until this is dropped.
pub struct Gateway {
    runtime: Runtime,
    /// Each client has a runtime, which must not be dropped on a thread of another.
    _service: Arc<Service>,
}

struct Service {
    clients: Vec<Client>,
    /// A hash, so that comparing takes the same time whatever the token's length.
    token: [u8; 32],
    render: Render,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    pk: Option<String>,
    epoch: u32,
    msg: String,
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
        let service = Arc::new(Service { clients, token, render });
        let shared = service.clone();
        runtime.spawn(accept_each(listener, MAX_CONNECTIONS, move |socket, _, mut seat| {
            let (_, service) = (socket.set_nodelay(true), shared.clone());
            let respond = service_fn(move |request| respond(service.clone(), request));
            let connection = http1::Builder::new().serve_connection(TokioIo::new(socket), respond);
            async move { drop(seat.hold(connection).await) }
        }));
        tracing::info!(%address, "ready");
        Ok(Self { runtime, _service: service })
    }

    /// Serves until Ctrl-C or SIGTERM.
    pub fn wait(self) -> Result<()> {
        self.runtime.wait_for_stop()
    }
}

async fn respond(
    service: Arc<Service>,
    request: hyper::Request<Incoming>,
) -> hyper::http::Result<Response<String>> {
    let response = Response::builder().header(CONTENT_TYPE, "application/json");
    match route(service, request).await {
        Ok(body) => response.body(format!("{body}\n")),
        Err((status, error)) => {
            tracing::warn!(status = status.as_u16(), error, "request");
            let response = match status {
                StatusCode::UNAUTHORIZED => response.header(WWW_AUTHENTICATE, "Bearer"),
                StatusCode::METHOD_NOT_ALLOWED => response.header(ALLOW, "POST"),
                _ => response,
            };
            response.status(status).body(format!("{}\n", json!({ "error": error })))
        }
    }
}

async fn route(service: Arc<Service>, request: hyper::Request<Incoming>) -> Result<Value, Refusal> {
    match (request.method(), request.uri().path()) {
        (&Method::GET | &Method::HEAD, "/healthz") => return Ok(json!({ "status": "ok" })),
        (&Method::POST, "/v1/sign") => {}
        (_, "/v1/sign") => return Err((StatusCode::METHOD_NOT_ALLOWED, "use POST".into())),
        _ => return Err((StatusCode::NOT_FOUND, "see POST /v1/sign and GET /healthz".into())),
    }
    if !service.is_authorized(request.headers()) {
        return Err((StatusCode::UNAUTHORIZED, "the bearer token is missing or wrong".into()));
    }
    let body = Limited::new(request.into_body(), MAX_BODY).collect().await;
    let body = body.map_err(|_| bad(format!("the body is cut, or over {MAX_BODY} bytes")))?;
    let signed = tokio::task::spawn_blocking(move || service.sign(&body.to_bytes())).await;
    signed.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
}

fn bad(reason: impl ToString) -> Refusal {
    (StatusCode::BAD_REQUEST, reason.to_string())
}

fn from_hex(field: &str, text: &str) -> Result<Vec<u8>, Refusal> {
    let bytes = hex::decode(text.strip_prefix("0x").unwrap_or(text));
    bytes.map_err(|_| bad(format!("{field} is not hexadecimal")))
}

impl Service {
    fn is_authorized(&self, headers: &HeaderMap) -> bool {
        let given = headers.get(AUTHORIZATION).and_then(|x| x.to_str().ok()?.split_once(' '));
        given.is_some_and(|(scheme, token)| {
            let token = digest("token", &[token.trim().as_bytes()]);
            scheme.eq_ignore_ascii_case("bearer")
                && verify_slices_are_equal(&token, &self.token).is_ok()
        })
    }

    fn sign(&self, body: &[u8]) -> Result<Value, Refusal> {
        let Request { pk, epoch, msg } = serde_json::from_slice(body).map_err(bad)?;
        let message = from_hex("msg", &msg)?.try_into().map_err(|_| bad("msg is not 32 bytes"))?;
        let client = match (pk, &self.clients[..]) {
            (Some(pk), _) => self.client_of(&from_hex("pk", &pk)?)?,
            (None, [only]) => only,
            (None, _) => return Err(bad("there are several keys, so pk must name one")),
        };
        let (key, signature) =
            client.try_sign(epoch, &message).map_err(|failure| match failure {
                Failure::Outside(error) => bad(error),
                Failure::Lost(error) => (StatusCode::CONFLICT, error.to_string()),
                Failure::Unavailable(error) => (StatusCode::SERVICE_UNAVAILABLE, error.to_string()),
            })?;
        tracing::info!(status = 200, epoch, msg = hex::encode(message), "request");
        Ok((self.render)(&key, &message, &signature))
    }

    /// Keys that are known come first, so that a cluster that is down delays no other.
    fn client_of(&self, key: &[u8]) -> Result<&Client, Refusal> {
        let all = || self.clients.iter();
        let known = all().find(|client| client.known_key() == Some(key));
        known.or_else(|| all().find(|client| client.public_key() == Some(key))).ok_or_else(|| {
            if all().all(|client| client.known_key().is_some()) {
                return bad("pk is not a key of this gateway");
            }
            (StatusCode::SERVICE_UNAVAILABLE, "too few members answer to tell their key".into())
        })
    }
}
