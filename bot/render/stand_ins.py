"""Makes a second sample cheap. It only shows which fields vary, so its keys need not be real ones."""

import re

from bot.render.actions import STRING, rewritten


def _pem(label: str) -> bytes:
    return rf'"-----BEGIN {label}-----\nAAAA\n-----END {label}-----\n"'.encode()


_KEY = _pem("RSA PRIVATE KEY")
# `dict` and `print` take any number of arguments, so those of the real call can stay where they are.
_STAND_INS = {
    "certificate": b'dict "Cert" %s "Key" %s' % (_pem("CERTIFICATE"), _KEY),
    "key": b"print %s" % _KEY,
    "hash": b'print "hashed "',
}
_SLOW_CALL = re.compile(
    rb"""`[^`]*`|'\\?"'|%s|(?<![\w.$])(?:(?P<certificate>gen(?:CA|SelfSignedCert|SignedCert)\b)"""
    rb"""|(?P<key>genPrivateKey "rsa")|(?P<hash>(?:htpasswd|bcrypt)\b))""" % STRING.encode()
)
_SIGN = re.compile(rb"gen[CSP]|htpasswd|bcrypt")


def with_stand_ins(template: bytes) -> bytes:
    if not _SIGN.search(template):
        return template
    return rewritten(template, action=lambda action: _SLOW_CALL.sub(_stand_in, action))


def _stand_in(found: re.Match[bytes]) -> bytes:
    """A string that names such a function stays as it is."""
    return _STAND_INS.get(found.lastgroup or "", found[0])
