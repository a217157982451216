"""The benchmarks in small, so that they keep up with the code. Each exits if its check falls short."""

from benchmarks import scale, webhook
from bot.replay import merges


def test_the_generated_platform_is_sound_and_renders_whole(tmp_path, capsys):
    scale.measure(tmp_path, scale.FEWEST_PACKAGES, changes=2)

    assert capsys.readouterr().out.split()[0] == str(scale.FEWEST_PACKAGES)


def test_the_server_and_the_command_race_to_one_verdict(github, server, platform, tmp_path):
    race = webhook.Race(github, server, platform.path, tmp_path)

    race.run(merges(platform.path, "main..depend_on_optional")[0], "synchronize")

    assert race.hosted.pulls[1].conclusions == ["failure"]
    with github.delayed_webhooks():
        github.uninstall()
