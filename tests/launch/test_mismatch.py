import runpy

import numpy as np
import pytest

from cannbot.launch.mismatch import mismatch_fault


@pytest.fixture
def message(tmp_path):
    def of_failing(statement, **names):
        path = tmp_path / "check.py"
        path.write_text(statement)
        with pytest.raises(AssertionError) as caught:
            runpy.run_path(str(path), {"np": np, **names}, "__main__")
        fault = mismatch_fault(caught.value)
        assert (fault.code, fault.site.file) == ("mismatch", str(path))
        return fault.message

    return of_failing


def wrong_at(index, value=3.0):
    y = np.ones((40, 100), np.float32)
    y[index] = value
    return {"y": y, "ref": np.ones_like(y)}


@pytest.mark.parametrize(
    ("statement", "how"),
    [
        ("np.testing.assert_allclose(y, ref, 1e-3, 0.5)", "are off by more than rtol=0.001, atol=0.5"),
        ("np.testing.assert_array_equal(y, 1)", "differ"),
        ("np.testing.assert_array_almost_equal(y, ref, 2)", "are off by more than rtol=0, atol=0.015"),
        ("assert np.allclose(y, ref)", "are off by more than rtol=1e-05, atol=1e-08"),
        (
            "t = 0.25\nassert np.allclose(\n y, ref, t, atol=2 * t\n)",
            "are off by more than rtol=0.25, atol=0.5",
        ),
        ("half = ref / 2\nassert np.array_equal(y.astype(float), 2 * half)", "differ"),
        ("assert (y == ref).all()", "differ"),
        ("assert np.all(y == ref)", "differ"),
    ],
)
def test_each_form_is_described_at_its_own_tolerance(message, statement, how):
    assert message(statement, **wrong_at(np.s_[5, 7])) == (
        f"1 of 4000 values {how}; the first is at [5, 7]: 3 for 1; the largest error is 2. "
        "They lie in rows 5, and in columns 7"
    )


@pytest.mark.parametrize(
    ("index", "words"),
    [
        (np.s_[32:], "rows 32 to 39 (the tail after whole tiles of 32), and in all columns"),
        (np.s_[:, 3::16], "all rows, and in columns 3 of every tile of 16"),
    ],
)
def test_patterns(message, index, words):
    assert message("assert np.allclose(y, ref)", **wrong_at(index)).endswith(words)


def test_nan_on_both_sides_is_wrong_for_allclose(message):
    assert "100 involve NaN" in message("assert np.allclose(y, y)", **wrong_at(0, np.nan))


def test_the_files_own_words_are_kept(message):
    assert message("assert np.allclose(y, ref), 'case 3'", **wrong_at(0)).startswith("case 3: 100 of 4000")


@pytest.mark.parametrize(
    "statement",
    [
        "assert y.shape == ref.T.shape",
        "np.testing.assert_allclose(y, ref.T)",
        "np.testing.assert_equal('a', 'b')",
        "queue = [ref + 1, ref]\nassert np.allclose(y, queue.pop())",
    ],
)
def test_other_assertions_are_not_guessed_at(message, statement):
    assert message(statement, **wrong_at(0)).startswith("the file's own assertion failed")


@pytest.mark.parametrize(
    ("statement", "tolerance"),
    [
        ("torch.testing.assert_close(y, ref)", "rtol=1.3e-06, atol=1e-05"),
        ("torch.testing.assert_close(y.bfloat16(), ref.bfloat16())", "rtol=0.016, atol=1e-05"),
        ("torch.testing.assert_close(y, ref, rtol=0.1, atol=0.2)", "rtol=0.1, atol=0.2"),
        ("assert torch.allclose(y.half(), ref.half(), atol=1e-2)", "rtol=1e-05, atol=0.01"),
    ],
)
def test_torch(message, statement, tolerance):
    torch = pytest.importorskip("torch")
    tensors = {name: torch.from_numpy(array) for name, array in wrong_at(0).items()}
    assert f"100 of 4000 values are off by more than {tolerance};" in message(
        statement, torch=torch, **tensors
    )
