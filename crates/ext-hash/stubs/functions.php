<?php

function hash(string $algo, string $data, bool $binary = false, array $options = []): string {}
function hash_file(string $algo, string $filename, bool $binary = false, array $options = []): string|false {}
function hash_hmac(string $algo, string $data, #[\SensitiveParameter] string $key, bool $binary = false): string {}
function hash_hmac_file(string $algo, string $filename, #[\SensitiveParameter] string $key, bool $binary = false): string|false {}
function hash_algos(): array {}
function hash_hmac_algos(): array {}
function hash_equals(/** @unchecked */ #[\SensitiveParameter] string $known_string, /** @unchecked */ #[\SensitiveParameter] string $user_string): bool {}
