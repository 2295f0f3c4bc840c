<?php
require __DIR__ . '/../support.inc';

class Person {
    public string $name = 'ada';
    public int $age = 1 { set(int|string $age) => (int) $age; }
    public string $initial { get => $this->name[0]; }
    public $sink { set { echo __PROPERTY__, " got $value\n"; } }
}
class Loud extends Person {
    public string $name { get => strtoupper(parent::$name::get()); }
    public int $age { set(int|string $age) { parent::$age::set($age . '0'); } }
}
$person = new Loud;
attempt(fn() => $person->initial);
$person->name = 'grace';
$person->age = '4';
$person->age++;
$person->sink = 3;
var_dump($person, get_object_vars($person), (array) $person, isset($person->initial), serialize($person));
var_export($person);
foreach ($person as $key => $value) echo "\n$key=$value";
echo "\n";
attempt(fn() => $person->initial = 'x');
attempt(fn() => $person->sink);
attempt(function () use ($person) { unset($person->name); });
attempt(function () use ($person) { $alias = &$person->name; });
