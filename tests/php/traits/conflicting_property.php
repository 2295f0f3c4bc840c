<?php
require __DIR__ . '/../support.inc';

report_fatal_error();
trait Sized { public $size = self::SIZE; }
class Same { const SIZE = 2; use Sized; public $size = 2; }
echo "compatible\n";
class Different { const SIZE = 3; use Sized; public $size = 2; }
