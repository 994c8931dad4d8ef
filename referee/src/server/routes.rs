//! What the server answers. Nothing in a request is ever used as a path.

use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::cache::{ReportCache, Resource};
use super::hosts::Hosts;

const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("connection", "close"),
    // The data files are scripts, which a page on any other site could otherwise load.
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

pub(super) fn routes(cache: ReportCache, hosts: Hosts) -> Router {
    let page = get(|State(cache)| answer(cache, Resource::Page, "text/html; charset=utf-8"));
    let pulse = get(|State(cache)| answer(cache, Resource::LiveState, "application/json"));
    let data = get(|State(cache), Path(name)| {
        answer(
            cache,
            Resource::Data(name),
            "text/javascript; charset=utf-8",
        )
    });
    Router::new()
        .route("/", page.clone())
        .route("/index.html", page)
        .route("/live.json", pulse)
        .route("/data/{name}", data)
        .layer(from_fn_with_state(hosts, guard))
        .with_state(cache)
}

async fn answer(cache: ReportCache, resource: Resource, content_type: &'static str) -> Response {
    match cache.ask(resource).await {
        Ok(body) => ([(header::CONTENT_TYPE, content_type)], body).into_response(),
        Err(status) => (status, status.canonical_reason().unwrap_or_default()).into_response(),
    }
}

async fn guard(State(hosts): State<Hosts>, request: Request, next: Next) -> Response {
    let is_allowed = request
        .headers()
        .get(header::HOST)
        .is_some_and(|host| hosts.allow(host.as_bytes()));
    let refusal = "This server does not answer to that name. Use its address, or start it with --allow-host NAME.\n";
    let mut response = if is_allowed {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, refusal).into_response()
    };
    let headers = HEADERS.map(|(name, value)| {
        (
            HeaderName::from_static(name),
            HeaderValue::from_static(value),
        )
    });
    response.headers_mut().extend(headers);
    response
}
