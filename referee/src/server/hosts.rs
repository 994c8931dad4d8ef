//! The names that the server answers to.
//!
//! A page on another site can point its own name at this machine, and would then be let read the
//! report. Its requests still carry that name as their `Host`.

use std::net::IpAddr;

use axum::http::uri::Authority;
use referee_sandbox::machine;

#[derive(Clone)]
pub(super) struct Hosts {
    is_loopback: bool,
    names: Vec<String>,
}

impl Hosts {
    pub(super) fn new(listening_on: IpAddr, allowed: &[String]) -> Hosts {
        let is_loopback = listening_on.is_loopback();
        let own = ["localhost".to_owned()]
            .into_iter()
            .chain((!is_loopback).then(machine::host_name));
        Hosts {
            is_loopback,
            names: own.chain(allowed.iter().cloned()).collect(),
        }
    }

    /// The port is not looked at, since a tunnel may change it.
    pub(super) fn allow(&self, header: &[u8]) -> bool {
        let Ok(authority) = Authority::try_from(header) else {
            return false;
        };
        let host = authority.host();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| address.is_loopback() || !self.is_loopback)
            || self
                .names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(host))
    }
}
