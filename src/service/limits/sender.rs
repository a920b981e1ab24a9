//! Whose allowance a request uses.

use std::net::{IpAddr, Ipv6Addr};

use corehill_core::hill::AuthorId;

use crate::store::secrets::DigestKey;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sender {
    Network(IpAddr),
    /// The address is in lower case. Anyone can put any address on a mail. So each kind of evidence has allowances of
    /// its own, and a forger cannot use up those of the address's owner.
    Mail(String, Evidence),
}

/// What a mail has to show who wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Evidence {
    None,
    /// This author's password.
    Password(AuthorId),
    /// The mail quotes the secret link that we send only to this address.
    Link,
}

impl Evidence {
    /// The name under which the outbox counts the replies to such mail.
    pub(crate) fn allowance(self) -> String {
        match self {
            Self::None => String::new(),
            Self::Password(owner) => format!("author {}", owner.0),
            Self::Link => "link".to_owned(),
        }
    }
}

fn network(address: Ipv6Addr, prefix: u32) -> IpAddr {
    Ipv6Addr::from_bits(address.to_bits() & u128::MAX << (128 - prefix)).into()
}

impl From<IpAddr> for Sender {
    fn from(address: IpAddr) -> Self {
        Self::Network(match address.to_canonical() {
            // One subscriber has a whole /64 to choose addresses from.
            IpAddr::V6(address) => network(address, 64),
            address => address,
        })
    }
}

impl Sender {
    pub(crate) fn address(&self) -> String {
        match self {
            Self::Network(address) => address.to_string(),
            Self::Mail(address, _) => address.clone(),
        }
    }

    /// What is stored in place of the address.
    pub(crate) fn address_digest(&self, key: &DigestKey) -> String {
        key.of_address(&self.address())
    }

    pub(crate) fn evidence(&self) -> Evidence {
        match self {
            Self::Network(_) => Evidence::None,
            Self::Mail(_, evidence) => *evidence,
        }
    }

    pub(crate) fn is_mail(&self) -> bool {
        matches!(self, Self::Mail(..))
    }

    /// Whether it is mail that anyone could have sent.
    pub(crate) fn is_forgeable(&self) -> bool {
        matches!(self, Self::Mail(_, Evidence::None))
    }

    /// The same for all the senders that one person may easily have: an IPv6 /48, or a mail domain.
    pub(crate) fn group(&self) -> String {
        match self {
            Self::Network(IpAddr::V6(address)) => network(*address, 48).to_string(),
            Self::Network(address) => address.to_string(),
            Self::Mail(address, _) => address.rsplit('@').next().unwrap_or_default().to_owned(),
        }
    }
}
