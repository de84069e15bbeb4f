"""Where undefined bytes come from.

Beside each byte of memory lies a tag: 0 if the byte is defined, or else the number of an origin.
A result takes the greatest tag of the elements it was computed from.
"""

from functools import reduce
from typing import NamedTuple, NoReturn

import numpy as np

from cannbot.device.dtypes import BITS, Array
from cannbot.diagnostics import Fault, Related, Site

_OTHER = 1
#: A byte of comparison flags of which only some bits are undefined; `LocalMemory.loose_bits` says which.
SOME_BITS = 255
COMPARISON = 254


class Origin(NamedTuple):
    text: str
    site: Site | None = None
    help: str = "fill the buffer before it is used, or keep its unwritten part out of the result"
    code: str = "uninitialized"

    def fault(self, what: str, site: Site | None = None, context: str = "") -> Fault:
        related = [Related.at(self.site, self.text)] if self.site else []
        message = f"{what}; it comes from {self.text}"
        return Fault(self.code, message, self.help, site=site, related=related, context=context)


class Origins:
    def __init__(self) -> None:
        self._tags = {Origin("memory that was never written"): _OTHER}

    def tag(self, origin: Origin) -> int:
        if len(self._tags) + 1 >= COMPARISON:
            return self._tags.get(origin, _OTHER)
        return self._tags.setdefault(origin, len(self._tags) + 1)

    def __getitem__(self, tag: int) -> Origin:
        if tag >= COMPARISON:
            return Origin("a comparison of undefined data")
        return list(self._tags)[tag - 1]


class Undefined:
    """A scalar read from undefined bytes. It may be computed with and stored, but not acted on."""

    def __init__(self, tag: int, origin: Origin) -> None:
        self.tag = tag
        self.origin = origin

    def __bool__(self) -> NoReturn:
        raise self.origin.fault("an undefined value decides a branch")

    def __index__(self) -> NoReturn:
        raise self.origin.fault("an undefined value is used as an address, a size or a loop bound")

    def __hash__(self) -> NoReturn:
        self.__index__()

    def __repr__(self) -> str:
        return "<undefined>"


def element_tags(packed: Array) -> Array:
    """One tag for each element, from tags viewed as unsigned integers of the elements' width."""
    by_byte = packed[..., None].view(np.uint8)
    greatest = reduce(np.maximum, (by_byte[..., byte] for byte in range(packed.itemsize)))
    tags: Array = np.minimum(greatest, COMPARISON)
    return tags


def packed_tags(tags: Array, size: int) -> Array:
    """The reverse of `element_tags`: each tag repeated in every byte of its element."""
    packed: Array = tags.astype(BITS[size]) * BITS[size].type(int("01" * size, 16))
    return packed
