<?php
require __DIR__ . '/../support.inc';

class Money
{
    public string $currency = 'EUR' { set => strtoupper($value); }

    public function __construct(public readonly int $amount) {}

    public function __clone()
    {
        attempt(fn() => $this->amount = 'many');
        attempt(fn() => $this->amount = 0);
        attempt(fn() => $this->amount = 1);
    }

    public function with(array $changes): static
    {
        return clone($this, $changes);
    }
}

$money = new Money(5);
attempt(fn() => json_encode($money->with(['amount' => '6', 'currency' => 'usd'])));
attempt(fn() => clone($money, ['amount' => 6]));
attempt(fn() => clone(1, []));
$shared = 1;
attempt(fn() => clone(new stdClass, ['a' => &$shared]));
