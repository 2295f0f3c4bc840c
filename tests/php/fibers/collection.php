<?php

class Cycle
{
    public $self;

    public function __construct()
    {
        $this->self = $this;
    }

    public function __destruct()
    {
        echo "closing\n";
        $GLOBALS['waiting'][] = Fiber::getCurrent();
        Fiber::suspend();
        echo "closed\n";
    }
}

$fiber = new Fiber(function () {
    new Cycle;
    new Cycle;
    gc_collect_cycles();
    echo "collected\n";
});
$fiber->start();
var_dump($fiber->isTerminated());
foreach ($waiting as $destructor) {
    $destructor->resume();
}
