//! What each address answers, and to whom.
//!
//! A handler gets a student's data only through [`Owner`] or [`Viewer`], which need a token. Every
//! link in a page is relative, so a proxy may put the site under any path.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, Path, RawQuery, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, Uri, header};
use axum::middleware::map_response;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use jiff::Timestamp;
use referee_report::arena::{LadderPage, SCRIPT, STYLES};
use serde_json::{Value, json};

use super::refusal::{Refusal, Result};
use super::roster::LoadedRoster;
use super::{Site, upload};
use crate::arena::store::{GameId, Note};
use crate::arena::student::{Choice, Student, StudentId};

const HEADERS: [(&str, &str); 7] = [
    ("cache-control", "no-store"),
    ("connection", "close"),
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-robots-tag", "noindex"),
];

type Shared = Arc<Site>;
type Words = Path<HashMap<String, String>>;

/// A student, on their own link.
pub(super) struct Owner {
    pub(super) student: Student,
    pub(super) token: String,
    pub(super) roster: Arc<LoadedRoster>,
}

/// Whoever may see a student's page: that student, or the staff.
pub(super) struct Viewer {
    pub(super) student: Student,
    pub(super) is_staff: bool,
    pub(super) roster: Arc<LoadedRoster>,
}

struct Staff;

pub(super) fn routes(site: &Shared) -> Router {
    let mut router = Router::new()
        .route("/", get(ladder))
        .route("/assets/{file}", get(asset))
        .route("/s/{token}", get(add_slash))
        .route("/s/{token}/upload", post(upload))
        // A link ends in a slash, and people add another.
        .route("/s/{token}//upload", post(upload))
        .route("/s/{token}/entry/{entry}", post(choose))
        .route("/s/{token}/downloads/{file}", get(download))
        .route("/staff/{staff}", get(add_slash))
        .route("/staff/{staff}/", get(staff_page));
    for start in ["/s/{token}", "/staff/{staff}/students/{student}"] {
        router = router
            .route(&format!("{start}/"), get(student_page))
            .route(&format!("{start}/status.json"), get(status))
            .route(&format!("{start}/habits"), get(habits))
            .route(&format!("{start}/games/{{game}}"), get(replay));
    }
    router
        .fallback(async || Refusal::not_found())
        .layer(map_response(add_headers))
        .with_state(Arc::clone(site))
}

async fn ladder(State(site): State<Shared>) -> Result<Html<String>> {
    let roster = site.roster();
    let page = LadderPage {
        frame: &roster.frame,
        ladder: &site.ranking(&roster)?.ladder,
        deadline: roster.deadline(),
    };
    Ok(Html(page.to_string()))
}

async fn asset(Path(file): Path<String>) -> Result<Response> {
    let asset = [&*STYLES, &*SCRIPT]
        .into_iter()
        .find(|asset| asset.name == file);
    let asset = asset.ok_or_else(Refusal::not_found)?;
    let headers = [
        (header::CONTENT_TYPE, asset.content_type),
        (header::CACHE_CONTROL, "max-age=31536000, immutable"),
    ];
    Ok((headers, &*asset.text).into_response())
}

/// Mail programs drop a link's last slash.
async fn add_slash(State(site): State<Shared>, uri: Uri, request: Request) -> Result<Redirect> {
    let (mut parts, _) = request.into_parts();
    if Staff::from_request_parts(&mut parts, &site).await.is_err() {
        Owner::from_request_parts(&mut parts, &site).await?;
    }
    let token = uri.path().rsplit('/').next().unwrap_or_default();
    Ok(Redirect::temporary(&format!("./{token}/")))
}

async fn student_page(
    State(site): State<Shared>,
    viewer: Viewer,
    RawQuery(query): RawQuery,
) -> Result<Html<String>> {
    let from = query.and_then(|query| query.strip_prefix("from=")?.parse().ok());
    site.student_page(&viewer, from.map(GameId)).map(Html)
}

async fn status(State(site): State<Shared>, viewer: Viewer) -> Result<Response> {
    Ok(json_response(site.status(&viewer)?.to_string()))
}

async fn habits(State(site): State<Shared>, viewer: Viewer) -> Result<Response> {
    site.habits(&viewer).map(json_response)
}

async fn replay(
    State(site): State<Shared>,
    viewer: Viewer,
    Path(words): Words,
) -> Result<Response> {
    let game = words["game"].parse().map_err(|_| Refusal::not_found())?;
    site.replay(&viewer, GameId(game)).await.map(json_response)
}

async fn download(owner: Owner, Path(words): Words) -> Result<Response> {
    let zip = owner
        .roster
        .downloads
        .get(&words["file"])
        .ok_or_else(Refusal::not_found)?;
    Ok(([(header::CONTENT_TYPE, "application/zip")], zip).into_response())
}

async fn upload(State(site): State<Shared>, owner: Owner, request: Request) -> Result<Response> {
    let headers = request.headers().clone();
    Ok(done(
        &headers,
        "./",
        upload::receive(site, owner, request).await?,
    ))
}

async fn choose(
    State(site): State<Shared>,
    owner: Owner,
    Path(words): Words,
    headers: HeaderMap,
) -> Result<Response> {
    let choice = match &*words["entry"] {
        "last" => Choice::LastPassed,
        number => Choice::Upload(number.parse().map_err(|_| Refusal::not_found())?),
    };
    owner.require_open(Timestamp::now())?;
    let choose = move || {
        let is_there = site.store.choose(owner.student.id, choice);
        site.practice.wake();
        is_there
    };
    if !tokio::task::spawn_blocking(choose)
        .await
        .map_err(Refusal::our_fault)??
    {
        let message = "You have no such upload, or its files were deleted to make room.";
        return Err(Refusal::new(StatusCode::NOT_FOUND, message));
    }
    Ok(done(
        &headers,
        "../#uploads",
        json!({"message": "Your entry is changed."}),
    ))
}

async fn staff_page(State(site): State<Shared>, _: Staff) -> Result<Html<String>> {
    site.staff_page().map(Html)
}

/// A browser without scripts goes back to the page.
fn done(request: &HeaderMap, page: &str, receipt: Value) -> Response {
    let accepted = request.get(header::ACCEPT).map(HeaderValue::as_bytes);
    match accepted.is_some_and(|accepted| accepted.starts_with(b"text/html")) {
        true => Redirect::to(page).into_response(),
        false => json_response(format!("{receipt:#}\n")),
    }
}

fn json_response(text: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], text).into_response()
}

async fn add_headers(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        let entry = response.headers_mut().entry(HeaderName::from_static(name));
        entry.or_insert(HeaderValue::from_static(value));
    }
    response
}

/// The part of the address that the route calls `name`.
async fn word(parts: &mut Parts, name: &str) -> Result<String> {
    let words = Words::from_request_parts(parts, &()).await.ok();
    (words.and_then(|Path(mut words)| words.remove(name))).ok_or_else(Refusal::not_found)
}

impl FromRequestParts<Shared> for Owner {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, site: &Shared) -> Result<Owner> {
        let (token, roster) = (word(parts, "token").await?, site.roster());
        let student = (site.store.student_with_token(&token)?)
            .filter(|student| roster.course.engine_of(student.id).is_some())
            .ok_or_else(Refusal::not_found)?;
        Ok(Owner {
            student,
            token,
            roster,
        })
    }
}

impl FromRequestParts<Shared> for Staff {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, site: &Shared) -> Result<Staff> {
        // Hashes are compared in constant time.
        let given = blake3::hash(word(parts, "staff").await?.as_bytes());
        let token = site.store.note(Note::StaffToken)?;
        let is_right = token.is_some_and(|token| blake3::hash(token.as_bytes()) == given);
        is_right.then_some(Staff).ok_or_else(Refusal::not_found)
    }
}

impl FromRequestParts<Shared> for Viewer {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, site: &Shared) -> Result<Viewer> {
        let Ok(number) = word(parts, "student").await else {
            let Owner {
                student, roster, ..
            } = Owner::from_request_parts(parts, site).await?;
            return Ok(Viewer {
                student,
                is_staff: false,
                roster,
            });
        };
        Staff::from_request_parts(parts, site).await?;
        let (id, roster) = (
            number.parse().map_err(|_| Refusal::not_found())?,
            site.roster(),
        );
        let student = (site.store.student(StudentId(id))?)
            .filter(|student| roster.course.engine_of(student.id).is_some())
            .ok_or_else(Refusal::not_found)?;
        Ok(Viewer {
            student,
            is_staff: true,
            roster,
        })
    }
}

impl Owner {
    pub(super) fn require_open(&self, at: Timestamp) -> Result<()> {
        let course = &self.roster.course;
        let passed =
            (course.deadline(self.student.id)).filter(|_| !course.is_open(self.student.id, at));
        let Some(deadline) = passed else {
            return Ok(());
        };
        Err(Refusal::new(
            StatusCode::FORBIDDEN,
            format!(
                "The deadline passed on {}, so nothing was changed. Your course's staff can give you an extension.",
                self.roster.time(deadline.timestamp())
            ),
        ))
    }
}
