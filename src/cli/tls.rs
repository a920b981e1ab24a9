//! The cryptography for TLS, for the commands that connect to a server or a broker.

pub fn use_ring() {
    // It fails only if it has been done already.
    #[expect(
        deprecated,
        reason = "the other provider takes minutes to build, and slows every start"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
}
