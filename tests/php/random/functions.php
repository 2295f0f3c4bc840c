<?php

require __DIR__ . '/../each_call.inc';

foreach ([MT_RAND_MT19937, 1] as $mode) {
    mt_srand(42, $mode);
    each_call('mt_rand rand', [0, -5, PHP_INT_MIN], [0, 7, 1000, 3 << 30, 1 << 40, PHP_INT_MAX, -9]);
    each_call('shuffle array_rand', [range(1, 8), ['a' => 1]]);
    each_call('array_rand', [range(1, 8), []], [0, 2, 7]);
    each_call('str_shuffle', ['abcdefgh']);
    echo array_sum(array_map(fn () => mt_rand(), range(1, 1500))), ' ', rand(), "\n";
}
each_call('random_int', [3, 4], [3]);
echo strlen(random_bytes(5)), "\n";
