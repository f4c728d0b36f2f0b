//! One keep-alive connection, and calls through either door.

use std::net::Ipv4Addr;

use anyhow::{Result, ensure};
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HOST, HeaderValue};
use hyper::http::request::Builder;
use hyper::{Method, Request};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::net::TcpStream;

use crate::market::Kitchen;
use crate::reply::Reply;
use crate::routes::Route;

const MCP_REVISION: &str = "2026-07-28";

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Door {
    Mcp,
    Rest,
}

pub struct Client {
    sender: SendRequest<Full<Bytes>>,
    host: HeaderValue,
}

impl Client {
    pub async fn connect(port: u16) -> Result<Self> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await?;
        stream.set_nodelay(true)?;
        let (sender, connection) = handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        Ok(Self { sender, host: format!("localhost:{port}").try_into()? })
    }

    pub async fn get(&mut self, path: &str) -> Result<Reply> {
        self.send(Request::get(path), String::new()).await
    }

    /// The whole JSON-RPC reply.
    pub async fn call_tool(&mut self, kitchen: &Kitchen, name: &str, arguments: Value) -> Result<Reply> {
        let request = as_agent_of(kitchen, Method::POST, "/api/mcp")
            .header(ACCEPT, "application/json, text/event-stream")
            .header("mcp-protocol-version", MCP_REVISION)
            .header("mcp-method", "tools/call")
            .header("mcp-name", name);
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": MCP_REVISION,
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let mut call =
            json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": name, "_meta": meta } });
        call["params"]["arguments"] = arguments;
        self.send(request, serde_json::to_string(&call)?).await
    }

    pub async fn call_route(&mut self, kitchen: &Kitchen, route: &Route, input: Value) -> Result<Reply> {
        let (target, body) = route.target_and_body(input)?;
        self.send(as_agent_of(kitchen, route.method.clone(), &target), body).await
    }

    async fn send(&mut self, request: Builder, body: String) -> Result<Reply> {
        self.sender.ready().await?;
        let response = self.sender.send_request(request.header(HOST, &self.host).body(body.into())?).await?;
        let status = response.status();
        let reply = Reply(response.into_body().collect().await?.to_bytes());
        ensure!(status.is_success(), "HTTP {status}: {reply}");
        Ok(reply)
    }
}

fn as_agent_of(kitchen: &Kitchen, method: Method, target: &str) -> Builder {
    Request::builder()
        .method(method)
        .uri(target)
        .header(CONTENT_TYPE, "application/json")
        .header(AUTHORIZATION, &kitchen.authorization)
        .header("dock-agent-id", &kitchen.agent_id)
}
