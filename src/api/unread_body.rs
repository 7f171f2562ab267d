//! A request that is refused before its body is read.
//!
//! Dropping the body would close the connection under a client that is still sending, or is about to send its next
//! request. It would see a broken connection in place of the refusal. So the body is read to its end and thrown away.

use std::sync::Arc;

use axum::{
    body::{Body, HttpBody},
    extract::Request,
    http::header,
    middleware::Next,
    response::Response,
};
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;

use super::{State, extract::read_body_within};

pub async fn discard(app: State, request: Request, next: Next) -> Response {
    // With `Expect`, the client sends nothing until its body is asked for.
    if request.body().is_end_stream() || request.headers().contains_key(header::EXPECT) {
        return next.run(request).await;
    }
    let (parts, body) = request.into_parts();
    let unread = Arc::new(Mutex::new(Some(body)));
    let for_handler = unread.clone();
    let take_when_read = stream::once(async move { for_handler.lock().take().unwrap_or_default() });
    let body = Body::from_stream(take_when_read.flat_map(Body::into_data_stream));
    let response = next.run(Request::from_parts(parts, body)).await;
    if let Some(body) = unread.lock().take() {
        tokio::spawn(async move { read_body_within(&Default::default(), body, 0, &app, |_| false).await });
    }
    response
}
