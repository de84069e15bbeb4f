import pytest

from cannbot.diagnostics import UsageError
from cannbot.text_files import MOST_BYTES, read_text

TEXT = "# 矩阵乘法\nx = 1\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"]
)
def test_saved_forms_read_alike(tmp_path, encoding, newline):
    (tmp_path / "k.py").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_text(tmp_path / "k.py") == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"), [("# café €\n", "cp1252"), ("# coding: sjis\n# 行列\n", "sjis")]
)
def test_legacy_and_declared_encodings(tmp_path, text, encoding):
    (tmp_path / "k.py").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "k.py") == text


@pytest.mark.parametrize(
    ("name", "words"), [("data.npy", "not a text file"), ("big.py", "limit of 8 MiB"), (".", "is a folder")]
)
def test_what_is_not_source_is_refused(tmp_path, name, words):
    (tmp_path / "data.npy").write_bytes(b"\x93NUMPY\x01\x00v\x00")
    (tmp_path / "big.py").write_bytes(b"#" * (MOST_BYTES + 1))
    with pytest.raises(UsageError, match=words):
        read_text(tmp_path / name)


@pytest.mark.parametrize("typed", ["softmx.py", "softmax"])
def test_a_missing_file_suggests_its_neighbour(tmp_path, typed):
    (tmp_path / "softmax.py").touch()
    with pytest.raises(UsageError, match="there is no file") as caught:
        read_text(tmp_path / typed)
    assert caught.value.help == "did you mean `softmax.py`?"
