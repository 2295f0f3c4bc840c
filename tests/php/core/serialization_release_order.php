<?php
class Part
{
    public function __construct(public int $number) {}
    public function __destruct() { echo $this->number; }
}
class Whole
{
    public function __serialize(): array { return array_map(fn($number) => new Part($number), range(1, 9)); }
}
echo "\n", strlen(serialize(new Whole)), "\n";
