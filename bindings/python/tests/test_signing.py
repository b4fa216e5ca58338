import array
import copy
import pickle
import sys
import threading

import pytest

import mpcith
from mpcith import FileDigest, InvalidSignature, PrivateKey, PublicKey, Scheme, SignatureFile

# The set with the longest signatures among a family's at level 1 is one of its fastest.
FAST = {
    scheme.family: scheme
    for scheme in sorted(mpcith.schemes(), key=lambda s: (-s.level, s.signature_size))
}


@pytest.mark.parametrize("scheme", FAST.values(), ids=str)
def test_only_the_signature_itself_verifies(scheme):
    key = PrivateKey.from_private_bytes(scheme, PrivateKey.generate(scheme).private_bytes_raw())
    public = PublicKey.from_public_bytes(scheme.name, key.public_key().public_bytes_raw())
    signature = key.sign(b"message")
    assert type(signature) is bytes
    assert public.verify(signature, b"message") is None

    flipped = bytes([signature[0] ^ 1]) + signature[1:]
    for bad in [flipped, signature[:-1], signature + b"\0", b""]:
        with pytest.raises(InvalidSignature):
            public.verify(bad, b"message")
    with pytest.raises(InvalidSignature):
        public.verify(signature, b"massage")
    with pytest.raises(InvalidSignature):
        PrivateKey.generate(scheme).public_key().verify(signature, b"message")


def test_schemes_describe_themselves():
    scheme = Scheme("FAEST-V2-128S")
    assert scheme == PrivateKey.generate().scheme
    assert scheme in set(mpcith.schemes())
    assert (str(scheme), repr(scheme)) == ("faest-v2-128s", "Scheme('faest-v2-128s')")
    assert (scheme.family, scheme.level, scheme.status) == ("faest-v2", 1, "candidate")
    assert (scheme.assumption, scheme.caveat) == ("AES is a one-way function", None)
    assert scheme.oid == "1.3.6.1.4.1.22554.2.12.1"
    large = Scheme("faest-v2-192s")
    assert (large.public_key_size, large.private_key_size, large.signature_size) == (48, 40, 11260)
    with pytest.raises(mpcith.UnsupportedAlgorithm, match="faest-v9"):
        PrivateKey.generate("faest-v9")


def test_signatures_are_randomised(key):
    assert key.sign(b"") != key.sign(b"")
    assert key.sign(b"", b"context") != key.sign(b"", b"context")


def test_each_context_stands_alone_and_none_is_not_the_empty_one(key):
    contexts = [None, b"", b"a", b"a" * 255]
    for context in contexts:
        signature = key.sign(b"message", context)
        key.public_key().verify(signature, b"message", context=context)
        for wrong in set(contexts) - {context}:
            with pytest.raises(InvalidSignature):
                key.public_key().verify(signature, b"message", wrong)
    with pytest.raises(ValueError, match="255"):
        key.sign(b"message", b"a" * 256)
    with pytest.raises(ValueError, match="255"):
        key.public_key().verify(signature, b"message", b"a" * 256)


def test_any_bytes_like_object_serves_and_nothing_else(key):
    signature = bytearray(key.sign(b"abcd"))
    for data in [bytearray(b"abcd"), memoryview(b"aabbccdd")[::2], array.array("H", b"abcd")]:
        key.public_key().verify(signature, data)
    for data in ["abcd", 4, [97], None]:
        with pytest.raises(TypeError):
            key.sign(data)


def test_a_seed_gives_the_same_key_as_in_c(key):
    assert key.private_bytes_raw().hex().startswith("bb22f333b45aaecf")


@pytest.mark.parametrize("length", [0, 31, 33])
@pytest.mark.parametrize(
    "load", [PrivateKey.from_seed_bytes, PrivateKey.from_private_bytes, PublicKey.from_public_bytes]
)
def test_a_key_of_another_length_is_refused(load, length):
    with pytest.raises(ValueError, match="32"):
        load("faest-v2-128f", bytes(length))


def test_a_private_key_is_neither_shown_nor_pickled(key):
    assert repr(key) == str(key) == f"<PrivateKey of {key.public_key()}>"
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        with pytest.raises(TypeError):
            pickle.dumps(key, protocol)
    with pytest.raises(TypeError):
        copy.deepcopy(key)


@pytest.mark.parametrize("name", ["generate", "sign", "verify", "digest", "sign_file"])
def test_the_interpreter_is_released(key, name):
    """With switching off, another thread runs only if this one lets go of the interpreter."""
    signature, digest = key.sign(b""), FileDigest.of(b"")
    work = {
        "generate": lambda: PrivateKey.generate("sdith-v3-l1-fast"),
        "sign": lambda: key.sign(b""),
        "verify": lambda: key.public_key().verify(signature, b""),
        "digest": lambda: FileDigest.of(bytes(1 << 20)),
        "sign_file": lambda: SignatureFile.sign(key, digest, "name"),
    }[name]
    ran, go = [], threading.Event()
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        for _ in range(20_000):
            work()
            if ran:
                break
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()
