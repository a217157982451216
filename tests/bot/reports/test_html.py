"""The page, in a real browser."""

from itertools import combinations

import pytest
from selenium.webdriver import ActionChains, Keys

from bot.reports.html import html
from rules.report import Changes, Edge
from tests.bot.reports.examples import changed, everything, report
from tests.peers.browser import firefox
from tests.sample import faults


@pytest.fixture(scope="module")
def browser():
    with firefox() as driver:
        yield driver


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, and gives a function that finds the visible elements for a selector."""

    def opened(source):
        (tmp_path / "report.html").write_text(source, encoding="utf-8")
        browser.get((tmp_path / "report.html").as_uri())
        return lambda selector: [
            e for e in browser.find_elements("css selector", selector) if e.is_displayed()
        ]

    return opened


def texts(elements):
    return [each.text.strip() for each in elements]


def test_a_real_review_is_shown_side_by_side_and_can_be_searched(sample, review, show, browser):
    faults.depend_on_optional(sample)
    faults.tolerate_everything(sample)
    find = show(html(review.report()))
    assert find("h1")[0].text.startswith("Blocked: 1 error")
    assert "acme.backup" in texts(find(".finding.error code"))
    (edge,) = browser.find_elements("css selector", "#dependencies > .canvas .link.added")
    assert [edge.get_attribute(end) for end in ("data-from", "data-to")] == ["acme.dashboard", "acme.backup"]
    assert texts(find("#dependencies > .canvas .touched text")) == ["dashboard"]
    old, new = find(".object .old")[0].rect, find(".object .new")[0].rect
    assert old["x"] + old["width"] <= new["x"] + 1

    assert len(find(".object")) == 2
    ActionChains(browser).send_keys("/", "EXISTS").perform()
    assert texts(find(".object summary b")) == ["Deployment dashboard"]
    assert (texts(find(".hit")), texts(find("#matches"))) == (["- operator: Exists"], ["1 of 2"])
    find("#search")[0].send_keys(Keys.BACKSPACE * 6)
    assert (len(find(".object")), find(".hit")) == (2, [])
    find("#collapse")[0].click()
    assert find(".object[open]") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_boxes_stand_apart_and_pointing_at_one_picks_its_edges(show, browser):
    pairs = ["ab", "ba", "cb", "dc", "da", "ea"]
    find = show(
        html(report(changes=Changes(edges=tuple(Edge("packages", *pair, "added") for pair in pairs))))
    )
    nodes = {each.get_attribute("data-name"): each for each in find("#dependencies > .canvas .node")}
    boxes = {name: node.rect for name, node in nodes.items()}
    assert boxes["a"]["x"] == boxes["b"]["x"] < boxes["c"]["x"] < boxes["d"]["x"]
    assert all(
        abs(p["x"] - q["x"]) > p["width"] or abs(p["y"] - q["y"]) > p["height"]
        for p, q in combinations(boxes.values(), 2)
    )
    ActionChains(browser).move_to_element(nodes["c"]).perform()
    assert texts(find(".following .node.near text")) == ["b", "c", "d"]


def test_markup_stays_text_and_would_not_run_even_unescaped(show, browser):
    script = "<script>document.title='ran'</script>"
    source = html(everything(script))
    assert script in show(source)(".object summary b")[0].text
    assert browser.title.startswith("Blocked")
    show(source.replace("<main>", f"<main>{script}"))
    assert browser.title.startswith("Blocked")


def test_a_narrow_window_does_not_scroll_sideways(show, browser):
    show(html(everything("long" * 60)))
    browser.set_window_size(500, 800)
    overflow = browser.execute_script(
        "const e = document.documentElement; return e.scrollWidth - e.clientWidth"
    )
    browser.set_window_size(1280, 900)
    assert overflow == 0


def test_an_object_too_long_for_the_page_is_named(show):
    objects = changed(None, {"data": {"k": "line\n" * 50_000}}, name="huge"), changed(None, {})
    find = show(html(report(changes=Changes(objects=objects))))
    assert texts(find(".object summary b")) == ["ConfigMap settings"]
    assert "ConfigMap huge" in find("#diff > .aside")[0].text


def test_a_graph_that_is_too_large_says_what_it_leaves_out(monkeypatch):
    edges = tuple(Edge("packages", name, "base", "added") for name in "abc")
    large = report(changes=Changes(edges=edges))
    assert "Dependencies left out" not in html(large)

    monkeypatch.setattr("bot.reports.html.MOST_DRAWN_EDGES", 1)
    assert "Dependencies left out: 2." in html(large)
