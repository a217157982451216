"""Runs the real pipeline on a sample."""

from bot import pipeline
from rules.model.change import PullContext
from rules.report import Status


class Reviewer:
    """The base is the sample's last commit, and the head is its work tree."""

    def __init__(self, sample, cache_dir):
        self.sample = sample
        self._where = {"repo": sample.path, "cache_dir": cache_dir}

    def report(self, base="HEAD", pull=None, **request):
        request = {**self._where, "base": base, "pull": pull or PullContext(), **request}
        return pipeline.check(pipeline.CheckRequest(**request))

    def findings(self, rule="", status=Status.NEW, **request):
        """Those of one rule, or of one family if `rule` ends with a slash."""
        found = self.report(**request).having(status)
        crashes = [each.message for each in found if "rule crashed" in each.message]
        assert not crashes, crashes
        return [
            each for each in found if each.rule == rule or (rule[-1:] in "/" and each.rule.startswith(rule))
        ]

    def one(self, rule="", status=Status.NEW, **request):
        found = self.findings(rule, status, **request)
        assert len(found) == 1, found
        return found[0]

    def audit(self):
        return pipeline.audit(pipeline.Request(**self._where))

    def platform(self):
        return pipeline.render(pipeline.Request(**self._where))

    def objects(self, release, preset="full"):
        """The bodies that one release renders, by "Kind name"."""
        found = next(
            each for each in self.platform().presets[preset].releases.values() if each.key.name == release
        )
        assert found.failure is None, found.failure
        return {str(manifest): manifest.body for manifest in found.objects}
