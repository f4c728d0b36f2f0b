//! Accepting connections, within bounds, and letting go of them gracefully.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Body;
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderValue, Request, StatusCode};
use axum::response::Response;
use dock_app::Error;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutWriter;
use tracing::Instrument;

use crate::pages::UPLOAD_PATH;
use crate::request_log;
use crate::room::Room;
use crate::wire::respond;

/// Further connections wait in the kernel's backlog.
const CONNECTIONS_MAX: u64 = 25_000;
/// Clients must not take the files that the store needs to reconnect.
const FILES_KEPT_BACK: u64 = 128;
/// For a request's headers, and so also for an idle connection.
const HEADER_TIME_MAX: Duration = Duration::from_secs(30);
/// Also bounds the buffer that each connection reads into.
const HEADER_BYTES_MAX: usize = 32 * 1024;
/// A client that takes none of its reply for this long is dropped.
const STALL_TIME_MAX: Duration = Duration::from_secs(15);
const DRAIN_TIME_MAX: Duration = Duration::from_secs(20);

/// Serves until `stop` completes, then lets the calls in hand finish.
pub async fn serve(listener: TcpListener, router: Router, stop: impl Future<Output = ()>) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME_MAX).max_buf_size(HEADER_BYTES_MAX);
    let front = Arc::new(Front { routes: TowerToHyperService::new(router), room: Room::new() });
    let (connections, places) = (GracefulShutdown::new(), Arc::new(Semaphore::new(connections_allowed())));
    let accept = async {
        while let Ok(place) = Arc::clone(&places).acquire_owned().await {
            let stream = Box::pin(next_client(&listener).await);
            let front = Arc::clone(&front);
            let service = service_fn(move |request| Arc::clone(&front).answer(request));
            let connection = connections.watch(http.serve_connection(TokioIo::new(stream), service));
            tokio::spawn(async move {
                let open = metrics::gauge!("dock_connections");
                open.increment(1);
                // How a client leaves is its own affair.
                let _ = connection.await;
                open.decrement(1);
                drop(place);
            });
        }
    };
    tokio::select! { () = accept => {}, () = stop => {} }
    drop(listener);
    if tokio::time::timeout(DRAIN_TIME_MAX, connections.shutdown()).await.is_err() {
        tracing::warn!("stopped with connections still open");
    }
}

/// Raises the limit on open files as far as is needed and allowed.
fn connections_allowed() -> usize {
    let wanted = CONNECTIONS_MAX + FILES_KEPT_BACK;
    let files = rlimit::increase_nofile_limit(wanted).unwrap_or_else(|error| {
        tracing::warn!(%error, "the limit on open files could not be raised");
        wanted
    });
    let connections = files.saturating_sub(FILES_KEPT_BACK).clamp(1, CONNECTIONS_MAX);
    if files < wanted {
        tracing::info!(files, connections, "the hard limit on open files bounds the connections");
    }
    connections as usize
}

async fn next_client(listener: &TcpListener) -> TimeoutWriter<TcpStream> {
    loop {
        match listener.accept().await.and_then(|(stream, _)| stream.set_nodelay(true).map(|()| stream)) {
            Ok(stream) => {
                let mut stream = TimeoutWriter::new(stream);
                stream.set_timeout(Some(STALL_TIME_MAX));
                return stream;
            }
            Err(error) => {
                tracing::warn!(%error, "a connection could not be accepted");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

/// What every request passes on its way to a door.
struct Front {
    routes: TowerToHyperService<Router>,
    room: Room,
}

impl Front {
    async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Response, Infallible> {
        let (began, method, uri) = (Instant::now(), request.method().clone(), request.uri().clone());
        let (id, span) = request_log::begin();
        let answered = async {
            let mut response = self.route_within_room(request).await.unwrap_or_else(respond);
            if response.status() == StatusCode::SERVICE_UNAVAILABLE {
                response.headers_mut().entry(RETRY_AFTER).or_insert(HeaderValue::from_static("3"));
            }
            response.headers_mut().insert(request_log::ID_HEADER, id);
            request_log::finish(&method, uri.path(), response.status().as_u16(), began.elapsed());
            Ok(response)
        };
        answered.instrument(span).await
    }

    async fn route_within_room(&self, request: Request<Incoming>) -> Result<Response, Error> {
        let (method, (parts, body)) = (request.method().clone(), request.into_parts());
        let (body, _place) = match parts.uri.path() {
            // Its handler reads the body, within bounds of its own, once it knows the sender for staff.
            UPLOAD_PATH => (Body::new(body), None),
            _ => self.room.receive(body).await?,
        };
        let Ok(response) = self.routes.call(Request::from_parts(parts, body)).await;
        self.room.hold(&method, response).await
    }
}
