//! What all event streams share: a cap, heartbeats, problems, and a clean end.

use std::{convert::Infallible, time::Duration};

use axum::{
    extract::Request,
    http::{HeaderMap, Method, StatusCode, header},
    middleware::Next,
    response::{
        IntoResponse, Response,
        sse::{Event, KeepAlive, Sse},
    },
};
use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;

use super::{
    App,
    problem::{Problem, Result},
};
use crate::service::{Caller, Code, Error, Permit};

const HEARTBEAT: Duration = Duration::from_secs(5);
/// How long a browser waits before it connects again.
const RECONNECT: Duration = Duration::from_secs(2);
/// The name and the id of a stream's last event.
const DONE: &str = "done";

/// One server-sent event. Heartbeats are comments between them.
#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "it describes what `event` writes")]
pub struct StreamEvent {
    event: String,
    id: String,
    /// JSON.
    data: String,
}

pub fn event(name: &str, id: impl ToString, data: &impl Serialize) -> Event {
    Event::default().event(name).id(id.to_string()).data(serde_json::to_string(data).unwrap_or_default())
}

pub fn last_event(outcome: std::result::Result<impl Serialize, Error>) -> Event {
    match outcome {
        Ok(data) => event(DONE, DONE, &data),
        Err(error) => problem_event(&error.into()),
    }
}

fn problem_event(problem: &Problem) -> Event {
    event("problem", "problem", problem).retry(RECONNECT)
}

/// An `EventSource` gives up for good at any status but 200, and connects again when a stream ends. So to it,
/// a 503 goes as a stream that holds only the problem.
pub async fn keep_browsers_trying(request: Request, next: Next) -> Response {
    let is_event_source = request.method() == Method::GET
        && request.headers().get(header::ACCEPT).is_some_and(|accepted| accepted == "text/event-stream");
    let response = next.run(request).await;
    match response.extensions().get::<Problem>() {
        Some(problem) if is_event_source && response.status() == StatusCode::SERVICE_UNAVAILABLE => {
            Sse::new(stream::iter([Ok::<_, Infallible>(problem_event(problem))])).into_response()
        }
        _ => response,
    }
}

/// The answer to a browser that reconnects after the end, which stops it from trying again.
pub fn already_done(headers: &HeaderMap) -> Option<Response> {
    headers.get("last-event-id").filter(|id| *id == DONE).map(|_| StatusCode::NO_CONTENT.into_response())
}

pub fn reserve(app: &App, caller: &Caller) -> Result<Permit> {
    app.streams
        .try_acquire(caller)
        .ok_or_else(|| Problem::new(Code::QueueFull, "too many streams are open; try again shortly"))
}

pub fn respond(app: &App, permit: Permit, events: impl Stream<Item = Event> + Send + 'static) -> Response {
    let state = Some((events.boxed(), app.service.jobs.shutdown.clone(), permit));
    let events = stream::unfold(state, async |state| {
        let (mut events, shutdown, permit) = state?;
        Some(match shutdown.run_until_cancelled(events.next()).await {
            Some(next) => (next?, Some((events, shutdown, permit))),
            None => (last_event(Err::<(), _>(Error::shutting_down())), None),
        })
    });
    // The header tells nginx not to hold events back.
    (
        [("x-accel-buffering", "no")],
        Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::new().interval(HEARTBEAT)),
    )
        .into_response()
}
