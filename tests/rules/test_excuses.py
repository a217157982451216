from rules.rule import Level
from tests.rules.order.objects import CERTIFICATE, config_map
from tests.sample import ROOT

PACKAGES = f"{ROOT}/templates/packages.yaml"
MISSING = "graph/missing-package"


def add_source(sample, name, *dependencies):
    sample.write(
        f"{ROOT}/sources/{name}.yaml",
        sample.read(f"{ROOT}/sources/backup.yaml")
        .replace("acme.backup", f"acme.{name}")
        .replace("acme-backup", f"acme-{name}"),
    )
    for each in dependencies:
        sample.depend(name, on=each)


def install(sample, name, *dependencies):
    add_source(sample, name, *dependencies)
    sample.append(PACKAGES, '{{ include "package" "acme.' + name + '" }}\n')


def test_a_victim_of_several_old_errors_gets_one_warning(sample, review):
    add_source(sample, "mail")
    install(sample, "wiki", "backup", "mail")
    sample.commit()
    install(sample, "forum", "backup", "mail")
    assert [each.level for each in review.findings(MISSING)] == [Level.WARNING, Level.NOTE]


def test_a_victim_that_was_blocked_anyway_gets_a_note(sample, review):
    add_source(sample, "mail")
    install(sample, "wiki", "backup")
    install(sample, "forum", "mail")
    sample.commit()
    sample.depend("wiki", on="mail")
    assert review.one(MISSING).level is Level.NOTE


def test_a_new_error_stands_although_its_victim_was_blocked_already(sample, review):
    add_source(sample, "mail")
    install(sample, "wiki", "backup")
    sample.commit()
    sample.depend("wiki", on="mail")
    assert review.one(MISSING).level is Level.ERROR


def test_a_renamed_victim_is_not_one_more(sample, review):
    install(sample, "wiki", "backup")
    sample.commit()
    sample.remove(f"{ROOT}/sources/wiki.yaml")
    add_source(sample, "pages", "backup")
    sample.replace(PACKAGES, "acme.wiki", "acme.pages")
    assert review.one(MISSING).level is Level.NOTE
    install(sample, "forum", "backup")
    assert review.one(MISSING).level is Level.WARNING


def test_a_new_preset_is_blamed_for_old_errors_but_not_for_old_warnings(sample, review):
    sample.template("engine", "certificate.yaml", CERTIFICATE)
    install(sample, "wiki", "backup")
    sample.commit()
    sample.write(f"{ROOT}/values-edge.yaml", "network: default\n")
    assert review.one("order/late-api").level is Level.NOTE
    assert review.one(MISSING).level is Level.ERROR


def test_an_option_that_hangs_at_the_base_too_gets_no_more_warnings(sample, review):
    sample.depend("dashboard", on="cache-application")
    sample.commit()
    install(sample, "wiki", "cache-application")
    finding = review.one(MISSING)
    assert (finding.level, finding.options) == (Level.NOTE, ("bundles.catalogue.enabled=false",))


def test_a_preset_that_mostly_hangs_already_blocks_nothing_more(sample, review):
    add_source(sample, "mail")
    for number in range(12):
        install(sample, f"site{number}", "backup")
    sample.commit()
    sample.depend("site0", on="mail")
    install(sample, "forum", "backup")
    under_an_option_that_lets_it_install, plain = review.findings(MISSING)
    assert "acme.backup enabled" in under_an_option_that_lets_it_install.options
    assert plain.level is Level.NOTE
    sample.template("dashboard", "broken.yaml", "{{ nosuch }}")
    assert review.one("render/failed").level is Level.ERROR


def test_the_repair_of_a_preset_is_not_blamed_for_the_warnings_that_others_have(sample, review):
    sample.template("backup", "certificate.yaml", CERTIFICATE)
    install(sample, "wiki", "backup")
    sample.append(PACKAGES, '{{ if .Values.backups }}{{ include "package" "acme.backup" }}{{ end }}\n')
    sample.write(f"{ROOT}/values-edge.yaml", "network: default\nbackups: true\n")
    sample.commit()
    sample.append(f"{ROOT}/values.yaml", "backups: true\n")
    assert {each.level for each in review.findings("order/late-api")} == {Level.NOTE}


def test_two_warnings_that_one_edit_mends(sample, review):
    sample.template("engine", "certificate.yaml", CERTIFICATE)
    sample.template("engine", "settings.yaml", config_map("settings", "acme-shared"))
    sample.template(
        "certs", "shared.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: acme-shared}\n"
    )
    assert [each.level for each in review.findings("order/")] == [Level.WARNING, Level.NOTE]


def test_the_repair_of_a_release_is_not_blamed_for_an_old_race_that_it_then_joins(sample, review):
    sample.template("network", "certificate.yaml", CERTIFICATE)
    sample.replace(f"{ROOT}/sources/certs.yaml", "    dependsOn:\n    - acme.network\n", "")
    path = sample.template("engine", "certificate.yaml", CERTIFICATE.replace("Certificate", "Certificat"))
    sample.commit()
    sample.write(path, CERTIFICATE)
    assert review.one("order/late-api").level is Level.NOTE


def test_a_renamed_chart_is_not_blamed_for_what_its_options_always_did(sample, review):
    twice = "{{ if .Values.extra }}\n" + config_map("a", "tenant-root") + "data: {a: b, a: c}\n{{ end }}"
    sample.write("packages/apps/cache/templates/extra.yaml", twice)
    sample.append("packages/apps/cache/values.yaml", "extra: false\n")
    sample.commit()
    sample.git("mv", "packages/apps/cache", "packages/apps/store")
    sample.replace(f"{ROOT}/sources/cache-application.yaml", "apps/cache", "apps/store")
    sample.replace("packages/system/cache-rd/templates/definition.yaml", "cache-\n", "store-\n")
    assert review.one("render/duplicate-key").level is Level.NOTE
    sample.append("packages/apps/store/templates/extra.yaml", "\n# Edited.\n")
    assert review.one("render/duplicate-key").level is Level.WARNING


def test_an_optional_package_may_need_another_that_can_be_enabled_too(sample, review):
    add_source(sample, "mail")
    sample.commit()
    sample.depend("backup", on="mail")
    assert review.one(MISSING).level is Level.WARNING
    entry = '{{ include "package" "acme.mail" }}'
    sample.append(
        PACKAGES, f'{{{{ if has "acme.mail" .Values.bundles.enabledPackages }}}}{entry}{{{{ end }}}}\n'
    )
    assert review.one(MISSING).level is Level.NOTE
