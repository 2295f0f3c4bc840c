<?php
require __DIR__ . '/../support.inc';

function change_all(object $object): string
{
    foreach ($object as &$value) {
        $value = 9;
    }
    return json_encode($object);
}

attempt(fn() => change_all(new class { public private(set) int $a = 1; }));
attempt(fn() => change_all(new class { public $a = 1 { &get => $this->a; } }));
attempt(fn() => change_all(new class { public $a = 1 { set => $value; } }));
attempt(fn() => change_all(new class(1) { public function __construct(public readonly int $a) {} }));

foreach ((object) [5 => 'number', "\0*\0hidden" => 'mangled'] as $key => $value) {
    var_dump($key);
}

// Adding a property closes the gaps, which must not move the loop.
$record = (object) array_flip(range('a', 'h'));
unset($record->a, $record->b, $record->c, $record->d);
foreach ($record as $key => $value) {
    echo $key;
    $record->i = 8;
}
echo "\n";
