"""Spares Helm its slowest functions. What they give differs at each render, and is masked anyway."""

import re
from collections.abc import Iterable

from bot.render.actions import STRING, rewritten

# A string that names such a function stays as it is.
_QUOTED = rb"""`[^`]*`|'\\?"'|%s""" % STRING.encode()

_QUICK_KEY = b'genPrivateKey "ecdsa"'
_KEY_TOKEN = re.compile(
    rb"""%s|(?<![\w.$])(?:(?P<certificate>gen(?:CA|SelfSignedCert|SignedCert)\b)"""
    rb"""|(?P<key>genPrivateKey "rsa"))|(?P<opens>\()|(?P<closes>\))|(?P<ends>\||\s-\Z|\Z)""" % _QUOTED
)
_KEY_SIGNS = b"genCA", b"genS", b"genPrivateKey"

# `print` takes any number of arguments, so those of the real call can stay where they are.
_HASHES = {b"htpasswd": b'printf "%s:hashed%.0s"', b"bcrypt": b'print "hashed "'}
_HASH_TOKEN = re.compile(rb"%s|(?<![\w.$])(?:htpasswd|bcrypt)\b" % _QUOTED)

# A stand-in is several times as long as the call, and no limit on Helm covers that memory.
_MOST_CALLS = 1000


def has_few_slow_calls(templates: Iterable[bytes]) -> bool:
    return sum(each.count(sign) for each in templates for sign in (*_KEY_SIGNS, *_HASHES)) <= _MOST_CALLS


def with_quick_keys(template: bytes) -> bytes:
    """Certificates are still made, from the same arguments, but with elliptic-curve keys instead of RSA."""
    return (
        rewritten(template, action=_quick_keys) if any(each in template for each in _KEY_SIGNS) else template
    )


def without_hashes(template: bytes) -> bytes:
    """Enough for a second sample, which only shows the fields that vary."""
    if not any(each in template for each in _HASHES):
        return template
    return rewritten(
        template, action=lambda action: _HASH_TOKEN.sub(lambda t: _HASHES.get(t[0], t[0]), action)
    )


def _quick_keys(action: bytes) -> bytes:
    # For each pair of brackets that is open, whether its call is owed a key as the last argument.
    owed = [False]

    def rewrite(token: re.Match[bytes]) -> bytes:
        match token.lastgroup:
            case "key":
                return _QUICK_KEY
            case "certificate":
                owed[-1] = True
                return token[0] + b"WithKey"
            case "opens":
                owed.append(False)
            case "closes" | "ends":
                is_owed, owed[-1] = owed[-1], False
                if token["closes"] and len(owed) > 1:
                    owed.pop()
                return b" (%s)%s" % (_QUICK_KEY, token[0]) if is_owed else token[0]
        return token[0]

    return _KEY_TOKEN.sub(rewrite, action)
