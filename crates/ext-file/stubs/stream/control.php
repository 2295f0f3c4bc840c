<?php

function fseek($stream, int $offset, int $whence = SEEK_SET): int {}
function ftell($stream): int|false {}
function rewind($stream): bool {}
function fflush($stream): bool {}
function fsync($stream): bool {}
function fdatasync($stream): bool {}
function ftruncate($stream, int $size): bool {}
function fstat($stream): array|false {}
function flock($stream, int $operation, &$would_block = null): bool {}
function stream_isatty($stream): bool {}
function stream_set_blocking($stream, bool $enable): bool {}
function stream_get_meta_data($stream): array {}
function stream_supports_lock($stream): bool {}
const SEEK_SET = 0;
const SEEK_CUR = 1;
const SEEK_END = 2;
const LOCK_SH = 1;
const LOCK_EX = 2;
const LOCK_UN = 3;
const LOCK_NB = 4;
function stream_set_timeout($stream, int $seconds, int $microseconds = 0): bool {}
function stream_set_write_buffer($stream, int $size): int {}
function stream_set_read_buffer($stream, int $size): int {}
function stream_set_chunk_size($stream, int $size): int {}
/** @alias stream_set_write_buffer */
function set_file_buffer($stream, int $size): int {}
/** @alias stream_set_blocking */
function socket_set_blocking($stream, bool $enable): bool {}
/** @alias stream_set_timeout */
#[\Deprecated(since: '8.5', message: 'use stream_set_timeout() instead')]
function socket_set_timeout($stream, int $seconds, int $microseconds = 0): bool {}
/** @alias stream_get_meta_data */
function socket_get_status($stream): array {}
