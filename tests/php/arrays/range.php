<?php

require __DIR__ . '/../each_call.inc';

each_call('range', [1, 2.5, 'a', '3', '', 'ab', '1.5'], [1, 4, 'c', '5', -1.0, INF], [1, -1, 2.0, 1.5, 0]);
each_call('range', [0, 0.0], [PHP_INT_MAX]);
