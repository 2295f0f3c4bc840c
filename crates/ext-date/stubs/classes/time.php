<?php

interface DateTimeInterface
{
    public const string ATOM = 'Y-m-d\\TH:i:sP';
    public const string COOKIE = 'l, d-M-Y H:i:s T';
    public const string ISO8601 = 'Y-m-d\\TH:i:sO';
    public const string ISO8601_EXPANDED = 'X-m-d\\TH:i:sP';
    public const string RFC822 = 'D, d M y H:i:s O';
    public const string RFC850 = 'l, d-M-y H:i:s T';
    public const string RFC1036 = 'D, d M y H:i:s O';
    public const string RFC1123 = 'D, d M Y H:i:s O';
    #[\Deprecated(since: '8.5', message: 'as this format ignores the associated timezone and always uses GMT')]
    public const string RFC7231 = 'D, d M Y H:i:s \\G\\M\\T';
    public const string RFC2822 = 'D, d M Y H:i:s O';
    public const string RFC3339 = 'Y-m-d\\TH:i:sP';
    public const string RFC3339_EXTENDED = 'Y-m-d\\TH:i:s.vP';
    public const string RSS = 'D, d M Y H:i:s O';
    public const string W3C = 'Y-m-d\\TH:i:sP';
    /** @tentative-return-type */
    public function format(string $format): string;
    /** @tentative-return-type */
    public function getTimezone(): DateTimeZone|false;
    /** @tentative-return-type */
    public function getOffset(): int;
    /** @tentative-return-type */
    public function getTimestamp(): int;
    public function getMicrosecond(): int;
    /** @tentative-return-type */
    public function diff(DateTimeInterface $targetObject, bool $absolute = false): DateInterval;
    /** @tentative-return-type */
    #[\Deprecated(since: '8.5', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')]
    public function __wakeup(): void;
    public function __serialize(): array;
    public function __unserialize(array $data): void;
}

class DateTime implements DateTimeInterface
{
    public function __construct(string $datetime = "now", ?DateTimeZone $timezone = null) {}
    public function __serialize(): array {}
    public function __unserialize(array $data): void {}
    /** @tentative-return-type */
    #[\Deprecated(since: '8.5', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')]
    public function __wakeup(): void {}
    /** @tentative-return-type */
    public static function __set_state(array $array): DateTime {}
    /** @tentative-return-type */
    public static function createFromImmutable(DateTimeImmutable $object): static {}
    public static function createFromInterface(DateTimeInterface $object): DateTime {}
    /** @tentative-return-type */
    public static function createFromFormat(string $format, string $datetime, ?DateTimeZone $timezone = null): DateTime|false {}
    /** @tentative-return-type */
    public static function createFromTimestamp(int|float $timestamp): static {}
    /** @tentative-return-type */
    public static function getLastErrors(): array|false {}
    /** @tentative-return-type */
    public function format(string $format): string {}
    /** @tentative-return-type */
    public function modify(string $modifier): DateTime {}
    /** @tentative-return-type */
    public function add(DateInterval $interval): DateTime {}
    /** @tentative-return-type */
    public function sub(DateInterval $interval): DateTime {}
    /** @tentative-return-type */
    public function getTimezone(): DateTimeZone|false {}
    /** @tentative-return-type */
    public function setTimezone(DateTimeZone $timezone): DateTime {}
    /** @tentative-return-type */
    public function getOffset(): int {}
    public function getMicrosecond(): int {}
    /** @tentative-return-type */
    public function setTime(int $hour, int $minute, int $second = 0, int $microsecond = 0): DateTime {}
    /** @tentative-return-type */
    public function setDate(int $year, int $month, int $day): DateTime {}
    /** @tentative-return-type */
    public function setISODate(int $year, int $week, int $dayOfWeek = 1): DateTime {}
    /** @tentative-return-type */
    public function setTimestamp(int $timestamp): DateTime {}
    public function setMicrosecond(int $microsecond): static {}
    /** @tentative-return-type */
    public function getTimestamp(): int {}
    /** @tentative-return-type */
    public function diff(DateTimeInterface $targetObject, bool $absolute = false): DateInterval {}
}

class DateTimeImmutable implements DateTimeInterface
{
    public function __construct(string $datetime = "now", ?DateTimeZone $timezone = null) {}
    public function __serialize(): array {}
    public function __unserialize(array $data): void {}
    /** @tentative-return-type */
    #[\Deprecated(since: '8.5', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')]
    public function __wakeup(): void {}
    /** @tentative-return-type */
    public static function __set_state(array $array): DateTimeImmutable {}
    /** @tentative-return-type */
    public static function createFromFormat(string $format, string $datetime, ?DateTimeZone $timezone = null): DateTimeImmutable|false {}
    /** @tentative-return-type */
    public static function createFromTimestamp(int|float $timestamp): static {}
    /** @tentative-return-type */
    public static function getLastErrors(): array|false {}
    /** @tentative-return-type */
    public function format(string $format): string {}
    /** @tentative-return-type */
    public function getTimezone(): DateTimeZone|false {}
    /** @tentative-return-type */
    public function getOffset(): int {}
    /** @tentative-return-type */
    public function getTimestamp(): int {}
    public function getMicrosecond(): int {}
    /** @tentative-return-type */
    public function diff(DateTimeInterface $targetObject, bool $absolute = false): DateInterval {}
    /** @tentative-return-type */
    #[\NoDiscard(message: 'as DateTimeImmutable::modify() does not modify the object itself')]
    public function modify(string $modifier): DateTimeImmutable {}
    /** @tentative-return-type */
    #[\NoDiscard(message: 'as DateTimeImmutable::add() does not modify the object itself')]
    public function add(DateInterval $interval): DateTimeImmutable {}
    /** @tentative-return-type */
    #[\NoDiscard(message: 'as DateTimeImmutable::sub() does not modify the object itself')]
    public function sub(DateInterval $interval): DateTimeImmutable {}
    /** @tentative-return-type */
    #[\NoDiscard(message: 'as DateTimeImmutable::setTimezone() does not modify the object itself')]
    public function setTimezone(DateTimeZone $timezone): DateTimeImmutable {}
    /** @tentative-return-type */
    #[\NoDiscard(message: 'as DateTimeImmutable::setTime() does not modify the object itself')]
    public function setTime(int $hour, int $minute, int $second = 0, int $microsecond = 0): DateTimeImmutable {}
    /** @tentative-return-type */
    #[\NoDiscard(message: 'as DateTimeImmutable::setDate() does not modify the object itself')]
    public function setDate(int $year, int $month, int $day): DateTimeImmutable {}
    /** @tentative-return-type */
    #[\NoDiscard(message: 'as DateTimeImmutable::setISODate() does not modify the object itself')]
    public function setISODate(int $year, int $week, int $dayOfWeek = 1): DateTimeImmutable {}
    /** @tentative-return-type */
    #[\NoDiscard(message: 'as DateTimeImmutable::setTimestamp() does not modify the object itself')]
    public function setTimestamp(int $timestamp): DateTimeImmutable {}
    #[\NoDiscard(message: 'as DateTimeImmutable::setMicrosecond() does not modify the object itself')]
    public function setMicrosecond(int $microsecond): static {}
    /** @tentative-return-type */
    public static function createFromMutable(DateTime $object): static {}
    public static function createFromInterface(DateTimeInterface $object): DateTimeImmutable {}
}

function date_create(string $datetime = "now", ?DateTimeZone $timezone = null): DateTime|false {}
function date_create_immutable(string $datetime = "now", ?DateTimeZone $timezone = null): DateTimeImmutable|false {}
function date_create_from_format(string $format, string $datetime, ?DateTimeZone $timezone = null): DateTime|false {}
function date_create_immutable_from_format(string $format, string $datetime, ?DateTimeZone $timezone = null): DateTimeImmutable|false {}
/** @alias getLastErrors */
function date_get_last_errors(): array|false {}
/** @alias format */
function date_format(DateTimeInterface $object, string $format): string {}
function date_modify(DateTime $object, string $modifier): DateTime|false {}
/** @alias add */
function date_add(DateTime $object, DateInterval $interval): DateTime {}
/** @alias sub */
function date_sub(DateTime $object, DateInterval $interval): DateTime {}
/** @alias getTimezone */
function date_timezone_get(DateTimeInterface $object): DateTimeZone|false {}
/** @alias setTimezone */
function date_timezone_set(DateTime $object, DateTimeZone $timezone): DateTime {}
/** @alias getOffset */
function date_offset_get(DateTimeInterface $object): int {}
/** @alias diff */
function date_diff(DateTimeInterface $baseObject, DateTimeInterface $targetObject, bool $absolute = false): DateInterval {}
/** @alias setTime */
function date_time_set(DateTime $object, int $hour, int $minute, int $second = 0, int $microsecond = 0): DateTime {}
/** @alias setDate */
function date_date_set(DateTime $object, int $year, int $month, int $day): DateTime {}
/** @alias setISODate */
function date_isodate_set(DateTime $object, int $year, int $week, int $dayOfWeek = 1): DateTime {}
/** @alias setTimestamp */
function date_timestamp_set(DateTime $object, int $timestamp): DateTime {}
/** @alias getTimestamp */
function date_timestamp_get(DateTimeInterface $object): int {}
