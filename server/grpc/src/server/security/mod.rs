//! Who may call the server: its API keys and its TLS settings.

mod keys;
mod tls;

use std::net::{SocketAddr, ToSocketAddrs};

use anyhow::{Context, Result, bail, ensure};
use lexent_host::{Config, config};
use tokio_rustls::rustls::pki_types::CertificateDer;
use tonic::Status;

pub(super) use self::keys::KeyDigest;
use self::keys::Keys;
use self::tls::Tls;

pub(super) struct Security {
    keys: Keys,
    admin_keys: Keys,
    pub tls: Option<Tls>,
}

/// Checks a configuration's keys, certificates and address as a server would, without opening a port.
pub fn check_security(config: &Config) -> Result<()> {
    let addresses = config
        .listen
        .to_socket_addrs()
        .with_context(|| format!("cannot listen on {}; give `--listen` a HOST:PORT", config.listen))?;
    Security::new(&config.security, &Vec::from_iter(addresses)).map(drop)
}

impl Security {
    /// Reads the keys and certificates of a server that listens on `addresses`.
    pub fn new(config: &config::Security, addresses: &[SocketAddr]) -> Result<Self> {
        let keys = Keys::read(&config.keys, config.keys_file.as_deref())?;
        let admin_keys = Keys::read(&config.admin_keys, config.admin_keys_file.as_deref())?;
        ensure!(
            keys.is_disjoint(&admin_keys),
            "a key is among both `keys` and `admin_keys`; give the admin one of its own"
        );

        let is_open_to_all = keys.is_empty() && config.client_ca.is_none();
        let public_address = addresses.iter().find(|address| !address.ip().to_canonical().is_loopback());
        if let Some(address) = public_address
            && is_open_to_all
            && !config.allow_anonymous
        {
            bail!(
                "anyone who can reach {address} could call the server; set `security.keys` or `security.client_ca`, \
                 or else `security.allow_anonymous = true`"
            );
        }

        let tls = match (&config.certificate, &config.private_key, &config.client_ca) {
            (Some(certificate), Some(key), client_ca) => Some(Tls::read(certificate, key, client_ca.as_deref())?),
            (None, None, None) => None,
            _ => bail!("TLS is set up only in part; give both `security.certificate` and `security.private_key`"),
        };
        Ok(Self { keys, admin_keys, tls })
    }

    /// Refuses a swap that would remove a protection. Even on loopback, a proxy may be passing the public's calls on.
    pub fn check_successor(&self, next: &Self) -> Result<()> {
        for ((protection, is_on), (_, stays_on)) in self.protections().into_iter().zip(next.protections()) {
            ensure!(
                !is_on || stays_on,
                "the new configuration has no {protection}, and a swap never removes a protection; \
                 put it back, or restart the server"
            );
        }
        Ok(())
    }

    pub fn check_key(&self, key: Option<KeyDigest>) -> Result<(), Status> {
        if self.keys.is_empty() || self.keys.contains(key) || self.admin_keys.contains(key) {
            return Ok(());
        }
        Err(Status::unauthenticated(
            "the key is missing or wrong; send one of the server's in the header `authorization: Bearer KEY`",
        ))
    }

    pub fn check_admin_key(&self, key: Option<KeyDigest>) -> Result<(), Status> {
        if self.admin_keys.contains(key) {
            return Ok(());
        }
        Err(Status::permission_denied("this is an admin call; send one of `security.admin_keys`, or use SIGHUP"))
    }

    /// Checks a connection that was opened before the last swap. `certificates` is none if it has no TLS.
    pub fn check_connection(&self, certificates: Option<&[CertificateDer]>) -> Result<(), Status> {
        let Some(tls) = &self.tls else { return Ok(()) };
        match certificates {
            None => Err(Status::unauthenticated("the server now needs TLS; connect again with it")),
            Some(certificates) if tls.trusts_client(certificates) => Ok(()),
            Some(_) => Err(Status::unauthenticated(
                "the server no longer trusts this connection; connect again with a certificate that it accepts",
            )),
        }
    }

    /// Each protection's name, and whether it is on.
    fn protections(&self) -> [(&'static str, bool); 3] {
        [
            ("`security.keys` or `security.keys_file`", !self.keys.is_empty()),
            ("`security.certificate` for TLS", self.tls.is_some()),
            ("`security.client_ca`", self.tls.as_ref().is_some_and(Tls::verifies_clients)),
        ]
    }
}
