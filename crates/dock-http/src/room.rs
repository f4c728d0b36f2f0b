//! Bounds on the memory that bodies hold, however many clients send slowly or never read. Small bodies are bounded by
//! the number of connections, so they never wait for room, and large ones cannot crowd an ordinary order out.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::Method;
use axum::response::Response;
use dock_app::{Code, Error, Fault};
use hyper::body::Incoming;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit};

use crate::wire::{BODY_BYTES_MAX, too_large};

const KIB: usize = 1024;
/// A client that sends its body slower than this is holding a connection, not ordering.
const BODY_TIME_MAX: Duration = Duration::from_secs(15);
/// Enough for a quote of 200 lines.
const SMALL_BODY_BYTES: usize = 16 * KIB;
const LARGE_BODIES_MAX: usize = 64;
const SMALL_GET_REPLY_BYTES: usize = 32 * KIB;
/// Above any reply to a call that changes something: those must not be shed, since the change has happened.
const SMALL_POST_REPLY_BYTES: usize = 512 * KIB;
const LARGE_REPLIES_BYTES: usize = 64 * KIB * KIB;

pub struct Room {
    large_bodies: Semaphore,
    reply_bytes: Arc<Semaphore>,
}

/// A reply that gives its room back once the last of it is written, or its connection ends.
struct HeldReply {
    bytes: Bytes,
    _room: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for HeldReply {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Room {
    pub fn new() -> Self {
        let reply_bytes = Arc::new(Semaphore::new(LARGE_REPLIES_BYTES));
        Self { large_bodies: Semaphore::new(LARGE_BODIES_MAX), reply_bytes }
    }

    /// Reads a whole body. A large one comes with its place, to be held until the call is answered.
    pub async fn receive(&self, body: Incoming) -> Result<(Body, Option<SemaphorePermit<'_>>), Error> {
        if body.is_end_stream() {
            return Ok((Body::empty(), None));
        }
        let received = tokio::time::timeout(BODY_TIME_MAX, self.gather(body)).await;
        received.map_err(|_| Error::new(Code::RequestTimeout, "The body did not arrive in time."))?
    }

    async fn gather(&self, mut body: Incoming) -> Result<(Body, Option<SemaphorePermit<'_>>), Error> {
        let (mut kept, mut length, mut place) = (Some(Vec::new()), 0, None);
        while let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {
            let data = frame.map_err(|_| too_large())?.into_data().unwrap_or_default();
            length += data.len();
            if length > BODY_BYTES_MAX {
                return Err(too_large());
            }
            if length > SMALL_BODY_BYTES && place.is_none() && kept.is_some() {
                place = self.large_bodies.try_acquire().ok();
                // With no place, the rest is read and dropped: a client that is still sending would miss the reply.
                kept = kept.filter(|_| place.is_some());
            }
            kept.iter_mut().for_each(|kept| kept.extend_from_slice(&data));
        }
        Ok((kept.ok_or(Fault::Busy)?.into(), place))
    }

    /// Sheds a large reply when too many others are still unread.
    pub async fn hold(&self, method: &Method, response: Response) -> Result<Response, Error> {
        let length = response.body().size_hint().exact().unwrap_or(0) as usize;
        if length <= if method == Method::GET { SMALL_GET_REPLY_BYTES } else { SMALL_POST_REPLY_BYTES } {
            return Ok(response);
        }
        let room = Arc::clone(&self.reply_bytes).try_acquire_many_owned(length.min(LARGE_REPLIES_BYTES) as u32);
        let (_room, (parts, body)) = (room.map_err(|_| Fault::Busy)?, response.into_parts());
        let bytes = axum::body::to_bytes(body, length).await.map_err(|error| Fault::Internal(error.to_string()))?;
        Ok(Response::from_parts(parts, Bytes::from_owner(HeldReply { bytes, _room }).into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn unread_large_replies_are_bounded_and_small_ones_still_pass() {
        let room = Room::new();
        let reply = async |length| room.hold(&Method::GET, Response::new(vec![0; length].into())).await;
        let half = LARGE_REPLIES_BYTES / 2;
        let (first, _second) = (reply(half).await.unwrap(), reply(half).await.unwrap());
        assert!(matches!(reply(SMALL_GET_REPLY_BYTES + 1).await, Err(Error::Fault(Fault::Busy))));
        assert!(reply(SMALL_GET_REPLY_BYTES).await.is_ok());
        drop(first);
        assert!(reply(half).await.is_ok());
    }
}
