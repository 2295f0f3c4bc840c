<?php

namespace Random;

interface Engine
{
    public function generate(): string;
}

interface CryptoSafeEngine extends \Random\Engine
{
}

class RandomError extends \Error
{
}

class BrokenRandomEngineError extends \Random\RandomError
{
}

class RandomException extends \Exception
{
}

namespace Random\Engine;

final class Mt19937 implements \Random\Engine
{
    public function __construct(?int $seed = null, int $mode = MT_RAND_MT19937) {}
    /** @alias engine_generate */
    public function generate(): string {}
    /** @alias engine___serialize */
    public function __serialize(): array {}
    /** @alias engine___unserialize */
    public function __unserialize(array $data): void {}
    /** @alias engine___debugInfo */
    public function __debugInfo(): array {}
}

final class PcgOneseq128XslRr64 implements \Random\Engine
{
    public function __construct(string|int|null $seed = null) {}
    /** @alias engine_generate */
    public function generate(): string {}
    public function jump(int $advance): void {}
    /** @alias engine___serialize */
    public function __serialize(): array {}
    /** @alias engine___unserialize */
    public function __unserialize(array $data): void {}
    /** @alias engine___debugInfo */
    public function __debugInfo(): array {}
}

final class Xoshiro256StarStar implements \Random\Engine
{
    public function __construct(string|int|null $seed = null) {}
    /** @alias engine_generate */
    public function generate(): string {}
    public function jump(): void {}
    public function jumpLong(): void {}
    /** @alias engine___serialize */
    public function __serialize(): array {}
    /** @alias engine___unserialize */
    public function __unserialize(array $data): void {}
    /** @alias engine___debugInfo */
    public function __debugInfo(): array {}
}

final class Secure implements \Random\CryptoSafeEngine
{
    /** @alias engine_generate */
    public function generate(): string {}
}

