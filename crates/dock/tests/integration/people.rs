//! Invites, sessions, and a kitchen's guard against changes from the wholesaler's side.

use std::sync::Arc;

use dock_proof::digest::to_json;
use dock_proof::keys::SigningKey;
use jiff::SignedDuration;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Agent, Dock, Phone};

const HELD: &str = "The link opens on";
const GONE: &str = "This invite no longer works";

/// Kitchen `a`, whose agent has presented its mandate, with its manager signed in.
async fn managed() -> (Dock, Agent, Phone) {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    agent.get("/mandate").await.ok();
    let manager = dock.enrolled(&dock.invite(&["manager", "a"])).await;
    (dock, agent, manager)
}

/// Has the wholesaler give kitchen `a` a new key, and gives an agent whose mandate that key signed.
fn change_key(dock: &Dock) -> Agent {
    let key = Arc::new(SigningKey::generate());
    dock.cli(&[
        "kitchen",
        "add",
        "a",
        "--name",
        "Kitchen a",
        "--key",
        &dock.file("new.jwk", to_json(&key.public().jwk())),
    ]);
    Agent::new(&dock.url, "a", key, dock.app.now(), json!({ "sub": "agent_new" }))
}

#[tokio::test]
async fn an_invite_survives_being_opened_and_works_once() {
    let dock = Dock::start().await;
    dock.kitchen("a", json!({})).await;
    let link = dock.invite(&["manager", "a"]);
    let (mut first, mut second) = (Phone::new(&dock), Phone::new(&dock));
    second.open(&link).await.shows("Kitchen a").shows(">Create passkey<");
    let too_late = second.sign(&link, Vec::new()).await.unwrap();

    assert_eq!(first.enrol(&link, " Maija\n Virta ").await.done(), "/k");
    first.open("/k/people").await.shows("Maija Virta");
    second.submit(&link, &too_late).await.shows(GONE);
}

#[tokio::test]
async fn an_invite_expires() {
    let dock = Dock::start().await;
    let link = dock.invite(&["staff", "Desk"]);
    dock.advance(SignedDuration::from_hours(73)).await;
    Phone::new(&dock).enrol(&link, "").await.shows(GONE);
}

#[tokio::test]
async fn a_device_that_does_not_verify_its_user_neither_enrols_nor_signs_in() {
    let dock = Dock::start().await;
    let (link, mut phone) = (dock.invite(&["staff", "Desk"]), Phone::new(&dock));
    phone.passkey.verifies_user = false;
    assert_eq!(phone.enrol(&link, "").await.status, 403);
    phone.passkey.verifies_user = true;
    assert_eq!(phone.enrol(&link, "").await.done(), "/ops");
    phone.passkey.verifies_user = false;
    assert_eq!(phone.sign_in().await.status, 403);
}

#[tokio::test]
async fn signing_out_or_time_ends_a_session_and_an_answer_signs_in_once() {
    let (dock, _, mut phone) = managed().await;
    let cookie = phone.cookie.clone();
    phone.submit("/sign-out", &Vec::new()).await.done();
    phone.cookie = cookie;
    assert!(!phone.is_signed_in().await);

    let signed = phone.sign("/sign-in", Vec::new()).await.unwrap();
    phone.submit("/sign-in", &signed).await.done();
    assert!(phone.is_signed_in().await);
    assert_eq!(Phone::new(&dock).submit("/sign-in", &signed).await.status, 403);

    dock.advance(SignedDuration::from_hours(7 * 24 + 1)).await;
    assert!(!phone.is_signed_in().await);
}

#[tokio::test]
async fn signing_in_leads_only_to_the_persons_own_pages() {
    let (_dock, _, mut phone) = managed().await;
    for (next, expected) in [("/k/orders", "/k/orders"), ("//other.example", "/k"), ("/k/..\\x", "/k"), ("/ops", "/k")]
    {
        assert_eq!(phone.submit_signed("/sign-in", vec![("next", next.into())]).await.done(), expected);
    }
    phone.open("/ops").await.shows(">Sign in<");
}

#[tokio::test]
async fn pages_cannot_be_framed_kept_or_posted_to_from_elsewhere() {
    let (_dock, _, mut phone) = managed().await;
    let cookie = phone.sign_in().await.headers["set-cookie"].clone();
    assert!(cookie.to_str().unwrap().contains("HttpOnly; SameSite=Lax"));
    let headers = phone.open("/k").await.headers;
    assert!(headers["content-security-policy"].to_str().unwrap().contains("frame-ancestors 'none'"));
    assert_eq!(headers["cache-control"], "no-store");

    let sign_out = || phone.request(Method::POST, "/sign-out");
    for request in [sign_out(), sign_out().header("origin", "https://other.example")] {
        assert_eq!(phone.send(request).await.status, 403);
    }
    assert!(phone.is_signed_in().await);
}

#[tokio::test]
async fn a_picked_language_is_remembered_over_the_browsers() {
    let dock = Dock::start().await;
    let mut phone = Phone::new(&dock);
    phone.open("/k?lang=sv").await.shows(">Logga in<");
    phone.send(phone.request(Method::GET, "/nowhere").header("accept-language", "fi")).await.shows("Sidan finns inte");
}

#[tokio::test]
async fn people_invite_each_other_but_to_no_more_power() {
    let (dock, agent, mut manager) = managed().await;
    let mut approver = dock.enrolled(&manager.invite("approver manager").await).await;
    dock.enrolled(&approver.invite("approver manager").await).await;
    let wanted = |role: &str| vec![("role", role.to_owned())];
    assert_eq!(approver.submit_signed("/k/people", wanted("manager")).await.status, 403);
    for role in ["staff", "approver nobody"] {
        assert_eq!(manager.submit_signed("/k/people", wanted(role)).await.status, 403);
    }
    // Neither a session without its passkey, nor an agent's mandate.
    assert_eq!(manager.submit("/k/people", &wanted("manager")).await.status, 400);
    let by_agent = agent.request(Method::POST, "/k/people/challenge").header("origin", &dock.url).body("role=manager");
    Phone::new(&dock).send(by_agent).await.shows("You are signed out");
}

#[tokio::test]
async fn revoking_ends_a_persons_sessions_passkeys_and_invites() {
    let (dock, _, mut manager) = managed().await;
    let link = manager.invite("manager").await;
    dock.revoke_first_person();
    assert!(!manager.is_signed_in().await);
    assert_eq!(manager.sign_in().await.status, 403);
    manager.open(&link).await.shows(GONE);
    assert!(dock.cli(&["person", "list", "a"]).contains("revoked"));
    assert!(dock.cli_failure(&["person", "revoke", "per_0"]).contains("no person"));
}

#[tokio::test]
async fn the_wholesalers_invite_waits_a_day_once_the_kitchen_has_people() {
    let (dock, _, mut manager) = managed().await;
    let (link, mut newcomer) = (dock.invite(&["approver", "a", "manager"]), Phone::new(&dock));
    manager.open("/k").await.shows("An invite to your kitchen");
    dock.advance(SignedDuration::from_hours(23)).await;
    newcomer.open(&link).await.shows(HELD).lacks("Create passkey");
    assert_eq!(newcomer.enrol(&link, "").await.status, 403);
    dock.advance(SignedDuration::from_mins(61)).await;
    newcomer.enrol(&link, "").await.done();
}

#[tokio::test]
async fn the_kitchen_confirms_or_stops_the_wholesalers_invite() {
    let (dock, _, mut manager) = managed().await;
    let stopped = dock.invite(&["manager", "a"]);
    manager.answer_change("invites", "stop").await.done();
    manager.open(&stopped).await.shows(GONE);

    let confirmed = dock.invite(&["manager", "a"]);
    manager.answer_change("invites", "confirm").await.done();
    manager.open("/k").await.lacks("An invite to your kitchen");
    dock.enrolled(&confirmed).await;
}

#[tokio::test]
async fn the_kitchen_confirms_or_stops_a_key_change() {
    let (dock, agent, mut manager) = managed().await;
    let stopped = change_key(&dock);
    manager.answer_change("keys", "stop").await.done();
    dock.advance(SignedDuration::from_hours(25)).await;
    stopped.get("/mandate").await.refused(401, "mandate_signature");
    agent.get("/mandate").await.ok();

    let (dock, agent, mut manager) = managed().await;
    let confirmed = change_key(&dock);
    confirmed.get("/mandate").await.refused(401, "mandate_signature");
    manager.answer_change("keys", "confirm").await.done();
    confirmed.get("/mandate").await.ok();
    assert_eq!(agent.get("/mandate").await.status, 401);
}

#[tokio::test]
async fn revoking_everyone_is_no_way_round_the_wait() {
    let (dock, _, _) = managed().await;
    dock.revoke_first_person();
    let (link, rekeyed) = (dock.invite(&["manager", "a"]), change_key(&dock));
    Phone::new(&dock).open(&link).await.shows(HELD);
    rekeyed.get("/mandate").await.refused(401, "mandate_signature");
    dock.advance(SignedDuration::from_hours(25)).await;
    dock.enrolled(&link).await;
    rekeyed.get("/mandate").await.ok();
}

#[tokio::test]
async fn the_ledger_tells_it_all_with_no_name_or_secret_in_the_chain() {
    let (dock, agent, mut manager) = managed().await;
    let link = dock.invite(&["approver", "a", "manager"]);
    manager.answer_change("invites", "confirm").await.done();
    Phone::new(&dock).enrol(&link, "Maija Virta").await.done();
    dock.revoke_first_person();

    let ledger = agent.get("/ledger").await.ok();
    let about_people = ledger["entries"].as_array().unwrap().iter().filter(|entry| entry["type"] == "person");
    let steps: Value = about_people.map(|entry| entry["data"]["step"].clone()).collect();
    assert_eq!(steps, json!(["invited", "enrolled", "invited", "invite_confirmed", "enrolled", "revoked"]));
    assert!(!ledger["entries"].to_string().contains("Maija") && ledger["private"].to_string().contains("Maija"));
    assert!(!ledger.to_string().contains(link.rsplit('/').next().unwrap()));
    dock.cli(&["verify", "ledger", &dock.file("ledger.json", ledger.to_string()), "--jwks", &dock.jwks_file().await]);
}
