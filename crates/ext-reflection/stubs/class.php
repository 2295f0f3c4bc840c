<?php

class ReflectionClass implements Reflector
{
    public const int IS_IMPLICIT_ABSTRACT = 16;
    public const int IS_EXPLICIT_ABSTRACT = 64;
    public const int IS_FINAL = 32;
    public const int IS_READONLY = 65536;
    public const int SKIP_INITIALIZATION_ON_SERIALIZE = 8;
    public const int SKIP_DESTRUCTOR = 16;
    public string $name;
    /** @alias refuse_clone */
    private function __clone(): void {}
    public function __construct(object|string $objectOrClass) {}
    public function __toString(): string {}
    /** @tentative-return-type @alias name_of */
    public function getName(): string {}
    /** @tentative-return-type */
    public function isInternal(): bool {}
    /** @tentative-return-type */
    public function isUserDefined(): bool {}
    /** @tentative-return-type */
    public function isAnonymous(): bool {}
    /** @tentative-return-type */
    public function isInstantiable(): bool {}
    /** @tentative-return-type */
    public function isCloneable(): bool {}
    /** @tentative-return-type */
    public function getFileName(): string|false {}
    /** @tentative-return-type */
    public function getStartLine(): int|false {}
    /** @tentative-return-type */
    public function getEndLine(): int|false {}
    /** @tentative-return-type */
    public function getDocComment(): string|false {}
    /** @tentative-return-type */
    public function getConstructor(): ?ReflectionMethod {}
    /** @tentative-return-type */
    public function hasMethod(string $name): bool {}
    /** @tentative-return-type */
    public function getMethod(string $name): ReflectionMethod {}
    /** @tentative-return-type */
    public function getMethods(?int $filter = null): array {}
    /** @tentative-return-type */
    public function hasProperty(string $name): bool {}
    /** @tentative-return-type */
    public function getProperty(string $name): ReflectionProperty {}
    /** @tentative-return-type */
    public function getProperties(?int $filter = null): array {}
    /** @tentative-return-type */
    public function hasConstant(string $name): bool {}
    /** @tentative-return-type */
    public function getConstants(?int $filter = null): array {}
    /** @tentative-return-type */
    public function getReflectionConstants(?int $filter = null): array {}
    /** @tentative-return-type */
    public function getConstant(string $name): mixed {}
    /** @tentative-return-type */
    public function getReflectionConstant(string $name): ReflectionClassConstant|false {}
    /** @tentative-return-type */
    public function getInterfaces(): array {}
    /** @tentative-return-type */
    public function getInterfaceNames(): array {}
    /** @tentative-return-type */
    public function isInterface(): bool {}
    /** @tentative-return-type */
    public function getTraits(): array {}
    /** @tentative-return-type */
    public function getTraitNames(): array {}
    /** @tentative-return-type */
    public function getTraitAliases(): array {}
    /** @tentative-return-type */
    public function isTrait(): bool {}
    public function isEnum(): bool {}
    /** @tentative-return-type */
    public function isAbstract(): bool {}
    /** @tentative-return-type */
    public function isFinal(): bool {}
    public function isReadOnly(): bool {}
    /** @tentative-return-type */
    public function getModifiers(): int {}
    /** @tentative-return-type */
    public function isInstance(object $object): bool {}
    /** @tentative-return-type */
    public function newInstance(/** @named */ mixed ...$args): object {}
    /** @tentative-return-type */
    public function newInstanceWithoutConstructor(): object {}
    /** @tentative-return-type */
    public function newInstanceArgs(array $args = []): ?object {}
    public function newLazyGhost(callable $initializer, int $options = 0): object {}
    public function newLazyProxy(callable $factory, int $options = 0): object {}
    public function resetAsLazyGhost(object $object, callable $initializer, int $options = 0): void {}
    public function resetAsLazyProxy(object $object, callable $factory, int $options = 0): void {}
    public function initializeLazyObject(object $object): object {}
    public function isUninitializedLazyObject(object $object): bool {}
    public function markLazyObjectAsInitialized(object $object): object {}
    public function getLazyInitializer(object $object): ?callable {}
    /** @tentative-return-type */
    public function getParentClass(): ReflectionClass|false {}
    /** @tentative-return-type */
    public function isSubclassOf(ReflectionClass|string $class): bool {}
    /** @tentative-return-type */
    public function getStaticProperties(): array {}
    /** @tentative-return-type */
    public function getStaticPropertyValue(string $name, mixed $default = UNKNOWN): mixed {}
    /** @tentative-return-type */
    public function setStaticPropertyValue(string $name, mixed $value): void {}
    /** @tentative-return-type */
    public function getDefaultProperties(): array {}
    /** @tentative-return-type */
    public function isIterable(): bool {}
    /** @tentative-return-type @alias is_iterable */
    public function isIterateable(): bool {}
    /** @tentative-return-type */
    public function implementsInterface(ReflectionClass|string $interface): bool {}
    /** @tentative-return-type */
    public function getExtension(): ?ReflectionExtension {}
    /** @tentative-return-type */
    public function getExtensionName(): string|false {}
    /** @tentative-return-type @alias in_namespace */
    public function inNamespace(): bool {}
    /** @tentative-return-type @alias namespace_name */
    public function getNamespaceName(): string {}
    /** @tentative-return-type @alias short_name */
    public function getShortName(): string {}
    public function getAttributes(?string $name = null, int $flags = 0): array {}
}

class ReflectionObject extends ReflectionClass
{
    public function __construct(object $object) {}
}
