<?php

class ReflectionMethod extends ReflectionFunctionAbstract
{
    public const int IS_STATIC = 16;
    public const int IS_PUBLIC = 1;
    public const int IS_PROTECTED = 2;
    public const int IS_PRIVATE = 4;
    public const int IS_ABSTRACT = 64;
    public const int IS_FINAL = 32;
    public string $class;
    public function __construct(object|string $objectOrMethod, ?string $method = null) {}
    public static function createFromMethodName(string $method): static {}
    /** @alias describe_routine */
    public function __toString(): string {}
    /** @tentative-return-type */
    public function isPublic(): bool {}
    /** @tentative-return-type */
    public function isPrivate(): bool {}
    /** @tentative-return-type */
    public function isProtected(): bool {}
    /** @tentative-return-type */
    public function isAbstract(): bool {}
    /** @tentative-return-type */
    public function isFinal(): bool {}
    /** @tentative-return-type */
    public function isConstructor(): bool {}
    /** @tentative-return-type */
    public function isDestructor(): bool {}
    /** @tentative-return-type */
    public function getClosure(?object $object = null): Closure {}
    /** @tentative-return-type */
    public function getModifiers(): int {}
    /** @tentative-return-type */
    public function invoke(?object $object, /** @named */ mixed ...$args): mixed {}
    /** @tentative-return-type */
    public function invokeArgs(?object $object, array $args): mixed {}
    /** @tentative-return-type */
    public function getDeclaringClass(): ReflectionClass {}
    /** @tentative-return-type */
    public function getPrototype(): ReflectionMethod {}
    public function hasPrototype(): bool {}
    /** @tentative-return-type @alias ignore_accessibility */
    #[\Deprecated(since: '8.5', message: 'as it has no effect since PHP 8.1')]
    public function setAccessible(bool $accessible): void {}
}
