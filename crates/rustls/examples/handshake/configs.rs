//! A client and a server that each require a certificate of the other.

use std::sync::{Arc, LazyLock};

use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{ClientConfig, RootCertStore, ServerConfig, version::TLS13};

use crate::Result;

static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| {
    let kx_groups = vec![aws_lc_rs::kx_group::X25519MLKEM768];
    Arc::new(mpcith_rustls::extend(CryptoProvider { kx_groups, ..aws_lc_rs::default_provider() }))
});

/// One end of a connection.
pub struct Party {
    /// Its own certificate first, and without the root's.
    pub chain: Vec<CertificateDer<'static>>,
    pub key: PrivateKeyDer<'static>,
    /// The root that it trusts.
    pub root: CertificateDer<'static>,
}

impl Party {
    pub fn client(self) -> Result<Arc<ClientConfig>> {
        let config = ClientConfig::builder_with_provider(PROVIDER.clone())
            .with_protocol_versions(&[&TLS13])?
            .with_root_certificates(self.roots()?)
            .with_client_auth_cert(self.chain, self.key)?;
        Ok(config.into())
    }

    pub fn server(self) -> Result<Arc<ServerConfig>> {
        let clients = WebPkiClientVerifier::builder_with_provider(self.roots()?, PROVIDER.clone());
        let config = ServerConfig::builder_with_provider(PROVIDER.clone())
            .with_protocol_versions(&[&TLS13])?
            .with_client_cert_verifier(clients.build()?)
            .with_single_cert(self.chain, self.key)?;
        Ok(config.into())
    }

    fn roots(&self) -> Result<Arc<RootCertStore>> {
        let mut roots = RootCertStore::empty();
        roots.add(self.root.clone())?;
        Ok(roots.into())
    }
}
