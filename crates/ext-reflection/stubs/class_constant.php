<?php

class ReflectionClassConstant implements Reflector
{
    public const int IS_PUBLIC = 1;
    public const int IS_PROTECTED = 2;
    public const int IS_PRIVATE = 4;
    public const int IS_FINAL = 32;
    public string $name;
    public string $class;
    /** @alias refuse_clone */
    private function __clone(): void {}
    public function __construct(object|string $class, string $constant) {}
    public function __toString(): string {}
    /** @tentative-return-type */
    public function getName(): string {}
    /** @tentative-return-type @alias class_constant_value */
    public function getValue(): mixed {}
    /** @tentative-return-type */
    public function isPublic(): bool {}
    /** @tentative-return-type */
    public function isPrivate(): bool {}
    /** @tentative-return-type */
    public function isProtected(): bool {}
    public function isFinal(): bool {}
    /** @tentative-return-type */
    public function getModifiers(): int {}
    /** @tentative-return-type */
    public function getDeclaringClass(): ReflectionClass {}
    /** @tentative-return-type */
    public function getDocComment(): string|false {}
    public function getAttributes(?string $name = null, int $flags = 0): array {}
    public function isEnumCase(): bool {}
    public function isDeprecated(): bool {}
    public function hasType(): bool {}
    public function getType(): ?ReflectionType {}
}
