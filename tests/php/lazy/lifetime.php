<?php

class Connection
{
    public $name = 'main';

    public function __destruct()
    {
        echo "closed\n";
    }
}

$class = new ReflectionClass(Connection::class);
echo "unused\n";
$class->newLazyGhost(fn() => null);
echo "ghost\n";
$class->newLazyGhost(fn() => null)->name;
echo "proxy\n";
$class->newLazyProxy(fn() => new Connection)->name;
echo "reset\n";
$connection = new Connection;
$class->resetAsLazyGhost($connection, fn() => null);
echo "cycle through the initialiser\n";
$holder = new stdClass;
$holder->lazy = $class->newLazyGhost(function () use ($holder) {});
$watch = WeakReference::create($holder);
unset($holder);
gc_collect_cycles();
var_dump($watch->get());
