import re
from pathlib import Path

from bot import yaml11
from bot.confined import LIMITS
from bot.flux import http
from bot.git import repository, tree
from bot.layouts import installer
from bot.render import actions, allowance, bundle
from bot.server import web, worker, workers


def test_the_stated_limits_are_those_of_the_code():
    page = (Path(__file__).parents[2] / "docs/security.md").read_text()
    stated = [int(each.replace(",", "")) for each in re.findall(r"\| ([\d,]+) \|$", page, re.MULTILINE)]
    assert stated == [
        *(LIMITS.cpu_seconds, LIMITS.wall_seconds, LIMITS.memory_megabytes, LIMITS.output_megabytes),
        *(LIMITS.chart_seconds, tree.MOST_FILES, tree.MOST_BYTES),
        *(bundle.MOST_NESTED_ARCHIVES, actions.MOST_ACTIONS),
        *(yaml11.MOST_DEPTH, yaml11.MOST_NODES, yaml11.MOST_ALIASED_BYTES, yaml11.MOST_VALUES_DOCUMENTS),
        *(installer.MOST_RELEASES, installer.MOST_NESTING),
        *(allowance.MOST_LIMITS_HIT, allowance.SLOW_SECONDS, allowance.MOST_SLOW_SECONDS),
        *(allowance.MOST_OUTPUT_MEGABYTES, tree.MOST_LINKS, tree.LONGEST_LINK),
        *(repository.MOST_SECONDS, repository.MOST_MEMORY_MEGABYTES, repository.MOST_OUTPUT_MEGABYTES),
        *(http.MOST_BYTES, http.WHOLE_SECONDS),
        web.MAX_BODY_BYTES,
        *(workers.LONGEST_CALL_SECONDS, worker.MOST_MEGABYTES),
    ]
