<?php

require __DIR__ . '/../each_call.inc';

$haystacks = ['', 'abcABCabc', "a\0b", str_repeat('ab', 20) . 'c'];
each_call('strpos stripos strrpos strripos', $haystacks, ['', 'a', 'bC', 'abc'], [0, 2, 9, 10, -1, -3, -10, PHP_INT_MIN]);
each_call('strstr stristr strrchr', $haystacks, ['', 'b', 'Ca', "\0"], [false, true]);
each_call('str_contains str_starts_with str_ends_with strpbrk', $haystacks, ['', 'a', 'abc', 'xyzB']);
each_call('substr_count strspn strcspn', $haystacks, ['', 'a', 'ab', "cxy\0"], [0, 3, -2, 50], [null, 0, 2, -1, 50]);
each_call('substr_compare', ['', 'abcde'], ['', 'bC', 'bz'], [0, 1, -2, -9, 6], [null, 0, 2, -1], [false, true]);
