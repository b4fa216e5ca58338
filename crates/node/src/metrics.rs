//! Prometheus metrics, over plain HTTP.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;

use crate::Name;
use crate::net::http;

type Labels<const N: usize> = [(&'static str, &'static str); N];

pub(crate) struct Metrics {
    registry: Registry,
    pub requests: Family<Labels<2>, Counter>,
    pub seconds: Family<Labels<1>, Histogram>,
    pub epochs_left: Gauge,
    pub generation: Gauge,
    pub can_sign: Gauge,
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
            can_sign: add(
                to,
                "can_sign",
                "1 while some epoch could get a new lock",
                Gauge::default(),
            ),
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
        render(&self.registry)
    }
}

/// A gateway's count of wrong replies.
pub(crate) struct Lies(Registry, Family<[(&'static str, String); 2], Counter>);

impl Lies {
    pub(crate) fn new() -> Self {
        let (mut registry, lies) = (Registry::with_prefix("mpcith"), Family::default());
        registry.register("lies", "Signatures in which a member sent a wrong reply", lies.clone());
        Self(registry, lies)
    }

    pub(crate) fn count(&self, cluster: &str, member: &Name) {
        self.1.get_or_create(&[("cluster", cluster.into()), ("member", member.to_string())]).inc();
    }

    pub(crate) fn render(&self) -> String {
        render(&self.0)
    }
}

fn render(registry: &Registry) -> String {
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, registry).expect("a string grows");
    text
}

pub(crate) fn page(text: String) -> Response {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(CONTENT_TYPE, kind)], text).into_response()
}

/// Answers `/metrics` with what `render` gives at that moment.
pub(crate) async fn serve(
    listener: TcpListener,
    render: impl Fn() -> String + Send + Sync + 'static,
) {
    let render = Arc::new(render);
    let show = move || async move { page(tokio::task::block_in_place(&*render)) };
    let elsewhere = || async { (StatusCode::NOT_FOUND, "see /metrics\n") };
    http::serve(
        listener,
        32,
        false,
        Router::new().route("/metrics", get(show)).fallback(elsewhere),
    )
    .await;
}
