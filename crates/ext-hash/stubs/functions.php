<?php

function hash(string $algo, string $data, bool $binary = false, array $options = []): string {}
function hash_file(string $algo, string $filename, bool $binary = false, array $options = []): string|false {}
function hash_hmac(string $algo, string $data, string $key, bool $binary = false): string {}
function hash_hmac_file(string $algo, string $filename, string $key, bool $binary = false): string|false {}
function hash_algos(): array {}
function hash_hmac_algos(): array {}
function hash_equals(string $known_string, string $user_string): bool {}
