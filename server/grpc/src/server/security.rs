//! API keys and TLS, as the configuration has them.

use std::collections::HashSet;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use axum::http::{HeaderMap, header};
use lexent_host::{Config, config};
use sha2::{Digest, Sha256};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};
use tonic::Status;

pub(super) struct Security {
    keys: Keys,
    admin_keys: Keys,
    pub tls: Option<TlsAcceptor>,
}

/// Refuses what a server would refuse of a configuration's keys, certificates and address, without opening a port.
pub fn check_security(config: &Config) -> Result<()> {
    let addresses = config
        .listen
        .to_socket_addrs()
        .with_context(|| format!("cannot listen on {}; give `--listen` a HOST:PORT", config.listen))?;
    Security::new(&config.security, &Vec::from_iter(addresses)).map(drop)
}

impl Security {
    pub fn new(config: &config::Security, addresses: &[SocketAddr]) -> Result<Self> {
        let (keys, admin_keys) =
            (Keys::read(&config.keys, &config.keys_file)?, Keys::read(&config.admin_keys, &config.admin_keys_file)?);
        ensure!(
            keys.0.is_disjoint(&admin_keys.0),
            "a key is among both `keys` and `admin_keys`; give the admin one of its own"
        );
        let is_guarded = !keys.0.is_empty() || config.client_ca.is_some() || config.allow_anonymous;
        if let Some(address) =
            addresses.iter().find(|address| !is_guarded && !address.ip().to_canonical().is_loopback())
        {
            bail!(
                "anyone who can reach {address} could call the server; set `security.keys` or `security.client_ca`, \
                 or else `security.allow_anonymous = true`"
            );
        }
        let tls = match (&config.certificate, &config.private_key, &config.client_ca) {
            (Some(certificate), Some(key), authorities) => Some(acceptor(certificate, key, authorities.as_deref())?),
            (None, None, None) => None,
            _ => bail!("TLS is set up only in part; give both `security.certificate` and `security.private_key`"),
        };
        Ok(Self { keys, admin_keys, tls })
    }

    pub fn admit(&self, headers: &HeaderMap) -> Result<(), Status> {
        if self.keys.0.is_empty() || self.keys.has(headers) || self.admin_keys.has(headers) {
            return Ok(());
        }
        Err(Status::unauthenticated(
            "the key is missing or wrong; send one of the server's in the header `authorization: Bearer KEY`",
        ))
    }

    pub fn admit_admin(&self, headers: &HeaderMap) -> Result<(), Status> {
        self.admit(headers)?;
        match self.admin_keys.has(headers) {
            true => Ok(()),
            false => Err(Status::permission_denied(
                "this is an admin call; send one of `security.admin_keys`, or use SIGHUP",
            )),
        }
    }
}

/// Digests, so that the time of a lookup says nothing of a key.
struct Keys(HashSet<[u8; 32]>);

impl Keys {
    fn read(given: &config::Keys, file: &Option<PathBuf>) -> Result<Self> {
        let text = file.as_deref().map(lexent_sdk::source::read).transpose()?.unwrap_or_default();
        let listed =
            Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')));
        // An empty file must not open the server to all.
        if let Some(path) = file.as_ref().filter(|_| listed.is_empty()) {
            bail!("{} has no key; write one on each line", path.display());
        }
        let keys = Vec::from_iter(given.0.iter().map(|key| key.trim()).chain(listed));
        let is_sendable = |key: &&str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic());
        ensure!(
            keys.iter().all(is_sendable),
            "a key is empty, or has a space or a character outside ASCII; use letters, digits and punctuation"
        );
        Ok(Self(keys.into_iter().map(|key| Sha256::digest(key).into()).collect()))
    }

    fn has(&self, headers: &HeaderMap) -> bool {
        let credentials = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        credentials.is_some_and(|(scheme, key)| {
            scheme.eq_ignore_ascii_case("bearer") && self.0.contains(&<[u8; 32]>::from(Sha256::digest(key.trim())))
        })
    }
}

fn acceptor(certificate: &Path, key: &Path, authorities: Option<&Path>) -> Result<TlsAcceptor> {
    let provider = Arc::new(aws_lc_rs::default_provider());
    let verifier = match authorities {
        Some(path) => {
            let mut roots = RootCertStore::empty();
            certificates(path)?
                .into_iter()
                .try_for_each(|root| roots.add(root))
                .with_context(|| path.display().to_string())?;
            WebPkiClientVerifier::builder_with_provider(roots.into(), Arc::clone(&provider)).build()?
        }
        None => WebPkiClientVerifier::no_client_auth(),
    };
    let private = PrivateKeyDer::from_pem_slice(lexent_sdk::source::read(key)?.as_bytes());
    let private =
        private.with_context(|| format!("{} has no private key; give one in PEM, with no password", key.display()))?;
    let config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(verifier)
        .with_single_cert(certificates(certificate)?, private);
    let mut config = config.with_context(|| {
        format!("{} is not the key of {}; give a pair that belongs together", key.display(), certificate.display())
    })?;
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(Arc::new(config).into())
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let found =
        CertificateDer::pem_slice_iter(lexent_sdk::source::read(path)?.as_bytes()).collect::<Result<Vec<_>, _>>();
    found
        .ok()
        .filter(|found| !found.is_empty())
        .with_context(|| format!("{} has no sound certificate; give one in PEM", path.display()))
}
