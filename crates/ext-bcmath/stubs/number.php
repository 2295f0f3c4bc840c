<?php

namespace BcMath;

final readonly class Number implements \Stringable
{
    /** @virtual */
    public readonly string $value;
    /** @virtual */
    public readonly int $scale;
    public function __construct(string|int $num) {}
    /** @alias operate_by_name */
    public function add(\BcMath\Number|string|int $num, ?int $scale = null): \BcMath\Number {}
    /** @alias operate_by_name */
    public function sub(\BcMath\Number|string|int $num, ?int $scale = null): \BcMath\Number {}
    /** @alias operate_by_name */
    public function mul(\BcMath\Number|string|int $num, ?int $scale = null): \BcMath\Number {}
    /** @alias operate_by_name */
    public function div(\BcMath\Number|string|int $num, ?int $scale = null): \BcMath\Number {}
    /** @alias operate_by_name */
    public function mod(\BcMath\Number|string|int $num, ?int $scale = null): \BcMath\Number {}
    public function divmod(\BcMath\Number|string|int $num, ?int $scale = null): array {}
    public function powmod(\BcMath\Number|string|int $exponent, \BcMath\Number|string|int $modulus, ?int $scale = null): \BcMath\Number {}
    /** @alias operate_by_name */
    public function pow(\BcMath\Number|string|int $exponent, ?int $scale = null): \BcMath\Number {}
    public function sqrt(?int $scale = null): \BcMath\Number {}
    public function floor(): \BcMath\Number {}
    public function ceil(): \BcMath\Number {}
    public function round(int $precision = 0, \RoundingMode $mode = \RoundingMode::HalfAwayFromZero): \BcMath\Number {}
    public function compare(\BcMath\Number|string|int $num, ?int $scale = null): int {}
    public function __toString(): string {}
    public function __serialize(): array {}
    public function __unserialize(array $data): void {}
}

