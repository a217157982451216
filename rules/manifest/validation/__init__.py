"""What the API server says to one object under server-side apply.

A JSON Schema validator would disagree with it both ways: on nulls, defaults, keyed lists and unknown fields.
"""

from collections.abc import Iterable
from typing import Any

from rules.manifest.validation.built_in import BuiltIn
from rules.manifest.validation.custom import Custom
from rules.manifest.validation.fault import Fault, Flaw
from rules.manifest.validation.metadata import metadata_faults
from rules.manifest.validation.workloads import workload_faults
from rules.model.manifest import Manifest, dig, mappings
from rules.model.schemas import Schemas


def built_in_faults(manifest: Manifest, schemas: Schemas) -> list[Fault]:
    if not (name := schemas.of_kind(manifest.api_version, manifest.kind)):
        return []
    faults = BuiltIn(schemas).faults(manifest.body, {"$ref": name})
    # The server looks at what an object means only once it has the right shape.
    return _lasting(faults, manifest) or _lasting(
        [*metadata_faults(manifest), *workload_faults(manifest)], manifest
    )


def custom_faults(manifest: Manifest, crd: dict[str, Any], schemas: Schemas) -> list[Fault]:
    for _, version in mappings(crd, "spec", "versions"):
        schema = dig(version, "schema", "openAPIV3Schema")
        if f"{manifest.group}/{version.get('name')}" == manifest.api_version and isinstance(schema, dict):
            resets_status = dig(version, "subresources", "status") is not None
            faults = Custom(schemas).resource_faults(manifest.body, schema, resets_status=resets_status)
            return _lasting([*faults, *metadata_faults(manifest)], manifest)
    return []


def _lasting(faults: Iterable[Fault], manifest: Manifest) -> list[Fault]:
    """Those that do not rest on the stand-in for a value that differs at each render."""
    return [
        fault
        for fault in dict.fromkeys(faults)
        if fault.flaw in (Flaw.UNKNOWN, Flaw.DROPPED)
        or not any(
            each[: len(fault.pointer)] == fault.pointer[: len(each)]
            and (fault.flaw is not Flaw.DUPLICATE or len(each) <= len(fault.pointer))
            for each in manifest.volatile
        )
    ]
