<?php

final class OpenSSLAsymmetricKey
{
}

function openssl_pkey_new(?array $options = null): OpenSSLAsymmetricKey|false {}
function openssl_pkey_get_private($private_key, ?string $passphrase = null): OpenSSLAsymmetricKey|false {}
function openssl_pkey_get_public($public_key): OpenSSLAsymmetricKey|false {}
/** @alias openssl_pkey_get_private */
function openssl_get_privatekey($private_key, ?string $passphrase = null): OpenSSLAsymmetricKey|false {}
/** @alias openssl_pkey_get_public */
function openssl_get_publickey($public_key): OpenSSLAsymmetricKey|false {}
function openssl_pkey_get_details(OpenSSLAsymmetricKey $key): array|false {}
function openssl_pkey_export($key, &$output, ?string $passphrase = null, ?array $options = null): bool {}
function openssl_sign(string $data, &$signature, $private_key, string|int $algorithm = OPENSSL_ALGO_SHA1, int $padding = 0): bool {}
function openssl_verify(string $data, string $signature, $public_key, string|int $algorithm = OPENSSL_ALGO_SHA1, int $padding = 0): int|false {}
function openssl_public_encrypt(string $data, &$encrypted_data, $public_key, int $padding = OPENSSL_PKCS1_PADDING, ?string $digest_algo = null): bool {}
function openssl_private_decrypt(string $data, &$decrypted_data, $private_key, int $padding = OPENSSL_PKCS1_PADDING, ?string $digest_algo = null): bool {}
const OPENSSL_KEYTYPE_RSA = 0;
const OPENSSL_KEYTYPE_EC = 3;
const OPENSSL_PKCS1_PADDING = 1;
const OPENSSL_PKCS1_OAEP_PADDING = 4;
