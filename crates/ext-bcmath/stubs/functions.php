<?php

/** @alias calculate */
function bcadd(string $num1, string $num2, ?int $scale = null): string {}
/** @alias calculate */
function bcsub(string $num1, string $num2, ?int $scale = null): string {}
/** @alias calculate */
function bcmul(string $num1, string $num2, ?int $scale = null): string {}
/** @alias calculate */
function bcdiv(string $num1, string $num2, ?int $scale = null): string {}
/** @alias calculate */
function bcmod(string $num1, string $num2, ?int $scale = null): string {}
function bcdivmod(string $num1, string $num2, ?int $scale = null): array {}
function bcpowmod(string $num, string $exponent, string $modulus, ?int $scale = null): string {}
function bcpow(string $num, string $exponent, ?int $scale = null): string {}
function bcsqrt(string $num, ?int $scale = null): string {}
function bccomp(string $num1, string $num2, ?int $scale = null): int {}
function bcscale(?int $scale = null): int {}
function bcfloor(string $num): string {}
function bcceil(string $num): string {}
function bcround(string $num, int $precision = 0, RoundingMode $mode = RoundingMode::HalfAwayFromZero): string {}
