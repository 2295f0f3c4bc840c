<?php

function bin2hex(string $string): string {}
function hex2bin(string $string): string|false {}
function base64_encode(string $string): string {}
function base64_decode(string $string, bool $strict = false): string|false {}
function quoted_printable_encode(string $string): string {}
function quoted_printable_decode(string $string): string {}
function convert_uuencode(string $string): string {}
function convert_uudecode(string $string): string|false {}
