//! Keys, TLS, and the guards of JSON over HTTP.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use serde_json::Value;
use tonic::Code;

use crate::support::{Run, Sandbox, Server, assert_mentions, assert_status, http};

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
