//! What libpq's `sslmode` and `sslrootcert` mean. The driver knows only whether to encrypt, not what to verify.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres::Config;
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;
use x509_cert::Certificate;
use x509_cert::der::{Decode, Encode};

const SYSTEM: &str = "system";

#[derive(Default)]
pub struct TlsOptions {
    pub mode: Option<String>,
    pub root_file: Option<String>,
}

impl TlsOptions {
    /// Says whether the option is one of these.
    pub fn take(&mut self, name: &str, value: &str) -> bool {
        match name {
            "sslmode" => self.mode = Some(value.to_owned()),
            "sslrootcert" => self.root_file = Some(value.to_owned()),
            _ => return false,
        }
        true
    }

    /// Tells `config` whether to encrypt, and gives the connector that verifies.
    pub fn apply(&self, config: &mut Config) -> Result<MakeRustlsConnect, String> {
        let (encryption, roots, checks_name) = match (self.mode.as_deref(), self.root_file.as_deref()) {
            (Some("disable"), _) => (SslMode::Disable, None, false),
            (Some("verify-full"), roots) | (None, roots @ Some(SYSTEM)) => {
                (SslMode::Require, roots.or(Some(SYSTEM)), true)
            }
            // Anyone can get a certificate from a public authority, so only its name proves anything.
            (_, Some(SYSTEM)) => return Err("sslrootcert=system needs sslmode=verify-full".into()),
            (Some("verify-ca"), None) => return Err("sslmode=verify-ca needs sslrootcert=FILE".into()),
            (Some("require" | "verify-ca"), roots) => (SslMode::Require, roots, false),
            (None | Some("allow" | "prefer"), roots) => (config.get_ssl_mode(), roots, false),
            _ => return Err("sslmode must be disable, allow, prefer, require, verify-ca or verify-full".into()),
        };
        config.ssl_mode(encryption);
        let provider = crypto::aws_lc_rs::default_provider();
        let algorithms = provider.signature_verification_algorithms;
        let verifier = Verifier { trusted: roots.map(Trusted::load).transpose()?, checks_name, algorithms };
        let tls = ClientConfig::builder_with_provider(Arc::new(provider)).with_safe_default_protocol_versions();
        let tls = tls.map_err(|error| error.to_string())?.dangerous();
        let mut tls = tls.with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth();
        tls.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(MakeRustlsConnect::new(tls))
    }
}

#[derive(Debug)]
struct Trusted {
    certificates: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
}

impl Trusted {
    fn load(source: &str) -> Result<Self, String> {
        let certificates = match source {
            SYSTEM => rustls_native_certs::load_native_certs().certs,
            file => CertificateDer::pem_file_iter(file)
                .and_then(Iterator::collect)
                .map_err(|error| format!("sslrootcert {file}: {error}"))?,
        };
        let mut roots = RootCertStore::empty();
        match roots.add_parsable_certificates(certificates.iter().cloned()) {
            (0, _) => Err(format!("sslrootcert {source} holds no certificate")),
            _ => Ok(Self { certificates, roots }),
        }
    }
}

#[derive(Debug)]
struct Verifier {
    /// Without these the connection is encrypted, and any certificate will do.
    trusted: Option<Trusted>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if let Some(Trusted { certificates, roots }) = &self.trusted {
            let parsed = ParsedCertificate::try_from(certificate)?;
            // A self-signed certificate is commonly given as its own root, which the chain check would refuse.
            if !certificates.contains(certificate) {
                verify_server_cert_signed_by_trust_anchor(&parsed, roots, intermediates, now, self.algorithms.all)?;
            }
            if self.checks_name {
                verify_server_name(&parsed, host)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    /// By the bare key, since rustls cannot read the version 1 certificates that PostgreSQL's manual has people make.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let key =
            Certificate::from_der(certificate).and_then(|read| read.tbs_certificate.subject_public_key_info.to_der());
        let key = key.map_err(|_| CertificateError::BadEncoding)?;
        crypto::verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
