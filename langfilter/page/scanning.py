"""Skipping to the parts of a body that a pattern could match."""

from itertools import filterfalse

_MARGIN = 32
_STRIDE = 2048
_PIECE = 1024


def around(data: bytes, byte: int) -> bytes:
    """Return the stretches of data that hold a byte, with a little on each side.

    One byte is found twenty times faster than a pattern reads.

    >>> len(around(b"." * 9000 + b"&amp;" + b"." * 9000, ord("&")))
    64
    """
    stretches = []
    start = at = data.find(byte)
    while at >= 0:
        last = data.rfind(byte, at, at + _STRIDE)
        at = data.find(byte, last + 1)
        if not 0 <= at < last + 2 * _MARGIN:
            stretches.append(data[max(0, start - _MARGIN) : last + _MARGIN])
            start = at
    return b" ".join(stretches)


def outside_ascii(data: bytes) -> bytes:
    """Return the data without most of its long stretches of ASCII.

    >>> len(outside_ascii(b"." * 9000 + "é".encode() + b"." * 9000))
    1024
    """
    pieces = [data[at : at + _PIECE] for at in range(0, len(data), _PIECE)]
    return b"".join(filterfalse(bytes.isascii, pieces))
