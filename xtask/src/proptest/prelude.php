<?php
// What every generated program may use.
gc_disable();
set_error_handler(function (int $level, string $message) { echo "[$level] $message\n"; });

#[AllowDynamicProperties]
class Box
{
    public $any = 1;
    public $list = [3];
    private int $total = 2;
    public static $shared;

    public function swap($value) { $old = $this->any; $this->any = $value; return $old; }
    public function add($value) { return $this->total = $this->total + $value; }
    public function __toString() { return 'box'; }
}

function same($value) { return $value; }
function number(int|float $value): int|float { return $value; }
function whole(int $value): string { return $value; }
function store(&$variable, $value) { $variable = $value; return 1; }
function &alias(&$variable) { return $variable; }
function each_of(...$values) { yield from $values; }

/** Keeps a write to a string offset from exhausting memory. */
function small($key) { return is_scalar($key) && !(abs((float) $key) < 20) ? 7 : $key; }

function run(int $number)
{
    echo "\n=== program $number\n";
    // The second round meets warm caches.
    for ($round = 0; $round < 2; $round++) {
        Box::$shared = null;
        "program$number"();
    }
}
