//! What the server answers. Nothing in a request is ever used as a path.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, RawQuery, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::cache::{ReportCache, Resource};
use super::hosts::Hosts;
use super::viewers::Viewers;

const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("connection", "close"),
    // The data files are scripts, which a page on any other site could otherwise load.
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

#[derive(Clone)]
pub(super) struct Site {
    /// None on a server that shows only aliases.
    pub(super) with_names: Option<ReportCache>,
    /// For any request with `?public`. A page under aliases always asks so, whichever server now
    /// has its address.
    pub(super) with_aliases: ReportCache,
    pub(super) viewers: Arc<Viewers>,
}

pub(super) fn routes(site: Site, hosts: Hosts) -> Router {
    let page = get(|State(site), query| answer(site, query, Resource::Page));
    let live_state = get(|State(site), query| answer(site, query, Resource::LiveState));
    let all_data = get(|State(site), query| answer(site, query, Resource::AllData));
    let data = get(|State(site), Path(name), query| answer(site, query, Resource::Data(name)));
    Router::new()
        .route("/", page.clone())
        .route("/index.html", page)
        .route("/live.json", live_state)
        .route("/data/all.js", all_data)
        .route("/data/{name}", data)
        .layer(from_fn_with_state(hosts, guard))
        .with_state(site)
}

async fn answer(site: Site, RawQuery(query): RawQuery, resource: Resource) -> Response {
    let query = query.unwrap_or_default();
    let parameter = |wanted: &str| {
        let mut pairs = (query.split('&')).map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        pairs.find_map(|(name, value)| (name == wanted).then_some(value))
    };
    if let Resource::LiveState = resource {
        let viewer = parameter("viewer").and_then(|number| number.parse().ok());
        site.viewers.note(viewer, parameter("done").is_some());
    }
    let content_type = match resource {
        Resource::Page => "text/html; charset=utf-8",
        Resource::LiveState => "application/json",
        Resource::Data(_) | Resource::AllData => "text/javascript; charset=utf-8",
    };
    let with_names = site.with_names.filter(|_| parameter("public").is_none());
    match with_names.unwrap_or(site.with_aliases).ask(resource).await {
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
