<?php

class Locale
{
    public const int ACTUAL_LOCALE = 0;
    public const int VALID_LOCALE = 1;
    public const null DEFAULT_LOCALE = null;
    public const string LANG_TAG = 'language';
    public const string EXTLANG_TAG = 'extlang';
    public const string SCRIPT_TAG = 'script';
    public const string REGION_TAG = 'region';
    public const string VARIANT_TAG = 'variant';
    public const string GRANDFATHERED_LANG_TAG = 'grandfathered';
    public const string PRIVATE_TAG = 'private';
    /** @tentative-return-type */
    public static function getDefault(): string {}
    /** @tentative-return-type */
    public static function setDefault(string $locale): true {}
    /** @tentative-return-type */
    public static function getPrimaryLanguage(string $locale): ?string {}
    /** @tentative-return-type */
    public static function getScript(string $locale): ?string {}
    /** @tentative-return-type */
    public static function getRegion(string $locale): ?string {}
    /** @tentative-return-type */
    public static function canonicalize(string $locale): ?string {}
}

function locale_get_default(): string {}
function locale_set_default(string $locale): true {}
