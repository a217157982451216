import base64
import re

import pytest

from rules.rule import Level
from tests.flux_sample import CERTS, OVERLAY, RELEASE, SHOP, kustomization, resource, source

CIPHERTEXT = "ENC[AES256_GCM,data:c2VjcmV0,iv:aXY=,tag:dGFn,type:str]"


def errors(review):
    return [each for each in review.findings() if each.level is Level.ERROR]


def test_the_spec_is_laid_over_the_folder(sample, built):
    sample.write(
        "extra/kustomization.yaml", "kind: Component\nconfigMapGenerator:\n- {name: a, files: [a.txt]}\n"
    )
    sample.write("extra/a.txt", "${DOMAIN} $${KEPT}")
    sample.append(
        SHOP,
        "  components: [../../extra, ../../absent]\n  ignoreMissingComponents: true\n"
        "  images: [{name: registry.invalid/web, newTag: '2'}]\n"
        "  commonMetadata: {labels: {team: shop}}\n"
        "  patches:\n  - target: {kind: Deployment}\n"
        "    patch: '{kind: Deployment, metadata: {name: any}, spec: {template: {spec: {containers: "
        "[{name: web, tty: true}]}}}}'\n",
    )
    objects = built("shop")
    web = objects["Deployment web"]
    assert web["metadata"] == {"name": "web", "namespace": "shop", "labels": {"team": "shop"}}
    assert web["spec"]["replicas"] == 2
    assert web["spec"]["template"]["spec"]["containers"] == [
        {"name": "web", "image": "registry.invalid/web:2", "tty": True}
    ]
    assert [each["data"] for each in objects.values() if "data" in each] == [
        {"a.txt": "acme.example ${KEPT}"}
    ]


def test_a_generated_kustomization_leaves_out_what_the_source_ignores(sample, built):
    sample.write("infrastructure/certs/.sops.yaml", "creation_rules: []\n")
    sample.write("infrastructure/certs/notes/todo.yaml", "not: an object\n")
    sample.write(".sourceignore", "notes/\n")
    sample.add("infrastructure/certs/deep/er/a.yml", resource("v1", "ConfigMap", "a"))
    assert set(built("certs")) == {"Namespace certs", "HelmRelease certs", "ConfigMap a"}


def test_crlf_and_a_bom_read_like_a_clean_file(sample, review):
    for path in OVERLAY, SHOP, "apps/shop/web.yaml":
        sample.write(path, "\ufeff" + sample.read(path).replace("\n", "\r\n"))
    report = review.report()
    assert (report.findings, report.changes.releases, report.unchecked) == ((), (), ())


def test_a_generated_artifact_is_followed(sample, built):
    spec = {
        "sources": [{"alias": "repo", "kind": "GitRepository", "name": "flux-system"}],
        "artifacts": [{"name": "apps", "copy": [{"from": "@repo/apps/**", "to": "@artifact/all/"}]}],
    }
    generator = resource("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "apps", spec=spec)
    sample.add("clusters/prod/artifacts.yaml", generator)
    sample.replace(SHOP, "GitRepository, name: flux-system", "ExternalArtifact, name: apps")
    sample.replace(SHOP, "./apps/shop", "./all/shop")
    assert "Deployment web" in built("shop")


def test_a_cycle_is_found(sample, review):
    sample.append(CERTS, "  dependsOn:\n  - name: shop\n")
    finding = review.one("graph/cycle")
    assert "`flux-system/certs (Kustomization)` →(new) `flux-system/shop (Kustomization)`" in finding.message
    assert (finding.location.path, finding.location.line) == (CERTS, sample.line_of(CERTS, "name: shop"))


@pytest.mark.parametrize(
    ("waiting", "ordered"),
    [
        ("", False),
        ("  healthChecks: [{kind: HelmRelease, name: certs}]\n", True),
        ("  healthChecks: [{kind: Deployment, name: controller, namespace: certs}]\n", True),
    ],
)
def test_a_kustomization_waits_for_its_release_only_if_told_to(sample, review, waiting, ordered):
    sample.replace(CERTS, "  wait: true\n", waiting)
    assert [each.rule for each in review.findings("order/")] == ([] if ordered else ["order/late-api"])


def test_a_misspelt_dependency_is_found(sample, review):
    sample.replace(SHOP, "- name: certs", "- name: cert")
    finding = review.one("graph/unknown-reference")
    assert finding.message.startswith("There is no Kustomization `flux-system/cert`.")
    assert (finding.level, finding.help) == (Level.ERROR, "Did you mean `flux-system/certs`?")
    assert finding.location.line == sample.line_of(SHOP, "- name: cert")


def test_another_repository_may_have_a_dependency(sample, review):
    other = kustomization("other", "./apps/shop", sourceRef={"kind": "GitRepository", "name": "other"})
    sample.add(
        "clusters/prod/other.yaml", source("GitRepository", "other", url="https://git.invalid/x"), other
    )
    sample.replace(SHOP, "- name: certs", "- name: certs\n  - name: database")
    assert errors(review) == []
    assert [each.why for each in review.report().unchecked] == [
        "GitRepository flux-system/other is not this repository"
    ]


def test_a_missing_folder_is_one_finding(sample, review):
    sample.replace(CERTS, "./infrastructure/certs", "./infrastructure/cert")
    assert [each.message.partition(".")[0] for each in errors(review)] == [
        "There is no folder `infrastructure/cert`"
    ]


@pytest.mark.parametrize(
    ("path", "old", "new", "reason"),
    [
        (OVERLAY, "web.yaml", "wbe.yaml", "kustomize finds no wbe.yaml"),
        (OVERLAY, "resources:", "resourcez: []\nresources:", "unknown field"),
        ("apps/shop/web.yaml", "name: web\nspec", "name: [web\nspec", "kustomize cannot read it"),
        ("apps/shop/web.yaml", "${REPLICAS}", "${REPLICAS[0]}", "Flux cannot parse a variable"),
    ],
)
def test_a_broken_build_names_its_file(sample, review, path, old, new, reason):
    sample.replace(path, old, new)
    (finding,) = errors(review)
    assert (finding.rule, finding.location.path) == ("render/failed", path)
    assert reason in finding.message


def test_a_removed_toleration_is_noted_at_its_file(sample, review):
    sample.replace(
        "apps/shop/web.yaml",
        "tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]",
        "",
    )
    assert review.one("scheduling/placement-changed").location.path == "apps/shop/web.yaml"


def test_a_crd_may_come_with_its_objects(sample, review):
    sample.git("mv", "charts/certs/crds/certificates.yaml", "apps/shop/crd.yaml")
    sample.append(OVERLAY, "- crd.yaml\n")
    assert review.audit().findings == ()


@pytest.mark.parametrize(("prune", "rules"), [("true", ["upgrade/data-removed"]), ("false", [])])
def test_data_is_deleted_only_with_prune(sample, review, prune, rules):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    sample.add("infrastructure/certs/claim.yaml", resource("v1", "PersistentVolumeClaim", "keys", spec=spec))
    sample.replace(CERTS, "prune: true", f"prune: {prune}")
    sample.commit()
    sample.remove("infrastructure/certs/claim.yaml")
    assert [each.rule for each in errors(review)] == rules


@pytest.mark.parametrize("path", [CERTS, RELEASE])
def test_what_is_suspended_is_unchecked(sample, review, path):
    sample.append(path, "  suspend: true\n")
    sample.write("charts/certs/templates/broken.yaml", "{{ fail }}")
    assert errors(review) == []
    assert [each.why for each in review.report().unchecked] == ["it is suspended"]


@pytest.mark.parametrize("holder", ["absent", "encrypted"])
def test_a_value_that_only_the_cluster_has_causes_no_finding(sample, review, holder):
    if holder == "encrypted":
        secret = resource(
            "v1", "Secret", "sizes", stringData={"REPLICAS": CIPHERTEXT}, sops={"mac": CIPHERTEXT}
        )
        sample.add("clusters/prod/sizes.yaml", secret)
    sample.replace(SHOP, '    substitute: {REPLICAS: "2"}\n', "")
    sample.append(SHOP, "    - {kind: Secret, name: sizes}\n")
    report = review.audit()
    assert report.findings == ()
    assert "only the cluster has the value of REPLICAS" in [each.why for each in report.unchecked]


def test_variables_may_come_from_a_kustomization_that_lacks_its_own(sample, built):
    sample.remove("clusters/prod/settings.yaml")
    domain = {"DOMAIN": base64.b64encode(b"late.example").decode()}
    sample.add("late/settings.yaml", resource("v1", "Secret", "settings", data=domain))
    needs = {"substituteFrom": [{"kind": "Secret", "name": "absent"}]}
    sample.add("clusters/prod/z.yaml", kustomization("z", "./late", postBuild=needs))
    sample.replace(SHOP, "ConfigMap", "Secret")
    assert built("shop")["Certificate web"]["spec"] == {"host": "shop.late.example"}


def test_a_dropped_namespace_does_not_block(sample, review):
    sample.add("infrastructure/certs/old.yaml", resource("v1", "Namespace", "old"))
    sample.commit()
    sample.remove("infrastructure/certs/old.yaml")
    assert review.one("upgrade/data-removed").level is Level.WARNING


@pytest.mark.parametrize(("force", "rules"), [("false", ["upgrade/immutable-field"]), ("true", [])])
def test_a_job_may_change_only_with_force(sample, review, force, rules):
    pod = {"restartPolicy": "Never", "containers": [{"name": "seed", "image": "seed:1"}]}
    sample.add(
        "infrastructure/certs/job.yaml", resource("batch/v1", "Job", "seed", spec={"template": {"spec": pod}})
    )
    sample.append(CERTS, f"  force: {force}\n")
    sample.commit()
    sample.replace("infrastructure/certs/job.yaml", "seed:1", "seed:2")
    assert [each.rule for each in errors(review)] == rules


def test_an_object_may_move_to_an_earlier_kustomization(sample, review):
    sample.add("apps/shop/motd.yaml", resource("v1", "ConfigMap", "motd", "shop"))
    sample.append(OVERLAY, "- motd.yaml\n")
    sample.commit()
    sample.replace(OVERLAY, "- motd.yaml\n", "")
    sample.git("mv", "apps/shop/motd.yaml", "infrastructure/certs")
    assert review.one("upgrade/object-moved").level is Level.WARNING


def test_an_object_can_opt_out_of_substitution(sample, built):
    switch = "  annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}\nspec:"
    sample.replace("apps/shop/certificate.yaml", "spec:", switch)
    assert built("shop")["Certificate web"]["spec"] == {"host": "shop.${DOMAIN}"}


@pytest.mark.parametrize(("prune", "rules"), [("true", ["upgrade/release-removed"]), ("false", [])])
def test_a_removed_kustomization_takes_its_data_along(sample, review, prune, rules):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    sample.add("apps/shop/claim.yaml", resource("v1", "PersistentVolumeClaim", "orders", spec=spec))
    sample.append(OVERLAY, "- claim.yaml\n")
    sample.replace(SHOP, "prune: true", f"prune: {prune}")
    sample.commit()
    sample.remove(SHOP)
    assert [(each.rule, "by hand" in each.help) for each in errors(review)] == [
        (rule, True) for rule in rules
    ]


@pytest.mark.parametrize(("force", "rules"), [("false", ["upgrade/immutable-field"]), ("true", [])])
def test_force_makes_an_object_anew(sample, review, force, rules):
    sample.append(SHOP, f"  force: {force}\n")
    sample.commit()
    sample.replace("apps/shop/web.yaml", "app: web", "app: shop")
    assert [each.rule for each in errors(review)] == rules


def test_an_unknown_field_is_refused(sample, review):
    sample.replace("apps/shop/web.yaml", "  selector:", "  replica: 2\n  selector:")
    assert [each.rule for each in errors(review)] == ["manifest/schema"]


def test_the_edit_that_orders_two_kustomizations_can_be_pasted(sample, review):
    sample.write(SHOP, re.sub(r"  dependsOn:.*\n(  - .*\n)*", "", sample.read(SHOP)))
    assert review.one("order/late-api").edit == "dependsOn:\n- name: certs\n  namespace: flux-system"
