import pytest

from bot.errors import LimitError
from bot.flux.envsubst import SubstitutionError, substitute

VALUES = {"A": "web.acme.example", "P": "a/b/c", "UP": "WEB"}


def expand(text):
    return substitute(text, lambda name: VALUES.get(name, ""))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$A ${A} $${A} $$ ${NONE}.", "$A web.acme.example ${A} $ ."),
        ("${NONE:=x} ${NONE:-${UP}y} ${NONE=} ${UP:-x}", "x WEBy  WEB"),
        ("${#A} ${A^} ${A^^} ${UP,} ${UP,,}", "16 Web.acme.example WEB.ACME.EXAMPLE wEB web"),
        ("${A:4} ${A:4:4} ${A:99}", "acme.example acme "),
        ("${A#*.} ${A##*.} ${A%.*} ${A%%.*} ${P##*/}", "acme.example example web.acme web c"),
        (
            r"${A/./-} ${A//./-} ${P//\//} ${A/#web/x} ${A/%example/x}",
            "web-acme.example web-acme-example abc x.acme.example web.acme.x",
        ),
    ],
)
def test_expansion(text, expected):
    assert expand(text) == expected


@pytest.mark.parametrize("text", ["${", "${}", "${A", "${A.b}", "${A-x}", "${A[0]}", "${A/b}", "${A:-" * 99])
def test_what_flux_cannot_parse(text):
    with pytest.raises(SubstitutionError):
        expand(text)


def test_growth_is_bounded():
    with pytest.raises(LimitError):
        expand("${A//e/" * 19 + "x" * 99 + "}" * 19)
