import gc
import weakref

from arena.collector import BLOCKS_PER_PLAYER, LOOKS_REMEMBERED, Collector
from tests.support.studies import ELIZA


class Heap:
    def __init__(self, live):
        self.live, self.garbage, self.collections = live, 0, 0
        self.collector = Collector(lambda: self.live + self.garbage, self._collect)

    def _collect(self):
        self.garbage = 0
        self.collections += 1

    def becomes(self, live, garbage, players=0):
        self.live, self.garbage = live, garbage
        self.collector.look(players)
        return self.collections


def test_it_collects_once_memory_has_grown_by_half():
    heap = Heap(1000)
    assert [heap.becomes(1000, garbage) for garbage in (0, 500, 501, 500)] == [0, 0, 1, 1]


def test_what_is_alive_is_not_searched_again_and_again():
    heap = Heap(1000)
    assert [heap.becomes(live, 0) for live in (2000, 2000, 2400)] == [1, 1, 1]


def test_a_crowd_that_arrives_stops_no_game_but_garbage_beyond_its_share_is_collected():
    heap, crowd = Heap(1000), 10 * BLOCKS_PER_PLAYER
    assert [heap.becomes(1000 + crowd, garbage, players=10) for garbage in (0, 501)] == [0, 1]


def test_what_a_crowd_leaves_behind_is_collected_only_if_it_stays():
    heap, crowd = Heap(1000), 10 * BLOCKS_PER_PLAYER
    heap.becomes(1000 + crowd, 0, players=10)
    assert [heap.becomes(1000, crowd) for _ in range(LOOKS_REMEMBERED)][-2:] == [0, 1]


def test_after_a_crowd_has_gone_garbage_may_not_fill_its_place():
    heap = Heap(4000)
    assert [heap.becomes(1000, garbage) for garbage in (0, 600)] == [0, 1]


def test_a_finished_game_goes_without_waiting_for_a_collection(world):
    room, (judge,) = world.playing(1, ELIZA, reveal="verdict")
    (table,) = map(weakref.ref, room.games.values())
    gc.disable()
    try:
        judge.say("hello")
        world.wait(60)
        judge.judge().ready()
        assert table() is None
    finally:
        gc.enable()
