<?php
require __DIR__ . '/../support.inc';

report_fatal_error();
class Reader { function read(int|string $from, array $options = [], $mode = 'a very long default', &...$rest): ?static {} }
if (true) { class Narrow extends Reader { function read(int $from): self {} } }
