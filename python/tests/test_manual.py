import re
from pathlib import Path

import pytest
from support import ROOT


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run_and_give_what_they_say(page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    code = "".join(re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE))
    if not code:
        pytest.skip("the page has no Python")
    (tmp_path / "tools").symlink_to(ROOT / "tools")
    monkeypatch.chdir(tmp_path)
    exec(re.sub(r"^( *)(\S.*)  # ([(\d].*)$", r"\1assert (\2) == \3", code, flags=re.MULTILINE), {})
