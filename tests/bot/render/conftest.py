import pytest


@pytest.fixture
def evaluate(sample, review):
    """What a template expression gives in one of the sample's charts."""

    def evaluate(expression, package="certs", preset="full"):
        probe = (
            f"apiVersion: v1\nkind: Probe\nmetadata: {{name: a}}\nvalue: {{{{ {expression} | toJson }}}}\n"
        )
        sample.template(package, "probe.yaml", probe)
        return review.objects(package, preset)["Probe a"]["value"]

    return evaluate
