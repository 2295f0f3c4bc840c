<?php
require __DIR__ . '/../support.inc';

class Account {
    public private(set) int $balance = 0;
    public protected(set) array $log = [];
    public private(set) static int $count = 0;
    function deposit($sum) { $this->balance += $sum; self::$count++; }
}
class Savings extends Account { function note() { $this->log[] = 'note'; $this->balance = 1; } }
$account = new Savings;
$account->deposit(5);
attempt(fn() => $account->note());
attempt(fn() => $account->balance++);
attempt(fn() => $account->log[] = 1);
attempt(fn() => Account::$count = 3);
attempt(function () { $alias = &Account::$count; });
attempt(function () use ($account) { unset($account->log); });
attempt(function () use ($account) { foreach ($account as &$value); });
var_dump($account, Account::$count);
