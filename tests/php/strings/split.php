<?php

require __DIR__ . '/../each_call.inc';

each_call('explode', ['', ',', ',,'], ['', 'a', 'a,b,,c,'], [PHP_INT_MAX, 0, 2, -1, -9]);
each_call('implode', [',', ['x']], [null, [], ['a'], ['a', 'b'], [1, 1.5, true, null, []]]);
each_call('str_split chunk_split str_repeat', ['', 'abcde'], [-1, 0, 1, 2, 9]);
each_call('str_pad', ['ab'], [1, 7], ['', '-', 'xy'], [0, 1, 2, 3]);
each_call('wordwrap', ['', 'A very long woooooooooooord.', "ab cd\nef  gh |i \n", ' a  b'], [-1, 0, 1, 3, 8], ["\n", '|i', ''], [false, true]);
each_call('str_word_count', ['', "-Hello fri3nd, you're ok-", '-'], [0, 1, 2, 3], [null, '0..9-']);
each_call('str_getcsv', ['', 'a,b', ' "a""b" c,  d ,"e\\"f",', "\"a\nb\",c\r\n", '"open', "\"open\n", "a\n,b", '"a\\'], [',', ''], ['"'], ['\\', '', 'ab']);
for ($token = strtok('  a b;;c ', ' ;'); $token !== false; $token = strtok(' ;')) {
    echo "[$token]";
}
