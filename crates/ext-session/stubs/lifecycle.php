<?php

function session_start(array $options = []): bool {}
function session_write_close(): bool {}
/** @alias session_write_close */
function session_commit(): bool {}
function session_abort(): bool {}
function session_reset(): bool {}
function session_destroy(): bool {}
function session_unset(): bool {}
function session_gc(): int|false {}
function session_status(): int {}
function session_regenerate_id(bool $delete_old_session = false): bool {}
function session_register_shutdown(): void {}
const PHP_SESSION_DISABLED = 0;
const PHP_SESSION_NONE = 1;
const PHP_SESSION_ACTIVE = 2;
