<?php
require __DIR__ . '/../support.inc';

$fiber = new Fiber(function ($start) {
    $doubled = array_map(fn($number) => Fiber::suspend($number) * 2, [$start, $start + 1]);
    try { Fiber::suspend($doubled); } catch (Exception $e) { echo $e->getMessage(), "\n"; }
    return 'finished';
});
var_dump($fiber->start(1), $fiber->resume(10), $fiber->resume(20), $fiber->throw(new Exception('inside')), $fiber->getReturn());
attempt(fn() => $fiber->resume());
attempt(fn() => Fiber::suspend());
$abandoned = new Fiber(function () { try { Fiber::suspend(); } finally { echo "cleaned up\n"; } });
$abandoned->start();
unset($abandoned);
echo "end\n";
