import pytest

from bot.github.signature import is_signed

# Test case 2 of RFC 4231.
SECRET = "Jefe"
BODY = b"what do ya want for nothing?"
DIGEST = "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"


def test_the_signature_covers_the_exact_bytes_and_secret():
    assert is_signed(BODY, f"sha256={DIGEST}", SECRET)
    assert not is_signed(BODY + b"\n", f"sha256={DIGEST}", SECRET)
    assert not is_signed(BODY, f"sha256={DIGEST}", "jefe")


@pytest.mark.parametrize("signature", ["", "sha256=", DIGEST, f"sha1={DIGEST}", "sha256=é"])
def test_a_misshapen_signature_is_refused(signature):
    assert not is_signed(BODY, signature, SECRET)
