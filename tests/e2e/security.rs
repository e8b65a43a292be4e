//! Keys, TLS, and the guards of JSON over HTTP.

use std::fs;

use lexent_grpc::proto::lexent_client::LexentClient;
use lexent_grpc::proto::{EntailResult, ListLanguagesRequest};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use serde_json::Value;
use tokio_stream::StreamExt;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity};
use tonic::{Code, Request, Streaming};
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;

use crate::support::{Run, Sandbox, Server, assert_mentions, assert_status, http, pair};

/// Writes NAME-ca.pem, and NAME.pem with NAME.key, which that authority has signed.
fn certify(sandbox: &Sandbox, name: &str) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let (authority, key) =
        (CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap(), KeyPair::generate().unwrap());
    sandbox.write(format!("{name}-ca.pem"), authority.pem());
    sandbox.write(
        format!("{name}.pem"),
        CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, &authority).unwrap().pem(),
    );
    sandbox.write(format!("{name}.key"), key.serialize_pem().replace('\n', "\r\n"));
}

#[test]
fn keys_guard_everything_but_health() {
    let sandbox = Sandbox::faulty("security.keys_file = 'keys'");
    sandbox.write("keys", "\u{feff}# Editors\r\nfirst-key\r\n\r\n");
    let server = Server::start(sandbox.lexent(&[]).env("LEXENT_SECURITY__KEYS", "007"));
    assert_status(server.entail("a", "a"), Code::Unauthenticated, &["authorization: Bearer"]);
    assert!(server.is_healthy("") && server.metric("lexent_streams").is_none());
    let ask = |key: &str| sandbox.lexent(&["languages", "--server", &server.address, "--key", key]);
    ask("first-key").succeeds();
    ask("007").succeeds();
    ask("first").fails(&["UNAUTHENTICATED"]);

    sandbox.write("keys", "# None left\n");
    assert_mentions(server.reload()["reason"].as_str().unwrap(), &["keys", "has no key"]);
    sandbox.write("keys", "second-key");
    server.reload();
    ask("first-key").fails(&["UNAUTHENTICATED"]);
    assert!(!server.log().contains("-key"));
}

#[test]
fn an_open_address_takes_a_guard_or_an_explicit_setting() {
    let sandbox = Sandbox::faulty("listen = '0.0.0.0:0'");
    sandbox.lexent(&["serve"]).fails(&["security.keys", "allow_anonymous"]);
    for setting in ["security.keys=key", "security.allow_anonymous=true"] {
        let report = sandbox.lexent(&["doctor", "--set", setting]).output().unwrap().stdout;
        assert_mentions(&String::from_utf8_lossy(&report), &["ok      address"]);
    }
}

#[test]
fn mutual_tls_admits_only_signed_clients_and_health_has_a_plain_port() {
    let sandbox = Sandbox::faulty(
        "monitor_listen = '127.0.0.1:0'
         security = { certificate = 'server.pem', private_key = 'server.key', client_ca = 'client-ca.pem' }",
    );
    ["server", "client", "stranger"].iter().for_each(|name| certify(&sandbox, name));
    let server = Server::start(&mut sandbox.lexent(&[]));
    let ask = |authority: &str, client: &str| {
        let mut command =
            sandbox.lexent(&["reload", "--server", &server.address, "--ca", &format!("{authority}-ca.pem")]);
        command.args(["--certificate", &format!("{client}.pem"), "--private-key", &format!("{client}.key")]);
        String::from_utf8(command.output().unwrap().stderr).unwrap()
    };
    // A client that gets through is still no admin.
    assert_mentions(&ask("server", "client"), &["PERMISSION_DENIED"]);
    assert!(!ask("server", "stranger").contains("PERMISSION_DENIED"));
    assert_mentions(&ask("stranger", "client"), &["cannot reach", "certificate"]);
    assert!(server.entail("a", "a").is_err() && server.is_healthy("en"));

    sandbox.lexent(&["serve", "--set", "security.private_key=client.key"]).fails(&["client.key", "server.pem"]);
    certify(&sandbox, "server");
    server.reload();
    assert_mentions(&ask("server", "client"), &["PERMISSION_DENIED"]);
}

#[test]
fn json_over_http_has_the_same_keys_and_limits_and_guards_of_its_own() {
    let sandbox = Sandbox::faulty(
        "security.keys = 'key'\nlimits.message_bytes = 100\nhttp = { hosts = 'nlp.example', origins = 'https://app.example' }",
    );
    let server = Server::start(&mut sandbox.lexent(&[]));
    let post = |path: &str, headers: &[(&'static str, &str)], body: &str| {
        let mut request = http().post(format!("http://{}{path}", server.address));
        let all = [("authorization", "Bearer key"), ("content-type", "application/json")]
            .into_iter()
            .chain(headers.iter().copied());
        all.for_each(|(name, value)| drop(request.headers_mut().unwrap().insert(name, value.parse().unwrap())));
        let mut response = request.send(body).unwrap();
        let allowed = response.headers().contains_key("access-control-allow-origin");
        (
            response.status().as_u16(),
            allowed,
            serde_json::from_str::<Value>(&response.body_mut().read_to_string().unwrap()).unwrap(),
        )
    };
    let good = r#"{"text": "a", "hypothesis": "a"}"#;
    let status = |header: (&'static str, &str)| post("/v1/entail", &[header], good).0;
    assert_eq!(post("/v1/entail", &[], good).2["label"], "LABEL_NEUTRAL");
    assert_eq!(post("/v1/entail", &[], "{}").2["error"]["code"], "INVALID_ARGUMENT");
    assert_eq!(post("/v1/entail", &[], &format!("{good:101}")).0, 413);
    assert_eq!(status(("authorization", "Bearer guess")), 401);
    assert_eq!(status(("content-type", "text/plain")), 415);
    assert_eq!([status(("host", "other.example")), status(("host", "nlp.example:8080"))], [403, 200]);
    assert_eq!(
        [status(("origin", "https://other.example")), status(("origin", &format!("http://{}", server.address)))],
        [403, 200]
    );
    assert!(post("/v1/entail", &[("origin", "https://app.example")], good).1 && !post("/v1/entail", &[], good).1);
    for path in ["/v1/reload", "/lexent.v1.Admin/Reload", "/lexent.v1.Lexent/Entail"] {
        assert_eq!(post(path, &[("content-type", "application/grpc")], "").0, 404);
    }
}

fn with_key<T>(key: &str, message: T) -> Request<T> {
    let mut request = Request::new(message);
    request.metadata_mut().insert("authorization", format!("Bearer {key}").parse().unwrap());
    request
}

/// Opens a stream that has had one item answered, and is now idle.
async fn idle_stream(channel: &Channel, key: &str) -> Streaming<EntailResult> {
    let items = tokio_stream::once(pair("a", "a")).chain(tokio_stream::pending());
    let mut results =
        LexentClient::new(channel.clone()).entail_stream(with_key(key, items)).await.unwrap().into_inner();
    results.next().await.unwrap().unwrap();
    results
}

#[test]
fn a_revoked_key_ends_its_open_streams_and_no_others() {
    let sandbox = Sandbox::faulty("security.keys = ['old', 'kept']");
    let server = Server::start(&mut sandbox.lexent(&[]));
    server.runtime.block_on(async {
        let mut revoked = idle_stream(&server.channel, "old").await;
        let mut reflection = ServerReflectionClient::new(server.channel.clone());
        let mut reflection = reflection.server_reflection_info(with_key("old", tokio_stream::pending())).await.unwrap();
        let (send, items) = tokio::sync::mpsc::channel(1);
        let items = tokio_stream::wrappers::ReceiverStream::new(items);
        let mut kept = server.client().entail_stream(with_key("kept", items)).await.unwrap().into_inner();

        sandbox.edit("lexent.toml", |config| config.replace("'old'", "'new'"));
        assert_eq!(server.reload()["event"], "swapped");
        assert_status(revoked.message().await, Code::Unauthenticated, &["key"]);
        assert_status(reflection.get_mut().message().await, Code::Unauthenticated, &["key"]);
        send.send(pair("a", "a")).await.unwrap();
        assert!(kept.message().await.unwrap().is_some());
    });
}

async fn connect_with_certificate(sandbox: &Sandbox, server: &Server, client: &str) -> Channel {
    let read = |name: &str| fs::read(sandbox.path(name)).unwrap();
    let tls = ClientTlsConfig::new()
        .ca_certificate(Certificate::from_pem(read("server-ca.pem")))
        .identity(Identity::from_pem(read(&format!("{client}.pem")), read(&format!("{client}.key"))));
    Endpoint::new(format!("https://{}", server.address)).unwrap().tls_config(tls).unwrap().connect().await.unwrap()
}

#[test]
fn a_connection_ends_when_a_swap_would_no_longer_accept_it() {
    let sandbox = Sandbox::faulty("");
    ["server", "old", "kept"].iter().for_each(|name| certify(&sandbox, name));
    let authority = |name: &str| fs::read_to_string(sandbox.path(format!("{name}-ca.pem"))).unwrap();
    sandbox.write("clients.pem", authority("old") + &authority("kept"));
    let server = Server::start(&mut sandbox.lexent(&[]));
    server.runtime.block_on(async {
        let mut plain = idle_stream(&server.channel, "none").await;
        let security =
            "security = { certificate = 'server.pem', private_key = 'server.key', client_ca = 'clients.pem' }";
        sandbox.edit("lexent.toml", |config| format!("{security}{config}"));
        server.reload();
        assert_status(plain.message().await, Code::Unauthenticated, &["TLS"]);

        let old = connect_with_certificate(&sandbox, &server, "old").await;
        let kept = connect_with_certificate(&sandbox, &server, "kept").await;
        let (mut revoked, mut open) = (idle_stream(&old, "none").await, idle_stream(&kept, "none").await);
        sandbox.write("clients.pem", authority("kept"));
        server.reload();
        assert_status(revoked.message().await, Code::Unauthenticated, &["certificate"]);
        assert!(LexentClient::new(old).list_languages(ListLanguagesRequest {}).await.is_err());
        assert!(LexentClient::new(kept).list_languages(ListLanguagesRequest {}).await.is_ok());
        assert!(tokio::time::timeout(std::time::Duration::ZERO, open.message()).await.is_err(), "it is still open");
    });
}

#[test]
fn a_swap_renews_each_protection_but_removes_none() {
    let keys = "security.keys = ['first']\n";
    let admin_keys = "security.admin_keys = ['admin']\n";
    let tls = "security.certificate = 'server.pem'\nsecurity.private_key = 'server.key'\n";
    let client_ca = "security.client_ca = 'client-ca.pem'\n";
    let sandbox = Sandbox::faulty(&[keys, admin_keys, tls, client_ca].concat());
    ["server", "client"].iter().for_each(|name| certify(&sandbox, name));
    let server = Server::start(&mut sandbox.lexent(&[]));
    let swap_to = |settings: &[&str]| {
        sandbox.write("lexent.toml", settings.concat() + "languages.en.resources.judge.plugin = 'faulty'");
        server.reload()
    };
    let refuses = |settings: &[&str], missing| {
        assert_mentions(swap_to(settings)["reason"].as_str().unwrap(), &[missing, "restart"]);
    };
    refuses(&[], "security.keys");
    refuses(&[admin_keys, tls, client_ca], "security.keys");
    refuses(&["security.keys = []\nsecurity.allow_anonymous = true\n", tls, client_ca], "security.keys");
    refuses(&[keys], "TLS");
    refuses(&[keys, tls], "client_ca");

    ["server", "client"].iter().for_each(|name| certify(&sandbox, name));
    sandbox.write("keys", "second");
    assert_eq!(swap_to(&["security.keys_file = 'keys'\n", tls, client_ca])["event"], "swapped");
}

#[test]
fn a_private_key_in_the_wrong_place_or_shape_is_never_printed() {
    let sandbox = Sandbox::faulty("security.certificate = 'server.pem'");
    certify(&sandbox, "server");
    let pem = fs::read_to_string(sandbox.path("server.key")).unwrap();
    sandbox.write("one-line.key", pem.replace("\r\n", " ").replace("-----END", "\n-----END"));
    for value in [&pem, "one-line.key"] {
        let output = sandbox.lexent(&["serve"]).env("LEXENT_SECURITY__PRIVATE_KEY", value).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains("PEM") && message.len() < 200, "{message}");
        assert!(!message.contains(pem.lines().nth(1).unwrap()));
    }
}
