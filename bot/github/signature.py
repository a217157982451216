"""Tells whether a webhook came from someone who holds the secret."""

import hmac


def is_signed(body: bytes, signature: str, secret: str) -> bool:
    expected = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
    # As bytes, because compare_digest raises on text that is not ASCII.
    return hmac.compare_digest(expected.encode(), signature.encode())
