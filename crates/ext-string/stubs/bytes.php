<?php

function ord(string $character): int {}
function chr(int $codepoint): string {}
function strrev(string $string): string {}
function str_rot13(string $string): string {}
function count_chars(string $string, int $mode = 0): array|string {}
function str_increment(string $string): string {}
function str_decrement(string $string): string {}
#[\Deprecated(since: '8.2', message: 'visit the php.net documentation for various alternatives')]
function utf8_encode(string $string): string {}
#[\Deprecated(since: '8.2', message: 'visit the php.net documentation for various alternatives')]
function utf8_decode(string $string): string {}
