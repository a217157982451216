"""The check run's link."""


def test_the_check_links_to_a_page_that_only_its_address_opens(server, hosted):
    pull = hosted.open_pull("depend_on_optional")
    server.wait_until_idle()
    pull.rerun_check()
    server.wait_until_idle()
    link, other = (run.details_url for run in pull.checks)

    page = server.http.get(link)

    assert (page.status_code, page.headers["Referrer-Policy"]) == (200, "no-referrer")
    assert "acme.backup" in page.text
    assert link != other
    assert link in pull.checks[0].summary
    assert link.rpartition("/")[2] not in server.log + pull.reviews[0].body
    assert [server.http.get(wrong).status_code for wrong in (link[:-1], f"{link}%00")] == [404, 404]
