<?php

function clone(object $object, array $withProperties = []): object {}
function exit(string|int $status = 0): never {}
/** @alias exit */
function die(string|int $status = 0): never {}
function strlen(string $string): int {}
function strcmp(string $string1, string $string2): int {}
function strncmp(string $string1, string $string2, int $length): int {}
function strcasecmp(string $string1, string $string2): int {}
function strncasecmp(string $string1, string $string2, int $length): int {}
function func_num_args(): int {}
function func_get_arg(int $position): mixed {}
function func_get_args(): array {}
function get_defined_vars(): array {}
function function_exists(string $function): bool {}
function get_defined_functions(bool $exclude_disabled = true): array {}
function get_included_files(): array {}
/** @alias get_included_files */
function get_required_files(): array {}
function get_resource_type($resource): string {}
function get_resource_id($resource): int {}
function get_resources(?string $type = null): array {}
