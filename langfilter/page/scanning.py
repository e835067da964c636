"""Skipping to the parts of a body that a pattern could match."""

_MARGIN = 32
_STRIDE = 2048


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
