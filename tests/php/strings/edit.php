<?php

require __DIR__ . '/../each_call.inc';

each_call('substr', ['', 'abcde'], [0, 2, 5, 6, -2, -9, PHP_INT_MIN], [null, 0, 2, -1, -9, PHP_INT_MAX, PHP_INT_MIN]);
each_call('trim ltrim rtrim ucwords addcslashes', ['', " \tab c-d\n", 'a..z'], ['', ' ', "a..c \t", '..a', 'z..a', 'a..', 'a..b..c']);
each_call('str_replace str_ireplace', ['', 'a', ['a', 'B', '']], ['', 'xa', ['b']], ['', 'abAB a', ['k' => 'ab', 3 => 12]]);
each_call('substr_replace', ['abcde', ['abc', 'k' => 'def']], ['X', ['Y']], [1, -1, 9, [2]], [null, 1, -1, [1]]);
each_call('strtr', ['', 'hi all, 12'], [[], ['' => 'x'], ['hi' => 'ho', 'h' => 'x', 12 => 3], 'a', array_flip(range('a', 'm')) + ['all' => '!', 1 => 'one']]);
each_call('strtr', ['hi all'], ['', 'a', 'ali'], ['', 'x', 'xy']);
each_call('strtolower strtoupper ucfirst lcfirst strrev str_rot13 nl2br ord', ['', 'a', "Ab\r\n\n\r\rz\xe9"]);
each_call('str_increment str_decrement', ['', 'a', 'Az', 'zz', 'Aa', '10', '0', 'a0', '1', 'a-']);
each_call('chr', [65, 256, -1]);
each_call('count_chars', ['abca'], [1, 3, 5]);
