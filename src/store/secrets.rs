//! Random secrets, and the digests that are stored in place of secrets and addresses.

use ring::hmac;
use sha2::{Digest, Sha256};
use uuid::Uuid;

/// 244 bits from the system's generator.
pub fn new_secret() -> String {
    format!("{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple())
}

pub fn digest(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}

/// Makes digests that nobody can make or check without the key.
#[derive(Clone)]
pub struct DigestKey(hmac::Key);

impl DigestKey {
    pub fn new(key: &[u8]) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, key))
    }

    /// In hexadecimal. The first of `parts` should say what it is for.
    pub fn digest(&self, parts: &[&str]) -> String {
        hex::encode(self.sign(parts))
    }

    /// Of a network address, or of a mail address in lower case.
    pub fn of_address(&self, address: &str) -> String {
        self.digest(&["address", address])
    }

    pub fn id(&self, parts: &[&str]) -> Uuid {
        let tag = self.sign(parts);
        let bytes = tag.as_ref().first_chunk().expect("a tag has 32 bytes");
        uuid::Builder::from_random_bytes(*bytes).into_uuid()
    }

    fn sign(&self, parts: &[&str]) -> hmac::Tag {
        let mut context = hmac::Context::with_key(&self.0);
        for part in parts {
            context.update(&(part.len() as u64).to_le_bytes());
            context.update(part.as_bytes());
        }
        context.sign()
    }
}
