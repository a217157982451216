"""The API server must accept each object, and what an object names must exist."""

from rules.manifest import api_version, missing_service, missing_service_account, schema

RULES = (
    schema.rule,
    api_version.rule,
    missing_service_account.rule,
    missing_service.rule,
)
