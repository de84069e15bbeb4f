import re

from support import ROOT, cannbot_json


def test_the_readme_kernel_passes_and_races_without_auto_sync(tmp_path):
    source = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
    for text, codes in ((source, set()), (source.replace("with auto_sync():", "if True:"), {"race"})):
        (tmp_path / "k.py").write_text(text, "utf-8")
        assert {
            each["code"] for each in cannbot_json("simulate", tmp_path / "k.py")[1]["diagnostics"]
        } == codes
