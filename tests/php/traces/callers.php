<?php

function callers(): void
{
    echo implode(' < ', array_column(debug_backtrace(), 'function')), "\n";
}

call_user_func('callers');
call_user_func(...['callers']);
array_map('callers', [1]);

try {
    count(1);
} catch (TypeError $error) {
    var_dump($error->getTrace());
}

$fiber = new Fiber(function () {
    Fiber::suspend();
    var_dump(debug_backtrace()[1]['args']);
});
$fiber->start();
$fiber->resume('sent');

declare(ticks=1) {
    register_tick_function(fn() => print debug_backtrace()[0]['line'] . "\n");
    if ($fiber) {
        unset($a, $b);
    }
}
