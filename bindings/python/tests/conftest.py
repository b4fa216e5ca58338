import os
import subprocess

import pytest

import mpcith


@pytest.fixture
def key():
    return mpcith.PrivateKey.from_seed_bytes("faest-v2-128f", b"\xa5" * 32)


@pytest.fixture
def other():
    return mpcith.PrivateKey.generate("faest-v2-128f")


@pytest.fixture
def tool(tmp_path, monkeypatch):
    """Runs `mpcith-sign` in an empty folder, which is also the current one."""
    if "MPCITH_SIGN" not in os.environ:
        assert os.environ.get("CI") != "true", "MPCITH_SIGN is not set"
        pytest.skip("MPCITH_SIGN is not set")
    path = os.path.abspath(os.environ["MPCITH_SIGN"])
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: subprocess.check_output([path, *arguments], text=True)
