//! A client's way to one member: straight there, or through a member that knows the client.

use std::sync::Arc;

use futures_util::future::select_ok;
use mpcith_threshold::wire::{Frame, refusal_of_the_first_release};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use crate::net::{Connection, Endpoint, we_are_unknown};
use crate::{Error, Result};

pub(crate) type Answer = (usize, Result<Frame>);
pub(super) type Job = (Frame, UnboundedSender<Answer>);

#[derive(Clone, Copy, PartialEq)]
enum Route {
    Direct,
    /// To a member of release 0.1.0, which signs no replies.
    Plain,
    Relayed,
}

struct Link<'a> {
    endpoint: &'a Endpoint,
    member: usize,
    route: Route,
    connection: Connection,
}

impl<'a> Link<'a> {
    async fn open(endpoint: &'a Endpoint, member: usize, route: Route, to: usize) -> Result<Self> {
        Ok(Self { endpoint, member, route, connection: endpoint.call(to, None).await? })
    }

    /// A testimony that this returns is the member's own.
    async fn ask(mut self, request: &Frame) -> Result<(Frame, Self)> {
        let Self { endpoint, member, route, .. } = self;
        let is_step =
            matches!(request, Frame::Lock { .. } | Frame::Sign { .. } | Frame::Audit { .. });
        let wrapped =
            (route == Route::Relayed || (route == Route::Direct && is_step)).then(|| Frame::For {
                member: member as u8,
                client: endpoint.me.0,
                request: request.clone().into(),
            });
        let answer = self.connection.ask(wrapped.as_ref().unwrap_or(request)).await?;
        if let (Frame::Testimony(reply, by), Route::Relayed) = (&answer, route) {
            let statement = request.testimony(&endpoint.cluster.plan.id, reply);
            if !endpoint.cluster.members[member - 1].key.has_endorsed(&statement, by) {
                return Err(Error::Io("its reply was passed on without its signature".into()));
            }
        }
        Ok((answer, self))
    }

    /// Finds a way, and asks.
    async fn ask_anew(
        endpoint: &'a Endpoint,
        member: usize,
        request: &Frame,
    ) -> Result<(Frame, Self)> {
        let open = |route, to| Self::open(endpoint, member, route, to);
        match open(Route::Direct, member).await?.ask(request).await {
            Err(error) if error == refusal_of_the_first_release() => {
                open(Route::Plain, member).await?.ask(request).await
            }
            Err(error) if error == we_are_unknown() => {
                let probe = |to| {
                    Box::pin(
                        async move { open(Route::Relayed, to).await?.ask(&Frame::Query).await },
                    )
                };
                let others = (1..=endpoint.cluster.members.len()).filter(|&to| to != member);
                let (_, link) = select_ok(others.map(probe)).await.map_err(|_| error)?.0;
                link.ask(request).await
            }
            outcome => outcome,
        }
    }
}

/// Puts requests to one member in order, so that a slow member delays no other.
pub(super) async fn work(endpoint: Arc<Endpoint>, member: usize, mut jobs: UnboundedReceiver<Job>) {
    let mut kept: Option<Link> = None;
    while let Some((request, answers)) = jobs.recv().await {
        if answers.is_closed() {
            continue;
        }
        let ask = async {
            // The member may have closed an idle connection. Asking twice is harmless.
            if let Some(link) = kept.take() {
                match link.ask(&request).await {
                    Err(error) if error == refusal_of_the_first_release() => {}
                    outcome @ (Ok(_) | Err(Error::Refusal(_))) => return outcome,
                    Err(_) => {}
                }
            }
            Link::ask_anew(&endpoint, member, &request).await
        };
        let answer = ask.await.map(|(answer, link)| {
            kept = Some(link);
            answer
        });
        let _ = answers.send((member, answer));
    }
}
