<?php

// @extension standard

function call_user_func(callable $callback, /** @named */ mixed ...$args): mixed {}
function call_user_func_array(callable $callback, array $args): mixed {}
function forward_static_call(callable $callback, mixed ...$args): mixed {}
function forward_static_call_array(callable $callback, array $args): mixed {}
function register_shutdown_function(callable $callback, mixed ...$args): void {}
function register_tick_function(callable $callback, mixed ...$args): bool {}
function unregister_tick_function(callable $callback): void {}
function is_callable(mixed $value, bool $syntax_only = false, &$callable_name = null): bool {}
