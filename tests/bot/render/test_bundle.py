import io
import tarfile

import pytest

CERTS = "packages/system/certs"
SUBCHART = "apiVersion: v2\nname: inner\nversion: 0.0.0\n"


def archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data.encode()))
    return buffer.getvalue()


def test_helmignore_does_not_apply(sample, evaluate):
    sample.write(f"{CERTS}/.helmignore", "hack\n")
    sample.write(f"{CERTS}/hack/schema.txt", "kept")
    assert evaluate('.Files.Get "hack/schema.txt"') == "kept"


def test_a_link_resolves_inside_the_tree(sample, evaluate):
    sample.write("internal/manifests/a.txt", "behind a link")
    sample.link(f"{CERTS}/manifests", "../../../internal/manifests")
    assert evaluate('.Files.Get "manifests/a.txt"') == "behind a link"


def test_a_change_behind_a_link_is_a_change_of_the_chart(sample, review):
    sample.write("internal/extra.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: one}\n")
    sample.link(f"{CERTS}/templates/extra.yaml", "../../../../internal/extra.yaml")
    sample.commit()
    sample.replace("internal/extra.yaml", "one", "two")
    assert [each.name for each in review.report().changes.releases] == ["certs"]


@pytest.mark.parametrize("target", ["{host}", "../../../../host.txt", "leak", "..", "../../../.git/HEAD"])
def test_any_other_link_is_not_followed(sample, evaluate, target):
    (host := sample.path.parent / "host.txt").write_text("from the host")
    sample.link(f"{CERTS}/leak", target.format(host=host))
    assert evaluate('.Files.Glob "leak**" | len') == 0


def test_an_error_in_an_aliased_subchart_names_its_real_file(sample, review):
    sample.append(f"{CERTS}/Chart.yaml", "dependencies: [{name: inner, version: 0.0.0, alias: other}]\n")
    sample.write(f"{CERTS}/charts/vendored/Chart.yaml", SUBCHART)
    sample.write(f"{CERTS}/charts/vendored/templates/a.yaml", "\n{{ .Values.a.b }}")
    location = review.one("render/failed").location
    assert (location.path, location.line) == (f"{CERTS}/charts/vendored/templates/a.yaml", 2)


def test_a_packed_subchart_renders_and_cannot_climb_out(sample, review):
    config_map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\n"
    files = {
        "inner/Chart.yaml": SUBCHART,
        "inner/templates/a.yaml": config_map % "packed",
        "inner/../../templates/b.yaml": config_map % "climbed",
    }
    sample.write(f"{CERTS}/charts/inner-0.0.0.tgz", archive(files))
    assert [name for name in review.objects("certs") if name.startswith("ConfigMap")] == ["ConfigMap packed"]


def test_an_archive_bomb_hits_a_limit(sample, review):
    sample.write(f"{CERTS}/charts/bomb.tgz", archive({"bomb/zeros": "\0" * 101_000_000}))
    assert "over 100 MB" in review.one("render/limit").message


def test_a_null_deletes_a_subcharts_default_as_it_does_under_flux(sample, review):
    sample.write(f"{CERTS}/charts/inner/Chart.yaml", SUBCHART)
    sample.write(f"{CERTS}/charts/inner/values.yaml", "settings: {names: [default], kept: 1}\n")
    probe = "apiVersion: v1\nkind: Probe\nmetadata: {name: a}\nvalue: {{ toJson .Values.settings.names }}\n"
    sample.write(f"{CERTS}/charts/inner/templates/a.yaml", probe)
    sample.write(f"{CERTS}/values.yaml", "inner: {settings: {names: null}}\n")
    assert review.objects("certs")["Probe a"]["value"] is None


def test_only_a_subchart_is_unpacked(sample, evaluate):
    sample.write(f"{CERTS}/files/charts/served.tgz", "any content")
    assert evaluate('.Files.Get "files/charts/served.tgz"') == "any content"
