<?php
ini_set('memory_limit', '1G');
$fibers = [];
for ($i = 0; $i < 10_000; $i++) {
    $fibers[$i] = new Fiber(fn (int $n): int => $n + Fiber::suspend());
    $fibers[$i]->start($i);
}
$sum = 0;
foreach ($fibers as $fiber) {
    $fiber->resume(1);
    $sum += $fiber->getReturn();
}
echo $sum, "\n";
