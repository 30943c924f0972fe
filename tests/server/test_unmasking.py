from random import Random

from arena.runtime import unmask


def test_a_frame_is_unmasked_rightly_wherever_its_reads_are_cut():
    rng = Random(0)
    for size in range(12):
        data, mask = bytes(1) + rng.randbytes(size), tuple(rng.randbytes(4))
        masked = bytes(byte ^ mask[place % 4] for place, byte in enumerate(data))
        for cut in range(size + 1):
            assert unmask(masked[:cut], mask) + unmask(masked[cut:], mask, offset=cut) == data
