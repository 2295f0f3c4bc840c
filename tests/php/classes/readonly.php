<?php
require __DIR__ . '/../support.inc';

final class Point {
    function __construct(public readonly int $x, public readonly array $tags = []) {}
    function __clone() { $this->x = $this->x + 1; attempt(fn() => $this->x = 9); }
    function with(array $changes) { return clone($this, $changes); }
}
$point = new Point(1);
var_dump(clone $point, $point->with(['tags' => ['a']]));
attempt(fn() => $point->x = 2);
attempt(fn() => $point->tags[] = 2);
attempt(function () use ($point) { $alias = &$point->x; });
attempt(function () use ($point) { unset($point->x); });
attempt(fn() => clone($point, ['x' => 5]));
attempt(function () { $fixed = new readonly class {}; $fixed->extra = 1; });
