<?php

class DatePeriod implements IteratorAggregate
{
    public const int EXCLUDE_START_DATE = 1;
    public const int INCLUDE_END_DATE = 2;
    /** @virtual */
    public ?DateTimeInterface $start;
    /** @virtual */
    public ?DateTimeInterface $current;
    /** @virtual */
    public ?DateTimeInterface $end;
    /** @virtual */
    public ?DateInterval $interval;
    /** @virtual */
    public int $recurrences;
    /** @virtual */
    public bool $include_start_date;
    /** @virtual */
    public bool $include_end_date;
    public static function createFromISO8601String(string $specification, int $options = 0): static {}
    public function __construct($start, $interval = UNKNOWN, $end = UNKNOWN, $options = UNKNOWN) {}
    /** @tentative-return-type */
    public function getStartDate(): DateTimeInterface {}
    /** @tentative-return-type */
    public function getEndDate(): ?DateTimeInterface {}
    /** @tentative-return-type */
    public function getDateInterval(): DateInterval {}
    /** @tentative-return-type */
    public function getRecurrences(): ?int {}
    public function __serialize(): array {}
    public function __unserialize(array $data): void {}
    /** @tentative-return-type */
    #[\Deprecated(since: '8.5', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')]
    public function __wakeup(): void {}
    /** @tentative-return-type */
    public static function __set_state(array $array): DatePeriod {}
    public function getIterator(): Iterator {}
}

