from datetime import UTC, datetime, timedelta

import pytest

from bot.render.helm import Helm

CONFIG = """
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  file: |
    level: info
    {{- %s | toString | nindent 4 }}
"""


@pytest.mark.parametrize(
    "source",
    [
        "randAlphaNum 20",
        "uuidv4",
        '(genCA "acme" 1).Cert',
        "randInt 0 60",
        "now | unixEpoch",
        'now | date "2006-01-02"',
    ],
)
def test_what_differs_at_each_render_is_no_change_and_hides_none(sample, review, source):
    path = sample.template("certs", "settings.yaml", CONFIG % source)
    sample.commit()
    sample.append(path, "{{/* A comment. */}}")
    assert review.report().changes.releases == ()
    sample.replace(path, "level: info", "level: debug")
    assert [each.objects for each in review.report().changes.releases] == [("ConfigMap settings",)]


def test_a_random_name_is_no_change(sample, review):
    job = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: run-{{ randAlpha 8 | lower }}}\n"
    path = sample.template("certs", "run.yaml", job)
    sample.commit()
    sample.append(path, "{{/* A comment. */}}")
    assert review.report().changes.releases == ()


def test_the_order_of_a_mappings_keys_is_no_change(sample, review):
    pairs = " ".join(f'"key{number}" 1' for number in range(30))
    path = sample.template("certs", "settings.yaml", CONFIG % f'keys (dict {pairs}) | join ","')
    sample.commit()
    sample.append(path, "{{/* A comment. */}}")
    assert review.report().changes.releases == ()
    sample.replace(path, "key29", "key30")
    assert [each.name for each in review.report().changes.releases] == ["certs"]


def test_a_render_of_known_steady_texts_takes_one_sample(sample, review, monkeypatch, tmp_path):
    guarded = 'ternary "fixed" (randAlphaNum 20) (eq .Chart.Version "0.0.0")'
    path = sample.template("certs", "settings.yaml", CONFIG % guarded)
    review.report(cache_dir=tmp_path / "own")
    sample.commit()
    runs, template = [], Helm.template
    monkeypatch.setattr(Helm, "template", lambda *given: runs.append(given[1].name) or template(*given))
    sample.append(path, "{{/* A comment. */}}")
    assert review.report(cache_dir=tmp_path / "own").changes.releases == ()
    assert runs == ["certs"]
    sample.replace(path, "0.0.0", "9.9.9")
    assert review.report(cache_dir=tmp_path / "own").changes.releases
    assert runs == ["certs"] * 3


def test_a_date_that_another_commit_spelled_out_is_still_volatile(sample, review):
    today = (datetime.now(UTC) - timedelta(hours=12)).date()
    sample.template("certs", "settings.yaml", CONFIG % f'ternary "{today}" uuidv4 true')
    assert str(today) in review.objects("certs")["ConfigMap settings"]["data"]["file"]
    sample.template("certs", "settings.yaml", CONFIG % 'date "2006-01-02" now')
    assert str(today) not in review.objects("certs")["ConfigMap settings"]["data"]["file"]
