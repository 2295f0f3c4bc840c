<?php

class ReflectionParameter implements Reflector
{
    public string $name;
    /** @alias refuse_clone */
    private function __clone(): void {}
    public function __construct($function, string|int $param) {}
    public function __toString(): string {}
    /** @tentative-return-type @alias name_of */
    public function getName(): string {}
    /** @tentative-return-type */
    public function isPassedByReference(): bool {}
    /** @tentative-return-type */
    public function canBePassedByValue(): bool {}
    /** @tentative-return-type */
    public function getDeclaringFunction(): ReflectionFunctionAbstract {}
    /** @tentative-return-type */
    public function getDeclaringClass(): ?ReflectionClass {}
    /** @tentative-return-type */
    #[\Deprecated(since: '8.0', message: 'use ReflectionParameter::getType() instead')]
    public function getClass(): ?ReflectionClass {}
    /** @tentative-return-type */
    public function hasType(): bool {}
    /** @tentative-return-type */
    public function getType(): ?ReflectionType {}
    /** @tentative-return-type */
    #[\Deprecated(since: '8.0', message: 'use ReflectionParameter::getType() instead')]
    public function isArray(): bool {}
    /** @tentative-return-type */
    #[\Deprecated(since: '8.0', message: 'use ReflectionParameter::getType() instead')]
    public function isCallable(): bool {}
    /** @tentative-return-type */
    public function allowsNull(): bool {}
    /** @tentative-return-type */
    public function getPosition(): int {}
    /** @tentative-return-type */
    public function isOptional(): bool {}
    /** @tentative-return-type */
    public function isDefaultValueAvailable(): bool {}
    /** @tentative-return-type */
    public function getDefaultValue(): mixed {}
    /** @tentative-return-type */
    public function isDefaultValueConstant(): bool {}
    /** @tentative-return-type */
    public function getDefaultValueConstantName(): ?string {}
    /** @tentative-return-type */
    public function isVariadic(): bool {}
    public function isPromoted(): bool {}
    public function getAttributes(?string $name = null, int $flags = 0): array {}
}
