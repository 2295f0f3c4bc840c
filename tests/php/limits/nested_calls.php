<?php
function depth(int $n): int { return $n === 0 ? 0 : 1 + depth($n - 1); }
class Walker {
    public function down(int $n): int { return $n === 0 ? 0 : 1 + $this->down($n - 1); }
}
$closure = function (int $n) use (&$closure): int { return $n === 0 ? 0 : 1 + $closure($n - 1); };
echo depth(500_000), ' ', new Walker()->down(500_000), ' ', $closure(500_000), "\n";
echo new Fiber(fn () => Fiber::suspend(depth(500_000)))->start(), "\n";
