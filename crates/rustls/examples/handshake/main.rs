//! TLS 1.3 over loopback, in which the key exchange and both ends' certificates are post-quantum.
//!
//! ```sh
//! cargo run --release -p mpcith-rustls --example handshake [SCHEME]...
//! ```

mod certificates;
mod configs;

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use mpcith::Scheme;
use rustls::{ClientConnection, ServerConnection, Stream};
use x509_cert::der::Encode;

use self::certificates::{Authority, request, requested_key};
use self::configs::Party;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Result<()> {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    if names.is_empty() {
        names.push("faest-v2-128s".into());
    }
    for name in names {
        println!("{}", connect(name.parse()?)?);
    }
    Ok(())
}

fn enrol(authority: &Authority, host: &str) -> Result<Party> {
    let key = authority.key.scheme().generate_key(&mut getrandom::SysRng)?;
    let certificate = authority.issue(requested_key(&request(&key, host)?)?, host)?;
    Ok(Party {
        chain: vec![certificate.to_der()?.into()],
        key: mpcith_rustls::private_key(&key),
        root: authority.certificate.to_der()?.into(),
    })
}

/// Connects, sends a greeting, and reports on the handshake.
fn connect(scheme: Scheme) -> Result<String> {
    let authority = Authority::new(scheme.generate_key(&mut getrandom::SysRng)?)?;
    let server_config = enrol(&authority, "localhost")?.server()?;
    let client_config = enrol(&authority, "client.example")?.client()?;
    let (mut client_socket, mut server_socket) = sockets()?;

    // The first use of the provider's generator seeds it, which is no part of a handshake.
    ClientConnection::new(client_config.clone(), "localhost".try_into()?)?;

    let start = Instant::now();
    let server = std::thread::spawn(move || -> Result<_> {
        let mut server = ServerConnection::new(server_config)?;
        let traffic = server.complete_io(&mut server_socket)?;
        let time = start.elapsed();
        Stream::new(&mut server, &mut server_socket).write_all(b"hello")?;
        Ok((traffic, time))
    });
    let mut client = ClientConnection::new(client_config, "localhost".try_into()?)?;
    let mut greeting = [0; 5];
    Stream::new(&mut client, &mut client_socket).read_exact(&mut greeting)?;
    let ((from_client, from_server), time) = server.join().expect("the server does not panic")?;

    let group = client.negotiated_key_exchange_group().ok_or("no key exchange")?.name();
    Ok(format!(
        "{scheme} with {group:?}: {from_client} bytes from the client, {from_server} from the \
         server, {time:.1?}; the server says {:?}",
        String::from_utf8_lossy(&greeting),
    ))
}

/// Both ends of a connection over loopback.
fn sockets() -> Result<(TcpStream, TcpStream)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let ends = (TcpStream::connect(listener.local_addr()?)?, listener.accept()?.0);
    for end in [&ends.0, &ends.1] {
        end.set_nodelay(true)?;
        end.set_read_timeout(Some(Duration::from_secs(120)))?;
    }
    Ok(ends)
}

#[test]
fn the_greeting_arrives_under_a_post_quantum_key_exchange() {
    let report = connect("faest-v2-128f".parse().unwrap()).unwrap();
    assert!(report.contains("with X25519MLKEM768") && report.ends_with("\"hello\""), "{report}");
}
