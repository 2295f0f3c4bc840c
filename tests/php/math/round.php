<?php

require __DIR__ . '/../each_call.inc';

$numbers = [0, -0.0, 2.5, -3.5, 0.285, 1.955, 1234567.891, -0.01, 1250, PHP_INT_MAX, 1e25, 4503599627370495.5, 1e-25, INF];
each_call('round', $numbers, [0, 2, -2, 25, -25, 400], [...RoundingMode::cases(), PHP_ROUND_HALF_ODD, 0]);
each_call('number_format', $numbers, [0, 2, -2, 20, -19]);
each_call('number_format', [-1234.567], [1], [null, '', '::'], [null, '', '__']);
each_call('ceil floor abs', [...$numbers, PHP_INT_MIN]);
each_call('intdiv fmod fdiv pow log', [7, -7, PHP_INT_MIN], [2, -1, 0, 1, 10]);
each_call('bindec octdec hexdec', ['', '0b11', '0o17', ' 0xfF ', 'z1', str_repeat('1', 70)]);
each_call('decbin decoct dechex', [0, 255, -1]);
each_call('base_convert', ['zz', str_repeat('f', 20)], [1, 16, 36], [2, 36, 37]);
