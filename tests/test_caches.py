from langfilter.caches import LruCache


def test_heavy_values_push_out_several_light_ones():
    cache = LruCache(6, weigh=len)
    cache[1], cache[2], cache[3] = "aa", "bb", "cc"
    assert cache.next_to_go() == "aa"
    cache[4] = "ddd"
    assert [key in cache for key in (1, 2, 3, 4)] == [False, False, True, True]


def test_a_value_that_is_replaced_or_taken_frees_its_room():
    cache = LruCache(2)
    cache["a"], cache["b"] = 1, 2
    cache["b"] = 3
    assert (cache.pop("a"), cache.pop("a"), cache.next_to_go()) == (1, None, None)
    assert cache.get("b") == 3
