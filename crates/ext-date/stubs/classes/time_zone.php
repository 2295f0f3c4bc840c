<?php

class DateTimeZone
{
    public const int AFRICA = 1;
    public const int AMERICA = 2;
    public const int ANTARCTICA = 4;
    public const int ARCTIC = 8;
    public const int ASIA = 16;
    public const int ATLANTIC = 32;
    public const int AUSTRALIA = 64;
    public const int EUROPE = 128;
    public const int INDIAN = 256;
    public const int PACIFIC = 512;
    public const int UTC = 1024;
    public const int ALL = 2047;
    public const int ALL_WITH_BC = 4095;
    public const int PER_COUNTRY = 4096;
    public function __construct(string $timezone) {}
    /** @tentative-return-type */
    public function getName(): string {}
    /** @tentative-return-type */
    public function getOffset(DateTimeInterface $datetime): int {}
    /** @tentative-return-type */
    public function getTransitions(int $timestampBegin = PHP_INT_MIN, int $timestampEnd = 2147483647): array|false {}
    /** @tentative-return-type */
    public function getLocation(): array|false {}
    /** @alias timezone_abbreviations_list @tentative-return-type */
    public static function listAbbreviations(): array {}
    /** @tentative-return-type */
    public static function listIdentifiers(int $timezoneGroup = DateTimeZone::ALL, ?string $countryCode = null): array {}
    public function __serialize(): array {}
    public function __unserialize(array $data): void {}
    /** @tentative-return-type */
    #[\Deprecated(since: '8.5', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')]
    public function __wakeup(): void {}
    /** @tentative-return-type */
    public static function __set_state(array $array): DateTimeZone {}
}

function timezone_open(string $timezone): DateTimeZone|false {}
/** @alias getName */
function timezone_name_get(DateTimeZone $object): string {}
/** @alias getOffset */
function timezone_offset_get(DateTimeZone $object, DateTimeInterface $datetime): int {}
/** @alias listIdentifiers */
function timezone_identifiers_list(int $timezoneGroup = DateTimeZone::ALL, ?string $countryCode = null): array {}
/** @alias getTransitions */
function timezone_transitions_get(DateTimeZone $object, int $timestampBegin = PHP_INT_MIN, int $timestampEnd = 2147483647): array|false {}
/** @alias getLocation */
function timezone_location_get(DateTimeZone $object): array|false {}
