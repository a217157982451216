"""The syntax of names, labels and annotations."""

import re
from collections.abc import Iterator
from typing import Any

from rules.manifest.validation.fault import Fault, Flaw
from rules.model.fields import mapping
from rules.model.location import Pointer
from rules.model.manifest import VOLATILE, Manifest, text

_LABEL = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_SUBDOMAIN = rf"{_LABEL}(\.{_LABEL})*"
_WORD = r"[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?"
_KEY = re.compile(rf"({_SUBDOMAIN}/)?{_WORD}", re.ASCII)
_VALUE = re.compile(rf"({_WORD})?", re.ASCII)
_LONGEST_NAME = {("", "Namespace"): 63, ("", "Service"): 63, ("batch", "CronJob"): 52}
_WITHOUT_DOTS = (("", "Namespace"), ("", "Service"))
# Other types of Kubernetes' own have looser rules, such as the colons in a role's name.
_STRICT_GROUPS = ("", "apps", "batch")


def metadata_faults(manifest: Manifest) -> Iterator[Fault]:
    yield from label_faults(manifest.get("metadata"), ("metadata",))
    group, name = manifest.group, text(manifest.body, "metadata", "name")
    if not manifest.name:
        yield Fault(Flaw.VALUE, ("metadata", "name"), "is required")
    elif name and (group in _STRICT_GROUPS or ("." in group and not group.endswith(".k8s.io"))):
        longest = _LONGEST_NAME.get((group, manifest.kind), 253)
        dots = (group, manifest.kind) not in _WITHOUT_DOTS
        if len(name) > longest or not re.fullmatch(_SUBDOMAIN if dots else _LABEL, name):
            allowed = "lower-case letters, digits" + (", inner dots" if dots else "") + " and inner dashes"
            yield Fault(Flaw.VALUE, ("metadata", "name"), f"must be at most {longest} {allowed}")


def label_faults(metadata: Any, pointer: Pointer) -> Iterator[Fault]:
    for field in ("labels", "annotations"):
        for key, value in mapping(metadata, field).items():
            if not _KEY.fullmatch(key if field == "labels" else key.lower()):
                yield Fault(Flaw.VALUE, (*pointer, field, key), "is not a valid key")
            elif (
                field == "labels"
                and isinstance(value, str)
                and not (_VALUE.fullmatch(value) or VOLATILE in value)
            ):
                reason = "must be at most 63 letters and digits, with `-`, `_` and `.` between them"
                yield Fault(Flaw.VALUE, (*pointer, field, key), reason)
