<?php

require __DIR__ . '/../each_call.inc';

$values = [0, -42, PHP_INT_MIN, 1.5, -0.0, 1234567.891, 2.5e-7, 1e25, INF, -INF, NAN, 'text', true];
foreach (['%d %u %+d %5d %-5d| %05d %-05d| %\'x6d', '%s %.2s %6s %-6s| %06s', '%b %o %x %X %08x %c', '%f %.0f %.3F %+012.2f %-9.1f| %.20f', '%e %.0e %.2E %12.1e', '%g %G %.3g %.0g %10h'] as $format) {
    each_call('vsprintf', [$format], array_map(fn ($value) => array_fill(0, 8, $value), $values));
}
each_call('sprintf', ['%', '%%', '%2$s %1$s %s', '%0$s', '%3$s', '%*d', '%.*f', '%.*g', '%z', "%'", '%5%', '%ld', '%.f', '%9999999999d', '%.9999999999d', '%s %s %s %', '%2$*1$d'], [3, -1, -2, 'a'], [2.25]);
each_call('vsprintf', ['%s %s'], [[1]]);
each_call('sscanf', ['', 'age: 25 Bob', '0x1f 017 -3.5e2x', 'abc]-d', '-'], ['%s %d %s', '%i %i %f%c', '%2$s %1$s', '%[a-c]%[]-]%n', '%*s %2d%d', '%[^ ]', '%u', '%x %o', '%y', '%[a', '%1$s %s', 'age: %d']);
