//! What a caller of the gateway sends. A fuzz target includes this file, so it stands alone.

use serde::Deserialize;

/// The body of `POST /v1/sign`.
#[derive(Debug, PartialEq)]
pub(crate) struct Request {
    pub key: Option<Vec<u8>>,
    pub epoch: u32,
    pub message: [u8; 32],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    pk: Option<String>,
    epoch: u32,
    msg: String,
}

fn from_hex(field: &str, text: &str) -> Result<Vec<u8>, String> {
    let bytes = hex::decode(text.strip_prefix("0x").unwrap_or(text));
    bytes.map_err(|_| format!("{field} is not hexadecimal"))
}

impl Request {
    pub(crate) fn parse(body: &[u8]) -> Result<Self, String> {
        // serde would also take the fields as an array.
        if !body.trim_ascii_start().starts_with(b"{") {
            return Err("the body is not a JSON object".into());
        }
        let Fields { pk, epoch, msg } = serde_json::from_slice(body).map_err(|x| x.to_string())?;
        let message = from_hex("msg", &msg)?.try_into().map_err(|_| "msg is not 32 bytes")?;
        Ok(Self { key: pk.map(|pk| from_hex("pk", &pk)).transpose()?, epoch, message })
    }
}

/// The token in the value of an `Authorization` header.
pub(crate) fn bearer(header: &[u8]) -> Option<&[u8]> {
    let (scheme, token) = header.split_at_checked("bearer ".len())?;
    scheme.eq_ignore_ascii_case(b"bearer ").then_some(token.trim_ascii())
}
