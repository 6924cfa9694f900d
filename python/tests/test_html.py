"""Pages of games, and the policy that lets only their own script run."""

import base64
import hashlib
import re
from pathlib import Path

import pytest

import chesskit
from support import GOOD, run


def test_a_page_is_what_the_command_writes(tmp_path: Path) -> None:
    wanted = run("fmt", "--format", "html", stdin=GOOD).stdout
    assert wanted.startswith(b"<!doctype html>")
    assert chesskit.fmt(GOOD, format="html") == wanted
    chesskit.fmt(GOOD, tmp_path / "a.html")
    assert (tmp_path / "a.html").read_bytes() == wanted
    chesskit.merge(GOOD, tmp_path / "b.html")
    assert (tmp_path / "b.html").read_bytes().startswith(b"<!doctype html>")


def test_a_format_that_does_not_fit_is_refused(tmp_path: Path) -> None:
    with pytest.raises(ValueError, match="format"):
        chesskit.fmt(GOOD, format="pdf")  # type: ignore[call-overload]
    with pytest.raises(ValueError, match="names a document"):
        chesskit.fmt(GOOD, tmp_path / "a.html", format="text")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("element", ["script", "style"])
def test_the_policy_has_the_hash_of_what_it_allows(element: str) -> None:
    page = chesskit.fmt(GOOD, format="html").decode()
    [text] = re.findall(rf"(?s)<{element}\b[^>]*>(.*?)</{element}>", page)
    digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    is_current = f"{element}-src 'sha256-{digest}';" in page
    line = f'const {element.upper()}_HASH: &str = "{digest}";'
    assert is_current, f"write this in src/write/html/page.rs: {line}"
