import re
import subprocess
import sys
from pathlib import Path

import pytest

import mpcith
from mpcith import FileDigest, InvalidSignature, SignatureFile

DIGEST = FileDigest.of(b"contents")


def test_a_digest_comes_from_memory_a_file_or_its_bytes(tmp_path):
    (tmp_path / "größe").write_bytes(b"contents")
    assert FileDigest.of_file(tmp_path / "größe") == DIGEST == FileDigest.from_bytes(bytes(DIGEST))
    # RFC 9861, section 5.
    assert bytes(FileDigest.of(b"")).hex().startswith("b23d2e9cea9f4904")
    with pytest.raises(ValueError, match="64 bytes"):
        FileDigest.from_bytes(bytes(63))
    with pytest.raises(FileNotFoundError, match="missing"):
        FileDigest.of_file(tmp_path / "missing")


def test_a_signature_binds_the_key_the_contents_and_the_name(key, other):
    file = SignatureFile(bytes(SignatureFile.sign(key, DIGEST, "app", "größe")))
    [signed] = file.verify([other.public_key()] * 2 + [key.public_key()], DIGEST, "app")
    assert (signed.key, signed.comment) == (key.public_key(), "größe")

    for trusted, digest, name in [
        ([other.public_key()], DIGEST, "app"),
        ([], DIGEST, "app"),
        ([key.public_key()], FileDigest.of(b"changed"), "app"),
        ([key.public_key()], DIGEST, "old-app"),
    ]:
        with pytest.raises(InvalidSignature):
            file.verify(trusted, digest, name, required=0)


def test_several_signers_can_be_required(key, other):
    one, two = (bytes(SignatureFile.sign(signer, DIGEST, "app")) for signer in (key, other))
    trusted = [key.public_key(), other.public_key()]
    assert [
        signed.key for signed in SignatureFile(one + two).verify(trusted, DIGEST, "app", 2)
    ] == trusted
    with pytest.raises(InvalidSignature, match="1 of the 2"):
        SignatureFile(one + one).verify(trusted, DIGEST, "app", 2)


def test_damage_and_control_characters_are_refused(key):
    with pytest.raises(ValueError, match="truncated"):
        SignatureFile(bytes(SignatureFile.sign(key, DIGEST, "app"))[:-100])
    with pytest.raises(ValueError, match="control"):
        SignatureFile.sign(key, DIGEST, "app", "\x1b[2K")


def test_the_tool_verifies_what_the_readme_signs(tool):
    readme = (Path(__file__).parent.parent / "README.md").read_text(encoding="utf-8")
    Path("app.tar").write_bytes(b"contents")
    program = "\n".join(re.findall(r"```python\n(.*?)```", readme, re.DOTALL))
    subprocess.run([sys.executable, "-c", program], check=True)
    tool("verify", "-p", "release.key.pub", "app.tar")

    Path("app.tar").write_bytes(b"changed")
    with pytest.raises(subprocess.CalledProcessError):
        tool("verify", "-p", "release.key.pub", "app.tar")


def test_the_tools_keys_and_signatures_load(tool):
    Path("app.tar").write_bytes(b"contents")
    tool("keygen", "--no-passphrase", "--scheme", "faest-v2-128f-ed25519", "-o", "key")
    tool("sign", "-k", "key", "app.tar")
    public = mpcith.load_pem_public_key(Path("key.pub").read_bytes())
    assert mpcith.load_pem_private_key(Path("key").read_bytes()).public_key() == public

    text = Path("app.tar.mpcsig").read_bytes()
    assert public.fingerprint().encode() in text
    assert SignatureFile(text).verify([public], DIGEST, "app.tar")[0].key == public
