//! Signing over HTTP.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::harness::{Cluster, Process, assert_fails};

pub struct Gateway {
    pub process: Process,
    address: String,
}

impl Gateway {
    pub fn start(cluster: &Cluster, directories: &str) -> Self {
        fs::write(cluster.local.path("token"), "\u{feff}sesame\r\n").unwrap();
        let options = "--listen 127.0.0.1:0 --token-file token --timeout 120";
        let mut process = cluster.spawn(&format!("gateway --dir {directories} {options}"));
        let address = process.wait_for("ready")["address"].as_str().unwrap().into();
        Self { process, address }
    }

    pub fn get(&self, head: &str, body: &[u8]) -> (u16, String) {
        let (mut socket, mut page) = (TcpStream::connect(&self.address).unwrap(), String::new());
        let len = body.len();
        let head = format!("{head}\r\nConnection: close\r\nContent-Length: {len}\r\n\r\n");
        socket.write_all(&[head.as_bytes(), body].concat()).unwrap();
        socket.read_to_string(&mut page).unwrap();
        let (head, body) = page.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), body.into())
    }

    fn ask(&self, head: &str, body: &[u8]) -> (u16, Value) {
        let (status, body) = self.get(head, body);
        (status, serde_json::from_str(&body).unwrap())
    }

    pub fn sign(&self, body: Value) -> (u16, Value) {
        self.ask(&format!("{POST}\r\nAuthorization: Bearer sesame"), body.to_string().as_bytes())
    }
}

const POST: &str = "POST /v1/sign HTTP/1.1";

pub fn request(epoch: u32, byte: u8) -> Value {
    json!({ "epoch": epoch, "msg": hex::encode([byte; 32]) })
}

#[test]
fn each_outcome_has_its_status() {
    let cluster = Cluster::dealt("3", "");
    let (mut servers, gateway) = (cluster.serve_all(), Gateway::start(&cluster, "client"));
    assert_eq!(gateway.ask("GET /healthz HTTP/1.1", b"").0, 200);
    let others =
        ["/metrics", "/v1/sign", "/"].map(|x| gateway.ask(&format!("GET {x} HTTP/1.1"), b"").0);
    assert_eq!(others, [401, 405, 404]);
    for header in ["X: y", "Authorization: Bearer sesam", "Authorization: Basic sesame"] {
        let body = request(0, 2).to_string();
        assert_eq!(gateway.ask(&format!("{POST}\r\n{header}"), body.as_bytes()).0, 401);
    }
    let msg = hex::encode([2; 32]);
    for body in [
        json!("text"),
        json!([null, 0, msg]),
        json!({ "epoch": 0, "msg": msg, "pk": "00".repeat(2048) }),
        json!({ "epoch": 0 }),
        json!({ "epoch": -1, "msg": msg }),
        json!({ "epoch": 0, "msg": msg[2..] }),
        json!({ "epoch": 0, "msg": msg, "pk": "00" }),
        json!({ "epoch": 0, "msg": msg, "key": "00" }),
        request(3, 2),
    ] {
        assert_eq!(gateway.sign(body.clone()).0, 400, "{body}");
    }
    // None of those has locked the epoch.
    let (status, signed) = gateway.sign(request(0, 1));
    assert_eq!((status, &signed["sig"]), (200, &json!(hex::encode(cluster.sign(0, 1).unwrap()))));
    assert_eq!(gateway.sign(request(0, 2)).0, 409);
    servers.truncate(2);
    assert_eq!(gateway.sign(request(1, 1)).0, 503);
    servers.push(cluster.serve(3));
    assert_eq!(gateway.sign(request(1, 1)).0, 200);

    fs::write(cluster.local.path("token"), "\n").unwrap();
    assert_fails(cluster.run("gateway --dir client --token-file token"), "the token alone");
}

#[test]
fn a_token_given_in_place_of_its_file_is_not_repeated() {
    let cluster = Cluster::dealt("1", "");
    for option in ["--token-file sesame", "--token-file=sesame", "--token-file open sesame"] {
        let error = cluster.run(&format!("gateway --dir client {option}")).unwrap_err();
        assert!(error.contains("not shown") && !error.contains("sesame"), "{error}");
    }
}

#[test]
fn with_several_keys_a_request_names_its_own() {
    let clusters = [(); 2].map(|()| Cluster::dealt("1", ""));
    let _servers = clusters.each_ref().map(Cluster::serve_all);
    let second = clusters[1].local.client();
    let gateway = Gateway::start(&clusters[0], &format!("client {}", second.display()));
    assert_eq!(gateway.sign(request(0, 1)).0, 400);
    for (cluster, byte) in clusters.iter().zip(1..) {
        let (mut body, key) = (request(0, byte), cluster.local.member(1).join("public.key"));
        body["pk"] = json!(hex::encode(fs::read(key).unwrap()));
        assert_eq!(gateway.sign(body.clone()).1["pk"], body["pk"]);
    }
}
