//! Plain HTTP, for the gateway and for metrics.

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;

use super::accept_each;

/// Serves for ever, on at most `limit` connections. Idle ones make way for new ones.
pub(crate) async fn serve(listener: TcpListener, limit: usize, keep_alive: bool, router: Router) {
    accept_each(listener, limit, move |socket, _, mut seat| {
        let (_, service) = (socket.set_nodelay(true), TowerToHyperService::new(router.clone()));
        let connection = http1::Builder::new()
            .keep_alive(keep_alive)
            .serve_connection(TokioIo::new(socket), service);
        async move { drop(seat.hold(connection).await) }
    })
    .await;
}
