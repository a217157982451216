from rules.model.change import PullContext

CRD = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: disks.acme.example}
spec:
  group: acme.example
  names: {kind: Disk, plural: disks}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          parts:
            type: array
            items:
              type: object
              properties:
                size: {type: string}
                tier: {type: string}
"""


def edit(sample, old, new):
    path = sample.template("engine", "disks.yaml", CRD)
    sample.commit()
    sample.replace(path, old, new)
    return {"pull": PullContext(base_branch="release-1.4")}


def failing(sample):
    return edit(sample, "tier:", "class:")


def passing(sample):
    return edit(sample, "  tier: {type: string}", "x-kubernetes-preserve-unknown-fields: true")


def test_it_names_the_field_and_only_on_a_release_branch(sample, review):
    finding = review.one("backport/", **failing(sample))
    assert finding.message.endswith("would remove `parts.*.tier` from the CRD `disks.acme.example`.")
    assert finding.location.path == "packages/system/engine/templates/disks.yaml"
    assert review.findings("backport/") == []
