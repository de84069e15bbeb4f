"""Near-miss suggestions for names."""

from collections.abc import Iterable

from cannbot.diagnostics import UsageError

_LEAST_SIMILARITY = 60


def nearest(name: str, choices: Iterable[str]) -> str | None:
    from rapidfuzz import fuzz, process

    match = process.extractOne(
        name, list(choices), scorer=fuzz.ratio, processor=str.lower, score_cutoff=_LEAST_SIMILARITY
    )
    return match[0] if match else None


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    match = nearest(name, choices)
    return f"did you mean `{match}`?" if match else ""


def choose(kind: str, name: str, choices: Iterable[str]) -> str:
    """Return the choice that `name` spells, ignoring case, or refuse with the nearest one."""
    spellings = {choice.lower(): choice for choice in choices}
    if match := spellings.get(name.strip().lower()):
        return match
    advice = f"{did_you_mean(name, spellings.values())} choose from: {', '.join(spellings.values())}"
    raise UsageError(f"unknown {kind} `{name}`", advice.strip())
