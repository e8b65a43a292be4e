//! The server's certificate, and the authorities that sign its clients' certificates.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, UnixTime};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::server::danger::ClientCertVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};

pub(in crate::server) struct Tls {
    pub acceptor: TlsAcceptor,
    /// Present if clients must show a certificate.
    client_verifier: Option<Arc<dyn ClientCertVerifier>>,
}

impl Tls {
    pub fn read(certificate: &Path, private_key: &Path, client_ca: Option<&Path>) -> Result<Self> {
        let provider = Arc::new(aws_lc_rs::default_provider());
        let mut client_verifier = None;
        if let Some(path) = client_ca {
            let mut roots = RootCertStore::empty();
            for root in read_certificates(path)? {
                roots.add(root).with_context(|| path.display().to_string())?;
            }
            let builder = WebPkiClientVerifier::builder_with_provider(roots.into(), Arc::clone(&provider));
            client_verifier = Some(builder.build()?);
        }

        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(client_verifier.clone().unwrap_or_else(WebPkiClientVerifier::no_client_auth))
            .with_single_cert(read_certificates(certificate)?, read_private_key(private_key)?);
        let mut config = config.with_context(|| {
            let (key, certificate) = (private_key.display(), certificate.display());
            format!("{key} is not the key of {certificate}; give a pair that belongs together")
        })?;
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        Ok(Self { acceptor: Arc::new(config).into(), client_verifier })
    }

    pub fn verifies_clients(&self) -> bool {
        self.client_verifier.is_some()
    }

    /// Whether a handshake with this chain of certificates would succeed now.
    pub fn trusts_client(&self, chain: &[CertificateDer]) -> bool {
        let Some(verifier) = &self.client_verifier else { return true };
        let Some((own, intermediates)) = chain.split_first() else { return false };
        verifier.verify_client_cert(own, intermediates, UnixTime::now()).is_ok()
    }
}

fn read_certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let certificates: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(read_pem(path)?.as_bytes()).collect();
    let certificates = certificates.ok().filter(|certificates| !certificates.is_empty());
    certificates.with_context(|| format!("{} has no valid certificate; give one in PEM", path.display()))
}

fn read_private_key(path: &Path) -> Result<PrivateKeyDer<'static>> {
    // The parser's own error is dropped, since it can quote a line of the key.
    let key = PrivateKeyDer::from_pem_slice(read_pem(path)?.as_bytes()).ok();
    key.with_context(|| format!("{} has no private key; give one in PEM, with no password", path.display()))
}

fn read_pem(path: &Path) -> Result<String> {
    // The error for a missing file quotes the path, which in this case would be the key itself.
    ensure!(
        !path.to_string_lossy().contains("-----BEGIN"),
        "a setting of `security` holds PEM text; save it in a file, and give that file's path"
    );
    Ok(lexent_sdk::source::read(path)?)
}
