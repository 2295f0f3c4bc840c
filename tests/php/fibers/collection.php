<?php

class Cycle
{
    public $self;

    public function __construct(public string $name)
    {
        $this->self = $this;
    }

    public function __destruct()
    {
        echo "closing $this->name\n";
        $GLOBALS['waiting'][] = Fiber::getCurrent();
        Fiber::suspend();
        echo "closed $this->name\n";
    }
}

$fiber = new Fiber(function () {
    new Cycle('first');
    new Cycle('second');
    gc_collect_cycles();
    echo "collected\n";
});
$fiber->start();
var_dump($fiber->isTerminated());
foreach ($waiting as $destructor) {
    $destructor->resume();
}
