<?php

class Lock
{
    public function __destruct()
    {
        echo "released\n";
    }
}

function waiting()
{
    try {
        yield;
    } finally {
        echo "finally\n";
    }
}

ini_set('display_errors', '0');
register_shutdown_function(fn() => print "shutdown\n");
$lock = new Lock;
$generator = waiting();
$generator->current();
throw new Exception;
