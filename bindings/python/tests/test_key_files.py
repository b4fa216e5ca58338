import pytest

import mpcith
from mpcith import BestAvailableEncryption, Encoding, NoEncryption, PrivateFormat, PublicFormat

PKCS8, SPKI = PrivateFormat.PKCS8, PublicFormat.SubjectPublicKeyInfo
ALGORITHM = bytes.fromhex("300d060b2b0601040181b01a020c02")


def test_der_and_raw_have_the_documented_bytes(key):
    secret, public = key.private_bytes_raw(), key.public_key()
    assert key.private_bytes(Encoding.Raw, PrivateFormat.Raw, NoEncryption()) == secret
    assert public.public_bytes(Encoding.Raw, PublicFormat.Raw) == public.public_bytes_raw()

    der = b"\x30\x36\x02\x01\x00" + ALGORITHM + b"\x04\x22\x04\x20" + secret
    assert key.private_bytes(Encoding.DER, PKCS8, NoEncryption()) == der
    assert mpcith.load_der_private_key(der, None).private_bytes_raw() == secret
    der = b"\x30\x34" + ALGORITHM + b"\x03\x23\x00\x04\x20" + public.public_bytes_raw()
    assert public.public_bytes(Encoding.DER, SPKI) == der
    assert mpcith.load_der_public_key(der) == public


@pytest.mark.parametrize("codec", ["ascii", "utf-8-sig", "utf-16"])
def test_pem_loads_as_people_save_it(key, codec):
    def saved(pem):
        return f"# A key\n{pem.decode()}\n".replace("\n", "\r\n").encode(codec)

    secret, public = key.private_bytes(Encoding.PEM, PKCS8, NoEncryption()), key.public_key()
    assert secret.startswith(b"-----BEGIN PRIVATE KEY-----\n")
    assert mpcith.load_pem_private_key(saved(secret), password=None).public_key() == public
    assert mpcith.load_pem_public_key(saved(public.public_bytes(Encoding.PEM, SPKI))) == public
    assert mpcith.load_pem_public_key(saved(str(public).encode())) == public


@pytest.mark.parametrize("encoding", [Encoding.PEM, Encoding.DER])
def test_a_password_is_needed_exactly_for_an_encrypted_key(key, encoding):
    locked = key.private_bytes(encoding, PKCS8, BestAvailableEncryption(b"right"))
    assert mpcith.load_pem_private_key(locked, b"right").public_key() == key.public_key()
    with pytest.raises(ValueError, match="wrong passphrase"):
        mpcith.load_pem_private_key(locked, b"wrong")
    with pytest.raises(TypeError, match="no password"):
        mpcith.load_pem_private_key(locked, None)
    with pytest.raises(TypeError, match="not encrypted"):
        mpcith.load_pem_private_key(key.private_bytes(encoding, PKCS8, NoEncryption()), b"right")


def test_a_request_for_encryption_is_never_ignored(key):
    with pytest.raises(ValueError, match="Raw"):
        key.private_bytes(Encoding.Raw, PrivateFormat.Raw, BestAvailableEncryption(b"right"))
    with pytest.raises(TypeError):
        key.private_bytes(Encoding.PEM, PKCS8, b"right")
    with pytest.raises(ValueError, match="empty"):
        BestAvailableEncryption(b"")


def test_raw_mixes_with_nothing_else(key):
    with pytest.raises(ValueError, match="Raw"):
        key.private_bytes(Encoding.PEM, PrivateFormat.Raw, NoEncryption())
    with pytest.raises(ValueError, match="Raw"):
        key.public_key().public_bytes(Encoding.Raw, SPKI)


def test_errors_name_their_cause(key):
    public = key.public_key().public_bytes(Encoding.PEM, SPKI)
    for data, why in [
        (public, "a public key, not a secret key"),
        (b"hello", "no secret key"),
        (bytes(2 << 20), "1 MiB"),
    ]:
        with pytest.raises(ValueError, match=why):
            mpcith.load_pem_private_key(data)
    with pytest.raises(mpcith.UnsupportedAlgorithm, match=r"1\.3\.101\.112"):
        mpcith.load_der_public_key(bytes.fromhex("302a300506032b6570032100") + bytes(32))


def test_a_list_leaves_out_revoked_keys(key, other):
    kept, revoked = key.public_key(), other.public_key()
    assert mpcith.load_pem_public_keys(f"{revoked}\n{kept}\n@revoked {revoked}".encode()) == [kept]
