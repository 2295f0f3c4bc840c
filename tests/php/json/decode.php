<?php

require __DIR__ . '/../each_call.inc';

$documents = ['', ' TRUE ', '-0', '-', '01', '1.', '1e2', '-9223372036854775808', '12345678901234567890', '"a\u00e9\ud83d\ude00\n\/"', '"\ud83d"', '"\x"', '"open', "\"\xff\"", "\xff", "\1", '[1,]', '[1}', '[[1]]', '[[]]', '{"a":{"1":2,"":3},"a":[{}]}', '{"\u0000a":1}', '{"a" 1}', '{} x'];
each_call('json_decode', $documents, [false, true], [512, 1], [JSON_THROW_ON_ERROR, JSON_BIGINT_AS_STRING | JSON_INVALID_UTF8_SUBSTITUTE]);
each_call('json_validate', $documents);
each_call('json_decode', ['1'], [null], [0, PHP_INT_MAX]);
var_dump(json_decode('{"a":{"b":{}},"c":{"d":1}}'));
