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
