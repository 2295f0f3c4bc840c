<?php

class ReflectionAttribute implements Reflector
{
    public const int IS_INSTANCEOF = 2;
    public string $name;
    /** @alias name_of */
    public function getName(): string {}
    public function getTarget(): int {}
    public function isRepeated(): bool {}
    public function getArguments(): array {}
    public function newInstance(): object {}
    public function __toString(): string {}
    /** @alias refuse_clone */
    private function __clone(): void {}
    private function __construct() {}
}
