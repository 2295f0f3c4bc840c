<?php

abstract class ReflectionFunctionAbstract implements Reflector
{
    public string $name;
    /** @alias refuse_clone */
    private function __clone(): void {}
    /** @tentative-return-type @alias in_namespace */
    public function inNamespace(): bool {}
    /** @tentative-return-type */
    public function isClosure(): bool {}
    /** @tentative-return-type */
    public function isDeprecated(): bool {}
    /** @tentative-return-type */
    public function isInternal(): bool {}
    /** @tentative-return-type */
    public function isUserDefined(): bool {}
    /** @tentative-return-type */
    public function isGenerator(): bool {}
    /** @tentative-return-type */
    public function isVariadic(): bool {}
    /** @tentative-return-type */
    public function isStatic(): bool {}
    /** @tentative-return-type */
    public function getClosureThis(): ?object {}
    /** @tentative-return-type */
    public function getClosureScopeClass(): ?ReflectionClass {}
    /** @tentative-return-type */
    public function getClosureCalledClass(): ?ReflectionClass {}
    public function getClosureUsedVariables(): array {}
    /** @tentative-return-type */
    public function getDocComment(): string|false {}
    /** @tentative-return-type */
    public function getEndLine(): int|false {}
    /** @tentative-return-type */
    public function getExtension(): ?ReflectionExtension {}
    /** @tentative-return-type */
    public function getExtensionName(): string|false {}
    /** @tentative-return-type */
    public function getFileName(): string|false {}
    /** @tentative-return-type @alias name_of */
    public function getName(): string {}
    /** @tentative-return-type @alias namespace_name */
    public function getNamespaceName(): string {}
    /** @tentative-return-type */
    public function getNumberOfParameters(): int {}
    /** @tentative-return-type */
    public function getNumberOfRequiredParameters(): int {}
    /** @tentative-return-type */
    public function getParameters(): array {}
    /** @tentative-return-type @alias short_name */
    public function getShortName(): string {}
    /** @tentative-return-type */
    public function getStartLine(): int|false {}
    /** @tentative-return-type */
    public function getStaticVariables(): array {}
    /** @tentative-return-type */
    public function returnsReference(): bool {}
    /** @tentative-return-type */
    public function hasReturnType(): bool {}
    /** @tentative-return-type */
    public function getReturnType(): ?ReflectionType {}
    public function hasTentativeReturnType(): bool {}
    public function getTentativeReturnType(): ?ReflectionType {}
    public function getAttributes(?string $name = null, int $flags = 0): array {}
}

class ReflectionFunction extends ReflectionFunctionAbstract
{
    public const int IS_DEPRECATED = 2048;
    public function __construct(Closure|string $function) {}
    public function __toString(): string {}
    public function isAnonymous(): bool {}
    /** @tentative-return-type */
    #[\Deprecated(since: '8.0', message: 'as ReflectionFunction can no longer be constructed for disabled functions')]
    public function isDisabled(): bool {}
    /** @tentative-return-type */
    public function invoke(/** @named */ mixed ...$args): mixed {}
    /** @tentative-return-type */
    public function invokeArgs(array $args): mixed {}
    /** @tentative-return-type */
    public function getClosure(): Closure {}
}
