policy:
  visible: [packages/**, api/**, cmd/**, internal/**, pkg/**, dashboards/**]
  invisible:
    - "**/*.md"
    - "**/*_test.go"
    - "**/*.test.*"
    - "**/tests/**"
    - "**/testdata/**"
    - "**/Makefile"
    - "**/.helmignore"
    - "**/.gitignore"
    - packages/core/testing/**
    - cmd/api-gate/**
  # Backports and releases are opened by a workflow, which does not fill in the template.
  exemptBranches: [release-*]
  exemptLabels: [release]
  releaseNoteBlock: release-note

  # After the trigger map in Cozystack's docs/agents/contributing.md. A trigger that depends on what changed
  # inside a file that mostly changes for other reasons, such as the renaming of one key, is left to people.
  downstream:
    cozystack/website:
      changed:
        - packages/core/platform/values.yaml
        - packages/core/talos/images/talos/profiles/installer.yaml
        - hack/upload-assets.sh
      addedOrRemoved:
        - packages/apps/*/Chart.yaml
        - packages/extra/*/Chart.yaml
        - packages/core/platform/values-*.yaml
        - packages/core/platform/sources/*.yaml
        - packages/core/platform/templates/bundles/*.yaml
    cozystack/terraform-provider-cozystack:
      changed:
        - packages/apps/*/values.schema.json
        - internal/crdinstall/manifests/cozystack.io_packages.yaml
        - packages/system/backup-controller/definitions/backups.cozystack.io_plans.yaml
        - packages/system/backup-controller/definitions/backups.cozystack.io_restorejobs.yaml
      addedOrRemoved: [packages/apps/*/Chart.yaml]
    cozystack/ansible-cozystack:
      changed: [hack/e2e-prepare-cluster.bats]
      addedOrRemoved: [packages/core/platform/values-*.yaml]
    cozystack/ccp:
      changed: [hack/package.mk, hack/common-envs.mk, hack/update-crd.sh]
      addedOrRemoved: [packages/core/platform/values-*.yaml]
    cozystack/external-apps-example:
      changed:
        - hack/package.mk
        - hack/update-crd.sh
        - packages/system/application-definition-crd/definition/*
    cozystack/talm:
      changed: [hack/e2e-prepare-cluster.bats]
    cozystack/cozyhr:
      changed: [hack/package.mk]
    cozystack/cozy-proxy:
      changed: [packages/system/cozy-proxy/charts/**]
    cozystack/cozystack-telemetry-server:
      changed: [internal/telemetry/collector.go, internal/telemetry/operator_collector.go]
    cozystack/examples: {}
