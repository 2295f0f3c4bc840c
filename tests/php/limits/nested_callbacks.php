<?php
function mapped(int $n): int { return $n === 0 ? 0 : 1 + array_map('mapped', [$n - 1])[0]; }
function replaced(int $n): string { return $n === 0 ? '0' : preg_replace_callback('/x/', fn () => replaced($n - 1) + 1, 'x'); }
function sorted(int $n): int {
    $pair = [2, 1];
    $depth = 0;
    $n > 0 && usort($pair, function () use ($n, &$depth) { $depth = 1 + sorted($n - 1); return 0; });
    return $depth;
}
echo mapped(2000), ' ', replaced(2000), ' ', sorted(2000), "\n";
echo new Fiber(fn () => Fiber::suspend(mapped(2000)))->start(), "\n";
