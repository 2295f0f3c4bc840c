<?php

function numbers()
{
    yield 1;
    yield 2;
    return 'done';
}

function relay(Generator $source)
{
    echo yield from $source, "\n";
}

$source = numbers();
[$first, $second] = [relay($source), relay($source)];
var_dump($first->current(), $second->current());
$first->next();
$first->next();
var_dump($first->valid(), $second->valid(), $second->current());
$second->next();
var_dump($second);

// What was yielded belongs to the consumer alone, also when the generator is dropped while it waits.
$rows = (function () { yield range(1, 3); })();
$row = $rows->current();
unset($rows);
$other = range(4, 6);
echo implode($row), "\n";
