import pytest

from bot.errors import CozybotError
from tests.flux_sample import CERTS, SHOP, helm_release


def unbootstrap(sample, folder):
    sample.remove("clusters/prod/flux-system")
    (sample.path / folder).parent.mkdir(exist_ok=True)
    sample.git("mv", "clusters/prod", folder)


def test_the_sample_is_sound_and_wholly_checked(review):
    report = review.audit()
    assert (report.findings, report.unchecked) == ((), ())
    assert list(map(str, review.platform().presets["prod"].releases)) == [
        "flux-system/flux-system (Kustomization)",
        "flux-system/certs (Kustomization)",
        "flux-system/shop (Kustomization)",
        "flux-system/certs",
    ]


def test_each_folder_in_clusters_is_a_preset_unless_it_is_shared(sample, review):
    sample.write("clusters/base/certs.yaml", sample.read(CERTS))
    sample.write("clusters/base/kustomization.yaml", "resources: [certs.yaml]\n")
    sample.write("clusters/staging/kustomization.yaml", "resources: [../base]\n")
    assert {name: len(each.releases) for name, each in review.platform().presets.items()} == {
        "prod": 4,
        "staging": 3,
    }


def test_a_root_kustomization_is_found_anywhere(sample, review):
    unbootstrap(sample, "gitops/home")
    assert len(review.platform().presets["home"].releases) == 4


def test_two_roots_need_the_configuration_that_the_error_gives(sample, review):
    sample.write("gitops/other/shop.yaml", sample.read(SHOP))
    unbootstrap(sample, "gitops/home")
    with pytest.raises(CozybotError, match="Flux could start in several folders") as error:
        review.platform()
    sample.write(".cozybot.yaml", str(error.value).partition("\n")[2])
    assert list(review.platform().presets) == ["home", "other"]


def test_a_pull_request_cannot_switch_to_another_profile(sample, review):
    sample.write("packages/core/platform/Chart.yaml", "apiVersion: v2\nname: decoy\nversion: 1.0.0\n")
    sample.replace(SHOP, "- name: certs", "- name: cetrs")
    assert review.one("graph/unknown-reference").presets == ("prod",)


def test_an_umbrella_chart_is_a_root_chart(sample, review):
    def releases(**waits):
        chart = {"spec": {"chart": "chart", "sourceRef": {"kind": "GitRepository", "name": "elsewhere"}}}
        declared = (helm_release(name, chart=chart, dependsOn=on) for name, on in waits.items())
        sample.add("umbrella/templates/releases.yaml", *declared)

    sample.remove("clusters")
    sample.write(".cozybot.yaml", "rootChart: umbrella\n")
    sample.write("umbrella/Chart.yaml", "apiVersion: v2\nname: umbrella\nversion: 1.0.0\n")
    releases(mesh=[], console=[{"name": "mesh"}])
    sample.commit()
    releases(mesh=[{"name": "console"}], console=[{"name": "mesh"}])
    assert "`flux-system/mesh` →(new) `flux-system/console`" in review.one("graph/cycle").message
