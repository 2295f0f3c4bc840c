<?php

function openssl_digest(string $data, string $digest_algo, bool $binary = false): string|false {}
function openssl_get_md_methods(bool $aliases = false): array {}
function openssl_pbkdf2(string $password, string $salt, int $key_length, int $iterations, string $digest_algo = "sha1"): string|false {}
function openssl_random_pseudo_bytes(int $length, &$strong_result = null): string {}
function openssl_error_string(): string|false {}
const OPENSSL_ALGO_SHA1 = 1;
const OPENSSL_ALGO_SHA224 = 6;
const OPENSSL_ALGO_SHA256 = 7;
const OPENSSL_ALGO_SHA384 = 8;
const OPENSSL_ALGO_SHA512 = 9;
const OPENSSL_ALGO_MD5 = 2;
const OPENSSL_VERSION_TEXT = "OpenSSL 3.0.0 (its interface, on rustls)";
const OPENSSL_VERSION_NUMBER = 0x30000000;
