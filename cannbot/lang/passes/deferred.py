"""Settles the statements that tracing left open."""

from cannbot.lang.program import Block, Deferred, blocks_of


def resolve_deferred(block: Block) -> Block:
    resolved: Block = []
    for statement in block:
        if isinstance(statement, Deferred):
            resolved += resolve_deferred(statement.body) if statement.is_needed() else []
            continue
        for inner in blocks_of(statement):
            inner[:] = resolve_deferred(inner)
        resolved.append(statement)
    return resolved
