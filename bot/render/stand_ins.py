"""Makes a second sample cheap. It only shows which fields vary, so its keys need not be real ones."""

import re
from collections.abc import Iterable
from itertools import islice

from bot.render.actions import STRING, rewritten


def _pem(label: str) -> bytes:
    return rf'"-----BEGIN {label}-----\nAAAA\n-----END {label}-----\n"'.encode()


_KEY = _pem("RSA PRIVATE KEY")
# `dict` and `print` take any number of arguments, so those of the real call can stay where they are.
_STAND_INS = {
    "certificate": b'dict "Cert" %s "Key" %s' % (_pem("CERTIFICATE"), _KEY),
    "key": b"print %s" % _KEY,
    "entry": b'printf "%s:hashed%.0s"',
    "hash": b'print "hashed "',
}
_SLOW_CALL = re.compile(
    rb"""`[^`]*`|'\\?"'|%s|(?<![\w.$])(?:(?P<certificate>gen(?:CA|SelfSignedCert|SignedCert)\b)"""
    rb"""|(?P<key>genPrivateKey "rsa")|(?P<entry>htpasswd\b)|(?P<hash>bcrypt\b))""" % STRING.encode()
)
# A stand-in is twenty times as long as the call, and no limit on Helm covers that memory.
_MOST_CALLS = 1000
_SIGN = re.compile(rb"gen[CSP]|htpasswd|bcrypt")


def has_few_slow_calls(files: Iterable[bytes]) -> bool:
    calls = (call for data in files for call in _SIGN.finditer(data))
    return next(islice(calls, _MOST_CALLS, None), None) is None


def with_stand_ins(template: bytes) -> bytes:
    if not _SIGN.search(template):
        return template
    return rewritten(template, action=lambda action: _SLOW_CALL.sub(_stand_in, action))


def _stand_in(found: re.Match[bytes]) -> bytes:
    """A string that names such a function stays as it is."""
    return _STAND_INS.get(found.lastgroup or "", found[0])
