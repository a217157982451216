from tests import demo


def test_the_demo_prints_the_failed_check_and_the_review(tmp_path, capsys):
    demo.main(tmp_path)

    _, _, posted = capsys.readouterr().out.partition("Check `cozybot`: failure.")
    assert "acme.backup" in posted.partition("Comment by cozybot[bot]:")[2]
