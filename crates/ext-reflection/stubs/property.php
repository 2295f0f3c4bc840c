<?php

class ReflectionProperty implements Reflector
{
    public const int IS_STATIC = 16;
    public const int IS_READONLY = 128;
    public const int IS_PUBLIC = 1;
    public const int IS_PROTECTED = 2;
    public const int IS_PRIVATE = 4;
    public const int IS_ABSTRACT = 64;
    public const int IS_PROTECTED_SET = 2048;
    public const int IS_PRIVATE_SET = 4096;
    public const int IS_VIRTUAL = 512;
    public const int IS_FINAL = 32;
    public string $name;
    public string $class;
    /** @alias refuse_clone */
    private function __clone(): void {}
    public function __construct(object|string $class, string $property) {}
    public function __toString(): string {}
    /** @tentative-return-type @alias name_of */
    public function getName(): string {}
    public function getMangledName(): string {}
    /** @tentative-return-type */
    public function getValue(?object $object = null): mixed {}
    /** @tentative-return-type */
    public function setValue(mixed $objectOrValue, mixed $value = UNKNOWN): void {}
    public function getRawValue(object $object): mixed {}
    public function setRawValue(object $object, mixed $value): void {}
    public function setRawValueWithoutLazyInitialization(object $object, mixed $value): void {}
    public function skipLazyInitialization(object $object): void {}
    public function isLazy(object $object): bool {}
    /** @tentative-return-type */
    public function isInitialized(?object $object = null): bool {}
    /** @tentative-return-type */
    public function isPublic(): bool {}
    /** @tentative-return-type */
    public function isPrivate(): bool {}
    /** @tentative-return-type */
    public function isProtected(): bool {}
    public function isPrivateSet(): bool {}
    public function isProtectedSet(): bool {}
    /** @tentative-return-type */
    public function isStatic(): bool {}
    public function isReadOnly(): bool {}
    /** @tentative-return-type */
    public function isDefault(): bool {}
    public function isDynamic(): bool {}
    public function isAbstract(): bool {}
    public function isVirtual(): bool {}
    public function isPromoted(): bool {}
    /** @tentative-return-type */
    public function getModifiers(): int {}
    /** @tentative-return-type */
    public function getDeclaringClass(): ReflectionClass {}
    /** @tentative-return-type */
    public function getDocComment(): string|false {}
    /** @tentative-return-type @alias ignore_accessibility */
    #[\Deprecated(since: '8.5', message: 'as it has no effect since PHP 8.1')]
    public function setAccessible(bool $accessible): void {}
    /** @tentative-return-type */
    public function getType(): ?ReflectionType {}
    public function getSettableType(): ?ReflectionType {}
    /** @tentative-return-type */
    public function hasType(): bool {}
    public function hasDefaultValue(): bool {}
    /** @tentative-return-type */
    public function getDefaultValue(): mixed {}
    public function getAttributes(?string $name = null, int $flags = 0): array {}
    public function hasHooks(): bool {}
    public function getHooks(): array {}
    public function hasHook(PropertyHookType $type): bool {}
    public function getHook(PropertyHookType $type): ?ReflectionMethod {}
    public function isFinal(): bool {}
}

enum PropertyHookType: string
{
    case Get = 'get';
    case Set = 'set';
}
