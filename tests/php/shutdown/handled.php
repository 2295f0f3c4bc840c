<?php

class Failing
{
    public function __destruct()
    {
        throw new Exception('destructor');
    }
}

set_exception_handler(fn($exception) => print "handled {$exception->getMessage()}\n");
register_shutdown_function(fn() => throw new Exception('shutdown function'));
register_shutdown_function(fn() => print "the next one runs\n");
$first = new Failing;
$second = new Failing;
