//! Prometheus metrics, over plain HTTP.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use hyper::header::CONTENT_TYPE;
use hyper::server::conn::http1;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;

use crate::net::accept_each;

type Labels<const N: usize> = [(&'static str, &'static str); N];

pub(crate) struct Metrics {
    registry: Registry,
    pub requests: Family<Labels<2>, Counter>,
    pub seconds: Family<Labels<1>, Histogram>,
    pub epochs_left: Gauge,
    pub generation: Gauge,
    pub can_write: Gauge,
    pub table_intact: Gauge,
    pub sent_bytes: Counter,
    pub rounds: Counter,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        fn add<M: prometheus_client::registry::Metric + Clone>(
            to: &mut Registry,
            name: &str,
            help: &str,
            metric: M,
        ) -> M {
            to.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("mpcith");
        let to = &mut registry;
        let histogram: fn() -> _ = || Histogram::new(exponential_buckets(0.001, 2.0, 14));
        Self {
            requests: add(
                to,
                "requests",
                "Signing requests, by step and outcome",
                Family::default(),
            ),
            seconds: add(
                to,
                "request_seconds",
                "Time to answer, by step",
                Family::new_with_constructor(histogram),
            ),
            epochs_left: add(
                to,
                "epochs_left",
                "Epochs of the window above every lock",
                Gauge::default(),
            ),
            generation: add(to, "generation", "The generation of the shares", Gauge::default()),
            can_write: add(to, "can_write", "1 while the store takes new locks", Gauge::default()),
            table_intact: add(to, "table_intact", "0 if the table is damaged", Gauge::default()),
            sent_bytes: add(
                to,
                "sent_bytes",
                "Bytes sent to members and clients",
                Counter::default(),
            ),
            rounds: add(
                to,
                "rounds",
                "Rounds with the other members while signing",
                Counter::default(),
            ),
            registry,
        }
    }

    pub(crate) fn render(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string grows");
        text
    }
}

/// Answers `/metrics` with what `render` gives at that moment.
pub(crate) async fn serve(
    listener: TcpListener,
    render: impl Fn() -> String + Send + Sync + 'static,
) {
    let render = Arc::new(render);
    accept_each(listener, 32, |socket, _, mut seat| {
        let render = render.clone();
        let service = hyper::service::service_fn(move |request: Request<_>| {
            let response = match request.uri().path() {
                "/metrics" => Response::builder()
                    .header(
                        CONTENT_TYPE,
                        "application/openmetrics-text; version=1.0.0; charset=utf-8",
                    )
                    .body(render()),
                _ => {
                    Response::builder().status(StatusCode::NOT_FOUND).body("see /metrics\n".into())
                }
            };
            std::future::ready(Ok::<_, Infallible>(response.expect("the headers are valid")))
        });
        async move {
            let connection = http1::Builder::new()
                .keep_alive(false)
                .serve_connection(TokioIo::new(socket), service);
            seat.hold(tokio::time::timeout(Duration::from_secs(10), connection)).await;
        }
    })
    .await;
}
