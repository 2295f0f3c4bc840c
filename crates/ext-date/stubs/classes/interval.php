<?php

class DateInterval
{
    public function __construct(string $duration) {}
    /** @alias create_from_date_string @tentative-return-type */
    public static function createFromDateString(string $datetime): DateInterval {}
    /** @tentative-return-type */
    public function format(string $format): string {}
    public function __serialize(): array {}
    public function __unserialize(array $data): void {}
    /** @tentative-return-type */
    #[\Deprecated(since: '8.5', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')]
    public function __wakeup(): void {}
    /** @tentative-return-type */
    public static function __set_state(array $array): DateInterval {}
}

/** @alias format */
function date_interval_format(DateInterval $object, string $format): string {}
function date_interval_create_from_date_string(string $datetime): DateInterval|false {}
