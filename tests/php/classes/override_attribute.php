<?php
require __DIR__ . '/../support.inc';

report_fatal_error();
class Animal { public $name; function speak() {} }
if (true) { class Dog extends Animal { #[Override] public $name; #[Override] function speak() {} } }
echo "matched\n";
if (true) { class Cat extends Animal { #[Override] function purr() {} } }
